"""Claims only: the people play by themselves, and call the companion when six cards have to be checked."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial

from companion.contract.events import Ruling
from companion.contract.names import Seat
from companion.games.endangered.soak import expecting, meddling, showing
from companion.games.endangered.soak.account import Player
from companion.games.endangered.soak.box import EQUIPMENT, WILDS, Square
from companion.games.endangered.soak.onlooker import Onlooker
from companion.games.endangered.soak.party import RULES, Party
from companion.games.endangered.soak.screens import Seats, seats_at


class Calling(Onlooker):
    def __init__(self, party: Party, rulings: Sequence[Ruling]) -> None:
        super().__init__(party.chance)
        self._party, self._account = party, party.account
        self._rulings = [*rulings, Ruling("E1"), Ruling("E3")]
        self._has_called = True  # since the last comparison
        self._at_stake = ""
        self._caller = 1  # who called last

    def due(self, step: str, actor: Seat) -> None:
        if self._has_called:
            self._has_called = False
            self._compare(step if step in ("risk", "over") else "play")
        if step == "turn":
            self.time_is_up |= self._party.hears_the_bell()
        if step == "turn" and self._party.goes_wrong(0.5):
            meddling.at_any_time(self._party)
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
            return showing.claim(self._party, player, deck, at_enter) + [Ruling(rule, player.seat) for rule in rules]

        self._next_caller(player.seat)
        self._call(claim)

    def round_ends(self) -> None:
        self._party.choose("round-done")
        self._rulings += [Ruling("E23"), *showing.all_hands(self._party)]
        self._has_called = True

    def _next_caller(self, seat: Seat) -> None:
        """One call may follow another at once, and the first one's verdict must still name its own seat."""
        if self._has_called:
            self._party.expect_seats(replace(self._party.seats, newsmaker=self._caller))
        self._caller = seat

    def _call(self, errand: Callable[[], list[Ruling]]) -> None:
        """Now and then it is taken back and done again."""
        party = self._party
        if party.goes_wrong():
            state = expecting.progress(self._account, "claims", "play", 0)
            party.room.compare_in_part([*self._rulings, *errand()], frozenset(), {}, None)
            self._rulings = []
            party.expect_seats(Seats())  # the account never holds a call that is taken back
            party.undo_the_turn()
            party.room.compare_in_part((), RULES, state, None)
        self._rulings += errand()
        self._has_called = True
        party.secrecy.show_only(())

    def _lose_a_wild(self) -> list[Ruling]:
        party, mover = self._party, self._account.mover
        self._next_caller(mover.seat)
        party.step_up(mover.seat)
        party.choose("wild", f"seat-{mover.seat}")
        showing.six(party, mover, mover.deck)
        self._must_say("loses-wild" if self._account.of_kind(mover.hand, WILDS[mover.deck]) else "no-wild")
        return [Ruling("E16", mover.seat)]

    def _lose(self, kind: str) -> None:
        party, mover = self._party, self._account.mover
        party.secrecy.foresee(self._account.box.equipment)  # all are offered
        self._next_caller(mover.seat)
        party.step_up(mover.seat)
        party.choose("lose", f"seat-{mover.seat}", f"kind-{kind}")
        owns = kind in mover.wants[EQUIPMENT]
        self._rulings += [Ruling("E20", mover.seat)] * (not owns)
        self._at_stake, self._has_called = kind, True
        party.secrecy.show_only([kind] * owns)

    def _risk(self, is_odd: bool) -> None:
        party, kind = self._party, self._at_stake
        lost = kind if self._account.of_kind(self._account.mover.aside, kind) else WILDS[EQUIPMENT]
        party.secrecy.foresee([lost] * is_odd)
        party.choose("odd" if is_odd else "even")
        self._rulings.append(Ruling("E20", self._account.turn))
        self._has_called = True
        party.secrecy.show_only([lost] * is_odd)
        self._must_say("loses" if is_odd else "stays")
        named = {value for message in party.messages() for _, value in message.values}
        if is_odd and self._account.box.names[lost] not in named:
            party.room.dispute(f"The screen does not say that {lost} is lost.")

    def _must_say(self, news: str) -> None:
        """The verdict is all that they get, since the referee follows no card."""
        if f"endangered.news.{news}" not in (message.id for message in self._party.messages()):
            self._party.room.dispute(f"The screen does not give the verdict, which is {news}.")

    def _compare(self, step: str) -> None:
        rulings, self._rulings = self._rulings, []
        state = expecting.progress(self._account, "claims", step, 0)
        audit = partial(expecting.only_what_was_shown, self._account)
        self._party.room.compare_in_part(rulings, frozenset(), state, audit)
        self._party.expect_seats(seats_at(self._account, step, self._caller, self._caller))
