"""Lays cards and other rectangles out on sheets, edge to edge, so that one cut serves two."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from companion.contract.drawing import Ink, Line, Point, Rect
from companion.contract.paper import INK, Cutouts, Group, Print
from companion.contract.prompt import message
from companion.printing.paper import MARK, Paper, SheetSide

MARKS_MM = 5  # all round the block. The backs' colour runs as far, so that drift leaves no white edge
CLEAR_MM = 1  # between a mark and the block
GUIDE = Ink(None, "#c8c8c8", 0.1)  # for scissors. Only the fronts have it, since a stray edge would mark a back
FOLD = Ink(None, INK, 0.2, dash_mm=2)


@dataclass(frozen=True)
class Backs:
    """The way in which backs get behind their fronts: on the other side of the sheet, or on its other half."""

    fold: bool = False
    offset_mm: Point = (0, 0)  # right and down, seen from the back


def cut_out(cutouts: Cutouts, paper: Paper, backs: Backs) -> Iterator[SheetSide]:
    """Yield the sides of as many sheets as the cutouts need."""
    if not cutouts.backs:
        for middles, fronts, _ in _blocks(cutouts, paper.room):
            yield SheetSide(_fronts(cutouts.size, middles, fronts), how=message("print.one-side"))
    elif backs.fold:
        yield from _folded(cutouts, paper)
    else:
        for middles, fronts, reverses in _blocks(cutouts, paper.room):
            yield SheetSide(_fronts(cutouts.size, middles, fronts), how=message("print.flip"))
            moved = Group(backs.offset_mm, _backs(cutouts, middles, reverses))
            yield SheetSide((moved,), is_back=True, how=message("print.back"))


def _folded(cutouts: Cutouts, paper: Paper) -> Iterator[SheetSide]:
    """Yield sheets with fronts below a fold, and their backs upside down above it."""
    width, half = paper.room[0], paper.room[1] / 2
    fold = Line(((-width / 2, 0), (width / 2, 0)), FOLD)
    for middles, fronts, reverses in _blocks(cutouts, (width, half)):
        reach = middles[-1][1] + cutouts.size[1] / 2
        y = min(reach + MARKS_MM, half - MARKS_MM - reach)  # a pamphlet is so tall that it starts at the fold
        below = _fronts(cutouts.size, [(across, down + y) for across, down in middles], fronts)
        clear_of_backs = (mark for mark in below if not isinstance(mark, Line) or mark.points[-1][1] >= 0)
        above = Group((0, -y), _backs(cutouts, middles, reverses), degrees=180)
        yield SheetSide((above, *clear_of_backs, fold), how=message("print.fold"))


def _blocks(cutouts: Cutouts, room: Point) -> Iterator[tuple[list[Point], list[Print], list[Print]]]:
    """Yield for each sheet where its rectangles lie about the middle of the block, their fronts, and their backs."""
    width, height = cutouts.size
    columns, rows = (max(1, int((side - 2 * MARKS_MM) // size)) for side, size in zip(room, cutouts.size, strict=True))
    for first in range(0, len(cutouts.fronts), columns * rows):
        fronts, backs = (list(side[first : first + columns * rows]) for side in (cutouts.fronts, cutouts.backs))
        if cutouts.spare:
            spares = columns * rows - len(fronts)
            fronts, backs = fronts + [cutouts.spare[0]] * spares, backs + [cutouts.spare[1]] * spares
        used = -(-len(fronts) // columns)
        middles = [
            ((at % columns - (columns - 1) / 2) * width, (at // columns - (used - 1) / 2) * height)
            for at in range(len(fronts))
        ]
        yield middles, fronts, backs


def _fronts(size: Point, middles: Sequence[Point], drawings: Sequence[Print]) -> Print:
    return (*(Rect(middle, size, GUIDE) for middle in middles), *_laid(middles, drawings), *_cut_marks(middles, size))


def _backs(cutouts: Cutouts, middles: Sequence[Point], drawings: Sequence[Print]) -> Print:
    """Return the other side of fronts that lie at `middles`. It has no cut marks, which could drift onto a card."""
    middles = [(-x, y) for x, y in middles]
    if cutouts.back_colour is None:
        return _laid(middles, drawings)
    xs, ys = _cuts(middles, cutouts.size)
    middle, size = ((xs[0] + xs[-1]) / 2, 0), (xs[-1] - xs[0] + 2 * MARKS_MM, ys[-1] - ys[0] + 2 * MARKS_MM)
    return (Rect(middle, size, Ink(cutouts.back_colour)), *_laid(middles, drawings))


def _laid(middles: Sequence[Point], drawings: Sequence[Print]) -> Print:
    return tuple(Group(middle, drawing) for middle, drawing in zip(middles, drawings, strict=True))


def _cuts(middles: Sequence[Point], size: Point) -> list[list[float]]:
    """Return where the cuts lie, across and then down."""
    return [
        sorted({round(middle[axis] + way * size[axis] / 2, 3) for middle in middles for way in (-1, 1)})
        for axis in (0, 1)
    ]


def _cut_marks(middles: Sequence[Point], size: Point) -> Iterator[Line]:
    xs, ys = _cuts(middles, size)
    near, far = CLEAR_MM, MARKS_MM - 0.5
    for end, way in ((0, -1), (-1, 1)):
        yield from (Line(((x, ys[end] + way * near), (x, ys[end] + way * far)), MARK) for x in xs)
        yield from (Line(((xs[end] + way * near, y), (xs[end] + way * far, y)), MARK) for y in ys)
