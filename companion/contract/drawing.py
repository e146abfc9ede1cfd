"""Drawings in millimetres, measured right of and below their middle. Colours are #rrggbb."""

from dataclasses import dataclass, replace
from itertools import count
from math import cos, sin, tau
from textwrap import wrap

from companion.contract.names import Seat
from companion.contract.prompt import Message

Point = tuple[float, float]

SEAT_COLOURS = ("#d8433b", "#2f6fd0", "#2e8b4f", "#e0a410", "#8a4fc4", "#e8711c", "#e0609f", "#178f9c")


@dataclass(frozen=True)
class Ink:
    """The fill and the outline of a shape. None leaves either out."""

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
    """A path that runs straight from point to point. It is closed if it has a fill."""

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


def name_lines(name: str, letters: int) -> list[str]:
    """Return a whole name on one line of so many letters, or on two that are as little longer as can be."""
    tries = (wrap(name, width, break_long_words=False) for width in count(letters))
    return next(lines for lines in tries if len(lines) <= 2) or [""]


def seat_mark(seat: Seat, middle: Point, radius_mm: float, colour: str) -> Shape:
    """Return a seat's shape, which is the same as on the OLED."""
    if seat == 1:
        return Disc(middle, radius_mm * 0.9, Ink(colour))
    reach_mm = radius_mm * 1.1
    return Line(tuple((middle[0] + reach_mm * x, middle[1] + reach_mm * y) for x, y in _OUTLINES[seat]), Ink(colour))


def _corners(total: int, first_turn: float, reaches: tuple[float, ...] = (1,)) -> list[Point]:
    polar = [(reaches[corner % len(reaches)], tau * (first_turn + corner / total)) for corner in range(total)]
    return [(reach * cos(angle), reach * sin(angle)) for reach, angle in polar]


def _mirrored(*right: Point) -> list[Point]:
    return [*right, *((-x, y) for x, y in reversed(right))]


_OUTLINES = {
    2: _corners(4, 1 / 8),
    3: _corners(3, -1 / 4),
    4: _corners(4, 0),
    5: _corners(10, -1 / 4, (1, 0.45)),  # star
    6: _mirrored((0.3, -0.85), (0.3, -0.3), (0.85, -0.3), (0.85, 0.3), (0.3, 0.3), (0.3, 0.85)),  # cross
    7: _mirrored((0, -0.4), (0.25, -0.75), (0.6, -0.75), (0.88, -0.45), (0.85, -0.05), (0, 0.85)),  # heart
    8: _mirrored((0.75, -0.8), (0.15, 0), (0.75, 0.8)),  # hourglass
}


def placed(drawing: Drawing, middle: Point, scale: float = 1) -> Drawing:
    """Return a drawing scaled, and moved to a new middle."""

    def at(point: Point) -> Point:
        return middle[0] + point[0] * scale, middle[1] + point[1] * scale

    def inked(ink: Ink) -> Ink:
        return replace(ink, width_mm=ink.width_mm * scale, dash_mm=ink.dash_mm * scale)

    def moved(shape: Shape) -> Shape:
        match shape:
            case Rect(point, (width, height), ink, radius):
                return Rect(at(point), (width * scale, height * scale), inked(ink), radius * scale)
            case Disc(point, radius, ink):
                return Disc(at(point), radius * scale, inked(ink))
            case Line(points, ink):
                return Line(tuple(map(at, points)), inked(ink))
            case Label(point, text, size, colour, room):
                return Label(at(point), text, size * scale, colour, room * scale)
            case Picture(point, code, size):
                return Picture(at(point), code, size * scale)

    return tuple(map(moved, drawing))
