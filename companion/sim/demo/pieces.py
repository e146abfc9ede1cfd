"""The pieces on a virtual table: which way up they lie, and where they came from. The readers know neither."""

from companion.contract.names import PAD, Card, Place
from companion.contract.props import HAND, Props, Tabletop
from companion.sim.hands import TableHands
from companion.sim.virtual_table import VirtualTable


class PieceHands(TableHands):
    def __init__(self, table: VirtualTable, props: Props) -> None:
        super().__init__(table)
        self._props = props
        self.face_up: set[Card] = set()
        self.came_from: dict[Card, Place] = {}
        self.moved_from: dict[Card, Place] = {}  # the very last place, for showing the move

    def put(self, card: Card, place: Place) -> None:
        if (was := self._table.lying.get(card)) is not None:
            self.moved_from[card] = was
            if was not in (PAD, HAND):
                self.came_from[card] = was
        self._table.put(card, place)
        snapshot = self._table.snapshot
        if place != HAND:
            self.face_up.discard(card)
            if self._props.lies_face_up(card, place, snapshot.view if snapshot else None):
                self.face_up.add(card)

    def carry(self, source: Place, target: Place) -> None:
        if pile := self.top().piles.get(source):
            self.put(pile[-1], target)

    def turn_over(self, place: Place) -> None:
        self.face_up ^= set(self.top().piles.get(place, ())[-1:])

    def clear_away(self) -> None:
        for card in list(self._table.lying):
            self._table.lift(card)
        self.came_from.clear()
        self.moved_from.clear()
        self.face_up.clear()

    def top(self) -> Tabletop:
        piles: dict[Place, list[Card]] = {}
        for card, place in self._table.lying.items():
            piles.setdefault(place, []).append(card)
        return Tabletop(piles, self.came_from, frozenset(self.face_up))
