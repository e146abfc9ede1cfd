"""One-bit images: the small ones that are drawn pixel by pixel, and QR codes."""

from functools import cache, lru_cache

from PIL import Image, ImageDraw

from companion.contract.names import Seat

Bitmap = Image.Image

# The buttons' signs, which the font lacks, and a plain zero: its slashed one reads as an N at this size.
OWN_GLYPHS = {
    "0": ".###. #...# #...# #...# #...# #...# #...# .###.",
    "◀": "...# ..## .### #### .### ..## ...#",
    "▶": "#... ##.. ###. #### ###. ##.. #...",
    "✓": "......## .....### ....###. ##.###.. #####... .###.... ..#.....",
    "↩": "..#..... .#...... #######. .#.....# ..#....# .......# ...####.",
}
# A panel has no colours, so seats differ by shape: circle, square, triangle, diamond, star, cross, heart, hourglass.
SEAT_SHAPES = (
    "..###.. .#####. ####### ####### ####### .#####. ..###..",
    "####### ####### ####### ####### ####### ####### #######",
    "...#... ...#... ..###.. ..###.. .#####. .#####. #######",
    "...#... ..###.. .##.##. ##...## .##.##. ..###.. ...#...",
    "...#... ...#... ####### .#####. ..###.. .##.##. .#...#.",
    "...#... ...#... ...#... ####### ...#... ...#... ...#...",
    ".##.##. ####### ####### ####### .#####. ..###.. ...#...",
    "####### .#####. ..###.. ...#... ..###.. .#####. #######",
)
QR_SIDE_PX = 64
QR_MARGIN_PX = 3  # the panel has no room for the standard's four modules


def blank(width: int, height: int) -> tuple[Bitmap, ImageDraw.ImageDraw]:
    image = Image.new("1", (width, height))
    return image, ImageDraw.Draw(image)


def stamp(image: Bitmap, shape: Bitmap, x: int, y: int, lit: bool = True) -> None:
    """Light, or darken, the image's pixels under a shape."""
    image.paste(255 if lit else 0, (x, y), shape)


@cache
def from_rows(rows: str) -> Bitmap:
    """Return the bitmap whose rows are these words, with # for a lit pixel."""
    lines = rows.split()
    image, pen = blank(len(lines[0]), len(lines))
    pen.point([(x, y) for y, line in enumerate(lines) for x, cell in enumerate(line) if cell == "#"], 255)
    return image


def doubled(image: Bitmap) -> Bitmap:
    return image.resize((image.width * 2, image.height * 2), Image.Resampling.NEAREST)


def seat_shape(seat: Seat) -> Bitmap:
    return from_rows(SEAT_SHAPES[seat - 1])


@lru_cache(maxsize=1)
def qr_code(url: str) -> Bitmap:
    """Return a QR code, dark on light and as tall as the panel.

    A link is put in capitals, which pack closer, so that each module gets two pixels. Hosts and tokens ignore case, but
    a Wi-Fi password does not.
    """
    import segno  # slow to import, and most games never show one

    rows = segno.make_qr(url.upper() if url.startswith("http") else url, error="L").matrix
    scale = max(1, (QR_SIDE_PX - 2 * QR_MARGIN_PX) // len(rows))
    edge = (QR_SIDE_PX - scale * len(rows)) // 2
    image, pen = blank(QR_SIDE_PX, QR_SIDE_PX)
    pen.rectangle((0, 0, QR_SIDE_PX, QR_SIDE_PX), 255)
    for y, row in enumerate(rows):
        for x in (x for x, dark in enumerate(row) if dark):
            left, top = edge + x * scale, edge + y * scale
            pen.rectangle((left, top, left + scale - 1, top + scale - 1), 0)
    return image
