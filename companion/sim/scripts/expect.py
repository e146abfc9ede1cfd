"""`expect KEY JSON`."""

import json
from collections.abc import Mapping

from companion.contract.errors import CompanionError
from companion.sim.scripts.lines import Line

STRAIGHT_QUOTES = str.maketrans("\u201c\u201d", '""')


class ExpectationError(CompanionError):
    """The line was understood, and the record says otherwise."""


def check(line: Line, record: Mapping[str, object] | None) -> None:
    parts = line.text.split(maxsplit=2)
    if len(parts) != 3:
        raise CompanionError("Write this line as `expect KEY JSON`.")
    if record is None:
        raise CompanionError("There is no step to check yet. Put `expect` after `start`.")
    key = parts[1].lower()
    try:
        wanted = json.loads(parts[2].translate(STRAIGHT_QUOTES))
    except (ValueError, RecursionError):
        raise CompanionError(f'{parts[2]} is not JSON. Write values as 3, "try", null or ["R8"].') from None
    found = _look_up(record, key)
    if _canonical(found) != _canonical(wanted):
        raise ExpectationError(f"expected {key} to be {_canonical(wanted)}, but it is {_canonical(found)}")


def _look_up(record: Mapping[str, object], key: str) -> object:
    value: object = record
    for part in key.split("."):
        if isinstance(value, list):
            value = {str(index): item for index, item in enumerate(value)}
        if not isinstance(value, Mapping) or part not in value:
            known = f" It has: {', '.join(value)}" if isinstance(value, Mapping) and value else ""
            raise ExpectationError(f"expected a value at {key}, but the record has no {part!r} there.{known}")
        value = value[part]
    return value


def _canonical(value: object) -> str:
    """Compared as text, since to Python `true` equals 1."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
