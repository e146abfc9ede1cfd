"""The transmitter and receiver: one exchange with the tags, spread over time."""

from collections.abc import Callable
from functools import partial

from companion.sim.chip import registers as r
from companion.sim.chip.clock import cycles_to_us
from companion.sim.chip.field import Field
from companion.sim.chip.fifo import Fifo
from companion.sim.chip.frames import Frame, Signal, air_time_us, bit_times_us
from companion.sim.chip.framing import decode, encode
from companion.sim.chip.registers import Command, Reg, Registers
from companion.sim.chip.timer import Timer

ANSWER_DELAY_US = cycles_to_us(1236)  # the longer of the standard's two frame delay times
RECOGNISED_AFTER_US = bit_times_us(5)  # a start bit and four data bits stop the timer
RECEIVE_ERRORS = r.COLL_ERR | r.CRC_ERR | r.PARITY_ERR | r.PROTOCOL_ERR

Step = Callable[[int], None]


class Phase:
    """Numbered as Status2Reg's ModemState."""

    IDLE = 0
    AWAITING_START_SEND = 1
    AWAITING_FIELD = 2
    SENDING = 3
    AWAITING_ANSWER = 5
    RECEIVING = 6


class Modem:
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
        """If not, the passing of time changes nothing."""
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
