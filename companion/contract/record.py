"""What a game offers the record: pictures and words for its page, lines for its scripts, and a dispute to show."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol

from companion.contract.drawing import Drawing
from companion.contract.events import Ruling
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Message
from companion.contract.script import Hands


@dataclass(frozen=True)
class Standing:
    seat: Seat
    points: int
    note: Message
    moving: bool  # it is this seat's turn, or it has won


@dataclass(frozen=True)
class Sketch:
    pieces: Drawing  # over the board
    headline: Message
    standings: tuple[Standing, ...]


class Chronicle(Protocol):
    @property
    def board(self) -> Drawing: ...

    def sketch(self, view: Any) -> Sketch:
        """The game as the whole table may see it."""

    def reveal(self, state: Any, homes: Mapping[Card, Place], marked: Card | None) -> Sketch:
        """The game with every card face up, for an open record alone. A card with no home is drawn in its zone."""

    def tell(self, before: Any, action: Any, rulings: Sequence[Ruling]) -> Message: ...

    def subject(self, action: Any) -> Card | None:
        """The card that an action is about."""


class Transcriber(Protocol):
    """Turns a stored game into a table script's lines, for one build."""

    def opening(self, state: Any, homes: Mapping[Card, Place]) -> tuple[Sequence[str], Mapping[Card, Place]]:
        """The game's own lines before `start`, and where `start` will then lay each card."""

    def gesture(self, before: Any, action: Any) -> Sequence[str]:
        """The steps that declare an action, the last of which gets its rulings. They put nothing away."""


@dataclass(frozen=True)
class Beat:
    """One step of a staged dispute."""

    button: Message
    act: Callable[[Hands], None]
    story: Message  # told once it is done
