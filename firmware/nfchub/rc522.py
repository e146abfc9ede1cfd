"""The RC522 chip: its reset, its field, and one frame out and one back at 106 kbit/s."""

TYPE_CHECKING = False
if TYPE_CHECKING:
    from collections.abc import Callable
    from typing import Protocol

    class Bus(Protocol):
        def read(self, reg: int) -> int: ...
        def write(self, reg: int, value: int) -> None: ...
        def read_each(self, regs: bytes) -> bytes: ...
        def write_many(self, reg: int, values: bytes) -> None: ...


_COMMAND = 0x01
_COM_IRQ = 0x04
_ERROR = 0x06
_FIFO_DATA = 0x09
_FIFO_LEVEL = 0x0A
_CONTROL = 0x0C
_BIT_FRAMING = 0x0D
_TX_CONTROL = 0x14
_TX_ASK = 0x15
_RF_CONFIG = 0x26
_T_MODE = 0x2A
_T_PRESCALER = 0x2B
_T_RELOAD_HIGH = 0x2C
_T_RELOAD_LOW = 0x2D

_IDLE, _TRANSCEIVE, _SOFT_RESET, _POWER_DOWN = 0x00, 0x0C, 0x0F, 0x10  # _COMMAND
_TIMED_OUT, _FAILED, _RECEIVED, _SENT, _CLEAR_ALL = 0x01, 0x02, 0x20, 0x40, 0x7F  # _COM_IRQ
_FRAME_ERRORS = 0x1F  # _ERROR: protocol, parity, CRC, collision, overflow
_FLUSH = 0x80  # _FIFO_LEVEL
_LAST_BITS = 0x07  # _CONTROL
_START_SEND = 0x80  # _BIT_FRAMING
_FIELD_OFF, _FIELD_ON = 0x80, 0x83  # _TX_CONTROL
_FULL_MODULATION = 0x40  # _TX_ASK: type A tags hear nothing less
_GAINS = {18: 0x08, 23: 0x18, 33: 0x48, 38: 0x58, 43: 0x68, 48: 0x78}  # _RF_CONFIG: bit 3 is reserved, and starts set
_TIME_EACH_FRAME = 0x80  # _T_MODE: the timer runs from the end of our frame to the start of the answer

GAINS_DB = tuple(sorted(_GAINS))
DEFAULT_GAIN_DB = 33  # as the chip starts

_PRESCALER = 0xA9  # 13.56 MHz / (2 * 0xA9 + 1) is 40 kHz
_TICK_US = 25
_BYTE_US = 85  # eight bits and parity at 106 kbit/s
_TURNAROUND_US = 120  # a tag answers after 91 us at most, and each frame has its start and end bits
_TIMEOUT_US = 500  # five times a tag's fixed delay; every empty poll pays it
_LATE_STEP_US, _LATE_STEPS = 250, 16  # a chip with neither answer nor timeout 4 ms after both were due has hung
_START_STEP_US, _START_STEPS = 500, 100  # the data sheet sets no limit on the crystal's start; 50 ms is customary


class ChipError(Exception):
    """The chip is absent, has hung or has lost its settings."""


class GarbledError(Exception):
    """Something is in the field, but its answer cannot be trusted."""


class Rc522:
    """One chip on a bus. `pulse_reset` drops and raises its RST pin, if that is wired."""

    def __init__(
        self, bus: "Bus", sleep_us: "Callable[[int], None]", pulse_reset: "Callable[[], None] | None" = None
    ) -> None:
        self.gain_db = DEFAULT_GAIN_DB  # of the receiver. A change takes effect at the next `initialise`
        self._bus = bus
        self._read = bus.read
        self._write = bus.write
        self.sleep_us = sleep_us
        self._pulse_reset = pulse_reset

    def initialise(self) -> None:
        """Bring the chip from any state to ready, with its field off."""
        if self._pulse_reset:
            self._pulse_reset()
        self._write(_COMMAND, _SOFT_RESET)  # as well, in case RST is not wired
        self._await_start()
        self._write(_T_MODE, _TIME_EACH_FRAME)
        self._write(_T_RELOAD_HIGH, 0)
        self._write(_T_RELOAD_LOW, _TIMEOUT_US // _TICK_US - 1)
        self._write(_TX_ASK, _FULL_MODULATION)
        self._write(_RF_CONFIG, _GAINS[self.gain_db])

    def field_on(self) -> None:
        self._write(_TX_CONTROL, _FIELD_ON)

    def field_off(self) -> None:
        self._write(_TX_CONTROL, _FIELD_OFF)

    def check(self) -> None:
        """Raise ChipError unless the field is still on and the chip has not been reset behind our back."""
        if self._bus.read_each(bytes((_TX_CONTROL, _T_PRESCALER))) != bytes((_FIELD_ON, _PRESCALER)):
            raise ChipError("settings lost")

    def exchange(self, frame: bytes, answer_length: int, last_bits: int = 0) -> "bytes | None":
        """Send a frame and return an answer of exactly that many bytes, or None for a clean timeout.

        `last_bits` shortens the frame's last byte; 0 sends it whole.
        """
        self._send(frame, last_bits)
        irq = self._await_end(len(frame), answer_length)
        if irq & _FAILED and self._read(_ERROR) & _FRAME_ERRORS:
            raise GarbledError("damaged frame")
        if irq & _RECEIVED:
            return self._read_answer(answer_length)
        if irq & (_SENT | _TIMED_OUT | _FAILED) != _SENT | _TIMED_OUT:
            raise ChipError("no clean timeout")
        return None

    def _await_start(self) -> None:
        # Clones report any version, so the proof of a chip is that it keeps what is written to it.
        for _ in range(_START_STEPS):
            self.sleep_us(_START_STEP_US)
            if not self._read(_COMMAND) & _POWER_DOWN:
                self._write(_T_PRESCALER, _PRESCALER)
                if self._read(_T_PRESCALER) == _PRESCALER:
                    return
        raise ChipError("no answer")

    def _send(self, frame: bytes, last_bits: int) -> None:
        write = self._write
        write(_COMMAND, _IDLE)  # after a timeout the chip is still listening, and would not send
        write(_COM_IRQ, _CLEAR_ALL)
        write(_FIFO_LEVEL, _FLUSH)
        self._bus.write_many(_FIFO_DATA, frame)
        write(_BIT_FRAMING, last_bits)  # a chip that remembers StartSend would send at once, with the old framing
        write(_COMMAND, _TRANSCEIVE)
        write(_BIT_FRAMING, _START_SEND | last_bits)

    def _await_end(self, frame_length: int, answer_length: int) -> int:
        """Sleep until both the answer and the timeout are due, and a little more if need be; return the flags."""
        answer_us = _TURNAROUND_US + answer_length * _BYTE_US
        irq = self._flags_after(frame_length * _BYTE_US + max(answer_us, _TIMEOUT_US))
        for _ in range(_LATE_STEPS):
            if irq & (_RECEIVED | _TIMED_OUT):
                break
            irq = self._flags_after(_LATE_STEP_US)
        return irq

    def _flags_after(self, wait_us: int) -> int:
        self.sleep_us(wait_us)
        return self._read(_COM_IRQ)

    def _read_answer(self, length: int) -> bytes:
        values = self._bus.read_each(bytes([_FIFO_LEVEL, _CONTROL] + [_FIFO_DATA] * length))  # one transfer, on a hub
        if values[0] != length or values[1] & _LAST_BITS:
            raise GarbledError("wrong length")
        return values[2:]
