"""Loads the packs, layout and words that ship with the companion, which are all UTF-8."""

import tomllib
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from importlib.resources.abc import Traversable
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.layout import Layout, Spot, kind_of
from companion.contract.pack import Pack
from companion.contract.pack_form import PackForm
from companion.packs.sheets import Sheet


def load_pack(folder: Traversable, form: PackForm) -> Pack:
    """One of ours, which is tidy and known to be sound. An owner's goes through `reading`."""
    tables = {}
    for table in form.tables:
        file = folder / f"{table.name}.csv"
        tables[table.name], _ = Sheet(file.name, file.read_text("utf-8")).read(table.columns)
    return Pack(load_toml(folder / "pack.toml")["name"], tables)


def load_words(file: Traversable) -> dict[str, str]:
    """Messages by their dotted ids."""
    return dict(_flatten(load_toml(file), ""))


@cache
def layout_file() -> Mapping[str, Any]:
    return load_toml(files("companion.table") / "layout.toml")


def builds() -> list[str]:
    return list(layout_file()["builds"])


def load_layout(build: str) -> Layout:
    layout = layout_file()
    if build not in layout["builds"]:
        raise CompanionError(f"This version has no build called {build!r}. Use one of: {', '.join(layout['builds'])}.")
    spots = {place: Spot(x, y, kind_of(place) in layout["slots"]) for place, (x, y) in layout["places"].items()}
    return Layout(build, spots, frozenset(place for place in spots if kind_of(place) in layout["builds"][build]))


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
