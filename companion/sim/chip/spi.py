"""A stand-in for `spidev.SpiDev` on a Pi with one reader, on CE0."""

import errno
import os
from collections.abc import Sequence

from companion.sim.chip.rc522 import Rc522Model

CHIP_SELECT, SPARE_SELECT = (0, 0), (0, 1)
DEFAULT_SPEED_HZ = 125_000_000  # what a Pi uses when no speed is set
CHIP_MAX_SPEED_HZ = 10_000_000


class SpiDev:
    def __init__(self, chip: Rc522Model, bus: int | None = None, device: int = 0) -> None:
        self.max_speed_hz = DEFAULT_SPEED_HZ
        self.mode = 0
        self._chip = chip
        self._opened: tuple[int, int] | None = None
        if bus is not None:
            self.open(bus, device)

    def open(self, bus: int, device: int) -> None:
        if (bus, device) not in (CHIP_SELECT, SPARE_SELECT):
            raise FileNotFoundError(errno.ENOENT, os.strerror(errno.ENOENT))
        self._opened = bus, device

    def close(self) -> None:
        self._opened = None

    def xfer2(self, values: Sequence[int]) -> list[int]:
        if not values:
            raise TypeError("A transfer needs at least one byte.")
        if self._opened is None:
            raise OSError(errno.EBADF, os.strerror(errno.EBADF))
        if self._opened != CHIP_SELECT or self.mode != 0 or self.max_speed_hz > CHIP_MAX_SPEED_HZ:
            # Time passes all the same, or a loop that waits for the chip would never give up.
            self._chip.clock.sleep_us(self._chip.transfer_us)
            return [0] * len(values)
        return self._chip.transfer([value & 0xFF for value in values])

    xfer = xfer2
