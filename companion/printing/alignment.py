"""The test sheet, which measures how far a printer lays the back of a sheet from its front."""

from collections.abc import Iterator

from companion.contract.drawing import Disc, Ink, Line, Point
from companion.contract.paper import FAINT, INK, Mark, Paragraph, Text, caption
from companion.contract.prompt import Message, as_typed, message
from companion.printing.paper import MOST_OFFSET_MM, SheetSide

LABELS = range(-MOST_OFFSET_MM, MOST_OFFSET_MM + 1, 4)
RED = "#d8433b"


def alignment_sides(offset_mm: Point) -> list[SheetSide]:
    """Return a front with a cross, and a back with a grid. The grid never moves, so it reads the whole offset."""
    ink = Ink(None, INK, 0.3)
    cross = (Line(((-25, 0), (25, 0)), ink), Line(((0, -25), (0, 25)), ink))
    steps = [message(f"print.test.{step}") for step in ("print", "prick", "turn")]
    reading = [message(f"print.test.{step}") for step in ("read", "use", "outside")]
    ring = message("print.test.ring", right=f"{offset_mm[0]:g}", down=f"{offset_mm[1]:g}")
    back = (*_grid(), Disc(offset_mm, 1, Ink(None, RED, 0.25)), _words(message("print.test.back"), [*reading, ring]))
    return [SheetSide((*cross, _words(message("print.test.front"), steps))), SheetSide(back, is_back=True)]


def _words(heading: Message, paragraphs: list[Message]) -> Text:
    styled = (Paragraph(heading, 8, bold=True), *(Paragraph(text, 4.4, above_mm=3) for text in paragraphs))
    return Text((0, -76), (170, 88), styled, centred=False, from_top=True)


def _grid() -> Iterator[Mark]:
    reach = MOST_OFFSET_MM
    for at in range(-reach, reach + 1):
        ink, end = (Ink(None, INK, 0.15), reach + 1) if at in LABELS else (Ink(None, FAINT, 0.06), reach)
        yield Line(((at, -end), (at, reach)), ink)
        yield Line(((-end, at), (reach, at)), ink)
    for at in LABELS:
        yield caption((at, -reach - 2.8), (4, 3.4), as_typed(str(at)), 2.6)
        yield caption((-reach - 3, at), (4, 3.4), as_typed(str(at)), 2.6)
    yield caption((0, -reach - 7), (40, 5), message("print.test.right"), 3.4)
    yield caption((-reach - 14, 0), (18, 5), message("print.test.down"), 3.4)
