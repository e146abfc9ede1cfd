"""Checks a script's `expect KEY JSON` lines against the record of the last step."""

import json
from collections.abc import Mapping

from companion.contract.errors import CompanionError, shortened
from companion.sim.scripts.limits import DEEPEST_VALUE
from companion.sim.scripts.lines import Line

STRAIGHT_QUOTES = str.maketrans("\u201c\u201d", '""')
LONGEST_SHOWN = 150  # characters of a value
TOO_DEEP = (
    f"Lists and objects may be nested {DEEPEST_VALUE} deep. Check an inner value by its key, as in state.cages.0."
)


class ExpectationError(CompanionError):
    """An `expect` line that was understood, and that the record does not meet."""


def check(line: Line, record: Mapping[str, object] | None) -> None:
    parts = line.text.split(maxsplit=2)
    if len(parts) != 3:
        raise CompanionError("Write this line as `expect KEY JSON`.")
    if record is None:
        raise CompanionError("There is no step to check yet. Put `expect` after `start`.")
    key = parts[1].lower()
    wanted, found = _parse(parts[2]), _look_up(record, key)
    if isinstance(wanted, dict) and isinstance(found, dict):  # a later version's record may have more keys
        found = {name: value for name, value in found.items() if name in wanted}
    if _canonical(found) != _canonical(wanted):
        raise ExpectationError(_difference(key, wanted, found))


def _parse(text: str) -> object:
    try:
        value = json.loads(text.translate(STRAIGHT_QUOTES))
    except RecursionError:
        raise CompanionError(TOO_DEEP) from None
    except ValueError:
        raise CompanionError(f'{shortened(text)} is not JSON. Write values as 3, "try", null or ["R8"].') from None
    level = [value]
    for _ in range(DEEPEST_VALUE):
        level = [item for each in level for item in _items(each).values()]
    if any(isinstance(each, list | dict) for each in level):
        raise CompanionError(TOO_DEEP)
    return value


def _difference(key: str, wanted: object, found: object) -> str:
    """Say how two values differ. Of long ones with the same keys, only the first part that differs is given."""
    texts, wanted_items, found_items = (_canonical(wanted), _canonical(found)), _items(wanted), _items(found)
    if max(map(len, texts)) > LONGEST_SHOWN and wanted_items.keys() == found_items.keys():
        for part, item in wanted_items.items():
            if _canonical(item) != _canonical(found_items[part]):
                return _difference(f"{key}.{part}", item, found_items[part])
    return f"expected {key} to be {shortened(texts[0], LONGEST_SHOWN)}, but it is {shortened(texts[1], LONGEST_SHOWN)}"


def _items(value: object) -> Mapping[str, object]:
    """Return what a list or an object holds, by the keys that `expect` uses. Any other value holds nothing."""
    if isinstance(value, list):
        return {str(index): item for index, item in enumerate(value)}
    return value if isinstance(value, Mapping) else {}


def _look_up(record: Mapping[str, object], key: str) -> object:
    value: object = record
    for part in key.split("."):
        if part not in (items := _items(value)):
            known = f" It has: {', '.join(items)}" if items else ""
            raise ExpectationError(f"expected a value at {key}, but the record has no {part!r} there.{known}")
        value = items[part]
    return value


def _canonical(value: object) -> str:
    """Return a value as JSON text. Values are compared as text, since to Python `true` equals 1."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)
