"""Where the squares of the two tracks lie, however many there are."""

from bisect import bisect_right
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, pairwise

from companion.contract.drawing import Point
from companion.contract.layout import Layout
from companion.games.endangered.pack import Contents, Deck, Does

GAP_MM = 2  # between neighbouring squares
LARGEST_MM = (56, 50)  # any larger, and the two tracks would touch
CRUSHED = 0.5  # of the size that evenly spread squares would have


@dataclass(frozen=True)
class Ring:
    """A rectangle about the middle of the mat, measured clockwise from its top left corner."""

    reach: Point

    @property
    def corners_mm(self) -> list[float]:
        """How far along each corner is. The first is also the last."""
        return list(accumulate((2 * reach for reach in self.reach * 2), initial=0))

    def point(self, along_mm: float) -> Point:
        (x, y), corners = self.reach, self.corners_mm
        along_mm = round(along_mm, 6) % corners[-1]
        side = bisect_right(corners, along_mm) - 1
        past = along_mm - corners[side]
        return ((past - x, -y), (x, past - y), (x - past, y), (-x, y - past))[side]

    def along_mm(self, point: Point) -> float:
        """Return how far along the ring its nearest point to this one is."""
        (x, y), (across, down) = self.reach, point
        sides = ((abs(down + y), across + x), (abs(across - x), down + y), (abs(down - y), x - across))
        sides_round = (*sides, (abs(across + x), y - down))
        return min((off, corner + past) for (off, past), corner in zip(sides_round, self.corners_mm, strict=False))[1]


RINGS = {Deck.EQUIPMENT: Ring((240, 210)), Deck.REMEDY: Ring((180, 150))}


def square_middles(contents: Contents, layout: Layout) -> Mapping[Deck, Sequence[Point]]:
    """Return each track's squares, from 1. Outer ones lie over their readers, and each ENTER faces its inner square."""
    outer_ring, inner_ring = RINGS[Deck.EQUIPMENT], RINGS[Deck.REMEDY]
    squares = contents.tracks[Deck.EQUIPMENT]
    spots = {index: layout.spots.get(square.reader or "") for index, square in enumerate(squares)}
    readers = {index: outer_ring.along_mm((spot.x_mm, spot.y_mm)) for index, spot in spots.items() if spot}
    outer = _roomy(outer_ring, len(squares), readers)
    shrink = [inner / outer for inner, outer in zip(inner_ring.reach, outer_ring.reach, strict=True)]
    entrances = {
        square.number - 1: inner_ring.along_mm((x * shrink[0], y * shrink[1]))
        for square, (x, y) in zip(squares, outer, strict=True)
        if square.does is Does.ENTER
    }
    return {Deck.EQUIPMENT: outer, Deck.REMEDY: _roomy(inner_ring, len(contents.tracks[Deck.REMEDY]), entrances)}


def square_size(middles: Sequence[Point]) -> Point:
    """Return the largest size at which no two neighbours touch."""
    steps = [(abs(x - next_x), abs(y - next_y)) for (x, y), (next_x, next_y) in pairwise([*middles, *middles[:1]])]
    width = min((across - GAP_MM for across, down in steps if across > down), default=LARGEST_MM[0])
    height = min((down - GAP_MM for across, down in steps if 0 < down >= across), default=LARGEST_MM[1])
    return max(1, min(width, LARGEST_MM[0])), max(1, min(height, LARGEST_MM[1]))


def _roomy(ring: Ring, count: int, pinned: Mapping[int, float]) -> list[Point]:
    """Spread the squares round a ring. If the pins would crush those between them, only the first is kept."""
    held, even = _spread(ring, count, pinned), _spread(ring, count, dict(list(pinned.items())[:1]))
    return held if min(square_size(held)) >= CRUSHED * min(square_size(even)) else even


def _spread(ring: Ring, count: int, pinned: Mapping[int, float]) -> list[Point]:
    """Spread the squares evenly between the pinned ones. The square nearest to each corner is moved onto it."""
    if not count:
        return []
    lap = ring.corners_mm[-1]
    pins = _one_lap(pinned or {0: 0}, count, lap)
    for corner in (corner + laps * lap for laps in (0, 1) for corner in ring.corners_mm[:-1]):
        if min(pins.values()) < corner < max(pins.values()):
            pins.setdefault(round(_between({along: index for index, along in pins.items()}, corner)), corner)
    first = min(pins)
    return [ring.point(_between(pins, first + (index - first) % count)) for index in range(count)]


def _one_lap(pinned: Mapping[int, float], count: int, lap_mm: float) -> dict[float, float]:
    """Return the pins from the first round to itself, without any that is out of order."""
    (first, start), *rest = sorted(pinned.items())
    pins: dict[float, float] = {first: start}
    for index, along in rest:
        if (onward := start + (along - start) % lap_mm) > max(pins.values()):
            pins[index] = onward
    return pins | {first + count: start + lap_mm}


def _between(known: Mapping[float, float], at: float) -> float:
    (low, below), (high, above) = next(pair for pair in pairwise(sorted(known.items())) if at <= pair[1][0])
    return below + (above - below) * (at - low) / (high - low)
