"""The air that readers share: a log of their fields, and who is within reach of whom."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist, inf

REACH_MM = 90  # Assumed: one report has crosstalk at 80 mm, and none says where it ends.
LOG_LENGTH = 200_000  # a quarter of an hour of play on 49 readers


@dataclass(slots=True)
class Spell:
    """One field, from on to off, and the tags that lay in it."""

    name: str
    uids: Sequence[bytes]
    on_us: int
    off_us: float = inf


class Antenna:
    def __init__(self, name: str, at_mm: tuple[int, int], log: deque[Spell]) -> None:
        self.name, self.at_mm = name, at_mm
        self.in_reach: list[Antenna] = []
        self._log = log
        self._latest = Spell(name, (), 0, 0)
        self._beside: list[Spell] = []

    def switch(self, on: bool, now_us: int, uids: Sequence[bytes]) -> None:
        if not on:
            self._latest.off_us = now_us
            return
        self._latest = Spell(self.name, uids, now_us)
        self._log.append(self._latest)
        self._beside = [other._latest for other in self.in_reach if other._latest.off_us > now_us]
        for other in self.in_reach:
            if other._latest.off_us == inf:
                other._beside.append(self._latest)

    def rivals(self, now_us: int) -> list[Spell]:
        """Other fields in reach that are on. Where whole polls are simulated in turn, the later one suffers."""
        return [spell for spell in self._beside if spell.on_us <= now_us < spell.off_us] if self._beside else []


class Air:
    def __init__(self, reach_mm: float = REACH_MM) -> None:
        self.log: deque[Spell] = deque(maxlen=LOG_LENGTH)
        self._reach_mm = reach_mm
        self._antennas: dict[str, Antenna] = {}

    def add(self, name: str, x_mm: int, y_mm: int) -> Antenna:
        antenna = Antenna(name, (x_mm, y_mm), self.log)
        for other in self._antennas.values():
            if dist(antenna.at_mm, other.at_mm) <= self._reach_mm:
                antenna.in_reach.append(other)
                other.in_reach.append(antenna)
        self._antennas[name] = antenna
        return antenna

    def clashes(self, within_mm: float) -> Iterator[tuple[Spell, Spell]]:
        """Each pair of fields in the log that were on together, no further apart than this."""
        lit: list[Spell] = []
        for spell in sorted(self.log, key=lambda spell: spell.on_us):
            lit = [other for other in lit if other.off_us > spell.on_us]
            for other in lit:
                if dist(self._antennas[spell.name].at_mm, self._antennas[other.name].at_mm) <= within_mm:
                    yield other, spell
            lit.append(spell)
