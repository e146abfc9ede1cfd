"""Things that will happen, in model time."""

from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf


class Agenda:
    def __init__(self) -> None:
        self.now_us = 0
        self._heap: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()

    @property
    def next_us(self) -> float:
        return self._heap[0][0] if self._heap else inf

    def at(self, at_us: int, happen: Callable[[], None]) -> None:
        heappush(self._heap, (at_us, next(self._order), happen))

    def run_next(self) -> None:
        at_us, _, happen = heappop(self._heap)
        self.reach(at_us)
        happen()

    def reach(self, now_us: int) -> None:
        self.now_us = max(self.now_us, now_us)

    def clear(self) -> None:
        self._heap.clear()
