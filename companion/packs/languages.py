"""Reads translations, which are gettext catalogues: one for the common words and one in each game's folder."""

import logging
from functools import cache
from pathlib import Path
from string import Formatter
from typing import TYPE_CHECKING

from companion.contract.errors import CompanionError
from companion.contract.language import ENGLISH, PACK_TEXT, Language, Translation

if TYPE_CHECKING:
    from polib import POFile

log = logging.getLogger(__name__)

PACKAGE = Path(__file__).parent.parent
COMMON = PACKAGE / "screens"
FOLDER = "languages"


def catalogue_path(part: Path, language: Language) -> Path:
    return part / FOLDER / f"{language}.po"


@cache
def languages() -> tuple[Language, ...]:
    """Return the installed languages, English first."""
    return (ENGLISH, *sorted({file.stem for file in (COMMON / FOLDER).glob("*.po")} - {ENGLISH}))


@cache
def translation(language: Language) -> Translation:
    """Return a language's texts. A doubtful or broken one is left in English, so that it cannot stop a game."""
    found: dict[tuple[str, str], str] = {}
    if language == ENGLISH or language not in languages():
        return found
    for part in (COMMON, *sorted((PACKAGE / "games").iterdir())):
        if (file := catalogue_path(part, language)).is_file():
            try:
                entries = read_catalogue(file).translated_entries()
            except CompanionError as error:
                log.error("%s", error)
                continue
            for entry in entries:
                if entry.msgctxt == PACK_TEXT or can_be_filled(entry.msgstr, entry.msgid):
                    found[entry.msgctxt or "", entry.msgid] = entry.msgstr
    return found


def read_catalogue(file: Path) -> "POFile":
    import polib  # an English table never loads it

    try:
        return polib.pofile(str(file), wrapwidth=0)
    except (OSError, ValueError) as error:
        raise CompanionError(f"{file} cannot be read: {error}. Correct it, and save it as UTF-8.") from None


def placeholders(pattern: str) -> set[str] | None:
    """Return what is written between each pair of braces, or None if the braces do not pair."""
    try:
        fields = [field for field in Formatter().parse(pattern) if field[1] is not None]
    except ValueError:
        return None
    return {f"{name}{f'!{how}' if how else ''}{f':{form}' if form else ''}" for _, name, form, how in fields}


def can_be_filled(pattern: str, english: str) -> bool:
    """Return whether a translation uses only placeholders that the English has."""
    used = placeholders(pattern)
    return used is not None and used <= (placeholders(english) or set())
