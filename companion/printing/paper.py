"""Sizes of paper, the room on a sheet, and the words that any sheet may use."""

from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import files

from companion.contract.drawing import Ink, Point, Rect
from companion.contract.paper import INK, Print
from companion.contract.prompt import Message
from companion.packs.languages import translation
from companion.packs.shipped import load_words
from companion.screens.words import Words

MARGIN_MM = 8  # most home and office printers leave 3 to 6.4 mm blank
FOOTER_MM = 15
MOST_OFFSET_MM = 8  # of the backs: twice a home printer's drift, and they still stay on the paper
MARK = Ink(None, INK, 0.15)


@dataclass(frozen=True)
class Paper:
    name: str
    size: Point

    @property
    def room(self) -> Point:
        """The width and height inside the margins and above the footer."""
        return self.size[0] - 2 * MARGIN_MM, self.size[1] - 2 * MARGIN_MM - FOOTER_MM


PAPERS = {"a4": Paper("A4", (210, 297)), "letter": Paper("Letter", (215.9, 279.4))}


@dataclass(frozen=True)
class SheetSide:
    """One side of a sheet, measured from the middle of its room."""

    marks: Print
    is_back: bool = False
    behind: Print = ()  # shows only through the window
    window: Rect | None = None
    key: Print = ()  # a small map for the footer
    how: Message | None = None  # how to cut or join it


def print_words(*more: Mapping[str, str]) -> Words:
    """Return the words that any sheet may use, with these too."""
    common = (files("companion.screens") / "words.toml", files("companion.printing") / "print-words.toml")
    return Words([*map(load_words, common), *more], translation)
