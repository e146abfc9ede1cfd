"""Reads pack.toml, which says which game a pack is for and what it is called."""

import re
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path

from companion.contract.pack_form import Findings, PackForm
from companion.packs import cells
from companion.packs.csv_table import tidy
from companion.packs.text import accent_warning
from companion.packs.typed_toml import MOST_SHOWN, Mistakes, assignments, nearest, shown

FILE = "pack.toml"
FORMAT = 1
KEYS = ("format", "game", "id", "name", "tables")
LONGEST_ID = 40
LONGEST_NAME = 80
CODE_PAGES = ("cp1251", "cp1252", "cp1253")  # a name is enough to tell alphabets apart, but not Latin code pages


@dataclass(frozen=True)
class About:
    """The contents of a pack.toml."""

    game: str | None  # None: it names none that is known
    id: str
    name: str
    tables: tuple[str, ...] | None = None  # None: whichever the folder has


def read_about(file: Path, forms: Mapping[str, PackForm], findings: Findings) -> About:
    """Read a pack.toml as far as it can be read, and add its mistakes to `findings`."""

    def mistake(text: str) -> None:
        findings.in_file(file.name, text)

    values = _values(file, findings)
    if str(values.get("format", FORMAT)).strip() not in (str(FORMAT), f"{FORMAT}.0"):
        mistake(f"this version reads format {FORMAT}, not {values['format']!r}. Correct it, or update the companion.")
    game, pack_id, name = (_text(values, key, file, findings) for key in ("game", "id", "name"))
    game, pack_id = cells.word(game), cells.word(pack_id) or id_for(file.parent)
    if game not in forms:
        cause = f"there is no game called {game!r} with a box of its own" if game else "it names no game"
        mistake(f'{cause}. Write game = "NAME", with one of: {", ".join(forms)}.')
    if not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", pack_id) or len(pack_id) > LONGEST_ID:
        mistake(f"the id {pack_id!r} will not do. Use up to {LONGEST_ID} letters from a to z, digits and hyphens.")
    if len(name) > LONGEST_NAME:
        mistake(f"the name is too long. Shorten it to {LONGEST_NAME} characters.")
    if game not in forms or "tables" not in values:
        return About(game if game in forms else None, pack_id, name or pack_id)
    listed = values["tables"] if isinstance(values["tables"], list) else [values["tables"]]
    tables = tuple(re.sub(r"\.(csv|xlsx?|ods)\b", "", cells.words(tidy(" ".join(map(str, listed))))).split())
    known = [table.name for table in forms[game].tables]
    for table in tables:
        if table not in known:
            mistake(f"this game has no table called {table!r}. Choose from: {', '.join(known)}.")
    return About(game, pack_id, name or pack_id, tables)


def id_for(folder: Path) -> str:
    """Return a pack id made from a folder's name.

    Letters that are not Latin count by their numbers, so that such names still differ.
    """
    letters = unicodedata.normalize("NFKD", folder.resolve().name.lower())
    plain = "".join(
        letter if letter.isascii() else f"{ord(letter):x}" for letter in letters if not unicodedata.combining(letter)
    )
    return "-".join(re.findall("[a-z0-9]+", plain))[:LONGEST_ID].rstrip("-") or "mine"


def _values(file: Path, findings: Findings) -> dict[str, object]:
    mistakes = Mistakes(file)
    values: dict[str, object] = {}
    for found in assignments(mistakes, CODE_PAGES):
        if found.section not in ("", "pack"):
            mistakes.add(
                found.line, f"{found.key} is under [{found.section}], but a pack has no sections. Remove that."
            )
        elif found.key not in KEYS:
            mistakes.add(found.line, f"there is no key called {shown(found.key)}. {nearest(found.key, KEYS)}")
        elif values.setdefault(found.key, found.value) != found.value:
            mistakes.add(found.line, f"{found.key} is set twice. Keep one of them.")
    for line, text in sorted(mistakes.found)[:MOST_SHOWN]:
        findings.in_file(file.name, f"line {line}: {text}")
    if "\ufffd" in (name := str(values.get("name", ""))):
        findings.in_file(file.name, "the name has lost letters to a wrong encoding. Type it again, and save as UTF-8.")
    findings.problems += accent_warning(file.name, mistakes.code_page, [name])
    return values


def _text(values: Mapping[str, object], key: str, file: Path, findings: Findings) -> str:
    if type(value := values.get(key, "")) in (str, int):
        return tidy(str(value))
    findings.in_file(file.name, f'the {key} is not text. Write it in quotes, as {key} = "...".')
    return ""
