"""A virtual kiosk: games begin at its own idle screen, and the visitor has the teacher's card."""

from collections.abc import Callable, Mapping, Sequence

from companion.contract.game import Setup
from companion.contract.names import PAD, Card
from companion.contract.prompt import Message, message
from companion.contract.teacher import Stage
from companion.engine.demo import HAND, Click
from companion.sim.demo.hands import CLEAR_MS, TOUCH_MS
from companion.sim.demo.session import Session
from companion.sim.virtual_table import TEACHER


class KioskSession(Session):
    """A session on a kiosk, with shortcuts for the teacher's card and for putting the cards back."""

    first_build = "pad"  # what a classroom is likeliest to have

    @property
    def stage(self) -> Stage:
        assert self.snapshot.private.teacher
        return self.snapshot.private.teacher.stage

    def shortcuts(self) -> Mapping[str, Callable[[], None]]:
        by_stage = {Stage.IDLE: {"animal": self._show_a_card}, Stage.COUNTING: {"put-back": self._put_back}}
        return {"teacher": self._tap_teachers_card, **by_stage.get(self.stage, {})}

    def advice(self) -> Message | None:
        if self.snapshot.screen.question or self.clicks():
            return None
        names = {Stage.IDLE: "idle", Stage.COUNTING: "counting", Stage.PAUSED: "paused"}
        return message(f"hint.kiosk.{names.get(self.stage, 'buttons')}")

    def clicks(self) -> Sequence[Click]:
        """Return no clicks in a pause, and none that starts over: the next game is begun as children would."""
        return () if self.stage is Stage.PAUSED else [click for click in super().clicks() if not click.starts_over]

    def _start_game(self, setup: Setup) -> None:
        if self.stage is Stage.COUNTING:
            self._put_back()
        self.hands.choose("play")
        self.hands.choose(f"players:{setup.players}")

    def _deal(self) -> None:
        self._clear_table()  # or a card that lay on the pad would not be seen to come again
        super()._deal()

    def _walk_pawns(self) -> None:
        if self.view is None:
            for pawn in self.pawns:
                self.table.lift(pawn)
            self.pawns = {}
        super()._walk_pawns()

    def _tap_teachers_card(self) -> None:
        self.hands.carry(PAD, HAND)  # two cards on the pad cannot be read
        self._tap(TEACHER)

    def _show_a_card(self) -> None:
        self._clear_table()
        self.hands.put(card := self._chance.choice(self._cards()), PAD)
        self.hands.face_up.add(card)
        self.table.wait(TOUCH_MS)

    def _put_back(self) -> None:
        self._clear_table()
        for card in self._cards():
            if self.stage is Stage.COUNTING:
                self._tap(card)

    def _cards(self) -> list[Card]:
        return [card for card in self.board.art.pieces if not self.hands.is_pawn(card)]

    def _clear_table(self) -> None:
        self.hands.clear_away()
        self.table.wait(CLEAR_MS)

    def _tap(self, card: Card) -> None:
        """Tap a card that comes from off the table, and goes back there."""
        self.table.put(card, PAD)
        self.table.wait(TOUCH_MS)
        self.table.lift(card)
        self.table.wait(CLEAR_MS)
