"""Draws on PDF pages, and notes what it could not print."""

from collections.abc import Mapping
from functools import cache
from io import BytesIO
from pathlib import Path

from reportlab import rl_config
from reportlab.lib.colors import Color, HexColor
from reportlab.lib.units import mm
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

from companion.contract.drawing import Disc, Ink, Label, Line, Picture, Point, Rect
from companion.contract.paper import Group, Mark, Print, Text, caption
from companion.contract.prompt import Message, message
from companion.engine.printables import write_in
from companion.printing import pictures
from companion.printing.files import BLANK_SEAL, sealed
from companion.printing.paper import FOOTER_MM, MARGIN_MM, Paper, SheetSide
from companion.printing.typefaces import LEADING, TextLine, Typefaces, fitted, needs_shaping, normalised
from companion.screens.words import Words

BASELINE = 0.27  # of the type size, above the bottom of its line: capitals then sit in the middle
QUOTED = 60  # letters of a text, in a warning
ROUND = 1
BLANK = "_" * 16

rl_config.useA85 = 0  # it would make each picture a quarter larger, and slowly


class Pdf:
    """A PDF that is being drawn, in millimetres, with y growing downwards as it does in a drawing."""

    def __init__(
        self, title: str, paper: Paper, two_sided: bool, words: Words, faces: Typefaces, originals: Mapping[str, Path]
    ) -> None:
        self._paper, self._words, self._faces, self._originals = paper, words, faces, originals
        self._drawn: dict[str, bool] = {}  # each picture's form, and whether there is such a picture
        self._fits: dict[tuple[Text, float], list[TextLine] | None] = {}
        self.warnings: dict[Message, None] = {}  # in order, each once
        usual = faces.runs("a", bold=False)[0][0].fontName
        size = (paper.size[0] * mm, paper.size[1] * mm)
        # Left to itself it names Helvetica, which it does not embed. Its stubs take a font's name for a number.
        canvas = Canvas(BytesIO(), size, invariant=True, initialFontName=usual)  # type: ignore[arg-type]
        self._canvas = canvas
        canvas.setTitle(title)
        canvas.setAuthor("")
        canvas.setSubject("")
        canvas.setCreator("companion print")
        canvas.setKeywords(BLANK_SEAL)
        canvas.setViewerPreference("PrintScaling", "None")
        canvas.setViewerPreference("Duplex", "DuplexFlipLongEdge" if two_sided else "Simplex")

    def add(self, side: SheetSide, footer: Print) -> None:
        canvas, (width, height) = self._canvas, self._paper.size
        canvas.transform(mm, 0, 0, -mm, width / 2 * mm, (height + FOOTER_MM) / 2 * mm)
        canvas.setLineJoin(ROUND)
        canvas.setLineCap(ROUND)
        if side.window:
            canvas.saveState()
            window = canvas.beginPath()
            window.rect(*_corner(side.window), *side.window.size)
            canvas.clipPath(window, stroke=0)
            self._draw(Group((0, 0), side.behind), 1)
            canvas.restoreState()
        self._draw(Group((0, 0), (*side.marks, Group((0, height / 2 - MARGIN_MM), footer))), 1)
        canvas.showPage()

    def finished(self) -> bytes:
        return sealed(self._canvas.getpdfdata())  # type: ignore[no-untyped-call]

    def _draw(self, mark: Mark, scale: float) -> None:
        canvas = self._canvas
        match mark:
            case Rect(_, size, ink, radius) if radius:
                canvas.roundRect(*_corner(mark), *size, min(radius, min(size) / 2), *self._use_ink(ink))
            case Rect(_, size, ink):
                canvas.rect(*_corner(mark), *size, *self._use_ink(ink))
            case Disc(middle, radius, ink):
                canvas.circle(*middle, radius, *self._use_ink(ink))
            case Line((first, *rest), ink):
                path = canvas.beginPath()
                path.moveTo(*first)
                for point in rest:
                    path.lineTo(*point)
                if ink.fill:
                    path.close()
                canvas.drawPath(path, *self._use_ink(ink))
            case Picture(middle, code, size_mm) if code:
                self._picture(middle, code, size_mm, scale)
            case Label(middle, text, size_mm, colour, room_mm):
                self._write(caption(middle, (room_mm, size_mm * LEADING), text, size_mm, colour), scale)
            case Text():
                self._write(mark, scale)
            case Group(middle, marks, own_scale, degrees):
                canvas.saveState()
                canvas.translate(*middle)
                canvas.rotate(degrees)
                canvas.scale(own_scale, own_scale)
                for inner in marks:
                    self._draw(inner, scale * own_scale)
                canvas.restoreState()

    def _use_ink(self, ink: Ink) -> tuple[int, int]:
        """Set the colours and the line, and return whether to stroke and whether to fill."""
        if ink.fill:
            self._canvas.setFillColor(_colour(ink.fill))
        if ink.stroke:
            self._canvas.setStrokeColor(_colour(ink.stroke))
            self._canvas.setLineWidth(ink.width_mm)
            self._canvas.setDash([ink.dash_mm, ink.dash_mm * 1.5] if ink.dash_mm else [])
        return bool(ink.stroke), bool(ink.fill)

    def _picture(self, middle: Point, code: str, size_mm: float, scale: float) -> None:
        canvas, size_px = self._canvas, pictures.size_px(size_mm * scale)
        if (name := f"{code}-{size_px}") not in self._drawn:
            image = pictures.pixels(code, size_px, self._originals)
            self._drawn[name] = image is not None
            if image:
                canvas.beginForm(name, 0, 0, 1, 1)
                canvas.drawImage(ImageReader(image), 0, 0, 1, 1, mask="auto")
                canvas.endForm()
        if not self._drawn[name]:
            self.warnings[message("print.no-picture", code=code)] = None
            return
        canvas.saveState()
        canvas.transform(size_mm, 0, 0, -size_mm, middle[0] - size_mm / 2, middle[1] + size_mm / 2)
        canvas.doForm(name)
        canvas.restoreState()

    def _write(self, text: Text, scale: float) -> None:
        canvas, (x, y), (width, height) = self._canvas, text.middle, text.box
        if (text, scale) not in self._fits:
            self._fits[text, scale] = self._fit(text, scale)
        if (lines := self._fits[text, scale]) is None:
            self._draw(write_in((x, y + height / 2 - 0.5), width), scale)
            return
        for line in lines:
            top = y - (height if text.from_top else lines[-1].bottom_mm) / 2
            used = self._faces.width(line.text, line.style.bold) * line.size_mm if text.centred else width
            pen = canvas.beginText()
            pen.setTextTransform(1, 0, 0, -1, x - used / 2, top + line.bottom_mm - BASELINE * line.size_mm)
            pen.setFillColor(_colour(line.style.colour))
            for face, run in self._faces.runs(line.text, line.style.bold):
                pen.setFont(face.fontName, line.size_mm)
                pen.textOut(run)
            canvas.drawText(pen)

    def _fit(self, text: Text, scale: float) -> list[TextLine] | None:
        said = [(self._printable(normalised(self._words.say(style.text))), style) for style in text.paragraphs]
        if not (said := [(words, style) for words, style in said if words.strip()]):
            return []
        if (lines := fitted(said, text.box, self._faces, scale)) is None:
            longest = max((words for words, _ in said), key=len)
            self.warnings[message("print.too-long", text=_quoted(longest))] = None
        return lines

    def _printable(self, words: str) -> str:
        """Return the words, or a line to write on if any letter is lacking: a name with holes would look finished."""
        if not (missing := self._faces.missing(words)):
            return words
        shown = "".join(letter if letter.isprintable() else f"<U+{ord(letter):04X}>" for letter in missing[:12])
        cause = "print.no-script" if any(map(needs_shaping, missing)) else "print.no-letters"
        self.warnings[message(cause, text=_quoted(words), letters=shown)] = None
        return BLANK


@cache
def _colour(code: str) -> Color:
    return HexColor(code)


def _corner(rect: Rect) -> Point:
    return rect.middle[0] - rect.size[0] / 2, rect.middle[1] - rect.size[1] / 2


def _quoted(text: str) -> str:
    shown = "".join(letter if letter.isprintable() else " " for letter in text)
    return shown if len(shown) <= QUOTED else f"{shown[:QUOTED]}…"
