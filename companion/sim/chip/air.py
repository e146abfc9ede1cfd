"""The air that readers share: a log of their fields, and who is within reach of whom."""

from collections import deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import dist, inf

REACH_MM = 90  # Assumed: one report has crosstalk at 80 mm, and none says where it ends.
LOG_LENGTH = 200_000  # a quarter of an hour of play on 49 readers


@dataclass(slots=True)
class Burst:
    """One period in which a reader's field was on, and the tags that lay in it."""

    name: str
    uids: Sequence[bytes]
    on_us: int
    off_us: float = inf


class Antenna:
    def __init__(self, name: str, at_mm: tuple[int, int], log: deque[Burst]) -> None:
        self.name, self.at_mm = name, at_mm
        self.in_reach: list[Antenna] = []
        self._log = log
        self._latest = Burst(name, (), 0, 0)
        self._beside: list[Burst] = []

    def switch(self, on: bool, now_us: int, uids: Sequence[bytes]) -> None:
        if not on:
            self._latest.off_us = now_us
            return
        self._latest = Burst(self.name, uids, now_us)
        self._log.append(self._latest)
        self._beside = [other._latest for other in self.in_reach if other._latest.off_us > now_us]
        for other in self.in_reach:
            if other._latest.off_us == inf:
                other._beside.append(self._latest)

    def rivals(self, now_us: int) -> list[Burst]:
        """Return the other fields in reach that are on. As whole polls are simulated in turn, the later suffers."""
        return [burst for burst in self._beside if burst.on_us <= now_us < burst.off_us] if self._beside else []


class Air:
    def __init__(self, reach_mm: float = REACH_MM) -> None:
        self.log: deque[Burst] = deque(maxlen=LOG_LENGTH)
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

    def clashes(self, within_mm: float) -> Iterator[tuple[Burst, Burst]]:
        """Yield each pair of fields in the log that were on together, no further apart than this."""
        lit: list[Burst] = []
        for burst in sorted(self.log, key=lambda burst: burst.on_us):
            lit = [other for other in lit if other.off_us > burst.on_us]
            for other in lit:
                if dist(self._antennas[burst.name].at_mm, self._antennas[other.name].at_mm) <= within_mm:
                    yield other, burst
            lit.append(burst)
