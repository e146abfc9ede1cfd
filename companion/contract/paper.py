"""What a game offers a printer: drawings in millimetres, sorted by how they are to be cut and joined."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.drawing import Point, Shape
from companion.contract.prompt import Message

PAGE_MM = (194, 248)  # what both A4 and Letter have room for
HALF_MM = (184, 119)  # two to a sheet, with cut marks
QUARTER_MM = (92, 119)

INK, FAINT, WHITE = "#2b2a26", "#8a867c", "#ffffff"


@dataclass(frozen=True)
class Paragraph:
    """A message in one size and colour of type."""

    text: Message
    size_mm: float
    colour: str = INK
    bold: bool = False
    above_mm: float = 0  # of space


@dataclass(frozen=True)
class Text:
    """Paragraphs that are wrapped and shrunk to fit a box. What cannot be fitted is reported, and never cut off."""

    middle: Point
    box: Point
    paragraphs: tuple[Paragraph, ...]
    centred: bool = True  # across the box; if not, from its left
    from_top: bool = False


@dataclass(frozen=True)
class Group:
    """One drawing set down on another."""

    middle: Point
    marks: Print
    scale: float = 1
    degrees: float = 0  # clockwise


Mark = Shape | Text | Group
Print = tuple[Mark, ...]  # from the bottom up


@dataclass(frozen=True)
class Page:
    """A drawing that has a sheet to itself, and is no larger than `PAGE_MM`."""

    marks: Print


@dataclass(frozen=True)
class Board:
    """A drawing of any size that is true to the layout. It is split over as many sheets as it needs."""

    marks: Print
    warnings: tuple[Message, ...] = ()


@dataclass(frozen=True)
class Cutouts:
    """Rectangles of one size, which begin on a new sheet. Each drawing keeps inside its own."""

    size: Point
    fronts: Sequence[Print]
    backs: Sequence[Print] = ()  # one for each front, or none
    spare: tuple[Print, Print] | None = None  # the front and back of what fills up the last sheet
    back_colour: str | None = None  # under all the backs and past their edges, so that no edge shows where they lie


@dataclass(frozen=True)
class Printable:
    """One file: sheets that want the same paper and the same printer settings."""

    id: str  # ends the file's name
    name: Message
    advice: Message  # in the footer of each sheet
    parts: Sequence[Page | Board | Cutouts]
    pack_texts: bool = False  # it has sentences from the pack, whose author is credited


def caption(
    middle: Point, box: Point, text: Message, size_mm: float, colour: str = INK, *, centred: bool = True
) -> Text:
    """Return a few bold words in a box."""
    return Text(middle, box, (Paragraph(text, size_mm, colour, bold=True),), centred)


def tint(colour: str, strength: float) -> str:
    """Return a colour with only this share of its ink."""
    levels = (int(colour[at : at + 2], 16) for at in (1, 3, 5))
    return "#" + "".join(f"{round(255 - (255 - level) * strength):02x}" for level in levels)
