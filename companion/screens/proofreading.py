"""Tries a pack's texts on the OLED's screens, before a game does. All that it finds are warnings."""

import re
from collections.abc import Iterable, Iterator

from companion.contract.pack import Problem
from companion.contract.pack_form import CellScreens
from companion.contract.prompt import Art, Keys, Prompt, Screen, verbatim
from companion.screens.lettering import unshowable
from companion.screens.painter import Painter

WIDEST_ART = Art("2B1C")


def proofread(cell_screens: Iterable[CellScreens], painter: Painter) -> Iterator[Problem]:
    """Warn of each cell that the OLED cannot draw, or that is cut off on any of its screens."""
    for cell in cell_screens:
        if fault := _fault(cell.column, cell.row.cells[cell.column], cell.prompts, painter):
            yield cell.row.warning(fault)


def proofread_label(file: str, name: str, painter: Painter) -> Iterator[Problem]:
    """Warn if the pack's own name cannot be shown beside a picture, as it is on the first screen."""
    if fault := _fault("name", name, [Prompt(verbatim(""), (WIDEST_ART, verbatim(name)))], painter):
        yield Problem(file, None, fault, warning=True)


def _fault(column: str, text: str, prompts: Iterable[Prompt], painter: Painter) -> str | None:
    what = f"the {column} {text[:60]!r}"
    if lacking := unshowable(text):
        return f"the OLED cannot draw {lacking[:20]!r} in {what}. Use Latin, Greek or Cyrillic letters."
    if re.search(r"^\?\?|\w\?+\w", text):
        return f"{what} seems to have lost letters when saved. Type it again, and save as CSV UTF-8."
    if text and not all(painter.paint(Screen(prompt, Keys())).fits for prompt in prompts):
        return f"{what} is cut off on the OLED. Shorten it, or its longest word."
    return None
