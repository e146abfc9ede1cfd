"""A typed name: tidying it, and saying when the OLED will not do it justice."""

import unicodedata
from collections import Counter
from collections.abc import Iterable

from companion.contract.own_box import CardKind
from companion.contract.prompt import Keys, Message, Prompt, Screen, as_typed, message, verbatim
from companion.engine.box import BoxKind
from companion.screens.lettering import unshowable
from companion.screens.painter import Painter
from companion.screens.proofreading import WIDEST_ART
from companion.web.pages import RefusalError

LONGEST = 60
JOINERS = "\u200c\u200d"  # invisible, but Persian and the Indic scripts are spelt with them


def tidied(typed: object) -> str:
    if not isinstance(typed, str):
        raise RefusalError(400, "owner-page.not-text")
    name = " ".join(unicodedata.normalize("NFC", typed).split())
    if len(name) > LONGEST:
        raise RefusalError(400, "owner-page.too-long", count=len(name), most=LONGEST)
    if any(unicodedata.category(letter) in ("Cc", "Cf", "Cs") and letter not in JOINERS for letter in name):
        raise RefusalError(400, "owner-page.invisible")
    return name


def repeated(names: Iterable[str]) -> set[str]:
    """Return the names that differ from another in capitals at most."""
    names = [name for name in names if name]
    counts = Counter(name.casefold() for name in names)
    return {name for name in names if counts[name.casefold()] > 1}


def label_warning(label: str, painter: Painter) -> Message | None:
    return _warning(label, [Prompt(verbatim(""), (WIDEST_ART, as_typed(label)))], painter)


def lot_warning(kind: BoxKind, lot: CardKind, painter: Painter) -> Message | None:
    """The name is tried on the same screens as one in a pack."""
    cell_screens = kind.pack_form.cell_screens(kind.editor.pack([lot])) if kind.editor else ()
    return _warning(lot.name, [prompt for cell in cell_screens for prompt in cell.prompts], painter)


def _warning(name: str, prompts: Iterable[Prompt], painter: Painter) -> Message | None:
    if missing := unshowable(name):
        return message("owner-page.undrawn", letters=" ".join(missing))
    if name and not all(painter.paint(Screen(prompt, Keys())).fits for prompt in prompts):
        return message("owner-page.cut-short")
    return None
