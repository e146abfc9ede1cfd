"""The pictures that say what to do, for those who cannot read yet."""

from collections.abc import Callable
from functools import cache

from PIL.ImageDraw import ImageDraw as Pen

from companion.contract.names import Seat
from companion.contract.prompt import Icon
from companion.screens.bitmaps import Bitmap, blank, doubled, from_rows, seat_shape, stamp

ON, OFF = 255, 0
QUERY = ".###. #...# ....# ..##. ..#.. ..... ..#.."
PIPS = {1: "4", 2: "26", 3: "246", 4: "0268", 5: "02468", 6: "023568"}  # cells of a three-by-three grid


def _arrow(pen: Pen) -> None:
    pen.rectangle((0, 5, 9, 9), ON)
    pen.polygon([(9, 0), (16, 7), (9, 14)], ON)


def _cage(pen: Pen) -> None:
    pen.arc((0, 4, 30, 30), 180, 360, ON, 2)
    pen.ellipse((12, 0, 18, 6), outline=ON)
    for x, top in ((0, 17), (1, 17), (8, 7), (15, 5), (22, 7), (29, 17), (30, 17)):
        pen.line((x, top, x, 34), ON)
    pen.line((0, 18, 30, 18), ON)
    pen.rectangle((0, 33, 30, 36), ON)


def _card(pen: Pen) -> None:
    """Draw a face-down card."""
    pen.rounded_rectangle((0, 0, 26, 32), 3, outline=ON, width=2)
    pen.point([(x, y) for x in range(4, 23) for y in range(4, 29) if (x + y) % 6 == 0 or (x - y) % 6 == 2], ON)


def _cross(pen: Pen) -> None:
    pen.line((3, 3, 27, 27), ON, 7)
    pen.line((27, 3, 3, 27), ON, 7)


def _female(pen: Pen) -> None:
    pen.ellipse((0, 0, 15, 15), outline=ON, width=2)
    pen.rectangle((7, 15, 8, 26), ON)
    pen.rectangle((3, 20, 12, 21), ON)


def _hop(pen: Pen) -> None:
    pen.ellipse((4, 0, 10, 6), ON)
    pen.polygon([(7, 4), (12, 17), (2, 17)], ON)
    pen.rectangle((0, 24, 9, 26), ON)
    pen.polygon([(9, 20), (14, 25), (9, 30)], ON)


def _male(pen: Pen) -> None:
    pen.ellipse((0, 7, 15, 22), outline=ON, width=2)
    pen.line((13, 9, 20, 2), ON, 2)
    pen.rectangle((14, 0, 21, 1), ON)
    pen.rectangle((20, 0, 21, 7), ON)


def _pad(pen: Pen) -> None:
    pen.rounded_rectangle((0, 0, 30, 30), 5, outline=ON, width=2)
    pen.ellipse((13, 13, 17, 17), ON)
    for radius in (6, 10):
        for start in (-45, 135):
            pen.arc((15 - radius, 15 - radius, 15 + radius, 15 + radius), start, start + 90, ON)


def _park(pen: Pen) -> None:
    for box in ((5, 0, 19, 13), (0, 7, 12, 19), (12, 7, 24, 19), (24, 16, 35, 27)):
        pen.ellipse(box, ON)
    pen.rectangle((10, 17, 14, 33), ON)
    pen.rectangle((29, 26, 30, 33), ON)
    pen.rectangle((0, 33, 36, 34), ON)


def _tap(pen: Pen) -> None:
    """Draw a card of unknown face, going down onto the pad."""
    pen.rounded_rectangle((7, 0, 25, 20), 2, ON)
    pen.bitmap((11, 3), doubled(from_rows(QUERY)), OFF)
    pen.polygon([(11, 23), (21, 23), (16, 28)], ON)
    pen.polygon([(5, 30), (27, 30), (32, 38), (0, 38)], outline=ON)
    pen.ellipse((10, 32, 22, 36), outline=ON)


def _tick(pen: Pen) -> None:
    pen.line([(3, 16), (11, 25), (28, 3)], ON, 7, joint="curve")


def _undo(pen: Pen) -> None:
    pen.polygon([(0, 8), (10, 0), (10, 16)], ON)
    pen.rectangle((10, 6, 18, 9), ON)
    pen.arc((8, 6, 29, 27), -90, 90, ON, 4)
    pen.rectangle((7, 24, 18, 27), ON)


def _warning(pen: Pen) -> None:
    pen.ellipse((0, 0, 25, 25), ON)
    pen.rectangle((11, 4, 14, 15), OFF)
    pen.rectangle((11, 18, 14, 21), OFF)


DRAW: dict[Icon, Callable[[Pen], None]] = {
    Icon.ARROW: _arrow,
    Icon.CAGE: _cage,
    Icon.CARD: _card,
    Icon.CROSS: _cross,
    Icon.FEMALE: _female,
    Icon.HOP: _hop,
    Icon.MALE: _male,
    Icon.PAD: _pad,
    Icon.PARK: _park,
    Icon.TAP: _tap,
    Icon.TICK: _tick,
    Icon.UNDO: _undo,
    Icon.WARNING: _warning,
}


@cache
def icon(which: Icon) -> Bitmap:
    image, pen = blank(40, 40)
    DRAW[which](pen)
    return image.crop(image.getbbox())


@cache
def die(number: int, size_px: int) -> Bitmap:
    image, pen = blank(size_px, size_px)
    pen.rounded_rectangle((0, 0, size_px - 1, size_px - 1), size_px // 6, ON)
    middle, pitch, radius = size_px // 2, size_px * 2 // 7, size_px // 10
    for cell in map(int, PIPS[number]):
        x, y = middle + (cell % 3 - 1) * pitch, middle + (cell // 3 - 1) * pitch
        pen.ellipse((x - radius, y - radius, x + radius, y + radius), OFF)
    return image


@cache
def pawn(seat: Seat) -> Bitmap:
    image, pen = blank(23, 35)
    pen.ellipse((5, 0, 17, 12), ON)
    pen.polygon([(9, 10), (13, 10), (21, 32), (1, 32)], ON)
    pen.rectangle((0, 32, 22, 34), ON)
    stamp(image, seat_shape(seat), 8, 23, lit=False)
    return image
