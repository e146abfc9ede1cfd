"""The builds that ship with the companion, from `layout.toml`."""

from collections.abc import Mapping
from functools import cache
from importlib.resources import files
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.layout import Layout, Spot, kind_of
from companion.packs.loading import load_toml


@cache
def layout_file() -> Mapping[str, Any]:
    return load_toml(files("companion.config") / "layout.toml")


def builds() -> list[str]:
    return list(layout_file()["builds"])


def load_layout(build: str) -> Layout:
    layout = layout_file()
    if build not in layout["builds"]:
        raise CompanionError(f"This version has no build called {build!r}. Use one of: {', '.join(layout['builds'])}.")
    spots = {place: Spot(x, y, kind_of(place) in layout["slots"]) for place, (x, y) in layout["places"].items()}
    return Layout(build, spots, frozenset(place for place in spots if kind_of(place) in layout["builds"][build]))
