"""Splits a board over sheets. Each tile loses its top and left margins, and is glued over its neighbours'."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import product
from math import ceil, cos, radians, sin

from companion.contract.drawing import Disc, Ink, Label, Line, Picture, Point, Rect
from companion.contract.errors import CompanionError
from companion.contract.paper import FAINT, INK, WHITE, Board, Group, Mark, Print, Text, caption
from companion.contract.prompt import message, verbatim
from companion.printing.paper import MARK, Paper, SheetSide

OVERLAP_MM = 2.5  # of the picture, past each edge, so that a cut which wanders leaves no white
BORDER_MM = 5  # the overlap, then the trim marks
JOIN_MM = 1.5
JOIN_INSET_MM = 6
EDGE_MM = 2.5  # of blank paper round the whole board
KEY_MM = (20, 13)
MOST_TILES = 64
TRIM = Ink(None, FAINT, 0.15, dash_mm=1.2)

# The layout's own middle. A pin through it and through the middle of the tray sets the one over the other.
PIN = (Disc((0, 0), 1.4, Ink(WHITE, INK, 0.2)), Disc((0, 0), 0.3, Ink(INK)))

Bounds = tuple[float, float, float, float]  # left, top, right, bottom


@dataclass(frozen=True)
class Tiling:
    """A grid of equal tiles that covers a board."""

    corner: Point
    tile: Point
    columns: int
    rows: int
    degrees: int  # by which the board is turned on the paper

    def middle(self, column: int, row: int) -> Point:
        return self.corner[0] + (column + 0.5) * self.tile[0], self.corner[1] + (row + 0.5) * self.tile[1]


def tile(board: Board, paper: Paper) -> Iterator[SheetSide]:
    """Yield a board's tiles in rows, turning the board if that takes fewer sheets."""
    tiling = min((_tiling(board, paper, degrees) for degrees in (0, 90)), key=lambda way: way.columns * way.rows)
    if (count := tiling.columns * tiling.rows) > MOST_TILES:
        raise CompanionError(f"The board would take {count} sheets. Check that the layout is in millimetres.")
    window = Rect((0, 0), (tiling.tile[0] + 2 * OVERLAP_MM, tiling.tile[1] + 2 * OVERLAP_MM), Ink())
    for row, column in product(range(tiling.rows), range(tiling.columns)):
        x, y = tiling.middle(column, row)
        seen = (x - window.size[0] / 2, y - window.size[1] / 2, x + window.size[0] / 2, y + window.size[1] / 2)
        marks = tuple(
            mark for mark in (*board.marks, *PIN) if _meet(extent((Group((0, 0), (mark,), 1, tiling.degrees),)), seen)
        )
        yield SheetSide(
            tuple(_edges(tiling, column, row)),
            behind=(Group((-x, -y), marks, degrees=tiling.degrees),),
            window=window,
            key=tuple(_key(tiling, column, row)),
            how=message(f"print.trim.{'top-' * bool(row)}{'left' if column else 'only'}"),
        )


def _tiling(board: Board, paper: Paper, degrees: int) -> Tiling:
    left, top, right, bottom = extent((Group((0, 0), board.marks, degrees=degrees),))
    spans = [round(span + 2 * EDGE_MM, 3) for span in (right - left, bottom - top)]
    columns, rows = (ceil(span / int(room - 2 * BORDER_MM)) for span, room in zip(spans, paper.room, strict=True))
    width, height = ceil(spans[0] / columns), ceil(spans[1] / rows)
    corner = (left + right - columns * width) / 2, (top + bottom - rows * height) / 2
    return Tiling(corner, (width, height), columns, rows, degrees)


def _edges(tiling: Tiling, column: int, row: int) -> Iterator[Mark]:
    """Yield trim marks at the corners, a line to cut along, and on each seam two diamonds for the neighbour to meet."""
    x, y = tiling.tile[0] / 2, tiling.tile[1] / 2
    near, far = OVERLAP_MM, BORDER_MM - 0.2
    for across, down in product((-1, 1), repeat=2):
        yield Line(((across * x, down * (y + near)), (across * x, down * (y + far))), MARK)
        yield Line(((across * (x + near), down * y), (across * (x + far), down * y)), MARK)
    if column:
        yield Line(((-x, -y - near), (-x, y + near)), TRIM)
    if row:
        yield Line(((-x - near, -y), (x + near, -y)), TRIM)
    for way in (-1, 1):
        if 0 <= column + way < tiling.columns:
            yield from (_diamond(way * x, end * (y - JOIN_INSET_MM)) for end in (-1, 1))
        if 0 <= row + way < tiling.rows:
            yield from (_diamond(end * (x - JOIN_INSET_MM), way * y) for end in (-1, 1))


def _diamond(x: float, y: float) -> Line:
    corners = ((x - JOIN_MM, y), (x, y - JOIN_MM), (x + JOIN_MM, y), (x, y + JOIN_MM))
    return Line((*corners, corners[0]), Ink(None, FAINT, 0.2))


def _key(tiling: Tiling, column: int, row: int) -> Iterator[Mark]:
    """Yield a small map of the tiles, with this one filled in."""
    cell = (KEY_MM[0] / tiling.columns, KEY_MM[1] / tiling.rows)
    for number, (down, across) in enumerate(product(range(tiling.rows), range(tiling.columns)), 1):
        middle = ((across + 0.5) * cell[0] - KEY_MM[0] / 2, (down + 0.5) * cell[1] - KEY_MM[1] / 2)
        here = (across, down) == (column, row)
        yield Rect(middle, cell, Ink(INK if here else None, INK, 0.15))
        yield caption(middle, cell, verbatim(str(number)), min(3.2, 0.65 * min(cell)), WHITE if here else INK)


def extent(marks: Print) -> Bounds:
    """Return the bounds of the ink in some marks."""
    lefts, tops, rights, bottoms = zip(*map(_extent, marks), strict=True)
    return min(lefts), min(tops), max(rights), max(bottoms)


def _extent(mark: Mark) -> Bounds:
    match mark:
        case Rect(middle, (width, height), ink):
            return _around([middle], width / 2 + _half_stroke(ink), height / 2 + _half_stroke(ink))
        case Disc(middle, radius, ink):
            return _around([middle], radius + _half_stroke(ink), radius + _half_stroke(ink))
        case Line(points, ink):
            return _around(list(points), _half_stroke(ink), _half_stroke(ink))
        case Picture(middle, _, size):
            return _around([middle], size / 2, size / 2)
        case Label(middle, _, size, _, room):
            return _around([middle], room / 2, size)
        case Text(middle, (width, height)):
            return _around([middle], width / 2, height / 2)
        case Group((x, y), marks, scale, degrees):
            left, top, right, bottom = extent(marks)
            along, round_ = scale * cos(radians(degrees)), scale * sin(radians(degrees))
            corners = product((left, right), (top, bottom))
            return _around([(x + a * along - b * round_, y + a * round_ + b * along) for a, b in corners], 0, 0)


def _around(points: list[Point], across: float, down: float) -> Bounds:
    xs, ys = zip(*points, strict=True)
    return min(xs) - across, min(ys) - down, max(xs) + across, max(ys) + down


def _half_stroke(ink: Ink) -> float:
    return ink.width_mm / 2 if ink.stroke else 0


def _meet(one: Bounds, other: Bounds) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]
