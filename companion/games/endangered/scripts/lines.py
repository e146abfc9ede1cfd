"""This game's lines in table scripts, what `start` does, and the state that scripts see."""

from collections.abc import Sequence

from companion.contract.errors import CompanionError
from companion.contract.names import PAD, Card, Place, Seat, pile_of
from companion.engine.script import Hands, ScriptWords
from companion.games.endangered.mat import DISCARD_SLOTS, PAWN_READERS, PAWNS, SEAT_SLOTS, reader_under
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.rules.cards import Held, Holder
from companion.games.endangered.rules.exchanges import awaited
from companion.games.endangered.rules.state import State, Step, Way

TAP_MS = 200
TOUCH_MS = 400  # a slot takes a card for meant, and not just carried over it, well before this
CLEAR_MS = 600  # until a reader has let a card go
UNSEEN = "unseen"  # in a `hand` line: a card that was dealt with no tap
SLOTS = {f"seat-{seat}": place for seat, place in SEAT_SLOTS.items()} | {
    f"{deck}-discards": place for deck, place in DISCARD_SLOTS.items()
}


class EndangeredWords(ScriptWords):
    def __init__(self) -> None:
        self._animals: dict[Seat, Sequence[str]] = {}
        self._checklists: dict[Seat, Sequence[str]] = {}
        self._hands: dict[Seat, Sequence[Card]] = {}
        self._papers: dict[Seat, Sequence[str]] = {}
        self._deals = True
        self._standing: dict[Seat, Place | None] = {}
        self.settings = {
            "animal": lambda words: self._animals.update(_for_seat(words, 1, "animal SEAT PAMPHLET")),
            "checklist": lambda words: self._checklists.update(_for_seat(words, 2 * HAND, "checklist SEAT KIND…")),
            "hand": lambda words: self._hands.update(_for_seat(words, HAND, "hand SEAT CARD…")),
            "paper": lambda words: self._papers.update(_for_seat(words, 0, "paper SEAT")),
            "undealt": self._leave_undealt,
        }
        self.steps = {"roll": self._roll, "touch": _touch_line, "walk": self._walk}

    def start(self, hands: Hands, players: int, house: Sequence[str]) -> None:
        if (highest := max([*self._animals, *self._checklists, *self._hands, *self._papers], default=1)) > players:
            raise CompanionError(f"A line names seat {highest}, and there are {players} players. Add a `players` line.")
        for seat in range(1, players + 1):
            self._choose_animal(hands, seat)
            self._fill_in(hands, seat)
        if self._hands and not self._deals:
            raise CompanionError("With `undealt`, the steps deal the cards. Remove it, or the `hand` lines.")
        if self._deals and hands.truth()["step"] == "deal":
            self._deal(hands, players)
        self._walk(hands, [])

    def _leave_undealt(self, words: Sequence[str]) -> None:
        """Make `start` stop before the deal."""
        if words:
            raise CompanionError("Write this line as `undealt`.")
        self._deals = False

    def _choose_animal(self, hands: Hands, seat: Seat) -> None:
        if hands.truth()["step"] == "animal":
            wanted = {other: f"animal-{animal}" for other, (animal,) in self._animals.items()}
            hands.choose(wanted.get(seat) or next(free for free in hands.offered() if free not in wanted.values()))

    def _fill_in(self, hands: Hands, seat: Seat) -> None:
        if seat in self._papers:
            hands.choose("paper")
            return
        hands.choose("screen")
        wanted = [f"tick-{kind}" for kind in self._checklists.get(seat, ())]
        for _ in Deck:
            ticks = [tick for tick in hands.offered() if tick in wanted] if wanted else hands.offered()[:HAND]
            if len(ticks) != HAND:
                kinds = ", ".join(tick.removeprefix("tick-") for tick in hands.offered())
                raise CompanionError(f"Seat {seat}'s pamphlet does not allow that list. Tick {HAND} of: {kinds}.")
            for choice in (*ticks, "done"):
                hands.choose(choice)

    def _deal(self, hands: Hands, players: int) -> None:
        """Deal each hand. One that is not given is one each of the first kinds that are left."""
        given = [card for hand in self._hands.values() for card in hand]
        left = [card for card in hands.truth()["unplaced"][Deck.EQUIPMENT] if card not in given]
        for seat in range(1, players + 1):
            firsts = {pile_of(card): card for card in reversed(left)}
            hand = self._hands.get(seat) or [card for card in left if card in firsts.values()][:HAND]
            left = [card for card in left if card not in hand]
            for card in hand:
                if card == UNSEEN:
                    hands.choose("no-tap")
                else:
                    touch(hands, hands.card(card), SEAT_SLOTS[seat])
            if sorted(card or UNSEEN for card in hands.truth()["hands"][seat - 1]) != sorted(hand):
                raise CompanionError(f"Seat {seat}'s hand cannot be dealt. Give equipment cards, and each only once.")

    def _roll(self, hands: Hands, words: Sequence[str]) -> None:
        """Enter a roll of both dice or, at a square that loses equipment, of one."""
        step, offered = hands.truth()["step"], hands.offered()
        if step not in ("turn", "roll", "risk"):
            raise CompanionError(f"No roll is due: the step is {step!r}. Finish the move first.")
        if "square-nothing" in offered:
            raise CompanionError("No dice are entered on a free board. Choose a square, as in `choose square-draw-1`.")
        if "roll" in offered and words:
            raise CompanionError("The companion rolls in a game with a `seed`. Write `roll` alone.")
        numbers = range(1, 7) if step == "risk" else range(2, 13)
        if "roll" not in offered and (len(words) != 1 or words[0] not in map(str, numbers)):
            raise CompanionError(f"`roll` needs one number from {numbers[0]} to {numbers[-1]} now, as in `roll 4`.")
        if words and step == "risk":
            hands.choose("odd" if int(words[0]) % 2 else "even")
        else:
            hands.choose("-".join(["roll", *words]))
        self._walk(hands, [])

    def _walk(self, hands: Hands, words: Sequence[str]) -> None:
        """Put the pawns where they belong."""
        if words:
            raise CompanionError("Write this line as `walk`.")
        if not any(map(hands.senses, PAWN_READERS)):
            return
        for seat, reader in enumerate(hands.truth()["readers"], 1):
            if reader and reader != self._standing.get(seat):
                hands.put(PAWNS[seat], reader)
            elif not reader:
                hands.lift(PAWNS[seat])
            self._standing[seat] = reader


def touch(hands: Hands, card: Card, slot: Place) -> None:
    """Touch a card to a slot or, on a build without that slot, tap it on the pad."""
    hands.put(card, slot if hands.senses(slot) else PAD)
    hands.wait(TOUCH_MS if hands.senses(slot) else TAP_MS)
    hands.lift(card)


def _touch_line(hands: Hands, words: Sequence[str]) -> None:
    if len(words) != 2 or words[1] not in SLOTS:
        raise CompanionError(f"Write this line as `touch CARD SLOT`, with one of: {', '.join(SLOTS)}.")
    touch(hands, hands.card(words[0]), SLOTS[words[1]])
    hands.wait(CLEAR_MS)
    if "take" in hands.offered():  # what a slot says by itself, the pad needs `ok` for
        hands.choose("take")


def _for_seat(words: Sequence[str], count: int, form: str) -> dict[Seat, Sequence[str]]:
    if len(words) != count + 1 or words[0] not in map(str, SEAT_SLOTS):
        raise CompanionError(f"Write this line as `{form}`, with {count} after a seat from 1 to {len(SEAT_SLOTS)}.")
    return {int(words[0]): words[1:]}


def truth(state: State) -> dict[str, object]:
    """Return a table script's `state`, secrets included."""
    task, players, cards = state.task, state.players, state.cards
    followed = task.step is not Step.OVER and state.way is not Way.CLAIMS
    placed = {card for held in cards.held.values() for card in held}
    unplaced = {deck.value: [card for card in state.pack.cards(deck) if card not in placed] for deck in Deck}
    return {
        "turn": state.turn if followed else None,
        "step": task.step.value,
        "actor": awaited(state)[0] if task.step in (Step.JOIN, Step.PASS) else task.seat,
        "winners": list(state.winners),
        "animals": [player.animal for player in players],
        "checklists": [sorted(player.checklist) for player in players],
        "stages": [player.stage.value for player in players],
        "pawns": [player.square for player in players],
        "readers": [reader_under(state, seat) for seat in state.seats],
        "hands": [_sorted(cards[state.hand(seat)]) for seat in state.seats],
        "aside": [_sorted(cards[_set_aside(state, seat)]) for seat in state.seats],
        "discards": {deck.value: list(cards[Holder(deck)]) for deck in Deck},
        "unplaced": unplaced,
    }


def _set_aside(state: State, seat: Seat) -> Holder:
    return Holder(Deck.REMEDY if state.player(seat).deck is Deck.EQUIPMENT else Deck.EQUIPMENT, seat)


def _sorted(held: Held) -> list[Card | None]:
    return [*sorted(filter(None, held)), *[None] * held.count(None)]
