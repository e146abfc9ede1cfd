"""A game as a table script, written down while it is played."""

import json
from collections.abc import Sequence


class Transcript:
    def __init__(self, opening: Sequence[str]) -> None:
        self.lines = list(opening)
        self._pace_ms = 1000

    @property
    def last(self) -> int:
        return len(self.lines) - 1

    def add(self, line: str, pace_ms: int | None) -> None:
        if pace_ms not in (None, self._pace_ms):
            self._pace_ms = pace_ms or 0
            self.lines.append(f"pace {self._pace_ms / 1000:g}")
        self.lines.append(line)

    def expect(self, after: int, key: str, value: object) -> None:
        """End at that step, with a line that fails for as long as the fault is there."""
        self.lines[after + 1 :] = [f"expect {key} {json.dumps(value)}"]

    def text(self, heading: str) -> str:
        return "\n".join([*(f"# {line}" for line in heading.splitlines()), *self.lines, ""])
