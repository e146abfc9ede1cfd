"""The players' hands at work: they do a cue's deeds, keep their notes, and put back what the referee takes back."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from companion.contract.events import Chose, Sent
from companion.contract.game import Chance
from companion.contract.inputs import PageRequest
from companion.contract.names import Button, Card, Place
from companion.contract.phones import digest
from companion.engine.demo import Carry, Choose, DemoBoard, Flip, HandStep, Notes, Shuffle
from companion.engine.referee.menu import UNDO
from companion.engine.settling import DROPOUT_MS, REST_MS
from companion.sim.demo.pieces import PieceHands
from companion.sim.hands import PRESS_MS
from companion.sim.virtual_table import VirtualTable
from companion.station import Snapshot

TOUCH_MS = REST_MS + 100
CLEAR_MS = DROPOUT_MS + 100  # until the reader has let the card go
MOMENTS_KEPT = 200  # more presses and touches than an undo can reach back over


@dataclass(frozen=True)
class Moment:
    """The table just before a press or a touch."""

    view: Any
    lying: dict[Card, Place]
    notes: Notes


class PlayersHands(PieceHands):
    def __init__(self, table: VirtualTable, board: DemoBoard, chance: Chance) -> None:
        super().__init__(table, board)
        self._chance = chance
        self._moments: deque[Moment] = deque(maxlen=MOMENTS_KEPT)
        self._in_doubt: Moment | None = None  # before a touch that the referee has yet to accept
        self._last_touch: tuple[Card, Place] | None = None

    @property
    def _snapshot(self) -> Snapshot:
        assert self._table.snapshot
        return self._table.snapshot

    def do(self, steps: Sequence[HandStep]) -> None:
        for step in steps:
            if not self._did(step):
                break

    def press(self, button: Button) -> None:
        screen, view = self._snapshot.panel, self._snapshot.view
        taken = screen.keys.picked if button is Button.OK and view else None
        if taken:
            self.notes = self._board.jot(view, self.notes, Chose(taken))
            self._remember()
        self._last_touch = None
        self._table.press(button)
        if (screen.question, taken) == (UNDO.id, "yes") and self._snapshot.view != view:  # a page may have to agree
            self._go_back()
        self._settle_doubt()

    def phone(self, request: PageRequest) -> None:
        if request.ticks is not None:
            seat = self._snapshot.private.pages[digest(request.token)].seat
            self.notes = self._board.jot(self._snapshot.view, self.notes, Sent(seat, request.ticks))
        self._table.send_request(request)

    def clear_away(self) -> None:
        super().clear_away()
        self._moments.clear()
        self._in_doubt = None

    def _press(self, button: Button) -> None:
        self.press(button)
        self.wait(PRESS_MS)

    def _did(self, step: HandStep) -> bool:
        match step:
            case Choose(among, count, in_menu):
                if not in_menu and not set(among).issubset(self.offered()):
                    return False
                for choice in self._chance.sample(among, count) if count > 1 else [self._chance.choice(among)]:
                    self.choose(choice)
            case Button():
                self._press(step)
            case Flip(card, face_up):
                self.face_up = self.face_up | {card} if face_up else self.face_up - {card}
            case Shuffle(place):
                pile = self.top().piles.get(place, ())
                self.rearrange(dict.fromkeys(self._chance.sample(pile, len(pile)), place))
            case Carry(source, target, card, via):
                if not (pile := self.top().piles.get(source, ())):
                    return False
                if via:
                    return self._touch(card or pile[-1], via, target)
                self.put(card or pile[-1], target)
        return True

    def _touch(self, card: Card, reader: Place, target: Place) -> bool:
        """Whether the referee took it without a question."""
        if self._last_touch == (card, reader):  # the same card twice running is one tap, unless a button came between
            self._press(Button.BACK)
            self._press(Button.BACK)
        before = self._in_doubt = self._remember()
        self.put(card, reader)
        self.wait(TOUCH_MS)
        self.put(card, target)
        self.wait(CLEAR_MS)
        self._last_touch = card, reader
        self._settle_doubt()
        return bool(self._snapshot.view != before.view and not self._snapshot.screen.question)

    def _remember(self) -> Moment:
        cards = {card: place for card, place in self._table.lying.items() if not self.is_pawn(card)}
        self._moments.append(Moment(self._snapshot.view, cards, self.notes))
        return self._moments[-1]

    def _settle_doubt(self) -> None:
        if self._in_doubt and not self._snapshot.screen.question:
            if self._in_doubt.view == self._snapshot.view:
                self.rearrange(self._in_doubt.lying)
            self._in_doubt = None

    def _go_back(self) -> None:
        """Loose cards are left to the referee's fixes, which lead a person through it."""
        self._in_doubt = None
        while self._moments and not self._board.loose:
            if (moment := self._moments.pop()).view == self._snapshot.view:
                self.rearrange(moment.lying)
                self.notes = moment.notes
                break
