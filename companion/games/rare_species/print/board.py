"""The printed board. It is paler than the screen's, to save ink, and every square is where the layout puts it."""

from collections.abc import Iterator, Sequence
from itertools import combinations
from math import atan2, degrees, dist

from companion.contract.drawing import SEAT_COLOURS, Disc, Ink, Line, Picture, Point, Rect, seat_mark
from companion.contract.errors import CompanionError
from companion.contract.layout import Layout, place_name
from companion.contract.paper import WHITE, Board, Group, Mark, Print, caption, tint
from companion.contract.prompt import seat_name, verbatim
from companion.engine.printables import crowding, touch
from companion.games.rare_species.artwork import PALM, SPACE_MM, SQUARE_MM, TREE, middle_of
from companion.games.rare_species.board import CORNERS, GREENS, MIDDLE, SEATS, SLOTS, SPACES_A_SIDE, TRACK, cages, word

GREEN, LEAF, OCHRE, YELLOW, EARTH = "#3f8f4a", "#4fb83a", "#c9960a", "#ffd800", "#9a6b3f"
GAP_MM = 3  # between neighbouring squares
SMALLEST_MM = 41  # for a square: any less, and its card has no room for a sticker
PATH_MM = 20
CURVE_STEPS = 10


def square_mm(layout: Layout) -> float:
    """Return the side of a square. Squares, and so cards, are smaller where an owner's readers are closer than ours."""
    pitch_mm, one, other = min(
        (max(abs(a - b) for a, b in zip(middle_of(layout, one), middle_of(layout, other), strict=True)), one, other)
        for one, other in combinations(SLOTS, 2)
    )
    if pitch_mm - GAP_MM < SMALLEST_MM:
        raise CompanionError(
            f"{one} and {other} are {pitch_mm:g} mm apart, which leaves no room for printed cards. "
            f"In the layout, set them {SMALLEST_MM + GAP_MM} mm or more apart, across or down."
        )
    return min(SQUARE_MM, pitch_mm - GAP_MM)


def printed_board(layout: Layout, animals: Sequence[str]) -> Board:
    side_mm = square_mm(layout)
    sizes = dict.fromkeys(SLOTS, side_mm) | dict.fromkeys(TRACK, _space_mm(side_mm))
    boxes = {place_name(place): Rect(middle_of(layout, place), (size, size), Ink()) for place, size in sizes.items()}
    scenery = [
        (mark, box) for mark, box in _scenery(layout, animals) if not any(touch(box, other) for other in boxes.values())
    ]
    marks = (*(mark for mark, _ in scenery), *_track(layout, side_mm), *_squares(layout, side_mm))
    return Board((*marks, *(mark for seat in SEATS for mark in _cages(layout, seat, side_mm))), crowding(boxes))


def squares_board(layout: Layout) -> Board:
    """Return a board of only the green and yellow squares, for other games that use these cards."""
    return Board(tuple(_squares(layout, square_mm(layout))))


def _space_mm(side_mm: float) -> float:
    return min(SPACE_MM, side_mm - 5)


def _scenery(layout: Layout, animals: Sequence[str]) -> Iterator[tuple[Mark, Rect]]:
    """Yield each decoration with the room that it needs, which an owner's layout may not leave."""
    for corner, plant in zip(CORNERS, (PALM, TREE, PALM, TREE), strict=True):
        x, y = middle_of(layout, corner)
        yield Picture(middle := (x * 0.89, y * 0.7), plant, 46), Rect(middle, (40, 40), Ink())
    rows = [middle_of(layout, place)[1] for place in MIDDLE.places]
    above, below = (middle_of(layout, GREENS[1])[1] + min(rows)) / 2, (middle_of(layout, GREENS[7])[1] + max(rows)) / 2
    # Tiles meet down the middle, so no words lie across it.
    texts = (((-61, above), "name", 17), ((-61, below), "print.males", 8), ((61, below), "print.females", 8))
    for middle, text, size_mm in texts:
        yield caption(middle, (114, 24), word(text), size_mm, GREEN), Rect(middle, (114, 24), Ink())
    for at, animal in enumerate([animal for animal in animals if animal][:4]):
        yield Picture(middle := (20 + 28 * at, above), animal, 28), Rect(middle, (26, 26), Ink())


def _track(layout: Layout, side_mm: float) -> Iterator[Mark]:
    sides = (TRACK[at : at + SPACES_A_SIDE] for at in range(0, len(TRACK), SPACES_A_SIDE))
    stops = [middle_of(layout, place) for corner, side in zip(CORNERS, sides, strict=True) for place in (corner, *side)]
    path, radius_mm = _curve(stops), _space_mm(side_mm) / 2
    for space, green in zip(TRACK, GREENS, strict=True):
        yield Line((middle_of(layout, space), middle_of(layout, green)), Ink(None, tint(GREEN, 0.45), 3))
    yield Line((*path, path[0]), Ink(None, tint(EARTH, 0.5), PATH_MM + 1.2))
    yield Line((*path, path[0]), Ink(None, tint(EARTH, 0.13), PATH_MM))
    for at in range(CURVE_STEPS // 2, len(path), CURVE_STEPS):
        (x, y), (next_x, next_y) = path[at - 1], path[at + 1]
        arrow = Line(((-2, -4), (2, 0), (-2, 4)), Ink(None, tint(EARTH, 0.75), 1.6))
        yield Group(path[at], (arrow,), degrees=degrees(atan2(next_y - y, next_x - x)))
    for number, space in enumerate(TRACK, 1):
        yield Disc(middle_of(layout, space), radius_mm, Ink(WHITE, EARTH, 1.2))
        yield caption(middle_of(layout, space), (26, 20), verbatim(str(number)), 15, EARTH)
    for corner in CORNERS:
        yield Disc(middle_of(layout, corner), 16, Ink(tint(EARTH, 0.3), EARTH, 0.8))
        yield caption(middle_of(layout, corner), (28, 10), word("print.start"), 7)


def _curve(stops: Sequence[Point]) -> list[Point]:
    """Return points on a smooth loop through the stops, made of cubic Hermite pieces."""
    count, points = len(stops), []
    for at, start in enumerate(stops):
        before, end, after = stops[at - 1], stops[(at + 1) % count], stops[(at + 2) % count]
        leave, arrive = (dist(start, end) / max(1, dist(*pair)) for pair in ((before, end), (start, after)))
        for t in (step / CURVE_STEPS for step in range(CURVE_STEPS)):
            x, y = (
                start[axis]
                + (end[axis] - start[axis]) * t * t * (3 - 2 * t)
                + (end[axis] - before[axis]) * leave * t * (1 - t) ** 2
                - (after[axis] - start[axis]) * arrive * t * t * (1 - t)
                for axis in (0, 1)
            )
            points.append((x, y))
    return points


def _squares(layout: Layout, side_mm: float) -> Iterator[Mark]:
    for places, colour, fill in ((GREENS, GREEN, tint(LEAF, 0.3)), (MIDDLE.places, OCHRE, tint(YELLOW, 0.35))):
        for number, place in enumerate(places, 1):
            middle = middle_of(layout, place)
            yield Rect(middle, (side_mm - 1, side_mm - 1), Ink(fill, colour, 1), 6)
            yield caption(middle, (30, 22), verbatim(str(number)), 17, colour)


def _cages(layout: Layout, seat: int, side_mm: float) -> Iterator[Mark]:
    colour, middles = SEAT_COLOURS[seat - 1], [middle_of(layout, place) for place in cages(seat).places]
    for middle in middles:
        yield Group(middle, (*cage(side_mm, colour), Disc((0, 0), 8, Ink(WHITE)), seat_mark(seat, (0, 0), 5, colour)))
    x, y = max(middles, key=lambda middle: abs(middle[1]))
    label = (x, y + (side_mm / 2 + 9) * (1 if y > 0 else -1))
    yield caption(label, (side_mm, 12), word("print.cages", name=seat_name(seat)), 8)


def cage(side_mm: float, colour: str) -> Print:
    half, bar = side_mm / 2 - 0.7, Ink(None, tint(colour, 0.45), 1.3)
    return (
        *(Line(((half * share, 0.6 - half), (half * share, half - 0.6)), bar) for share in (-0.6, -0.2, 0.2, 0.6)),
        *(Line(((0.6 - half, half * share), (half - 0.6, half * share)), bar) for share in (-0.6, 0.6)),
        Rect((0, 0), (2 * half, 2 * half), Ink(None, colour, 1.4), 6),
    )
