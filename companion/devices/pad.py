"""The pad: one RC522 on the Pi's SPI bus, driven by nfchub through the mfrc522 package's register calls."""

import logging
import time
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, Protocol

from companion.contract.errors import CompanionError
from companion.contract.inputs import Attention, Fault, Reading
from companion.contract.names import PAD
from companion.contract.pad_status import PadStatus
from companion.contract.prompt import message
from companion.devices import diagnosis, gpio, pins
from companion.devices.readings import reading_of
from nfchub.rc522 import DEFAULT_GAIN_DB, Rc522
from nfchub.reader import Reader

log = logging.getLogger(__name__)

# Between one poll and the next.
PLAYING_PAUSE_MS = 1  # a verdict waits on it. A poll is mostly sleep, so the core is still mostly free
PAUSE_MS = 15  # a tap is awaited, but no ruling
IDLE_PAUSE_MS = 80  # with no tap awaited: waking up is most of what an idle daemon costs, and a tap lasts longer

_PART = "NFC pad"
_NO_ANSWER = "The NFC pad's RC522 does not answer. Check its 3.3 V, GND, SDA, SCK, MOSI, MISO and RST wires."
_RESET_PULSE_US = 100  # the chip needs 0.1 us; the rest is for a long wire
_START_US = 5000  # for its crystal. A chip that is still silent after that has been reset too
_VERSION, _T_RELOAD_LOW = 0x37, 0x2D
_MARK = 0x5A  # neither that register's value after a reset, nor what a stuck MISO reads


def pause_ms(attention: Attention) -> int:
    """Return how long to sleep between polls of the pad."""
    if attention.playing:
        return PLAYING_PAUSE_MS
    return PAUSE_MS if PAD in attention.urgent else IDLE_PAUSE_MS


def real_sleep_us(duration_us: int) -> None:
    time.sleep(duration_us / 1_000_000)


class ByteBus:
    """The driver's bus, built from calls that move one byte each, which is all that mfrc522 has."""

    def __init__(self, read: Callable[[int], int], write: Callable[[int, int], None]) -> None:
        self._read, self._write = read, write

    def read(self, reg: int) -> int:
        return self._read(reg)

    def write(self, reg: int, value: int) -> None:
        self._write(reg, value)

    def read_each(self, regs: bytes) -> bytes:
        return bytes(map(self._read, regs))

    def write_many(self, reg: int, values: bytes) -> None:
        for value in values:
            self._write(reg, value)


class Module(Protocol):
    """An RC522 board's registers and reset pin."""

    def read(self, reg: int) -> int: ...
    def write(self, reg: int, value: int) -> None: ...
    def pulse_reset(self) -> None: ...


class Pad:
    """The pad's reader, on a real or a model module."""

    def __init__(self, module: Module, sleep_us: Callable[[int], None], gain_db: int = DEFAULT_GAIN_DB) -> None:
        self._module, self._sleep_us = module, sleep_us
        chip = Rc522(ByteBus(module.read, module.write), sleep_us, module.pulse_reset)
        chip.gain_db = gain_db
        self._reader = Reader(chip)
        self._working = True

    def version(self) -> int:
        """Return the chip's version register. It is only for reports, since a clone may give any value."""
        return self._module.read(_VERSION)

    def obeys_reset(self) -> bool:
        """Return whether the RST wire works. Polls need it only when the chip has gone deaf."""
        self._module.write(_T_RELOAD_LOW, _MARK)
        self._module.pulse_reset()
        self._sleep_us(_START_US)
        self._reader.note_reset()
        return self._module.read(_T_RELOAD_LOW) != _MARK

    def poll(self) -> Reading:
        """Read the pad once, and log it if the pad has failed or recovered.

        This takes a few milliseconds, mostly asleep, and never raises.
        """
        reading = self.poll_quietly()
        if self._working == isinstance(reading, Fault):
            self._working = not self._working
            log.warning("The NFC pad answers again." if self._working else _NO_ANSWER)
        return reading

    def status(self) -> PadStatus:
        return PadStatus(("RC522",)) if self._working else PadStatus(troubles=(message("readers.wires"),))

    def poll_quietly(self) -> Reading:
        """Read the pad once and log nothing, for a caller that reports faults itself."""
        try:
            return reading_of(*self._reader.poll())
        except Exception:  # the reset pin fails with whatever type its GPIO library likes
            return Fault()


@contextmanager
def open_pad(sleep_us: Callable[[int], None] = real_sleep_us, gain_db: int = DEFAULT_GAIN_DB) -> Iterator[Pad]:
    module = _SpiModule(sleep_us)
    try:
        pad = Pad(module, sleep_us, gain_db)
        # This also ends the field that mfrc522's constructor leaves on.
        if isinstance(pad.poll_quietly(), Fault):
            raise CompanionError(_NO_ANSWER)
        yield pad
    finally:
        module.close()


class _SpiModule:
    """The real RC522 board, reached through the mfrc522 package."""

    def __init__(self, sleep_us: Callable[[int], None]) -> None:
        self._sleep_us = sleep_us
        mfrc522, self._gpio = _import_libraries()
        self._chip = _construct(mfrc522)

    def read(self, reg: int) -> int:
        return int(self._chip.Read_MFRC522(reg))

    def write(self, reg: int, value: int) -> None:
        self._chip.Write_MFRC522(reg, value)

    def pulse_reset(self) -> None:
        self._gpio.output(pins.PAD_RESET, 0)
        try:
            self._sleep_us(_RESET_PULSE_US)
        finally:
            self._gpio.output(pins.PAD_RESET, 1)

    def close(self) -> None:
        # Not Close_MFRC522, which would release the buttons' and the buzzer's pins as well.
        with suppress(OSError):
            self._chip.spi.close()
        self._gpio.cleanup(pins.PAD_RESET)


def _import_libraries() -> tuple[Any, Any]:
    try:
        import mfrc522
        from RPi import GPIO
    except Exception as error:  # RPi.GPIO and lgpio do their work, and fail, on import
        if isinstance(error, ImportError) and error.name == "mfrc522":
            why = "the mfrc522 package is not installed. Run `pip install --no-deps mfrc522==0.0.7`."
        else:
            why = diagnosis.gpio_trouble(error)
        raise diagnosis.cannot_open(_PART, why) from None
    return mfrc522, GPIO


def _construct(mfrc522: Any) -> Any:
    library_log = logging.getLogger("mfrc522Logger")
    handlers = list(library_log.handlers)
    try:
        gpio.configure_rpi_lgpio()
        with warnings.catch_warnings(action="ignore"):  # RPi.GPIO warns of a pin that a killed run left as an output
            return mfrc522.MFRC522(pin_mode=11, pin_rst=pins.PAD_RESET)  # 11 is BCM numbering, as gpiozero uses
    except Exception as error:
        raise diagnosis.cannot_open(_PART, _construction_trouble(error)) from None
    finally:
        library_log.handlers = handlers  # each construction adds one


def _construction_trouble(error: Exception) -> str:
    if isinstance(error, FileNotFoundError):
        return diagnosis.switched_off("SPI")
    if isinstance(error, PermissionError):
        return diagnosis.no_permission("spi")
    if isinstance(error, OSError):
        return f"the SPI bus failed ({diagnosis.one_line(error)}). Stop any other program that uses it, or reboot."
    return diagnosis.gpio_trouble(error)
