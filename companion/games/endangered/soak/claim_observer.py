"""Calls the companion when six cards have to be checked, in a game with claims only."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from companion.contract.events import Ruling
from companion.contract.names import Seat
from companion.games.endangered.soak import expected, mistakes, showing
from companion.games.endangered.soak.model import EQUIPMENT, WILDS, Player, Square
from companion.games.endangered.soak.screens import Seats, seats_at
from companion.games.endangered.soak.table import Observer
from companion.games.endangered.soak.users import RULES, Users


class ClaimObserver(Observer):
    def __init__(self, users: Users, rulings: Sequence[Ruling]) -> None:
        super().__init__(users.chance)
        self._users, self._model = users, users.model
        self._rulings = [*rulings, Ruling("E1"), Ruling("E3")]
        self._has_called = True  # since the last comparison
        self._has_changed_seats = False  # since the last call, so undoing the next would take that back too
        self._at_stake = ""
        self._caller = 1  # who called last

    def due(self, step: str, actor: Seat) -> None:
        if self._has_called:
            self._has_called = False
            self._compare(step if step in ("risk", "over") else "play")
        if step == "turn":
            self.time_is_up |= self._users.hears_the_bell()
        if step == "turn" and self._users.goes_wrong(0.5):
            mistakes.at_any_time(self._users)
            self._compare("play")

    def throw(self, dice: int) -> int:
        number = super().throw(dice)
        if dice == 1:
            self._risk(is_odd=number % 2 == 1)
        return number

    def landed(self, square: Square) -> None:
        if square.does == "lose-wild":
            self._call(self._lose_a_wild)
        elif square.does == "lose":
            self._lose(square.value)

    def claimed(self, player: Player, deck: str, at_enter: bool, rules: Sequence[str]) -> None:
        on_paper = player.on_paper

        def claim() -> list[Ruling]:
            player.on_paper = on_paper  # an undo takes the copy back too
            return showing.claim(self._users, player, deck, at_enter) + [Ruling(rule, player.seat) for rule in rules]

        self._next_caller(player.seat)
        self._call(claim)

    def seats_changed(self, choice: str, ruling: Ruling) -> bool:
        self._users.change_seats(choice, ruling.seat)
        self._rulings.append(ruling)
        self._has_called = self._has_changed_seats = True
        return True

    def joined(self, player: Player) -> None:
        self._rulings += self._users.set_up(player)

    def ruled(self, seat: Seat | None, *rules: str) -> None:
        """Note the end of a game that has too few players. Of all else, the companion hears only in a call."""
        self._rulings += [Ruling(rule) for rule in rules if self._model.stopped]

    def round_ends(self) -> None:
        self._users.choose("round-done")
        self._rulings += [Ruling("E23"), *showing.all_hands(self._users)]
        self._has_called = True

    def _next_caller(self, seat: Seat) -> None:
        """Note who calls next. If one call follows another at once, the first's verdict must still name its seat."""
        if self._has_called:
            self._users.expect_seats(replace(self._users.seats, newsmaker=self._caller))
        self._caller = seat

    def _call(self, call: Callable[[], list[Ruling]]) -> None:
        """Make a call. Now and then, take it back and make it again."""
        users = self._users
        if users.goes_wrong() and not self._has_changed_seats:
            state = expected.progress(self._model, "claims", "play", 0)
            users.room.compare_in_part([*self._rulings, *call()], frozenset(), {}, None)
            self._rulings = []
            users.expect_seats(Seats())  # the model never holds a call that is taken back
            users.undo_the_turn()
            users.room.compare_in_part((), RULES, state, None)
        self._rulings += call()
        self._has_called, self._has_changed_seats = True, False
        users.secrecy.show_only(())

    def _lose_a_wild(self) -> list[Ruling]:
        users, mover = self._users, self._model.mover
        self._next_caller(mover.seat)
        users.step_up(mover.seat)
        users.choose("wild", f"seat-{mover.seat}")
        showing.six(users, mover, mover.deck)
        self._must_say("loses-wild" if self._model.of_kind(mover.hand, WILDS[mover.deck]) else "no-wild")
        return [Ruling("E16", mover.seat)]

    def _lose(self, kind: str) -> None:
        users, mover = self._users, self._model.mover
        users.secrecy.foresee(self._model.box.equipment)  # all are offered
        self._next_caller(mover.seat)
        users.step_up(mover.seat)
        users.choose("lose", f"seat-{mover.seat}", f"kind-{kind}")
        owns = kind in mover.wants[EQUIPMENT]
        self._rulings += [Ruling("E20", mover.seat)] * (not owns)
        self._at_stake, self._has_called, self._has_changed_seats = kind, True, False
        users.secrecy.show_only([kind] * owns)

    def _risk(self, is_odd: bool) -> None:
        users, kind = self._users, self._at_stake
        lost = kind if self._model.of_kind(self._model.mover.aside, kind) else WILDS[EQUIPMENT]
        users.secrecy.foresee([lost] * is_odd)
        users.choose("odd" if is_odd else "even")
        self._rulings.append(Ruling("E20", self._model.turn))
        self._has_called = True
        users.secrecy.show_only([lost] * is_odd)
        self._must_say("loses" if is_odd else "stays")
        named = {value for message in users.messages() for _, value in message.values}
        if is_odd and self._model.box.names[lost] not in named:
            users.room.dispute(f"The screen does not say that {lost} is lost.")

    def _must_say(self, news: str) -> None:
        """Check the verdict on the screen. It is all that players get, since the referee follows no card."""
        if f"endangered.news.{news}" not in (message.id for message in self._users.messages()):
            self._users.room.dispute(f"The screen does not give the verdict, which is {news}.")

    def _compare(self, step: str) -> None:
        rulings, self._rulings = self._rulings, []
        state = expected.progress(self._model, "claims", step, 0)
        audit = partial(expected.only_what_was_shown, self._model)
        self._users.room.compare_in_part(rulings, frozenset(), state, audit)
        self._users.expect_seats(seats_at(self._model, step, self._caller, self._caller))
