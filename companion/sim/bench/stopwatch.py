"""Times a virtual table's snapshots as a Pi would give them: after the disk, and then the OLED's bus."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PIL.Image import Image

from companion.contract.inputs import Attention, Polled
from companion.devices.oled import send_changes
from companion.modes.mode import DeviceConfig
from companion.sim.hubs import ChipReaders
from companion.station import Snapshot, painter_for

COMMIT_MS = 20  # an SD card's sync. Every snapshot is charged one, though not all write.
I2C_BYTE_MS = 9 / 400  # nine clocks at 400 kHz
I2C_MESSAGE_MS = 2 * I2C_BYTE_MS + 0.1  # its address and control byte, and an assumed 0.1 ms in the kernel


class TimedI2c:
    """A link to the OLED that adds up how long each message holds the bus."""

    def __init__(self) -> None:
        self.spent_ms = 0.0

    def command(self, *codes: int) -> None:
        self.data(codes)

    def data(self, values: Sequence[int]) -> None:
        self.spent_ms += I2C_MESSAGE_MS + len(values) * I2C_BYTE_MS


def frame_ms(shown: Image | None, frame: Image) -> float:
    """Return how long the real sender takes to change one frame into another, on an SSD1306 or SSD1309."""
    link = TimedI2c()
    send_changes(link, "ssd1306", shown, frame)
    return link.spent_ms


@dataclass(frozen=True)
class Lap:
    """A snapshot, with the times at which it was committed and shown."""

    snapshot: Snapshot
    committed_ms: float  # model time
    frame_ms: float  # model time, on the OLED's bus
    shown_ms: float  # model time, with the last pixel sent
    host_ms: float  # measured here: from the reading, through a real commit, to a painted frame


class Stopwatch(ChipReaders):
    """Chip-depth readers that also time each snapshot from the reading that caused it."""

    def __init__(self, config: DeviceConfig, seed: int) -> None:
        super().__init__(config.layout, seed=seed)
        self.laps: list[Lap] = []
        self._painter = painter_for(config)
        self._shown: Image | None = None
        self._committed_ms = self._shown_ms = 0.0
        self._read_s = time.perf_counter()

    def next_poll(self, until_ms: int, attention: Callable[[], Attention]) -> tuple[int, Polled] | None:
        poll = super().next_poll(until_ms, attention)
        self._read_s = time.perf_counter()
        return poll

    def note(self, snapshot: Snapshot, now_ms: int) -> None:
        """Add a snapshot's lap. The disk and the bus each do one thing at a time, so it may wait for the last."""
        frame = self._painter.paint(snapshot.screen).image
        host_ms = 1000 * (time.perf_counter() - self._read_s)
        self._committed_ms = max(self._committed_ms, now_ms) + COMMIT_MS
        sending_ms, self._shown = frame_ms(self._shown, frame), frame
        self._shown_ms = max(self._shown_ms, self._committed_ms) + sending_ms
        self.laps.append(Lap(snapshot, self._committed_ms, sending_ms, self._shown_ms, host_ms))
