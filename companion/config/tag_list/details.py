"""Converts a stored box to and from a tag list's `details` cells: one for the box, and one for each row of its pack.

They are JSON because a spreadsheet leaves that alone. In a cell of its own, a box called 1-2 would become a date.
"""

import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any
from zlib import crc32

from companion.contract.journal import Shelved
from companion.contract.pack import Pack, Row
from companion.engine.box import Box

BOX_ID = re.compile(r"[a-z0-9-]+\.[a-z0-9-]{1,40}")  # as `engine.box.new_box_id` makes them
PART = 30_000  # characters of a picture in one cell. Excel keeps 32,767
AGAIN = "Export the list again, and leave its details as they are."


def details_of(box: Shelved, shipped: Pack | None) -> Iterator[str]:
    """Yield a box's cells. A second copy of a shipped box needs only the first."""
    head: dict[str, object] = {"game": box.game, "label": box.label, "own": box.own}
    if not box.own and box.pack == shipped:
        yield _cell(head)
        return
    tables = box.pack.tables
    if box.pack.pictures:
        head["pictures"] = _checksum(box.pack.pictures)
    yield _cell({**head, "pack": box.pack.name, "rows": {table: len(rows) for table, rows in tables.items()}})
    for table, rows in tables.items():
        for number, row in enumerate(rows, 1):
            yield _cell({"table": table, "row": number, "cells": dict(row.cells)})
    for code, picture in box.pack.pictures.items():
        for at in range(0, len(picture), PART):
            yield _cell({"picture": code, "at": at, "data": picture[at : at + PART]})


def box_in(box: str, rows: Sequence[Row], games: Mapping[str, Box]) -> Shelved:
    """Return the box that its rows of details describe. They may be in any order."""
    if not BOX_ID.fullmatch(box):
        raise rows[0].error(f"only an own box or a second copy has details, and {box[:40]!r} is neither. Clear them.")
    heads: list[tuple[Row, dict[str, Any]]] = []
    cells: dict[tuple[str, int], Mapping[str, str]] = {}
    parts: dict[tuple[str, int], str] = {}
    for row in rows:
        match details := _json(row):
            case {"game": str(), "label": str(), "own": bool()}:
                heads.append((row, details))
            case {"table": str(table), "row": int(number), "cells": dict(these)} if _all(these, str):
                if cells.setdefault((table, number), these) != these:
                    raise row.error(f"row {number} of the {table} of {box} is given twice. Remove one.")
            case {"picture": str(code), "at": int(at), "data": str(data)}:
                parts[code, at] = data
            case _:
                raise row.error(f"the details of {box} cannot be read. {AGAIN}")
    if not heads:
        raise rows[0].error(f"the row that gives the game and name of {box} is missing. {AGAIN}")
    if len(heads) > 1:
        raise heads[1][0].error(f"{box} is also described in row {heads[0][0].line}. Remove one.")
    row, head = heads[0]
    if head["game"] not in games:
        raise row.error(f"this version has no game called {head['game'][:40]!r}. Upgrade it, or remove {box}'s rows.")
    pack = _pack(box, row, head, cells) if "pack" in head or cells else games[head["game"]].pack
    if parts or "pictures" in head:
        pack = replace(pack, pictures=_pictures(box, row, head, parts))
    return Shelved(box, head["game"], head["label"], pack, head["own"])


def is_same_box(one: Shelved, other: Shelved) -> bool:
    """Return whether two boxes are alike, whatever files and lines their packs' rows once came from.

    A copy's picture codes do not count, since a list leaves our pack out and its pictures differ between versions.
    """

    def compared(box: Shelved) -> object:
        ignored = {} if box.own else {"picture": ""}
        tables = {table: [{**row.cells, **ignored} for row in rows] for table, rows in box.pack.tables.items()}
        return box.game, box.label, box.own, box.pack.name, tables, box.pack.pictures

    return compared(one) == compared(other)


def _pack(box: str, row: Row, head: Mapping[str, Any], cells: Mapping[tuple[str, int], Mapping[str, str]]) -> Pack:
    name, counts = head.get("pack"), head.get("rows")
    if not isinstance(name, str) or not isinstance(counts, dict) or not _all(counts, int):
        raise row.error(f"the details of {box} cannot be read. {AGAIN}")
    fits = all(0 < number <= counts.get(table, 0) for table, number in cells) and min(counts.values(), default=0) >= 0
    if not fits or len(cells) != sum(counts.values()):
        raise row.error(f"the pack of {box} has {sum(counts.values())} rows, and some are missing or changed. {AGAIN}")
    tables = {
        table: tuple(Row(f"{table}.csv", number + 1, cells[table, number]) for number in range(1, count + 1))
        for table, count in counts.items()
    }
    return Pack(name, tables)


def _pictures(box: str, row: Row, head: Mapping[str, Any], parts: Mapping[tuple[str, int], str]) -> dict[str, str]:
    pictures: dict[str, str] = {}
    for (code, _), data in sorted(parts.items()):
        pictures[code] = pictures.get(code, "") + data
    if _checksum(pictures) != head.get("pictures"):
        raise row.error(f"some of the pictures of {box} are missing or changed. {AGAIN}")
    return pictures


def _checksum(pictures: Mapping[str, str]) -> int:
    return crc32(json.dumps(sorted(pictures.items())).encode())


def _cell(value: object) -> str:
    """Return a value as JSON, escaping what `Sheet.read` would tidy away, such as a double space."""
    text = json.dumps(value, ensure_ascii=False).replace("  ", " \\u0020")
    return "".join(letter if letter.isprintable() else json.dumps(letter)[1:-1] for letter in text)


def _json(row: Row) -> Any:
    try:
        value = json.loads(row.cells["details"])
        json.dumps(value, ensure_ascii=False).encode()  # half of a surrogate pair could not be stored
    except (ValueError, RecursionError):
        return None
    return value


def _all(values: Mapping[str, object], kind: type) -> bool:
    return all(isinstance(value, kind) for value in values.values())
