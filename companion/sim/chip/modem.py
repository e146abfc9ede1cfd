"""The chip's transmitter and receiver, with the FIFO and the timer that they use."""

from collections.abc import Callable
from functools import partial

from companion.sim.chip import registers as r
from companion.sim.chip.clock import cycles_to_us, us_to_cycles
from companion.sim.chip.field import Field
from companion.sim.chip.frames import Frame, Signal, air_time_us, bit_times_us, has_good_crc, with_crc
from companion.sim.chip.registers import Command, Reg, Registers

CAPACITY_BYTES = 64
ANSWER_DELAY_US = cycles_to_us(1236)  # the longer of the standard's two frame delay times
RECOGNISED_AFTER_US = bit_times_us(5)  # a start bit and four data bits stop the timer
RECEIVE_ERRORS = r.COLL_ERR | r.CRC_ERR | r.PARITY_ERR | r.PROTOCOL_ERR

Step = Callable[[int], None]
LAST_COLL_POS = 32  # which CollReg writes as 0


class Fifo:
    """The chip's 64-byte buffer."""

    def __init__(self, registers: Registers) -> None:
        self._registers = registers
        self._data = b""

    def __len__(self) -> int:
        return len(self._data)

    @property
    def alerts(self) -> int:
        """Status1Reg's HiAlert and LoAlert."""
        water_level, level = self._registers[Reg.WATER_LEVEL], len(self._data)
        high = r.HI_ALERT if CAPACITY_BYTES - level <= water_level else 0
        return high | (r.LO_ALERT if level <= water_level else 0)

    def put(self, data: bytes) -> None:
        if len(self._data) + len(data) > CAPACITY_BYTES:
            self._registers.flag_errors(r.BUFFER_OVFL)
        self._hold((self._data + data)[:CAPACITY_BYTES])

    def take(self, count: int = CAPACITY_BYTES) -> bytes:
        taken = self._data[:count]
        self._hold(self._data[count:])
        return taken

    def flush(self) -> None:
        self._hold(b"")
        self._registers[Reg.ERROR] &= ~r.BUFFER_OVFL

    def _hold(self, data: bytes) -> None:
        self._data = data
        alerts = self.alerts
        if alerts & r.HI_ALERT:
            self._registers[Reg.COM_IRQ] |= r.HI_ALERT_IRQ
        if alerts & r.LO_ALERT:
            self._registers[Reg.COM_IRQ] |= r.LO_ALERT_IRQ


class Timer:
    """The chip's count-down timer."""

    def __init__(self, registers: Registers) -> None:
        self._registers = registers
        self.due_us: int | None = None
        self._started_us = 0
        self._count = 0  # at the last start or stop
        self._tick_cycles = 1

    @property
    def running(self) -> bool:
        return self.due_us is not None

    def start(self, now_us: int) -> None:
        """Start a count. The settings are read here, so changing them does not disturb a count under way."""
        registers = self._registers
        prescaler = (registers[Reg.T_MODE] & r.T_PRESCALER_HIGH) << 8 | registers[Reg.T_PRESCALER]
        self._tick_cycles = 2 * prescaler + (2 if registers[Reg.DEMOD] & r.T_PRESCAL_EVEN else 1)
        self._count = registers[Reg.T_RELOAD_HIGH] << 8 | registers[Reg.T_RELOAD_LOW]
        self._started_us = now_us
        self.due_us = now_us + cycles_to_us((self._count + 1) * self._tick_cycles)

    def stop(self, now_us: int) -> None:
        self._count = self.count(now_us)
        self.due_us = None

    def count(self, now_us: int) -> int:
        if not self.running:
            return self._count
        return max(0, self._count - us_to_cycles(now_us - self._started_us) // self._tick_cycles)

    def run_until(self, now_us: int) -> None:
        if self.due_us is None or now_us < self.due_us:
            return
        self._registers[Reg.COM_IRQ] |= r.TIMER_IRQ
        if self._registers[Reg.T_MODE] & r.T_AUTO_RESTART:
            self.start(now_us - (now_us - self.due_us) % (self.due_us - self._started_us))
        else:
            self.stop(now_us)


class Phase:
    """The modem's states, numbered as Status2Reg's ModemState."""

    IDLE = 0
    AWAITING_START_SEND = 1
    AWAITING_FIELD = 2
    SENDING = 3
    AWAITING_ANSWER = 5
    RECEIVING = 6


class Modem:
    """Carries out one exchange with the tags, spread over model time."""

    def __init__(self, registers: Registers, fifo: Fifo, timer: Timer, field: Field) -> None:
        self.phase = Phase.IDLE
        self.deaf = False
        self._registers = registers
        self._fifo = fifo
        self._timer = timer
        self._field = field
        self._next: tuple[int, Step] | None = None

    @property
    def busy(self) -> bool:
        """Whether the passing of time can change anything."""
        return self._next is not None or self._timer.due_us is not None

    def wait(self, phase: int) -> None:
        """Drop whatever is in the air. The timer runs on."""
        self.phase = phase
        self._next = None

    def send(self, now_us: int) -> None:
        if self._registers[Reg.MODE] & r.TX_WAIT_RF and not self._field.on:
            self.wait(Phase.AWAITING_FIELD)
            return
        frame = encode(self._fifo.take(), self._registers)
        self.phase = Phase.SENDING
        self._next = now_us + air_time_us(frame), partial(self._finish_sending, frame, now_us)

    def run_until(self, now_us: int) -> None:
        while self._next is not None and self._next[0] <= now_us:
            (due_us, step), self._next = self._next, None
            # The timer goes first: it may run out just before the answer that would have stopped it.
            self._timer.run_until(due_us)
            step(due_us)
        self._timer.run_until(now_us)

    def _finish_sending(self, frame: Frame, started_us: int, now_us: int) -> None:
        self._registers[Reg.COM_IRQ] |= r.TX_IRQ
        if self._registers[Reg.T_MODE] & r.T_AUTO:
            self._timer.start(now_us)
        heard = frame.bits and self._tags_can_hear()
        signal = self._field.exchange(frame, started_us, self._registers.gain_db) if heard else None
        if self._registers.command == Command.TRANSMIT:
            self.phase = Phase.IDLE
            self._registers.end_command()
        else:
            self._listen(signal, now_us + ANSWER_DELAY_US)

    def _listen(self, signal: Signal | None, answer_at_us: int) -> None:
        self.phase = Phase.AWAITING_ANSWER
        self._registers[Reg.ERROR] &= ~RECEIVE_ERRORS
        self._registers.store(Reg.COLL, r.COLL_POS_NOT_VALID, ~r.VALUES_AFTER_COLL)
        if signal is not None:
            ends_us = answer_at_us + max(air_time_us(signal.frame), RECOGNISED_AFTER_US)
            self._next = answer_at_us + RECOGNISED_AFTER_US, partial(self._recognise, signal, ends_us)

    def _recognise(self, signal: Signal, ends_us: int, now_us: int) -> None:
        if not self._can_hear_tags():
            return
        if self._registers[Reg.T_MODE] & r.T_AUTO:
            self._timer.stop(now_us)
        self.phase = Phase.RECEIVING
        self._next = ends_us, partial(self._finish_receiving, signal)

    def _finish_receiving(self, signal: Signal, _now_us: int) -> None:
        self._fifo.put(decode(signal, self._registers))
        self._registers[Reg.COM_IRQ] |= r.RX_IRQ
        # Transceive never ends by itself, so there is no IdleIRq.
        self.phase = Phase.AWAITING_START_SEND

    def _tags_can_hear(self) -> bool:
        registers = self._registers
        # Assumed: the antenna lies between the two drivers, so both must run, in opposite phase.
        drivers = registers[Reg.TX_CONTROL] & (r.INV_TX2_RF_ON | r.INV_TX1_RF_ON | r.TX_RF_EN)
        return (
            self._field.on
            and drivers in (r.INV_TX2_RF_ON | r.TX_RF_EN, r.INV_TX1_RF_ON | r.TX_RF_EN)
            and bool(registers[Reg.TX_ASK] & r.FORCE_100_ASK)
            and not registers[Reg.TX_MODE] & (r.SPEED | r.INV_MOD)
            and not registers[Reg.MF_RX] & r.PARITY_DISABLE
        )

    def _can_hear_tags(self) -> bool:
        switched_off = self._registers[Reg.COMMAND] & r.RCV_OFF
        return self._field.on and not (self.deaf or switched_off or self._registers[Reg.RX_MODE] & r.SPEED)


def encode(data: bytes, registers: Registers) -> Frame:
    """Return the frame to send. Assumed: a CRC follows even a part byte, so REQA with TxCRCEn reaches no tag."""
    if not data:
        return Frame(0, 0)
    if registers[Reg.TX_MODE] & r.CRC_EN:
        return with_crc(data)
    last_bits = registers[Reg.BIT_FRAMING] & r.LAST_BITS or 8
    return Frame.of(data).first(8 * (len(data) - 1) + last_bits)


def decode(signal: Signal, registers: Registers) -> bytes:
    """Return an answer's bytes for the FIFO, and set ErrorReg, CollReg and RxLastBits."""
    align_bits = (registers[Reg.BIT_FRAMING] & r.RX_ALIGN) >> 4
    frame = _settle_collision(signal, align_bits, registers)
    frame = Frame(frame.value << align_bits, frame.bits + align_bits)
    if signal.parity_wrong:
        registers.flag_errors(r.PARITY_ERR)
    registers.store(Reg.CONTROL, frame.bits % 8, r.LAST_BITS)
    return _strip_crc(frame, registers) if registers[Reg.RX_MODE] & r.CRC_EN else frame.data


def _settle_collision(signal: Signal, align_bits: int, registers: Registers) -> Frame:
    if signal.collision_bit is None:
        return signal.frame
    registers.flag_errors(r.COLL_ERR)
    # Assumed from the MFRC631: the count includes RxAlign, but not the whole bytes that the reader sent.
    position = align_bits + signal.collision_bit + 1
    if position <= LAST_COLL_POS:
        registers.store(Reg.COLL, position % LAST_COLL_POS, ~r.VALUES_AFTER_COLL)
    if not registers[Reg.COLL] & r.VALUES_AFTER_COLL:
        return Frame(signal.frame.first(signal.collision_bit + 1).value, signal.frame.bits)
    # Assumed: a receiver that keeps the bits after a collision also checks their parity.
    if signal.parity_collided:
        registers.flag_errors(r.PARITY_ERR)
    return signal.frame


def _strip_crc(frame: Frame, registers: Registers) -> bytes:
    if has_good_crc(frame):
        return frame.data[:-2]
    registers.flag_errors(r.CRC_ERR)
    return frame.data
