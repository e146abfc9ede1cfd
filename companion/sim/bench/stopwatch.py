"""Times a virtual table's snapshots as a Pi would give them: after the disk, and then the OLED's bus."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from companion.contract.inputs import Attention, Polled
from companion.modes.mode import Kit
from companion.sim.hubs import ChipReaders
from companion.station import Snapshot, painter_for

COMMIT_MS = 20  # an SD card's sync. Every snapshot is charged one, though not all write.
FRAME_MS = 128 * 64 / 8 * 9 / 400  # the OLED's bytes, of nine clocks each, at 400 kHz


@dataclass(frozen=True)
class Lap:
    snapshot: Snapshot
    committed_ms: float  # model time
    shown_ms: float  # model time, with the last pixel sent
    host_ms: float  # measured here: from the reading, through a real commit, to a painted frame


class Stopwatch(ChipReaders):
    def __init__(self, kit: Kit, seed: int) -> None:
        super().__init__(kit.layout, seed=seed)
        self.laps: list[Lap] = []
        self._painter = painter_for(kit)
        self._digest = ""
        self._committed_ms = self._shown_ms = 0.0
        self._read_s = time.perf_counter()

    def next_poll(self, until_ms: int, attention: Callable[[], Attention]) -> tuple[int, Polled] | None:
        poll = super().next_poll(until_ms, attention)
        self._read_s = time.perf_counter()
        return poll

    def note(self, snapshot: Snapshot, now_ms: int) -> None:
        """The disk and the bus each do one thing at a time, so a snapshot may wait for the one before."""
        frame = self._painter.paint(snapshot.screen)
        host_ms = 1000 * (time.perf_counter() - self._read_s)
        self._committed_ms = max(self._committed_ms, now_ms) + COMMIT_MS
        self._shown_ms = max(self._shown_ms, self._committed_ms) + (FRAME_MS if frame.digest != self._digest else 0)
        self._digest = frame.digest
        self.laps.append(Lap(snapshot, self._committed_ms, self._shown_ms, host_ms))
