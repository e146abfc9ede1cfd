"""Stand-ins for `spidev` and `RPi.GPIO`, which the `mfrc522` package imports, wired to a chip model."""

import errno
import os
from collections.abc import Sequence
from functools import partial
from types import SimpleNamespace
from typing import Any

from companion.sim.chip.rc522 import Rc522Model

# The header pins of BCM 0 to 27.
HEADER_PINS = (
    27, 28, 3, 5, 7, 29, 31, 26, 24, 21, 19, 23, 32, 33,
    8, 10, 36, 11, 12, 35, 38, 40, 15, 16, 18, 22, 37, 13,
)  # fmt: skip

Channels = int | Sequence[int]
CHIP_SELECT, SPARE_SELECT = (0, 0), (0, 1)
DEFAULT_SPEED_HZ = 125_000_000  # what a Pi uses when no speed is set
CHIP_MAX_SPEED_HZ = 10_000_000


def standins(chip: Rc522Model, rst_pin: int = 25) -> dict[str, Any]:
    """Return entries for `sys.modules`. `rst_pin` is a BCM number.

    `mfrc522` keeps the modules that it first imported: drop it from `sys.modules` before using another chip.
    """
    spidev, gpio = SimpleNamespace(SpiDev=partial(SpiDev, chip)), Gpio(chip, rst_pin)
    return {"spidev": spidev, "RPi": SimpleNamespace(GPIO=gpio), "RPi.GPIO": gpio}


class Gpio:
    """A stand-in for the `RPi.GPIO` module, with one pin wired to the reader's RST."""

    BOARD, BCM = 10, 11
    OUT, IN = 0, 1
    LOW, HIGH = 0, 1
    PUD_OFF, PUD_DOWN, PUD_UP = 20, 21, 22

    def __init__(self, chip: Rc522Model, rst_pin: int) -> None:
        self._chip = chip
        self._rst_pin = rst_pin
        self._mode: int | None = None
        self._directions: dict[int, int] = {}
        self._levels = {rst_pin: True}

    def setwarnings(self, _warn: bool) -> None:
        """Do nothing, since nothing here warns."""

    def getmode(self) -> int | None:
        return self._mode

    def setmode(self, mode: int) -> None:
        if mode not in (self.BOARD, self.BCM):
            raise ValueError(f"{mode!r} is not a numbering mode. Use GPIO.BOARD or GPIO.BCM.")
        if self._mode not in (None, mode):
            raise ValueError("Pins are already numbered the other way. Call GPIO.cleanup() first.")
        self._mode = mode

    def setup(self, channel: Channels, direction: int, pull_up_down: int = PUD_OFF, initial: int | None = None) -> None:
        pins = self._pins(channel)
        if direction not in (self.IN, self.OUT):
            raise ValueError(f"{direction!r} is not a direction. Use GPIO.IN or GPIO.OUT.")
        if (direction == self.OUT and pull_up_down != self.PUD_OFF) or (direction == self.IN and initial is not None):
            raise ValueError("Only an input takes pull_up_down, and only an output takes initial.")
        for pin in pins:
            self._directions[pin] = direction
            if direction == self.IN:
                self._release(pin, pull_up_down)
            elif initial is not None:  # Assumed: otherwise the pin keeps the level that it had.
                self._drive(pin, bool(initial))

    def output(self, channel: Channels, value: int) -> None:
        for pin in self._pins(channel):
            if self._directions.get(pin) != self.OUT:
                raise RuntimeError(f"BCM {pin} is not an output. Call GPIO.setup(pin, GPIO.OUT) first.")
            self._drive(pin, bool(value))

    def input(self, channel: int) -> int:
        pin = self._pin(channel)
        if pin not in self._directions:
            raise RuntimeError(f"BCM {pin} is not set up. Call GPIO.setup() first.")
        return int(self._levels.get(pin, False))

    def cleanup(self, channel: Channels | None = None) -> None:
        if self._mode is None:
            return
        for pin in list(self._directions) if channel is None else self._pins(channel):
            if self._directions.pop(pin, None) is not None:
                self._release(pin, self.PUD_OFF)
        if channel is None:
            self._mode = None

    def _pins(self, channel: Channels) -> list[int]:
        return [self._pin(each) for each in ([channel] if isinstance(channel, int) else channel)]

    def _pin(self, channel: int) -> int:
        if self._mode is None:
            raise RuntimeError("Pins have no numbering yet. Call GPIO.setmode() first.")
        channels = HEADER_PINS if self._mode == self.BOARD else range(len(HEADER_PINS))
        if channel not in channels:
            raise ValueError(f"A Pi has no GPIO channel {channel!r} in this numbering.")
        return channels.index(channel)

    def _release(self, pin: int, pull: int) -> None:
        # The module pulls RST up, so letting go of the pin does not power it down.
        self._drive(pin, pin == self._rst_pin or pull == self.PUD_UP)

    def _drive(self, pin: int, level: bool) -> None:
        self._levels[pin] = level
        if pin == self._rst_pin:
            self._chip.set_reset(level)


class SpiDev:
    """A stand-in for `spidev.SpiDev` on a Pi with one reader, on CE0."""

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
