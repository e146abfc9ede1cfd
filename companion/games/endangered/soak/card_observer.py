"""Tells the companion of every card, in a full game or on a free board, and checks it at each step."""

from collections.abc import Callable, Sequence
from functools import partial

from companion.contract.events import Ruling
from companion.contract.names import Card, Seat
from companion.games.endangered.soak import expected, mistakes, showing
from companion.games.endangered.soak.model import EQUIPMENT, WILDS, Model, Player, Square
from companion.games.endangered.soak.screens import Seats, seats_at
from companion.games.endangered.soak.table import How, Move, Observer
from companion.games.endangered.soak.tapping import Tapper
from companion.games.endangered.soak.users import RULES, Dice, Users

WITH_CARDS = ("deal", "draw", "discard", "rummage", "trade", "take", "pass", "join", "lose-wild")
# After a missed tap the referee may give these later than the people do, or fewer times.
RULES_OF_CARDS = frozenset(f"E{number}" for number in (1, 3, 4, 7, 8, 10, 11, 12, 14, 15, 16, 19, 20))
RECOUNTS = 0.03  # of the moves, once a tap has been missed


class CardObserver(Observer):
    def __init__(self, users: Users, rulings: Sequence[Ruling]) -> None:
        super().__init__(users.chance)
        self._users, self._model = users, users.model
        self._tapper, self._dice = Tapper(users), Dice(users)
        self._is_free = users.seating.way == "free"
        self._rulings = list(rulings)
        self._step, self._actor = "", 0
        self._expected: dict[str, object] = {}
        self._at_stake = ""  # E20: the kind that the square names, and then the kind that is lost
        self._just_taken: list[Card] = []
        self._turn_began: Model | None = None  # if they are going to take this turn back
        self._counted_early = False

    def due(self, step: str, actor: Seat) -> None:
        users = self._users
        if users.blurred and step == "roll":
            self._tapper.catch_up()
        elif users.blurred and self._step == "deal" != step:  # a newcomer's
            self._tapper.catch_up(until=None if self._model.mover.hand else self._model.turn)
        elif users.blurred and step == "deal" and users.has_tray and not self._model.players[actor - 1].hand:
            self._tapper.catch_up(until=actor)  # or each card would be at the wrong slot
        self._step, self._actor = step, actor
        self._at_stake = self._at_stake if step in ("risk", "discard") else ""
        self._compare()
        if step in ("turn", "roll"):
            users.walk()
            self._between_moves()
        if step in ("turn", "roll") or (step != "over" and not users.blurred):  # they and it agree whose turn it is
            self.time_is_up |= users.hears_the_bell()
        if step != "over" and users.goes_wrong(0.25):
            mistakes.at_any_time(users)
            self._compare()

    def ruled(self, seat: Seat | None, *rules: str) -> None:
        self._rulings += [Ruling(rule, seat) for rule in rules]

    def offers(self, choice: str) -> bool:
        return choice in self._users.offered or choice in self._users.menu()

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
        users, step = self._users, self._step
        if not users.blurred and users.goes_wrong():
            mistakes.before_a_card(users, move, step, self._kept(move))
            self._is_as_it_was(excused=frozenset())
        users.secrecy.talk_of_wilds = users.blurred or step in ("lose-wild", "turn")  # still on the screen
        self._once_or_twice(partial(self._tapper.tell, move, step))
        if not users.blurred and users.goes_wrong(0.5):
            mistakes.tap_again(users)
        users.secrecy.talk_of_wilds = users.blurred
        self._just_taken = [move.card] * (move.how is How.TOP)
        users.tally["top_discards"] += move.how is How.TOP
        self._at_stake = ""

    def thrown_back(self, moves: Sequence[Move]) -> bool:
        users = self._users
        if users.has_tray and users.happens(0.5):
            return False
        self.due("discard", self._model.turn)
        if not users.blurred or "thrown" in users.offered:
            self._once_or_twice(partial(users.choose, "thrown"))
        return True

    def shuffled(self, early: bool) -> None:
        """Count a shuffle. After an early one, the referee cannot know which discards came before it."""
        self._users.tally["early_shuffles" if early else "shuffles"] += 1
        self._users.blurred |= early

    def said(self, choice: str) -> None:
        users = self._users
        users.secrecy.foresee(self._model.box.at_stake)
        if users.blurred and self._step == "rummage":
            self._finish_digging()
        elif not users.blurred or self._step != "trade" or choice in users.offered:
            self._once_or_twice(partial(users.choose, choice))

    def has_no_wild(self) -> None:
        users, mover = self._users, self._model.mover
        users.step_up(mover.seat)
        users.choose("none")
        if users.blurred and not users.offered:
            showing.six(users, mover, mover.deck)

    def claimed(self, player: Player, deck: str, at_enter: bool, rules: Sequence[str]) -> None:
        self._rulings += showing.claim(self._users, player, deck, at_enter)
        self.ruled(player.seat, *rules)

    def seats_changed(self, choice: str, ruling: Ruling) -> bool:
        """Change seats, unless the referee may be in the middle of a move that the players have finished."""
        if self._users.blurred and self._step == "draw":
            return False
        self._users.change_seats(choice, ruling.seat)
        self._rulings.append(ruling)
        return True

    def joined(self, player: Player) -> None:
        self._rulings += self._users.set_up(player)

    def turn_begins(self) -> None:
        users = self._users
        if users.blurred:
            self._tapper.catch_up(until=None if self._model.mover.hand else self._model.turn)
        self._dice.forget()
        self._turn_began = self._model.copy() if users.goes_wrong(0.5) else None

    def turn_ends(self) -> None:
        users, model = self._users, self._model
        if self._turn_began is None or users.blurred:
            return
        users.room.compare_in_part(self._rulings, frozenset(), {}, None)
        self._rulings = []
        users.expect_seats(Seats())  # the undos go back through every step of the turn
        users.undo_the_turn()
        users.tally["turns_taken_back"] += 1
        self._dice.take_back_the_turn()
        model.go_back_to(self._turn_began)

    def round_ends(self) -> None:
        if self._users.blurred:
            self._tapper.catch_up()
        if self._counted_early:
            self._rulings.remove(Ruling("E23"))
        self._rulings += showing.all_hands(self._users)

    def _finish_digging(self) -> None:
        """Press `done`, which is not on offer until the referee has that hand at six."""
        users = self._users
        for _ in range(len(self._model.mover.hand)):
            if "done" not in users.offered:
                users.choose("no-tap")
        users.choose("done")

    def _compare(self) -> None:
        users, model, step = self._users, self._model, self._step
        rulings, self._rulings = self._rulings, []
        if users.blurred and step in WITH_CARDS:
            rulings += self._early_count()
            users.room.compare_in_part(rulings, RULES_OF_CARDS, {}, partial(expected.each_card_once, model))
            users.expect_seats(Seats(newsmaker=model.newsmaker))  # the referee may be a step ahead or behind
            return
        if step == "discard" and self._at_stake and not model.of_kind(model.mover.hand, self._at_stake):
            self._at_stake = WILDS[EQUIPMENT]
        users.secrecy.show_only([self._at_stake])
        self._expected = expected.progress(model, users.seating.way, step, self._actor)
        if users.blurred:
            audit = partial(expected.hands_of_the_right_size, model)
            users.room.compare_in_part(rulings, RULES_OF_CARDS, self._expected, audit)
        else:
            self._expected |= expected.cards(model)
            users.room.compare_in_part(rulings, frozenset(), self._expected, None)
        users.expect_seats(seats_at(model, step, self._actor, model.newsmaker))

    def _early_count(self) -> list[Ruling]:
        """Return E23 if the count has begun early: an unseen discard ends the last move of all a draw too soon."""
        is_last_move = self.time_is_up and self._model.is_last_of_the_round and not self._model.rolls
        if self._counted_early or not is_last_move or "count" not in self._users.offered:
            return []
        self._counted_early = True
        return [Ruling("E23")]

    def _is_as_it_was(self, excused: frozenset[str]) -> None:
        self._users.room.compare_in_part((), excused, self._expected, None)

    def _between_moves(self) -> None:
        users = self._users
        if users.goes_wrong(0.1):
            mistakes.claim_too_soon(users)
        elif users.goes_wrong(0.1) or (users.blurred and users.happens(RECOUNTS)):
            player = users.chance.choice(
                [each for each in self._model.playing if each.stage != "waiting" and each.hand]
            )
            users.tally["recounts"] += 1
            users.step_up(player.seat)
            users.choose("recount", f"seat-{player.seat}")
            showing.six(users, player, player.deck)
            self.ruled(player.seat, "E3")
        else:
            return
        self._compare()

    def _kept(self, move: Move) -> list[Card]:
        """Return the mover's cards that may not be discarded (E4, E20)."""
        if not self._at_stake:
            return self._just_taken
        return [card for card in self._model.mover.hand if self._model.box.kind[card] != self._at_stake]

    def _name(self, square: Square) -> None:
        users = self._users
        if square.does == "lose":
            users.secrecy.foresee(users.model.box.equipment)  # all are offered
            users.choose("square-lose", f"kind-{square.value}")
        else:
            users.choose(f"square-draw-{square.value}" if square.does == "draw" else f"square-{square.does}")

    def _has_second_thoughts(self) -> bool:
        users = self._users
        return not users.blurred and self._step != "deal" and users.goes_wrong(0.25)

    def _once_or_twice(self, tell: Callable[[], None]) -> None:
        """Tell the companion something. Now and then, take it back and tell it again."""
        if self._has_second_thoughts():
            tell()
            if self._users.blurred:
                return
            self._take_it_back()
        tell()

    def _take_it_back(self) -> None:
        users, seats = self._users, self._users.seats
        users.expect_seats(Seats())  # the model never holds a step that is taken back
        users.undo()
        self._is_as_it_was(excused=RULES)
        users.expect_seats(seats)
