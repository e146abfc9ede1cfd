"""Draws text from cached glyphs, since asking FreeType for each line is too slow on a Pi Zero."""

import re
import unicodedata
from functools import cache, lru_cache

import fontpkg_atkinson_hyperlegible
import fontpkg_noto_sans
from PIL import ImageFont

from companion.screens.bitmaps import OWN_GLYPHS, Bitmap, blank, from_rows, stamp

SIZE_PX = 11  # the smallest at which every letter of this face stays distinct in one bit
LINE_PX = 12
BASELINE_PX = 9
SPACE_PX = 2
CELL_PX = 24
HEADROOM_PX = 4
FACES = (
    fontpkg_atkinson_hyperlegible.ROOT / "files" / "AtkinsonHyperlegible-Regular.ttf",
    fontpkg_noto_sans.ROOT / "files" / "NotoSans[wdth,wght].ttf",  # for Greek, Cyrillic and the rest of Latin
)
IN_NO_FACE = "\U0010ffff"
VOWELS = "aeiouyàâäéèêëîïôöùûü"
SYLLABLE = re.compile(rf"(?:[cpst]h|[bcfgp][lr]|[dt]r|[^\W{VOWELS}])[{VOWELS}](?=\w)")
DEVANAGARI = range(0x900, 0x980)  # the second face has it, but its letters join and change places


@cache
def _font(face: int) -> ImageFont.FreeTypeFont:
    return ImageFont.truetype(FACES[face], SIZE_PX, layout_engine=ImageFont.Layout.BASIC)


@lru_cache(maxsize=4096)
def _face_for(letter: str) -> int | None:
    """Return the first typeface that has a letter, or None. One that lacks it draws the same box as for any other."""
    if unicodedata.category(letter).startswith(("M", "C")) or ord(letter) in DEVANAGARI:
        return None  # letters are set side by side, so an accent cannot be laid over one
    for face in range(len(FACES)):
        if bytes(_font(face).getmask(letter)) != bytes(_font(face).getmask(IN_NO_FACE)) or letter == " ":
            return face
    return None


def unshowable(text: str) -> str:
    """Return the characters that the OLED cannot draw, each once."""
    letters = dict.fromkeys(unicodedata.normalize("NFC", text))
    return "".join(letter for letter in letters if letter not in OWN_GLYPHS and _face_for(letter) is None)


@cache
def _glyph(letter: str) -> Bitmap:
    """Return a letter cropped to its ink, since at this size the font's own spacing lets letters touch."""
    image, _ = blank(CELL_PX, LINE_PX)
    if letter in OWN_GLYPHS:
        sign = from_rows(OWN_GLYPHS[letter])
        stamp(image, sign, 0, BASELINE_PX - sign.height)
    else:
        stamp(image, _with_its_accent(letter), 0, 0)
    left, _, right, _ = image.getbbox() or (0, 0, SPACE_PX, 0)
    return image.crop((left, 0, right, LINE_PX))


def _with_its_accent(letter: str) -> Bitmap:
    """Return a letter no taller than a line. An accented capital loses the rows that are most like the next."""
    tall, pen = blank(CELL_PX, HEADROOM_PX + LINE_PX)
    pen.text((CELL_PX // 4, HEADROOM_PX + BASELINE_PX), letter, 255, _font(_face_for(letter) or 0), anchor="ls")
    top = (tall.getbbox() or (0, HEADROOM_PX))[1]
    if top >= HEADROOM_PX or not letter.isalpha():
        return tall.crop((0, HEADROOM_PX, CELL_PX, tall.height))
    rows = [tall.crop((0, y, CELL_PX, y + 1)) for y in range(top, tall.height)]
    while len(rows) > LINE_PX:
        bits = [int.from_bytes(row.tobytes()) for row in rows]
        body = range(len(rows) - LINE_PX + 2, len(rows) - (LINE_PX - BASELINE_PX) - 1)
        del rows[min(body, key=lambda y: (bits[y] ^ bits[y + 1]).bit_count())]
    image, _ = blank(CELL_PX, LINE_PX)
    for y, row in enumerate(rows):
        image.paste(row, (0, y))
    return image


def width_px(text: str) -> int:
    return max(0, sum(_glyph(letter).width + 1 for letter in unicodedata.normalize("NFC", text)) - 1)


@lru_cache(maxsize=512)
def line(text: str) -> Bitmap:
    image, _ = blank(width_px(text), LINE_PX)
    x = 0
    for glyph in map(_glyph, unicodedata.normalize("NFC", text)):
        stamp(image, glyph, x, 0)
        x += glyph.width + 1
    return image


def block(lines: list[str], line_px: int) -> Bitmap:
    """Draw lines under each other, `line_px` apart."""
    image, _ = blank(max(map(width_px, lines), default=0), len(lines) * line_px + (line_px < LINE_PX))
    for row, text in enumerate(lines):
        stamp(image, line(text), 0, row * line_px)
    return image


def words_in(text: str) -> list[str]:
    """Split text into words. A no-break space, such as French puts before a question mark, is part of its word."""
    return re.findall(r"[\S\u00a0\u202f]+", text)


def wrap(text: str, room_px: int, hyphen: str | None = None) -> list[str]:
    """Break text into lines at its spaces, and a word that is wider than the room at its hyphens.

    What is still too wide overruns its line or, if `hyphen` is given, is split with that mark.
    """
    lines: list[str] = []
    for word in words_in(unicodedata.normalize("NFC", text)):
        if lines and width_px(f"{lines[-1]} {word}") <= room_px:
            lines[-1] += f" {word}"
        elif width_px(word) <= room_px:
            lines.append(word)
        else:
            first, *rest = filter(None, re.split(r"(?<=\w-)", word))
            lines += _split(first, room_px, hyphen)
            for piece in rest:
                if width_px(lines[-1] + piece) <= room_px:
                    lines[-1] += piece
                else:
                    lines += _split(piece, room_px, hyphen)
    return lines


def _split(word: str, room_px: int, hyphen: str | None) -> list[str]:
    """Break a word into lines, before a consonant and its vowel if it can, which is where syllables mostly start."""
    lines = []
    while hyphen is not None and width_px(word) > room_px:
        ends = [end for end in range(1, min(len(word), room_px // 2)) if width_px(word[:end] + hyphen) <= room_px]
        if not ends:
            break
        syllables = [found.start() for found in SYLLABLE.finditer(word, 2) if hyphen and found.start() in ends[-4:]]
        end = (syllables or ends)[-1]
        lines.append(word[:end] + hyphen)
        word = word[end:]
    return [*lines, word]


def cut_short(lines: list[str], most: int, room_px: int) -> list[str]:
    """Return the first `most` lines, ending in an ellipsis if there were more."""
    if len(lines) <= most:
        return lines
    last = lines[most - 1]
    while last and width_px(f"{last}…") > room_px:
        last = last[:-1]
    return [*lines[: most - 1], f"{last}…"]
