"""What a game offers a virtual table: its board and pieces, what a click does, and people to play it."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Protocol, TypeVar

from companion.contract.drawing import Drawing, Point
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Message
from companion.contract.script import Hands

HAND: Place = "hand"
DIE: Place = "die"

T = TypeVar("T")


class Chance(Protocol):
    def random(self) -> float: ...

    def choice(self, options: Sequence[T], /) -> T: ...

    def sample(self, options: Sequence[T], count: int, /) -> list[T]: ...


@dataclass(frozen=True)
class Site:
    """Somewhere that a piece can be put."""

    middle: Point
    size: Point
    name: Message
    spread: tuple[Point, ...] = ()  # where the first, second … pieces lie, if not in a pile in the middle
    scale: float = 1


@dataclass(frozen=True)
class Side:
    drawing: Drawing
    name: Message


@dataclass(frozen=True)
class Piece:
    front: Side
    back: Side  # the same for all the cards of a deck


@dataclass(frozen=True)
class Tabletop:
    """The pieces as they really lie, which the referee may not know."""

    piles: Mapping[Place, Sequence[Card]]  # from the bottom up
    came_from: Mapping[Card, Place]  # where each last rested, the pad and the hand apart
    face_up: frozenset[Card]


@dataclass(frozen=True)
class Carry:
    source: Place
    target: Place


@dataclass(frozen=True)
class Cue:
    """What a click at one site does now. It is made from what players can see."""

    site: Place
    seat: Seat | None  # whose move it is
    hint: Message
    carries: tuple[Carry, ...] = ()
    one_of: tuple[str, ...] = ()  # choices on the screen, of which one is taken at random, as a die would
    lit: bool = True  # it is the thing to do next, and not merely allowed
    deals: bool = False
    starts_over: bool = False


class People(Protocol):
    def watch(self, top: Tabletop) -> None:
        """Look at the cards that are face up."""

    def pick(self, cues: Sequence[Cue], view: Any, top: Tabletop) -> Cue: ...


class Props(Protocol):
    @property
    def cover(self) -> Sequence[str]:
        """OpenMoji codes for the front page."""

    @property
    def board(self) -> Drawing: ...

    @property
    def sites(self) -> Mapping[Place, Site]: ...

    @property
    def pieces(self) -> Mapping[Card, Piece]: ...

    def draw(self, view: Any) -> Drawing:
        """What is drawn over the board as the game goes on."""

    def pawns(self, view: Any) -> Mapping[Card, Place]:
        """Where each seat's pawn belongs, in seat order."""

    def die(self, view: Any) -> int | None: ...

    def lies_face_up(self, card: Card, place: Place, view: Any) -> bool:
        """Which way up a hand would set it down."""

    def lay_out(self, hands: Hands, chance: Chance) -> None:
        """Shuffle, deal and go through set-up."""

    def cues(self, view: Any, top: Tabletop, offered: Sequence[str], fixes: Sequence[str]) -> Sequence[Cue]: ...

    def people(self, chance: Chance) -> People: ...
