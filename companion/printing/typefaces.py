"""Sets text for print: which typeface has each letter, and how words are wrapped and shrunk to fit a box."""

import struct
import unicodedata
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial
from hashlib import sha256
from io import BytesIO
from itertools import groupby
from pathlib import Path

import fontpkg_atkinson_hyperlegible
from reportlab.pdfbase.pdfmetrics import registerFont
from reportlab.pdfbase.ttfonts import TTFError, TTFont

from companion.contract.drawing import Point
from companion.contract.errors import CompanionError
from companion.contract.paper import Paragraph
from companion.screens.lettering import FACES, words_in

REGULAR, WIDER = FACES  # the screen's own, so that a name which shows there also prints
BOLD = fontpkg_atkinson_hyperlegible.ROOT / "files" / "AtkinsonHyperlegible-Bold.ttf"
EMOJI_STYLE = "\ufe0f"
RIGHT_TO_LEFT = ("R", "AL", "AN")
JOINING = (range(0x900, 0xE00), range(0xF00, 0x10A0), range(0x1780, 0x18B0))  # the scripts of India and its neighbours
SMALLEST_MM = 2.1  # 6 points
LEADING = 1.22
STEP = 0.97


class Typefaces:
    """The fonts that print: ours, and then an owner's if one is given.

    Letters are set one after another from the left, so those that join or change places are not printed.
    """

    def __init__(self, own: Path | None = None) -> None:
        self._own = [_own_font(own)] if own else []
        self._widths: dict[tuple[str, bool], float] = {}

    def missing(self, text: str) -> str:
        """Return the characters that cannot be printed, each once."""
        return "".join(letter for letter in dict.fromkeys(text) if not letter.isspace() and not self._face(letter))

    def runs(self, text: str, bold: bool) -> list[tuple[TTFont, str]]:
        """Split text into runs of one font each. A word keeps to one font, if one has all its letters."""
        if _has(usual := _shipped_font(BOLD if bold else REGULAR), text):
            return [(usual, text)]
        faced: list[tuple[TTFont, str]] = []
        for _, letters in groupby(text, str.isspace):
            whole = self._face(word := "".join(letters), bold)
            faced += [(whole or self._face(letter, bold) or _shipped_font(REGULAR), letter) for letter in word]
        return [(face, "".join(letter for _, letter in run)) for face, run in groupby(faced, lambda pair: pair[0])]

    def width(self, text: str, bold: bool) -> float:
        """Return the width of text at a type size of 1."""
        if (text, bold) not in self._widths:
            self._widths[text, bold] = sum(face.stringWidth(run, 1) for face, run in self.runs(text, bold))
        return self._widths[text, bold]

    def _face(self, letters: str, bold: bool = False) -> TTFont | None:
        if _has(usual := _shipped_font(BOLD if bold else REGULAR), letters):
            return usual
        if any(map(needs_shaping, letters)):
            return None
        return next((face for face in (_shipped_font(WIDER), *self._own) if _has(face, letters)), None)


def normalised(text: str) -> str:
    """Return text with its accents composed, and without the invisible marks that come with pasted text."""
    letters = unicodedata.normalize("NFC", text)
    return "".join(letter for letter in letters if unicodedata.category(letter) != "Cf" and letter != EMOJI_STYLE)


def _has(face: TTFont, letters: str) -> bool:
    return all(face.face.charToGlyph.get(ord(letter)) and unicodedata.category(letter) != "Cc" for letter in letters)


def needs_shaping(letter: str) -> bool:
    """Return whether a letter joins its neighbours or runs from the right."""
    return unicodedata.bidirectional(letter) in RIGHT_TO_LEFT or any(ord(letter) in script for script in JOINING)


@cache
def _shipped_font(file: Path) -> TTFont:
    return _registered(file.read_bytes())


def _own_font(file: Path) -> TTFont:
    try:
        return _registered(file.read_bytes())
    except OSError as error:
        raise CompanionError(f"Cannot read {file}: {error.strerror}. Name a TrueType file with --font.") from error
    except (TTFError, struct.error, LookupError, ValueError) as error:
        raise CompanionError(f"{file} is no font that can be put in a PDF. Use a TrueType one (.ttf).") from error


@cache
def _registered(data: bytes) -> TTFont:
    face = TTFont(sha256(data).hexdigest()[:16], BytesIO(data))
    registerFont(face)
    return face


@dataclass(frozen=True)
class TextLine:
    """A line of wrapped text."""

    text: str
    style: Paragraph
    size_mm: float
    bottom_mm: float  # below the top of the first


def fitted(
    paragraphs: Sequence[tuple[str, Paragraph]], box: Point, faces: Typefaces, scale: float = 1
) -> list[TextLine] | None:
    """Wrap and shrink paragraphs to fit a box that is drawn at this scale, or return None if they get too small.

    A word is split only if nothing else will do.
    """
    least = min(1, SMALLEST_MM / scale / min(style.size_mm for _, style in paragraphs))
    for split_words in (False, True):
        shrink = 1.0
        while shrink >= least:
            lines = list(_lines(paragraphs, box[0], faces, shrink, split_words))
            widest = max(faces.width(line.text, line.style.bold) * line.size_mm for line in lines)
            if lines[-1].bottom_mm <= box[1] and widest <= box[0]:
                return lines
            shrink *= STEP
    return None


def _lines(
    paragraphs: Sequence[tuple[str, Paragraph]], width_mm: float, faces: Typefaces, shrink: float, split_words: bool
) -> Iterator[TextLine]:
    bottom_mm = -paragraphs[0][1].above_mm * shrink
    for text, style in paragraphs:
        size_mm = style.size_mm * shrink
        bottom_mm += style.above_mm * shrink
        for wrapped in _wrapped(text, width_mm / size_mm, partial(faces.width, bold=style.bold), split_words):
            bottom_mm += size_mm * LEADING
            yield TextLine(wrapped, style, size_mm, bottom_mm)


def _wrapped(text: str, room: float, width: Callable[[str], float], split_words: bool) -> list[str]:
    lines, used = [""], 0.0
    for word in words_in(text):
        pieces = list(word) if split_words and width(word) > room else [word]
        for index, piece in enumerate(pieces):
            gap = " " if lines[-1] and not index else ""
            used += width(gap + piece)
            if lines[-1] and used > room:
                lines.append(piece)
                used = width(piece)
            else:
                lines[-1] += gap + piece
    return lines
