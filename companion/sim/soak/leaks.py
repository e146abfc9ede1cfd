"""Searches every output for a name that the simulated players hold to be secret."""

import json
from collections.abc import Iterator, Mapping, Set

from companion.contract.prompt import Message
from companion.contract.soak import Secrets
from companion.screens.painter import Painter
from companion.station import Snapshot

COLLECTIONS = (tuple, list, set, frozenset)


class LeakWatch:
    """Tracks which secrets each output names. With a painter it also reads the drawn screen and the page's JSON."""

    def __init__(self, secrets: Secrets, painter: Painter | None) -> None:
        self._secrets, self._painter = secrets, painter
        self._has_begun = False
        self._last: Snapshot | None = None
        self._named: dict[str, Set[str]] = {}
        self._in_messages: dict[int, tuple[Message, Set[str]]] = {}  # by identity, since most are made only once

    def see(self, snapshot: Snapshot) -> None:
        self._has_begun = self._has_begun or snapshot.view is not None
        if not self._has_begun:
            return  # nothing is secret yet, and the first screen may have pictures from the pack
        last, self._last = self._last, snapshot
        if self._painter or last is None or type(last.view) is not type(snapshot.view):
            last, self._named = None, {}
        outputs = _drawn(snapshot, self._painter) if self._painter else _changed(snapshot, last)
        for output, value in outputs:
            if named := self._names(value):
                self._named[output] = named
            else:
                self._named.pop(output, None)

    def go_dark(self) -> None:
        self._last, self._named = None, {}

    def leak(self, now_ms: int) -> str | None:
        """Return a complaint if an output names a secret now. A name may become a leak just by staying on show."""
        for output, named in self._named.items():
            if secret := named - self._secrets.may_name(output, now_ms):
                return f"{output} names {', '.join(sorted(secret))} at {now_ms / 1000:g} s, which is secret."
        return None

    def _names(self, value: object) -> Set[str]:
        found: set[str] = set()
        waiting = [value]
        while waiting:
            item = waiting.pop()
            if item is None or isinstance(item, int):
                continue
            if isinstance(item, str):
                found |= self._secrets.named_in(item)
            elif isinstance(item, Message):
                if id(item) not in self._in_messages:
                    self._in_messages[id(item)] = item, self._names((item.id, item.values))
                found |= self._in_messages[id(item)][1]
            elif isinstance(item, COLLECTIONS):
                waiting += item
            elif hasattr(item, "__dataclass_fields__"):
                waiting += vars(item).values()
            elif isinstance(item, Mapping):
                waiting += item.items()
        return found


def _changed(snapshot: Snapshot, last: Snapshot | None) -> Iterator[tuple[str, object]]:
    for output in ("screen", "fixes", "faults"):
        if (value := getattr(snapshot, output)) != (last and getattr(last, output)):
            yield output, value
    was = vars(last.view) if last and last.view else {}
    if snapshot.view and vars(snapshot.view) != was:
        yield from ((f"game.{key}", value) for key, value in vars(snapshot.view).items() if value != was.get(key))


def _drawn(snapshot: Snapshot, painter: Painter) -> Iterator[tuple[str, object]]:
    outputs = json.loads(json.dumps(snapshot.public()))
    yield from ((f"game.{key}", value) for key, value in (outputs.pop("game") or {}).items())
    yield from outputs.items()
    yield "screen", (snapshot.screen, painter.paint(snapshot.screen).text)
