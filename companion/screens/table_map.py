"""Draws the table from above, a few pixels to a place."""

from collections import Counter
from math import atan2, cos, sin

from PIL.ImageDraw import ImageDraw as Pen

from companion.contract.layout import Layout, kind_of
from companion.contract.names import Place
from companion.contract.prompt import Map
from companion.screens.bitmaps import Bitmap, blank, seat_shape, stamp

MM_PER_PX = 10
MARGIN_PX = 2

Point = tuple[int, int]


def draw_map(layout: Layout, wanted: Map, *, narrow: bool = False) -> Bitmap:
    """Draw a map on which a place is a dot, a marked one a block, and a card to be moved a frame with an arrow.

    A narrow map leaves out the places to the left and right of the track, unless it points at one.
    """
    slots = [place for place, spot in layout.spots.items() if spot.slot]
    needed = {*wanted.marked, wanted.source, *(place for _, place in wanted.seats)}
    across = [place for place in layout.spots if kind_of(place) == "corner" or place in needed] if narrow else slots
    half_width = max(abs(layout.spots[place].x_mm) for place in across or slots) // MM_PER_PX + MARGIN_PX + narrow
    half_height = max(abs(layout.spots[place].y_mm) for place in slots) // MM_PER_PX + MARGIN_PX

    def at(place: Place) -> Point:
        spot = layout.spots[place]
        reach = half_height - MARGIN_PX  # the track's far sides are drawn on the map's edge
        return half_width + spot.x_mm // MM_PER_PX, half_height + min(max(spot.y_mm // MM_PER_PX, -reach), reach)

    image, pen = blank(2 * half_width + 1, 2 * half_height + 1)
    corners = [at(place) for place in layout.spots if kind_of(place) == "corner"]
    (left, top), (right, bottom) = min(corners), max(corners)
    pen.rounded_rectangle((left - 2, top - 2, right + 2, bottom + 2), 4, outline=255)
    for x, y in map(at, slots):
        pen.rectangle((x - 1, y - 1, x, y), 255)
    if wanted.source:
        _arrow(pen, at(wanted.source), at(wanted.marked[0]))
        pen.rectangle(_block(at(wanted.source)), 0, 255)
    for place in wanted.marked:
        pen.rectangle(_block(at(place)), 255)
    earlier: Counter[Place] = Counter()
    for seat, place in wanted.seats:
        shape, (x, y) = seat_shape(seat), at(place)
        x, y = x - shape.width // 2, min(max(y - shape.height // 2, 0), image.height - shape.height)
        row, column = divmod(earlier[place], 2)  # seats that share a place spread outwards, and down
        x, y = x + column * (shape.width + 2) * (1 if x > half_width else -1), y + row * (shape.height + 2)
        earlier[place] += 1
        pen.rectangle((x - 2, y - 2, x + shape.width + 1, y + shape.height + 1), 0)
        stamp(image, shape, x, y)
    return image


def _block(middle: Point) -> tuple[int, int, int, int]:
    return middle[0] - 2, middle[1] - 2, middle[0] + 2, middle[1] + 2


def _arrow(pen: Pen, start: Point, end: Point) -> None:
    pen.line((start, end), 0, 5)  # clears the dots on the way
    pen.line((start, end), 255)
    back = atan2(start[1] - end[1], start[0] - end[0])
    if max(abs(start[0] - end[0]), abs(start[1] - end[1])) > 12:  # between neighbours there is no room for a head
        corners = ((0, 4), (0.4, 9), (-0.4, 9))
        pen.polygon([(end[0] + far * cos(back + turn), end[1] + far * sin(back + turn)) for turn, far in corners], 255)
