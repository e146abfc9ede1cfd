"""Reads finished PDFs as a person with a ruler would, in millimetres from a page's top left corner."""

from dataclasses import dataclass
from functools import cache, cached_property
from math import dist

import pypdfium2
from PIL import Image

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.printing.paper import PAPERS
from companion.printing.pdf_maker import PdfMaker

MM = 72 / 25.4
BOXES = {box.kind.id: box for box in shipped_boxes()}
LAYOUT = load_layout("tray+track")
FOOT_MM = 23  # and the margin below it


@dataclass(frozen=True)
class Outline:
    x: float
    y: float
    width: float
    height: float


class Page:
    def __init__(self, page):
        self.page = page
        self.width, self.height = (side / MM for side in page.get_size())

    @cached_property
    def outlines(self):
        return [self.outline(path) for path in self.page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_PATH], max_depth=1)]

    def outline(self, thing):
        left, bottom, right, top = (edge / MM for edge in thing.get_bounds())
        return Outline((left + right) / 2, self.height - (top + bottom) / 2, right - left, top - bottom)

    @cached_property
    def text(self):
        return " ".join(self.page.get_textpage().get_text_range().split())

    def text_in(self, left, top, right, bottom):
        edges = (left * MM, (self.height - bottom) * MM, right * MM, (self.height - top) * MM)
        return " ".join(self.page.get_textpage().get_text_bounded(*edges).split())

    def cuts(self, length_mm):
        """Return where the marks of this length say to cut, across and down."""
        marks = [mark for mark in self.outlines if mark.y < self.height - FOOT_MM]
        xs = {round(mark.x, 2) for mark in marks if mark.width < 0.5 and 0 <= mark.height - length_mm < 0.5}
        ys = {round(mark.y, 2) for mark in marks if mark.height < 0.5 and 0 <= mark.width - length_mm < 0.5}
        return sorted(xs), sorted(ys)

    def cards(self):
        xs, ys = self.cuts(3.5)
        return [(xs[i], ys[j], xs[i + 1], ys[j + 1]) for j in range(len(ys) - 1) for i in range(len(xs) - 1)]

    def picture(self, dots_a_mm):
        """Render at exactly this scale, from the top left corner. `render` would stretch the page to whole pixels."""
        raw, size = pypdfium2.raw, (round(self.width * dots_a_mm), round(self.height * dots_a_mm))
        bitmap = pypdfium2.PdfBitmap.new_native(*size, raw.FPDFBitmap_BGRx)
        bitmap.fill_rect((255, 255, 255, 255), 0, 0, *size)
        matrix = raw.FS_MATRIX(dots_a_mm / MM, 0, 0, dots_a_mm / MM, 0, 0)
        raw.FPDF_RenderPageBitmapWithMatrix(bitmap, self.page, matrix, raw.FS_RECTF(0, 0, *size), 0)
        return bitmap.to_pil().convert("RGB")


def pages_of(pdf):
    return [Page(page) for page in pypdfium2.PdfDocument(pdf)]


def print_one(box, part, paper="a4", layout=LAYOUT, **options):
    (printable,) = (one for one in box.game.printables(box.pack, layout) if one.id == part)
    return PdfMaker(box, BOXES[box.kind.id].pack, PAPERS[paper], **options).one(printable)


@cache
def shipped(game, paper):
    """Return every file of a game, by its part."""
    printed = PdfMaker(BOXES[game], BOXES[game].pack, PAPERS[paper]).everything(LAYOUT)
    return {one.file.removeprefix(f"{game}-").removesuffix(f"-{paper}.pdf"): one for one in printed}


class Glued:
    """A board's tiles, cut at their trim marks and joined. Positions are from the pin mark in its middle."""

    def __init__(self, pdf):
        self.tiles = pages_of(pdf)
        columns = next((at for at, tile in enumerate(self.tiles) if "at the top" in tile.text), len(self.tiles))
        self.trims, self._shifts = [], []
        for at, tile in enumerate(self.tiles):
            (left, right), (top, bottom) = tile.cuts(2.3)
            self.trims.append((left, top, right, bottom))
            self._shifts.append((at % columns * (right - left) - left, at // columns * (bottom - top) - top))
        self.size = (columns * (right - left), len(self.tiles) // columns * (bottom - top))
        pins = [one for one in self._outlines((0, 0)) if 2.8 <= one.width <= 3.3 and abs(one.width - one.height) < 0.01]
        self.pin = (pins[0].x, pins[0].y)
        assert all(dist((pin.x, pin.y), self.pin) < 0.1 for pin in pins)
        self.squares = [one for one in self._outlines(self.pin) if 30 < one.width < 62 and 30 < one.height < 62]

    def _outlines(self, origin):
        for tile, (across, down) in zip(self.tiles, self._shifts, strict=True):
            for one in tile.outlines:
                if one.y < tile.height - FOOT_MM or one.height > 30:
                    yield Outline(one.x + across - origin[0], one.y + down - origin[1], one.width, one.height)

    def over(self, point):
        """Return the largest square about a point, once for each tile that has a part of it."""
        near = [square for square in self.squares if dist((square.x, square.y), point) < 15]
        return [square for square in near if square.width > max(other.width for other in near) - 0.1]

    def error_mm(self, point):
        return max((dist((square.x, square.y), point) for square in self.over(point)), default=float("inf"))

    def picture(self, dots_a_mm):
        whole = Image.new("RGB", [round(side * dots_a_mm) for side in self.size], "white")
        for tile, trim, (across, down) in zip(self.tiles, self.trims, self._shifts, strict=True):
            cut = tile.picture(dots_a_mm).crop([round(edge * dots_a_mm) for edge in trim])
            whole.paste(cut, (round((trim[0] + across) * dots_a_mm), round((trim[1] + down) * dots_a_mm)))
        return whole
