"""A table of players, and the observer that is told what they do."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from companion.contract.events import Ruling
from companion.contract.game import Chance
from companion.contract.names import Card, Seat
from companion.games.endangered.soak.model import Model, Player, Square, worst_first

FACES = range(1, 7)


class How(Enum):
    DRAWN = auto()
    DISCARDED = auto()
    TOP = auto()
    DUG = auto()  # out of the discards
    STOLEN = auto()
    PASSED = auto()
    DEALT_BACK = auto()


class Move(NamedTuple):
    how: How
    card: Card
    deck: str
    giver: Seat | None = None  # None: a pile
    taker: Seat | None = None  # None: the discards

    @property
    def seat(self) -> Seat | None:
        """The seat whose move it is: the one that lets the card go, or else the one that gets it."""
        return self.giver if self.how in (How.DISCARDED, How.PASSED) else self.taker


class Observer:
    """Is told all that happens at the table. This one passes nothing on, so the game is played with no companion."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.time_is_up = False  # no undo gives it back

    def due(self, step: str, actor: Seat) -> None:
        """Note that all that went before is done, and that this is what the table does next."""

    def ruled(self, seat: Seat | None, *rules: str) -> None:
        """Note that these rules have just applied to a seat, or to the whole table."""

    def offers(self, choice: str) -> bool:
        """Return whether the companion can be told this now."""
        return True

    def throw(self, dice: int) -> int:
        return sum(self.chance.choice(FACES) for _ in range(dice))

    def landed(self, square: Square) -> None:
        """Note the square that the mover is about to obey."""

    def moved(self, move: Move) -> None: ...

    def thrown_back(self, moves: Sequence[Move]) -> bool:
        """Note that all that was just drawn is discarded. Return False to be shown that a card at a time."""
        return False

    def shuffled(self, early: bool) -> None: ...

    def said(self, choice: str) -> None: ...

    def has_no_wild(self) -> None: ...

    def claimed(self, player: Player, deck: str, at_enter: bool, rules: Sequence[str]) -> None: ...

    def seats_changed(self, choice: str, ruling: Ruling) -> bool:
        """Note that a seat is about to come or go. Return False if it has to wait."""
        return True

    def joined(self, player: Player) -> None:
        """Note a newcomer's animal and list."""

    def turn_begins(self) -> None: ...

    def turn_ends(self) -> None:
        """Note the end of a turn. This may put the model back to the turn's beginning."""

    def round_ends(self) -> None:
        """Note that the hands are about to be counted (E23)."""


@dataclass(frozen=True)
class Habits:
    """How a table plays. Each number is a share of the chances to do that."""

    overlooks: float = 0.1  # a top discard worth taking, or for one move a claim worth making
    whims: float = 0  # a card is chosen for no good reason
    false_claims: float = 0
    early_shuffles: float = 0  # before the pile has run out
    shuffles_at_once: bool = False  # as the last card is drawn, and not when the next is needed
    seat_changes: float = 0  # before a turn
    leaves_the_top: bool = False  # that discard stays out of a shuffle


@dataclass(frozen=True)
class Table:
    """One game, with the drawing and discarding that all its parts need."""

    model: Model
    observer: Observer
    chance: Chance
    habits: Habits
    pass_enter: bool
    free_board: bool = False

    def happens(self, share: float) -> bool:
        return share > 0 and self.chance.random() < share

    def least_wanted(self, player: Player) -> list[Card]:
        if self.happens(self.habits.whims):
            return self.chance.sample(player.hand, len(player.hand))
        return worst_first(self.model, player)

    def draw(self, player: Player, count: int, rule: str, step: str = "draw") -> list[Card]:
        """Draw cards and return them. Only the first is drawn in `step`, unless that is the deal."""
        model, deck, drawn = self.model, player.deck, []
        for _ in range(count):
            self.observer.due(step, player.seat)
            if not model.piles[deck] or self.happens(self.habits.early_shuffles):
                self._shuffle(deck)
            drawn.append(card := model.piles[deck].pop())
            betrays = model.betrays_a_shuffle(card, deck)
            self.observer.ruled(player.seat, *["E8"] * betrays)
            self.move(Move(How.DRAWN, card, deck, taker=player.seat), rule)
            if betrays:
                model.own_up_to_a_shuffle(deck)
            if self.habits.shuffles_at_once and not model.piles[deck]:
                self._shuffle(deck)
            step = "deal" if step == "deal" else "draw"
        return drawn

    def discard(self, cards: Sequence[Card], rule: str, step: str = "discard") -> None:
        mover = self.model.mover
        for card in cards:
            self.observer.due(step, mover.seat)
            self.move(Move(How.DISCARDED, card, mover.deck, giver=mover.seat), rule)

    def discard_for(self, fresh: Sequence[Card], rule: str) -> None:
        """Discard as many cards, new or old, as have just come into the mover's hand."""
        mover = self.model.mover
        unwanted = self.least_wanted(mover)[: len(fresh)]
        moves = [Move(How.DISCARDED, card, mover.deck, giver=mover.seat) for card in fresh]
        if set(unwanted) == set(fresh) and self.observer.thrown_back(moves):
            self.observer.ruled(mover.seat, rule)
            for move in moves:
                self.carry(move)
        else:
            self.discard(unwanted[::-1], rule)

    def move(self, move: Move, rule: str) -> None:
        self.show(move, rule)
        self.carry(move)

    def show(self, move: Move, rule: str) -> None:
        self.observer.ruled(move.seat, *[rule] * bool(rule))
        self.observer.moved(move)

    def carry(self, move: Move) -> None:
        players, discards = self.model.players, self.model.discards[move.deck]
        if move.giver:
            players[move.giver - 1].cards[move.deck].remove(move.card)
        elif move.how is not How.DRAWN:
            discards.remove(move.card)
            self.model.left_out -= {move.card}
        (players[move.taker - 1].cards[move.deck] if move.taker else discards).append(move.card)

    def _shuffle(self, deck: str) -> None:
        if self.model.discards[deck]:
            self.observer.shuffled(early=bool(self.model.piles[deck]))
            self.model.shuffle(deck, self.chance, self.habits.leaves_the_top)
