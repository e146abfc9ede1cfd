"""What can be seen of a game from beside the table."""

from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from companion.contract.game import Chance
from companion.contract.names import Card, Seat
from companion.games.endangered.soak.account import Player
from companion.games.endangered.soak.box import Square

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
        """Whose move it is: the one who lets the card go, or else the one who gets it."""
        return self.giver if self.how in (How.DISCARDED, How.PASSED) else self.taker


class Onlooker:
    """This one tells nobody, so the game is played with no companion."""

    def __init__(self, chance: Chance) -> None:
        self.chance = chance
        self.time_is_up = False  # no undo gives it back

    def due(self, step: str, actor: Seat) -> None:
        """All that went before is done, and this is what the table does next."""

    def ruled(self, seat: Seat | None, *rules: str) -> None:
        """These have just applied to that seat, or to the whole table."""

    def offers(self, choice: str) -> bool:
        """Whether this can be told at present."""
        return True

    def throw(self, dice: int) -> int:
        return sum(self.chance.choice(FACES) for _ in range(dice))

    def landed(self, square: Square) -> None:
        """The mover is about to obey it."""

    def moved(self, move: Move) -> None: ...

    def thrown_back(self, moves: Sequence[Move]) -> bool:
        """All that was just drawn is discarded. False if that is to be shown a card at a time."""
        return False

    def shuffled(self, early: bool) -> None: ...

    def said(self, choice: str) -> None: ...

    def has_no_wild(self) -> None: ...

    def claimed(self, player: Player, deck: str, at_enter: bool, rules: Sequence[str]) -> None: ...

    def turn_begins(self) -> None: ...

    def turn_ends(self) -> None:
        """The account may be put back to the turn's beginning."""

    def round_ends(self) -> None:
        """E23: the hands are about to be counted."""
