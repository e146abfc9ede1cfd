"""Sizes of paper, and the room on a sheet."""

from dataclasses import dataclass

from companion.contract.drawing import Ink, Point, Rect
from companion.contract.paper import INK, Print
from companion.contract.prompt import Message

MARGIN_MM = 8  # most home and office printers leave 3 to 6.4 mm blank
FOOT_MM = 15
MOST_OFFSET_MM = 8  # of the backs: twice a home printer's drift, and they still stay on the paper
MARK = Ink(None, INK, 0.15)


@dataclass(frozen=True)
class Paper:
    name: str
    size: Point

    @property
    def room(self) -> Point:
        """Inside the margins and above the foot."""
        return self.size[0] - 2 * MARGIN_MM, self.size[1] - 2 * MARGIN_MM - FOOT_MM


PAPERS = {"a4": Paper("A4", (210, 297)), "letter": Paper("Letter", (215.9, 279.4))}


@dataclass(frozen=True)
class Side:
    """One side of a sheet, measured from the middle of its room."""

    marks: Print
    is_back: bool = False
    behind: Print = ()  # shows only through the window
    window: Rect | None = None
    key: Print = ()  # a small map for the foot
    how: Message | None = None  # how to cut or join it
