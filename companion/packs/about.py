"""pack.toml: which game a pack is for, and what it is called."""

import re
import tomllib
import unicodedata
from collections.abc import Mapping
from dataclasses import dataclass
from difflib import get_close_matches
from pathlib import Path

from companion.contract.pack import Problem, ProblemsError
from companion.contract.pack_form import Findings, PackForm
from companion.packs import cells
from companion.packs.sheets import tidy
from companion.packs.text import MEGABYTE, read_text

FILE = "pack.toml"
FORMAT = 1
KEYS = ("format", "game", "id", "name", "tables")
LONGEST_ID = 40
LONGEST_NAME = 80


@dataclass(frozen=True)
class About:
    game: str | None  # None: it names none that is known
    id: str
    name: str
    tables: tuple[str, ...] | None = None  # None: whichever the folder has


def read_about(file: Path, forms: Mapping[str, PackForm], findings: Findings) -> About:
    def mistake(text: str) -> None:
        findings.in_file(file.name, text)

    values = _values(file, findings)
    if str(values.get("format", FORMAT)).strip() not in (str(FORMAT), f"{FORMAT}.0"):
        mistake(f"this version reads format {FORMAT}, not {values['format']!r}. Correct it, or update the companion.")
    game, pack_id, name = (_text(values, key, file, findings) for key in ("game", "id", "name"))
    game, pack_id = cells.word(game), cells.word(pack_id) or id_for(file.parent)
    if game not in forms:
        cause = f"there is no game called {game!r}" if game else "it names no game"
        mistake(f'{cause}. Write game = "NAME", with one of: {", ".join(forms)}.')
    if not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", pack_id) or len(pack_id) > LONGEST_ID:
        mistake(f"the id {pack_id!r} will not do. Use up to {LONGEST_ID} letters from a to z, digits and hyphens.")
    if len(name) > LONGEST_NAME:
        mistake(f"the name is too long. Shorten it to {LONGEST_NAME} characters.")
    if game not in forms or "tables" not in values:
        return About(game if game in forms else None, pack_id, name or pack_id)
    listed = values["tables"] if isinstance(values["tables"], list) else [values["tables"]]
    tables = tuple(cells.words(tidy(" ".join(map(str, listed)))).replace(".csv", "").split())
    known = [table.name for table in forms[game].tables]
    for table in tables:
        if table not in known:
            mistake(f"this game has no table called {table!r}. Choose from: {', '.join(known)}.")
    return About(game, pack_id, name or pack_id, tables)


def id_for(folder: Path) -> str:
    """From the folder's name. Letters that are not Latin count by their numbers, so that such names still differ."""
    letters = unicodedata.normalize("NFKD", folder.resolve().name.lower())
    plain = "".join(
        letter if letter.isascii() else f"{ord(letter):x}" for letter in letters if not unicodedata.combining(letter)
    )
    return "-".join(re.findall("[a-z0-9]+", plain))[:LONGEST_ID].rstrip("-") or "mine"


def _values(file: Path, findings: Findings) -> dict[str, object]:
    text = read_text(file, MEGABYTE).replace("\xa0", " ")
    text = re.sub("(?m)^```.*", "", text)  # pasted from a page
    try:
        table = tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        remedy = 'Write each line as key = "value", in straight quotes.'
        raise ProblemsError(Problem(file.name, None, f"{error}. {remedy}")) from error
    values: dict[str, object] = {}
    for typed, value in table.items():
        if (key := tidy(typed).lower()) not in KEYS:
            near = get_close_matches(key, KEYS, 1)
            remedy = f"If {near[0]} is meant, correct it." if near else f"The keys are: {', '.join(KEYS)}."
            findings.in_file(file.name, f"there is no key called {typed!r}. {remedy}")
        elif key in values:
            findings.in_file(file.name, f"{key} is set twice. Remove one of them.")
        values.setdefault(key, value)
    return values


def _text(values: Mapping[str, object], key: str, file: Path, findings: Findings) -> str:
    if type(value := values.get(key, "")) in (str, int):
        return tidy(str(value))
    findings.in_file(file.name, f'the {key} is not text. Write it in quotes, as {key} = "...".')
    return ""
