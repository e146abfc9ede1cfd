"""An RC522 module from outside: its SPI port, its reset pin, the tags on it, and its faults."""

from collections.abc import Sequence
from math import inf
from threading import Lock

from companion.sim.chip import registers as r
from companion.sim.chip.air import Air
from companion.sim.chip.clock import ModelClock
from companion.sim.chip.core import Core
from companion.sim.chip.field import Field
from companion.sim.chip.registers import Command, Reg
from companion.sim.chip.tag import TagModel

START_UP_US = 38  # 1,024 cycles of the 27.12 MHz crystal. Assumed: a soft reset takes them too.
CRYSTAL_START_US = 1_000  # Assumed: the data sheet leaves it to the crystal.
EXTRA_BYTE_US = 8  # at 1 MHz, for each byte of a burst beyond the two that `transfer_us` covers
READ = 0x80


def _address(byte: int) -> int:
    return byte >> 1 & 0x3F


class Rc522Model:
    """An RC522 module, which starts powered and ready. Nothing runs by itself: each call catches up with the clock."""

    def __init__(
        self,
        clock: ModelClock,
        version: int = 0x92,
        transfer_us: int = 30,
        *,
        seed: int = 0,
        remembers_start_send: bool = True,
    ) -> None:
        """Make a chip. No source says if a real one remembers StartSend, and so sends as soon as Transceive starts."""
        self.clock = clock
        self.version = version
        self.transfer_us = transfer_us
        self.transfers = 0
        self.latched = False  # a deafness that outlasts a soft reset, and yields only to RST or a power cut
        self.reset_wired = True  # if not, the module's own pull-up holds RST high
        self._lock = Lock()
        self._field = Field(seed)
        self.reception = self._field.reception
        self._remembers_start_send = remembers_start_send
        self._core = Core(self._field, version, remembers_start_send)
        self._unplugged: int | None = None
        self._reset_level = True
        self._silent_until_us: float = 0
        self._starting_until_us = 0

    def transfer(self, data: Sequence[int]) -> list[int]:
        """Do one SPI transaction, which takes effect when its time is up."""
        sent = bytes(data)
        with self._lock:
            now_us = self._spend(self.transfer_us + EXTRA_BYTE_US * max(0, len(sent) - 2))
            if self._unplugged is not None:
                return [self._unplugged] * len(sent)
            if not sent or now_us < self._silent_until_us:
                return [0] * len(sent)
            if now_us >= self._starting_until_us and sent[0] == Reg.FIFO_DATA << 1 and len(sent) > 1:
                self._core.write_fifo(sent[1:])  # as the loop below would, but sooner
                return [0] * len(sent)
            if sent[0] & READ:
                # Each byte names a register, whose value comes back during the next.
                return [0] + [self._read(_address(byte), now_us) for byte in sent[:-1]]
            for value in sent[1:]:
                self._write(_address(sent[0]), value, now_us)
            return [0] * len(sent)

    def read(self, address: int) -> int:
        """Read one register, as `transfer` would but more cheaply."""
        with self._lock:
            now_us = self._spend(self.transfer_us)
            if self._unplugged is not None:
                return self._unplugged
            return self._read(address, now_us) if now_us >= self._silent_until_us else 0

    def write(self, address: int, value: int) -> None:
        """Write one register, as `transfer` would but more cheaply."""
        with self._lock:
            now_us = self._spend(self.transfer_us)
            if self._unplugged is None and now_us >= self._silent_until_us:
                self._write(address, value, now_us)

    def read_each(self, addresses: bytes) -> bytes:
        return bytes(self.transfer([READ | address << 1 for address in addresses] + [0])[1:])

    def write_many(self, address: int, values: bytes) -> None:
        self.transfer([address << 1, *values])

    def set_reset(self, level: bool) -> None:
        """Drive RST. Low powers the chip down. Rising resets it, and it is silent until its crystal has started."""
        with self._lock:
            if self.reset_wired and bool(level) != self._reset_level:
                self._reset_level = bool(level)
                self.latched = False
                if level:
                    self._silent_until_us = self.clock.now_us + CRYSTAL_START_US + START_UP_US
                else:
                    self._silent_until_us = inf
                    self._reset()

    def pulse_reset(self) -> None:
        self.set_reset(False)
        self.set_reset(True)

    @property
    def field_on(self) -> bool:
        return self._field.on

    def place(self, tag: TagModel) -> None:
        with self._lock:
            self._field.place(tag, self._catch_up())

    def remove(self, tag: TagModel) -> None:
        with self._lock:
            self._catch_up()
            self._field.remove(tag)

    def clear(self) -> None:
        with self._lock:
            self._catch_up()
            self._field.clear()

    @property
    def unplugged(self) -> int | None:
        """The byte at which MISO is stuck while the module is off its cable and without power."""
        return self._unplugged

    @unplugged.setter
    def unplugged(self, stuck_at: int | None) -> None:
        if stuck_at not in (None, 0x00, 0xFF):
            raise ValueError(f"MISO cannot stick at {stuck_at!r}. Give 0x00, 0xFF, or None to plug the reader in.")
        with self._lock:
            if stuck_at is not None:
                self.latched = False
                self._reset()
            self._unplugged = stuck_at

    @property
    def garble(self) -> bool:
        """Whether every answer is spoiled, in a way that follows from `seed`."""
        return self._field.garble

    @garble.setter
    def garble(self, garble: bool) -> None:
        with self._lock:
            self._catch_up()
            self._field.garble = garble

    @property
    def deaf(self) -> bool:
        """Whether no answer is heard. No register shows why, and it lasts until the chip is reset or unplugged."""
        return self._core.modem.deaf

    @deaf.setter
    def deaf(self, deaf: bool) -> None:
        with self._lock:
            self._catch_up()
            self._core.modem.deaf = deaf

    def brown_out(self) -> None:
        """Dip the supply, so that the settings are lost. A deaf chip stays deaf."""
        with self._lock:
            deaf = self.deaf
            self._reset()
            self._core.modem.deaf = deaf

    def join(self, air: Air, name: str, x_mm: int, y_mm: int) -> None:
        """Place the antenna among other readers, whose fields may then reach it."""
        self._field.antenna = air.add(name, x_mm, y_mm)

    def _spend(self, duration_us: int) -> int:
        self.transfers += 1
        self.clock.now_us = now_us = self.clock.now_us + duration_us
        if self._core.modem.busy:
            self._core.modem.run_until(now_us)
        return now_us

    def _catch_up(self) -> int:
        now_us = self.clock.now_us
        self._core.modem.run_until(now_us)
        return now_us

    def _reset(self) -> None:
        self._field.switch(False, self._catch_up())
        deaf = self.latched and self.deaf
        self._core = Core(self._field, self.version, self._remembers_start_send)
        self._core.modem.deaf = deaf

    def _read(self, address: int, now_us: int) -> int:
        starting = address == Reg.COMMAND and now_us < self._starting_until_us
        return self._core.read(address, now_us) | (r.POWER_DOWN if starting else 0)

    def _write(self, address: int, value: int, now_us: int) -> None:
        if now_us < self._starting_until_us:
            return  # Assumed: a chip that is starting loses writes.
        if address != Reg.COMMAND:
            self._core.write(address, value, now_us)
            return
        was_asleep = self._core.asleep
        if value & r.COMMAND_BITS == Command.SOFT_RESET:
            self._reset()
            self._starting_until_us = now_us + START_UP_US
        else:
            self._core.write(address, value, now_us)
        if was_asleep and not self._core.asleep:
            self._starting_until_us = now_us + CRYSTAL_START_US + START_UP_US
