"""Tells the companion of every card, in a full game or on a free board, and holds it to the account at each step."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.contract.events import Ruling
from companion.contract.names import Card, Seat
from companion.games.endangered.soak import expecting, meddling, showing
from companion.games.endangered.soak.account import Account, Player
from companion.games.endangered.soak.box import EQUIPMENT, WILDS, Square
from companion.games.endangered.soak.onlooker import How, Move, Onlooker
from companion.games.endangered.soak.party import RULES, Party
from companion.games.endangered.soak.rolling import Dice
from companion.games.endangered.soak.screens import Seats, seats_at
from companion.games.endangered.soak.tapping import Tapper

WITH_CARDS = ("deal", "draw", "discard", "rummage", "trade", "take", "pass", "join", "lose-wild")
# After a missed tap the referee may give these later than the people do, or fewer times.
RULES_OF_CARDS = frozenset(f"E{number}" for number in (1, 3, 4, 7, 8, 10, 11, 12, 14, 15, 16, 19, 20))
RECOUNTS = 0.03  # of the moves, once a tap has been missed


class Following(Onlooker):
    def __init__(self, party: Party, rulings: Sequence[Ruling]) -> None:
        super().__init__(party.chance)
        self._party, self._account = party, party.account
        self._tapper, self._dice = Tapper(party), Dice(party)
        self._is_free = party.seating.way == "free"
        self._rulings = list(rulings)
        self._step, self._actor = "", 0
        self._expected: dict[str, object] = {}
        self._at_stake = ""  # E20: the kind that the square names, and then the kind that is lost
        self._just_taken: list[Card] = []
        self._turn_began: Account | None = None  # if they are going to take this turn back
        self._counted_early = False

    def due(self, step: str, actor: Seat) -> None:
        party = self._party
        if party.blurred and step == "roll":
            self._tapper.catch_up()
        elif party.blurred and step == "deal" and party.has_tray and not self._account.players[actor - 1].hand:
            self._tapper.catch_up(until=actor)  # or each card would be at the wrong slot
        self._step, self._actor = step, actor
        self._at_stake = self._at_stake if step in ("risk", "discard") else ""
        self._compare()
        if step in ("turn", "roll"):
            party.walk()
            self._between_moves()
        if step in ("turn", "roll") or (step != "over" and not party.blurred):  # they and it agree whose turn it is
            self.time_is_up |= party.hears_the_bell()
        if step != "over" and party.goes_wrong(0.25):
            meddling.at_any_time(party)
            self._compare()

    def ruled(self, seat: Seat | None, *rules: str) -> None:
        self._rulings += [Ruling(rule, seat) for rule in rules]

    def offers(self, choice: str) -> bool:
        return choice in self._party.offered or choice in self._party.menu()

    def throw(self, dice: int) -> int:
        if self._is_free and dice == 2:
            return super().throw(dice)
        if self._has_second_thoughts():
            self._dice.throw_in_vain(dice)
            self._take_it_back()
        return self._dice.throw(dice)

    def landed(self, square: Square) -> None:
        self._at_stake = square.value if square.does == "lose" else ""
        if self._is_free:
            self._once_or_twice(partial(self._name, square))

    def moved(self, move: Move) -> None:
        party, step = self._party, self._step
        if not party.blurred and party.goes_wrong():
            meddling.before_a_card(party, move, step, self._kept(move))
            self._is_as_it_was(excused=frozenset())
        party.secrecy.talk_of_wilds = party.blurred or step in ("lose-wild", "turn")  # still on the screen
        self._once_or_twice(partial(self._tapper.tell, move, step))
        if not party.blurred and party.goes_wrong(0.5):
            meddling.tap_again(party)
        party.secrecy.talk_of_wilds = party.blurred
        self._just_taken = [move.card] * (move.how is How.TOP)
        party.tally["top_discards"] += move.how is How.TOP
        self._at_stake = ""

    def thrown_back(self, moves: Sequence[Move]) -> bool:
        party = self._party
        if party.has_tray and party.happens(0.5):
            return False
        self.due("discard", self._account.turn)
        if not party.blurred or "thrown" in party.offered:
            self._once_or_twice(partial(party.choose, "thrown"))
        return True

    def shuffled(self, early: bool) -> None:
        """After an early one, the referee cannot know which discards came before it."""
        self._party.tally["early_shuffles" if early else "shuffles"] += 1
        self._party.blurred |= early

    def said(self, choice: str) -> None:
        party = self._party
        party.secrecy.foresee(self._account.box.at_stake)
        if party.blurred and self._step == "rummage":
            self._finish_digging()
        elif not party.blurred or self._step != "trade" or choice in party.offered:
            self._once_or_twice(partial(party.choose, choice))

    def has_no_wild(self) -> None:
        party, mover = self._party, self._account.mover
        party.step_up(mover.seat)
        party.choose("none")
        if party.blurred and not party.offered:
            showing.six(party, mover, mover.deck)

    def claimed(self, player: Player, deck: str, at_enter: bool, rules: Sequence[str]) -> None:
        self._rulings += showing.claim(self._party, player, deck, at_enter)
        self.ruled(player.seat, *rules)

    def turn_begins(self) -> None:
        party = self._party
        if party.blurred:
            self._tapper.catch_up(until=None if self._account.mover.hand else self._account.turn)
        self._dice.forget()
        self._turn_began = self._account.copy() if party.goes_wrong(0.5) else None

    def turn_ends(self) -> None:
        party, account = self._party, self._account
        if self._turn_began is None or party.blurred:
            return
        party.room.compare_in_part(self._rulings, frozenset(), {}, None)
        self._rulings = []
        party.expect_seats(Seats())  # the undos go back through every step of the turn
        party.undo_the_turn()
        party.tally["turns_taken_back"] += 1
        self._dice.take_back_the_turn()
        account.go_back_to(self._turn_began)

    def round_ends(self) -> None:
        if self._party.blurred:
            self._tapper.catch_up()
        if self._counted_early:
            self._rulings.remove(Ruling("E23"))
        self._rulings += showing.all_hands(self._party)

    def _finish_digging(self) -> None:
        """`done` is not on offer until the referee has that hand at six."""
        party = self._party
        for _ in range(len(self._account.mover.hand)):
            if "done" not in party.offered:
                party.choose("no-tap")
        party.choose("done")

    def _compare(self) -> None:
        party, account, step = self._party, self._account, self._step
        rulings, self._rulings = self._rulings, []
        if party.blurred and step in WITH_CARDS:
            rulings += self._early_count()
            party.room.compare_in_part(rulings, RULES_OF_CARDS, {}, partial(expecting.each_card_once, account))
            party.expect_seats(Seats(newsmaker=account.newsmaker))  # the referee may be a step ahead or behind
            return
        if step == "discard" and self._at_stake and not account.of_kind(account.mover.hand, self._at_stake):
            self._at_stake = WILDS[EQUIPMENT]
        party.secrecy.show_only([self._at_stake])
        self._expected = expecting.progress(account, party.seating.way, step, self._actor)
        if party.blurred:
            audit = partial(expecting.hands_of_the_right_size, account)
            party.room.compare_in_part(rulings, RULES_OF_CARDS, self._expected, audit)
        else:
            self._expected |= expecting.cards(account)
            party.room.compare_in_part(rulings, frozenset(), self._expected, None)
        party.expect_seats(seats_at(account, step, self._actor, account.newsmaker))

    def _early_count(self) -> list[Ruling]:
        """A discard that went unseen ends a move a draw too soon, and the last move of all begins the count."""
        is_last_move = self.time_is_up and self._account.is_last_of_the_round and not self._account.rolls
        if self._counted_early or not is_last_move or "count" not in self._party.offered:
            return []
        self._counted_early = True
        return [Ruling("E23")]

    def _is_as_it_was(self, excused: frozenset[str]) -> None:
        self._party.room.compare_in_part((), excused, self._expected, None)

    def _between_moves(self) -> None:
        party = self._party
        if party.goes_wrong(0.1):
            meddling.claim_too_soon(party)
        elif party.goes_wrong(0.1) or (party.blurred and party.happens(RECOUNTS)):
            player = party.chance.choice([each for each in self._account.players if each.stage != "waiting"])
            party.tally["recounts"] += 1
            party.step_up(player.seat)
            party.choose("recount", f"seat-{player.seat}")
            showing.six(party, player, player.deck)
            self.ruled(player.seat, "E3")
        else:
            return
        self._compare()

    def _kept(self, move: Move) -> list[Card]:
        """E4, E20: the mover's cards that may not be discarded."""
        if not self._at_stake:
            return self._just_taken
        return [card for card in self._account.mover.hand if self._account.box.kind[card] != self._at_stake]

    def _name(self, square: Square) -> None:
        party = self._party
        if square.does == "lose":
            party.secrecy.foresee(party.account.box.equipment)  # all are offered
            party.choose("square-lose", f"kind-{square.value}")
        else:
            party.choose(f"square-draw-{square.value}" if square.does == "draw" else f"square-{square.does}")

    def _has_second_thoughts(self) -> bool:
        party = self._party
        return not party.blurred and self._step != "deal" and party.goes_wrong(0.25)

    def _once_or_twice(self, tell: Callable[[], None]) -> None:
        """Now and then it is told, taken back and told again."""
        if self._has_second_thoughts():
            tell()
            if self._party.blurred:
                return
            self._take_it_back()
        tell()

    def _take_it_back(self) -> None:
        party, seats = self._party, self._party.seats
        party.expect_seats(Seats())  # the account never holds a step that is taken back
        party.undo()
        self._is_as_it_was(excused=RULES)
        party.expect_seats(seats)
