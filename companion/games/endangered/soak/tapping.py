"""Telling the companion of a card that moves, and putting things right when a tap was missed."""

from companion.contract.names import PAD, Seat
from companion.contract.prompt import seat_name
from companion.games.endangered.soak.table import How, Move
from companion.games.endangered.soak.users import Users

NEW_HAND_MS = 1000  # the next player takes at least this long to reach for the card just discarded
TAP_AGAIN, SAY_SO = 0.3, 0.3  # of the missed taps; after the rest they go straight on
MOST_UNSEEN = 50  # more than a whole deal


def slot_for(move: Move) -> str:
    return f"seat-{move.taker}" if move.taker else f"{move.deck}-discards"


class Tapper:
    def __init__(self, users: Users) -> None:
        self._users = users
        self._robbed: Seat | None = None
        self._untold_top: Move | None = None

    def tell(self, move: Move, step: str) -> None:
        users = self._users
        self._robbed = move.giver if move.how is How.STOLEN else self._robbed
        if top := self._untold_top:  # the screen has not moved on, and they see it only after the discard
            self._untold_top = None
            self._tap(move)
            self._tap(top)
        while users.is_missed(move.card):
            luck = users.chance.random()
            if luck >= TAP_AGAIN + SAY_SO:
                users.tally["went_straight_on"] += 1
                users.blurred = True
                self._untold_top = move if move.how is How.TOP else None
                return
            if luck >= TAP_AGAIN and self._may_say_so(move, step):
                users.blurred = True
                self._no_tap()
                return
        self._tap(move)

    def catch_up(self, until: Seat | None = None) -> None:
        """Say that whatever the screen still asks for has gone unseen. `until` is the seat that moves cards next."""
        users = self._users
        for _ in range(MOST_UNSEEN):
            if not self._wants_cards() or (until and users.addressed() == until):
                return
            if "done" in users.offered:
                users.choose("done")
            elif "thrown" in users.offered and users.happens(0.5):
                users.choose("thrown")
            else:
                self._no_tap()
        users.room.dispute("The screen goes on asking for cards.")

    def _wants_cards(self) -> bool:
        return "no-tap" in self._users.offered or "done" in self._users.offered

    def _may_say_so(self, move: Move, step: str) -> bool:
        """Return whether "Missed?" can stand for this move. Where cards go both ways, it cannot say which is meant."""
        two_ways = step == "rummage" or (step == "trade" and move.how is How.DRAWN)
        return "no-tap" in self._users.offered and not two_ways

    def _no_tap(self) -> None:
        self._users.tally["no_taps"] += 1
        self._users.choose("no-tap")
        if f"seat-{self._robbed}" in self._users.offered:
            self._users.choose(f"seat-{self._robbed}")

    def _tap(self, move: Move) -> None:
        users = self._users
        where, is_top = users.where_to_tap(slot_for(move)), move.how is How.TOP
        has_moved_on = users.blurred and not is_top and not self._wants_cards()
        if users.model.betrays_a_shuffle(move.card, move.deck):
            users.room.allow_question("shuffled")
        if is_top and users.last_tap == (move.card, PAD):
            users.room.wait(NEW_HAND_MS)
            users.last_tap = None
        users.tap(move.card, where)
        self._answer(move)
        if "take" in users.offered:
            users.choose("take") if is_top else users.press("press back")
        if has_moved_on and self._wants_cards():  # it was taken for the next turn's top discard
            users.undo()
        if not users.blurred and users.has_a_notice():
            users.room.dispute(f"A proper tap of {move.card} was met with {users.room.screen.prompt.title.id}.")

    def _answer(self, move: Move) -> None:
        users = self._users
        while question := users.question:
            yes = self._is_so(question, move)
            if not users.blurred and not (question == "shuffled" and yes):
                users.room.dispute(f"No tap has been missed, and a proper tap of {move.card} was asked {question}.")
            if users.goes_wrong():
                users.cut_the_power()
            users.choose("yes" if yes else "no")

    def _is_so(self, question: str, move: Move) -> bool:
        match question:
            case "shuffled":
                return move.how is How.DRAWN and self._users.model.has_shuffled(move.deck)
            case "from-pile":
                return move.how is How.DRAWN
            case "from-discards":
                return move.how is How.DUG
            case "top-discard":
                return move.how is How.TOP
            case "drew":
                return move.how is How.DISCARDED
            case "dealt-back":
                return move.how is How.DEALT_BACK and seat_name(move.taker or 0) in self._users.messages()
        if not question.startswith("from-hand-"):
            self._users.room.dispute(f"{question} is no question about a card.")
        return question == f"from-hand-{move.giver}"
