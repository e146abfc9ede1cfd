"""A kiosk's tables: its settings, its days and each game's result."""

import json
import sqlite3
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any, TypeVar

from companion.contract.classroom import (
    Classroom,
    ClassWrite,
    Day,
    Ending,
    Lesson,
    Lost,
    Paused,
    Pin,
    Result,
    TeacherCard,
    Unchecked,
)
from companion.store import codec, games, rows

SETTINGS: dict[str, Any] = {  # by the field of `Classroom` that each fills
    "lesson": Lesson,
    "card": TeacherCard,
    "pin": Pin,
    "paused": Paused,
    "unchecked": Unchecked,
    "lost": Lost,
}
NO_RESULT = Result(0, 0, "", "", "", 0)
Stored = TypeVar("Stored", bound=ClassWrite)


def load(database: sqlite3.Connection) -> Classroom:
    settings: dict[str, Any] = {
        str(key): decode("classroom", str(key), json.loads(data)) for key, data in rows.every(database, "classroom")
    }
    day, number = rows.last_number(database, "days"), rows.last_number(database, "results")
    game, latest = _stored_result(database, number) if number else (0, None)
    return Classroom(
        **settings,
        day=_filled(Day(), json.loads(rows.get(database, "days", day))) if day else Day(),
        latest=latest,
        resumes=0 < game == games.latest(database),
    )


def days(database: sqlite3.Connection) -> tuple[Day, ...]:
    """Return every day. The first needs no row until it has a date."""
    stored = [_filled(Day(), json.loads(data)) for _, data in rows.every(database, "days")]
    return tuple({day.number: day for day in (Day(), *stored)}.values())


def results(database: sqlite3.Connection, day: int | None) -> tuple[Result, ...]:
    found = (json.loads(data)["result"] for _, data in rows.every(database, "results"))
    return tuple(result_from(fields) for fields in found if day in (None, fields["day"]))


def write(database: sqlite3.Connection, what: ClassWrite) -> None:
    match what:
        case Result(number):
            is_new = rows.body_of(database, "results", number) is None
            write_result(database, what, games.latest(database) if is_new else _stored_result(database, number)[0])
        case Day(number):
            rows.put(database, "days", number, codec.encode(what).encode())
        case _:
            key = next(key for key, kind in SETTINGS.items() if isinstance(what, kind))
            rows.put(database, "classroom", key, codec.encode(what).encode())


def write_result(database: sqlite3.Connection, result: Result, game: int) -> None:
    """Store a result with the number of its game, which is the one that was the latest when it was first written."""
    rows.put(database, "results", result.number, codec.encode({"game": game, "result": result}).encode())


def decode(table: str, key: str, fields: Mapping[str, Any]) -> ClassWrite:
    """Return a day or a setting from its stored fields."""
    return _filled(Day() if table == "days" else SETTINGS[key](), fields)


def result_from(fields: Mapping[str, Any]) -> Result:
    result = _filled(NO_RESULT, fields)
    return replace(result, ending=Ending(result.ending))


def _stored_result(database: sqlite3.Connection, number: int) -> tuple[int, Result]:
    """Return the number of a result's game, and the result."""
    stored = json.loads(rows.get(database, "results", number))
    return stored["game"], result_from(stored["result"])


def _filled(blank: Stored, fields: Mapping[str, Any]) -> Stored:
    """Return `blank` with stored values. One of the wrong type is damage, and is better found here than in a lesson."""
    values = {name: tuple(value) if isinstance(value, list) else value for name, value in fields.items()}
    for name, value in values.items():
        usual = getattr(blank, name)
        if not isinstance(value, str | None if usual is None else str if isinstance(usual, str) else type(usual)):
            raise ValueError(f"the stored {name} is malformed")
    kind: Callable[..., Stored] = type(blank)
    return kind(**(vars(blank) | values))
