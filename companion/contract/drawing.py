"""A picture in millimetres, measured right of and below its middle. Colours are #rrggbb."""

from dataclasses import dataclass
from math import cos, sin, tau

from companion.contract.names import Seat
from companion.contract.prompt import Message

Point = tuple[float, float]

SEAT_COLOURS = ("#d8433b", "#2f6fd0", "#2e8b4f", "#e0a410")


@dataclass(frozen=True)
class Ink:
    fill: str | None = None
    stroke: str | None = None
    width_mm: float = 1
    dash_mm: float = 0


@dataclass(frozen=True)
class Rect:
    middle: Point
    size: Point
    ink: Ink
    radius_mm: float = 0


@dataclass(frozen=True)
class Disc:
    middle: Point
    radius_mm: float
    ink: Ink


@dataclass(frozen=True)
class Line:
    """Straight from point to point; closed, if it has a fill."""

    points: tuple[Point, ...]
    ink: Ink


@dataclass(frozen=True)
class Label:
    middle: Point
    text: Message
    size_mm: float
    colour: str
    room_mm: float  # it is made smaller, if need be, to fit this width


@dataclass(frozen=True)
class Picture:
    middle: Point
    code: str  # an OpenMoji code point
    size_mm: float


Shape = Rect | Disc | Line | Label | Picture
Drawing = tuple[Shape, ...]  # from the bottom up


def seat_mark(seat: Seat, middle: Point, radius_mm: float, colour: str) -> Shape:
    """The same circle, square, triangle or diamond as on the OLED."""
    if seat == 1:
        return Disc(middle, radius_mm * 0.9, Ink(colour))
    sides, first_turn = {2: (4, 1 / 8), 3: (3, -1 / 4), 4: (4, 0)}[seat]
    angles = [tau * (first_turn + side / sides) for side in range(sides)]
    reach_mm = radius_mm * 1.1
    return Line(tuple((middle[0] + reach_mm * cos(at), middle[1] + reach_mm * sin(at)) for at in angles), Ink(colour))
