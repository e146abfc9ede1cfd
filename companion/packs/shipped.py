"""Loads the packs and words that ship with the companion, which are all UTF-8."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources.abc import Traversable
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.pack import Pack
from companion.contract.pack_form import PackForm
from companion.packs.csv_table import Sheet


def load_pack(folder: Traversable, form: PackForm) -> Pack:
    """Load a shipped pack, which is known to be sound. An owner's goes through `own_pack`."""
    tables = {}
    for table in form.tables:
        file = folder / f"{table.name}.csv"
        tables[table.name], _ = Sheet(file.name, file.read_text("utf-8")).read(table.columns)
    return Pack(load_toml(folder / "pack.toml")["name"], tables)


def load_words(file: Traversable) -> dict[str, str]:
    """Return a file's messages by their dotted ids."""
    return dict(_flatten(load_toml(file), ""))


def load_toml(file: Traversable) -> Mapping[str, Any]:
    try:
        return _parsed(file.read_text("utf-8"))
    except tomllib.TOMLDecodeError as error:
        raise CompanionError(f"{file}: {error}. Correct that line.") from error


@cache
def _parsed(text: str) -> Mapping[str, Any]:
    return tomllib.loads(text)


def _flatten(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for key, value in table.items():
        if isinstance(value, str):
            yield prefix + key, value
        else:
            yield from _flatten(value, f"{prefix}{key}.")
