"""The pieces on a virtual table: which way up they lie, and where they came from. The readers know neither."""

from collections import deque
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import count

from companion.contract.names import PAD, Card, Place
from companion.engine.artwork import Side
from companion.engine.demo import HAND, DemoBoard, Notes, Tabletop
from companion.sim.hands import TableHands
from companion.sim.virtual_table import VirtualTable

JOURNEYS_KEPT = 12  # more at once would be a blur


@dataclass(frozen=True)
class Journey:
    """A card's way from one resting place to the next, as an onlooker sees it."""

    number: int
    back: Side
    places: tuple[Place, ...]


class PieceHands(TableHands):
    def __init__(self, table: VirtualTable, board: DemoBoard) -> None:
        super().__init__(table)
        self._board = board
        self.face_up: set[Card] = set()
        self.came_from: dict[Card, Place] = {}
        self.moved_from: dict[Card, Place] = {}  # the very last place, for showing the move
        self.notes: Notes = {}
        self.journeys: deque[Journey] = deque(maxlen=JOURNEYS_KEPT)
        self._numbers = count(1)

    def put(self, card: Card, place: Place) -> None:
        if (was := self._table.lying.get(card)) is not None:
            if not (self._board.loose or self.is_pawn(card) or self.senses(place)):
                way = (self.moved_from.get(card, was), was) if self.senses(was) else (was,)
                self.journeys.append(Journey(next(self._numbers), self._board.art.pieces[card].back, (*way, place)))
            self.moved_from[card] = was
            if was not in (PAD, HAND):
                self.came_from[card] = was
        self._set_down(card, place)

    def rearrange(self, lying: Mapping[Card, Place]) -> None:
        """All at once, in this order, with nothing for an onlooker to follow."""
        for card, place in lying.items():
            self._set_down(card, place)

    def is_pawn(self, card: Card) -> bool:
        return self._board.art.pieces[card].front is self._board.art.pieces[card].back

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
        self.journeys.clear()
        self.notes = {}

    def top(self) -> Tabletop:
        piles: dict[Place, list[Card]] = {}
        for card, place in self._table.lying.items():
            piles.setdefault(place, []).append(card)
        return Tabletop(piles, self.came_from, frozenset(self.face_up), self.notes)

    def _set_down(self, card: Card, place: Place) -> None:
        self._table.put(card, place)
        snapshot = self._table.snapshot
        if place != HAND:
            self.face_up.discard(card)
            if self._board.lies_face_up(card, place, snapshot.view if snapshot else None):
                self.face_up.add(card)
