"""What a game's soak players are given in a soak, and what they give back."""

from collections.abc import Callable, Collection, Mapping, Sequence, Set
from dataclasses import dataclass
from typing import Any, NoReturn, Protocol

from companion.contract.events import Ruling
from companion.contract.names import Place, Seat
from companion.contract.prompt import Screen

Audit = Callable[[Mapping[str, Any]], str | None]  # looks at the referee's state, and gives a complaint or nothing

# Where a screen may name a seat, apart from in a message.
ADDRESSEE = "addressee"  # the seat beside the title, or None
PAWNS = "pawns"  # a tuple of seats
SCORES = "scores"  # a tuple of points, in seat order
STANDING = "a pawn on the map"  # a seat and a place
MARKED = "a place on the map"  # which may be a seat's own


@dataclass(frozen=True)
class Seating:
    """The table at which a soak's game is played."""

    players: int
    house: tuple[str, ...]
    real_dice: bool
    wired: frozenset[Place]
    proper: bool  # they play by the book, on sound readers
    way: str = ""
    come_and_go: bool = False  # seats sit out, come back, leave and join


class ExpectedSeats(Protocol):
    def on(self, screen: Screen, where: str) -> Collection[object] | None:
        """Return the right values for one of the parts above, or for a seat's name in that message; None for any."""


class Room(Protocol):
    """The table as players have it. It shows nothing of the referee's truth, and a comparison that fails is final."""

    @property
    def now_ms(self) -> int: ...

    @property
    def screen(self) -> Screen: ...

    @property
    def fixes(self) -> Sequence[str]: ...

    @property
    def faults(self) -> Sequence[Place]: ...

    def do(self, line: str, pace_ms: int) -> None:
        """Act out one step of a table script."""

    def wait(self, duration_ms: int) -> None: ...

    def compare_rulings(self, rulings: Sequence[Ruling], state: Mapping[str, object], patience_ms: int) -> None:
        """Check that just these rulings have been given since the last comparison, or are within the patience."""

    def compare_in_part(
        self, rulings: Sequence[Ruling], excused: Set[str], state: Mapping[str, object], audit: Audit | None
    ) -> None:
        """Check at once the rules that are not excused, and these keys: the referee may not know everything."""

    def compare_screens(self, expected: ExpectedSeats) -> None:
        """Check that screens name these seats from the latest move on, and every screen since the last call."""

    def compare_result(self, winners: Sequence[Seat], points: Sequence[int | None]) -> None:
        """Check that the game is over, and that this is the result to be stored."""

    def allow_question(self, question: str) -> None:
        """Allow this question once, even in proper play."""

    def compare_fouls(self, certain: Sequence[str], possible: Sequence[str]) -> None:
        """Check the fouls since the last comparison. The referee may have missed the possible ones."""

    def dispute(self, complaint: str) -> NoReturn:
        """Fail the game, because the referee has misled the table in some other way."""


class Secrets(Protocol):
    def named_in(self, text: str) -> Set[str]:
        """Return whatever this piece of output names, of the things that are ever secret."""

    def may_name(self, output: str, now_ms: int) -> Set[str]:
        """Return what is no secret now in `screen`, or in a key of `public` such as `fixes` or `game.turn`."""


class SoakPlayers(Protocol):
    """Simulated players who keep their own account of one game, and never ask the code that is being tested."""

    @property
    def settings(self) -> Sequence[str]:
        """The game's own lines, to go before `start`."""

    @property
    def secrets(self) -> Secrets: ...

    @property
    def turns(self) -> int: ...

    @property
    def tally(self) -> Mapping[str, int]:
        """Any counts of their own, to be added up in the report."""

    def play(self, room: Room) -> None:
        """Play from `start` to the end of the game."""
