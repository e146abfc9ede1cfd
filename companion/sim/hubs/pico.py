"""A model of a Pico and the readers wired to it, under the real firmware."""

from collections.abc import Mapping
from random import Random
from zlib import crc32

from companion.sim.chip import ModelClock, Rc522Model
from nfchub.hub import Hub
from nfchub.protocol import FROM_HUB

# What MicroPython adds, fitted to the times that this firmware took in an RP2040 emulator. docs/figures.md lists them.
INTERPRETER_US = 6300  # for each command
TRANSFER_US, TRANSFERS_INCLUDED = 120, 11  # for each SPI transfer beyond those
SLEEP_US, SLEEPS_INCLUDED = 135, 3  # for each sleep beyond those, which is what makes a dead port so slow
PAUSE_US = 6700  # the worst time less the median
PAUSE_SHARE = 1 / 20  # of commands. Assumed: only the median and the worst are known
TICKS_PERIOD = 1 << 30
OPEN_BUS = 0xFF  # what MISO reads with no module behind it


class PicoModel:
    """The firmware's `Board`. It has its own clock, which runs ahead of the host's by the poll in progress."""

    def __init__(self, name: str, ports: Mapping[int, int], interpreter_us: int = INTERPRETER_US) -> None:
        """Wire a chip to each of the `ports`, which map a port's number to the seed of its noise."""
        self.name = name
        self.protocol: int | None = None  # the version that its answers claim, in place of their own
        self.clock = ModelClock()
        self.chips = {port: Rc522Model(self.clock, seed=seed) for port, seed in ports.items()}
        self.watchdog_ms: int | None = None
        self.pause_share = PAUSE_SHARE
        self._chance = Random(f"{name} {sum(ports.values())}")
        self._absent = Rc522Model(self.clock)
        self._absent.unplugged = OPEN_BUS
        self._sleeps = self._transfers_before = 0  # of the command in progress
        self._interpreter_us = interpreter_us
        self._ticks_offset_ms = 0
        self._boots = 0
        self._hub: Hub | None = None
        self._incoming = self._outgoing = b""

    @property
    def running(self) -> bool:
        return self._hub is not None

    def boot(self, now_us: int, ticks_ms: int = 0) -> None:
        self.catch_up(now_us)
        self._ticks_offset_ms = ticks_ms - self.clock.now_us // 1000
        self._boots += 1
        self.watchdog_ms = None
        self._hub = Hub(self, self.name, self._boots)

    def halt(self, now_us: int, powered: bool) -> None:
        """Stop the firmware. Readers that keep their power keep their state, fields included."""
        self.catch_up(now_us)
        self._hub = None
        if not powered:
            self.set_reset(False)

    def catch_up(self, now_us: int) -> None:
        self.clock.now_us = max(self.clock.now_us, now_us)

    def exchange(self, data: bytes, now_us: int) -> bytes:
        """Return the firmware's answer to these bytes. It is sent at the time that `clock` shows afterwards."""
        self.catch_up(now_us)
        self._incoming, self._outgoing = data, b""
        self._sleeps, self._transfers_before = 0, self._transfers()
        if self._hub:
            self._hub.step()
        return self._outgoing

    def _transfers(self) -> int:
        return self._absent.transfers + sum(chip.transfers for chip in self.chips.values())

    def _interpret(self) -> None:
        """Spend the interpreter's time for one command. It all comes after the look, where it delays the news most."""
        transfers = self._transfers()
        self.clock.sleep_us(
            self._interpreter_us
            + TRANSFER_US * max(0, transfers - self._transfers_before - TRANSFERS_INCLUDED)
            + SLEEP_US * max(0, self._sleeps - SLEEPS_INCLUDED)
            + PAUSE_US * (self._chance.random() < self.pause_share)
        )
        self._sleeps, self._transfers_before = 0, transfers

    # The rest is the firmware's Board.

    def sleep_us(self, duration_us: int) -> None:
        self._sleeps += 1
        self.clock.sleep_us(duration_us)

    def bus(self, port: int) -> Rc522Model:
        return self.chips.get(port, self._absent)

    def route(self, port: int) -> None:
        """Do nothing, since each bus here leads straight to its chip."""

    def set_reset(self, level: bool) -> None:
        for chip in self.chips.values():
            chip.set_reset(level)

    def ticks_ms(self) -> int:
        return (self.clock.now_us // 1000 + self._ticks_offset_ms) % TICKS_PERIOD

    def receive(self) -> bytes:
        return self._incoming

    def send(self, data: bytes) -> None:
        self._interpret()
        self._outgoing += data if self.protocol is None else _in_version(data, self.protocol)

    def start_watchdog(self, timeout_ms: int) -> None:
        self.watchdog_ms = timeout_ms

    def feed_watchdog(self) -> None:
        """Do nothing, since steps take no time that the watchdog would notice."""


def _in_version(frame: bytes, version: int) -> bytes:
    body = b"%s%d %s" % (FROM_HUB.encode(), version, frame.partition(b" ")[2].rpartition(b"*")[0])
    return b"\n%s*%08x\n" % (body, crc32(body))
