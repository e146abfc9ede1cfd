"""Text as pixels, from cached glyphs: asking FreeType for each line is too slow on a Pi Zero."""

from functools import cache, lru_cache

from fontpkg_atkinson_hyperlegible import ROOT
from PIL import ImageFont

from companion.screens.bitmaps import OWN_GLYPHS, Bitmap, blank, from_rows, stamp

SIZE_PX = 11  # the smallest at which every letter of this face stays distinct in one bit
LINE_PX = 12
BASELINE_PX = 9
SPACE_PX = 2
CELL_PX = 24


@cache
def _font() -> ImageFont.FreeTypeFont:
    file = ROOT / "files" / "AtkinsonHyperlegible-Regular.ttf"
    return ImageFont.truetype(file, SIZE_PX, layout_engine=ImageFont.Layout.BASIC)


@cache
def _glyph(letter: str) -> Bitmap:
    """Cropped to its ink: at this size the font's own spacing lets letters touch."""
    image, pen = blank(CELL_PX, LINE_PX)
    if letter in OWN_GLYPHS:
        sign = from_rows(OWN_GLYPHS[letter])
        stamp(image, sign, 0, BASELINE_PX - sign.height)
    else:
        pen.text((CELL_PX // 4, BASELINE_PX), letter, 255, _font(), anchor="ls")
    left, _, right, _ = image.getbbox() or (0, 0, SPACE_PX, 0)
    return image.crop((left, 0, right, LINE_PX))


def width_px(text: str) -> int:
    return max(0, sum(_glyph(letter).width + 1 for letter in text) - 1)


@lru_cache(maxsize=512)
def line(text: str) -> Bitmap:
    image, _ = blank(width_px(text), LINE_PX)
    x = 0
    for glyph in map(_glyph, text):
        stamp(image, glyph, x, 0)
        x += glyph.width + 1
    return image


def wrap(text: str, room_px: int) -> list[str]:
    """Break at spaces. A word wider than the room gets a line to itself, and overruns it."""
    lines: list[str] = []
    for word in text.split():
        if lines and width_px(f"{lines[-1]} {word}") <= room_px:
            lines[-1] += f" {word}"
        else:
            lines.append(word)
    return lines
