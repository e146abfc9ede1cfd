"""What reading and writing each register does. A reset is a new `Core`."""

from companion.sim.chip import registers as r
from companion.sim.chip.field import Field
from companion.sim.chip.frames import CRC_A_PRESET, crc16
from companion.sim.chip.modem import Fifo, Modem, Phase, Timer
from companion.sim.chip.registers import Command, Reg, Registers

CRC_PRESETS = (0x0000, CRC_A_PRESET, 0xA671, 0xFFFF)
ANTENNA_REGISTERS = (Reg.COMMAND, Reg.TX_CONTROL, Reg.MODE)


class Core:
    def __init__(self, field: Field, version: int, remembers_start_send: bool) -> None:
        self._field = field
        self._version = version
        self._remembers_start_send = remembers_start_send
        self._registers = Registers()
        self._fifo = Fifo(self._registers)
        self._timer = Timer(self._registers)
        self.modem = Modem(self._registers, self._fifo, self._timer, field)

    @property
    def asleep(self) -> bool:
        """Whether the chip is in soft power-down."""
        return bool(self._registers[Reg.COMMAND] & r.POWER_DOWN)

    def read(self, address: int, now_us: int) -> int:
        match address:
            case Reg.FIFO_DATA:
                return int.from_bytes(self._fifo.take(1))
            case Reg.FIFO_LEVEL:
                return len(self._fifo)
            case Reg.STATUS1:
                return self._status1()
            case Reg.STATUS2:
                return self._registers[address] | self.modem.phase
            case Reg.T_COUNTER_HIGH:
                return self._timer.count(now_us) >> 8
            case Reg.T_COUNTER_LOW:
                return self._timer.count(now_us) & 0xFF
            case Reg.VERSION:
                return self._version
        return self._registers[address]

    def write(self, address: int, value: int, now_us: int) -> None:
        match address:
            case Reg.COMMAND:
                self._write_command(value, now_us)
            case Reg.COM_IRQ:
                self._mark_irqs(address, value, r.COM_IRQ_BITS)
            case Reg.DIV_IRQ:
                self._mark_irqs(address, value, r.DIV_IRQ_BITS)
            case Reg.FIFO_DATA:
                self.write_fifo(bytes([value]))
            case Reg.FIFO_LEVEL if value & r.FLUSH_BUFFER:
                self._fifo.flush()
            case Reg.CONTROL:
                self._control_timer(value, now_us)
            case _:
                self._registers.store(address, value, r.WRITABLE_BITS.get(address, 0xFF))
        if address in ANTENNA_REGISTERS:
            self._drive_antenna(now_us)
        # Assumed: StartSend does nothing while the receiver still waits, as it does after a timeout.
        if address == Reg.BIT_FRAMING and value & r.START_SEND and self.modem.phase == Phase.AWAITING_START_SEND:
            self.modem.send(now_us)
        if not self._remembers_start_send:
            self._registers[Reg.BIT_FRAMING] &= ~r.START_SEND

    def _write_command(self, value: int, now_us: int) -> None:
        self._registers.store(Reg.COMMAND, value, r.RCV_OFF | r.POWER_DOWN)
        if value & r.COMMAND_BITS != Command.NO_CHANGE:
            self._registers.store(Reg.COMMAND, value, r.COMMAND_BITS)
            # Assumed: Idle wipes the errors as any other command does.
            self._registers[Reg.ERROR] = 0
            self._start_command(now_us)

    def _start_command(self, now_us: int) -> None:
        self.modem.wait(Phase.IDLE)
        match self._registers.command:
            case Command.IDLE:
                pass
            case Command.CALC_CRC:
                self._feed_crc(CRC_PRESETS[self._registers[Reg.MODE] & r.CRC_PRESET])
            case Command.TRANSMIT:
                self.modem.send(now_us)
            case Command.TRANSCEIVE if self._registers[Reg.BIT_FRAMING] & r.START_SEND:
                self.modem.send(now_us)
            case Command.TRANSCEIVE:
                self.modem.wait(Phase.AWAITING_START_SEND)
            case Command.RECEIVE | Command.MF_AUTHENT:
                # No tag here speaks first or authenticates, so these wait until they are cancelled.
                self.modem.wait(Phase.AWAITING_ANSWER)
            case _:
                self._registers.end_command()

    def _mark_irqs(self, address: int, value: int, irq_bits: int) -> None:
        """Set or clear the marked interrupt bits, as the top bit says."""
        self._registers.store(address, 0xFF if value & r.SET_MARKED else 0x00, value & irq_bits)

    def write_fifo(self, data: bytes) -> None:
        if self.modem.phase in (Phase.AWAITING_ANSWER, Phase.RECEIVING):
            self._registers.flag_errors(r.WR_ERR)
        self._fifo.put(data)
        if self._registers.command == Command.CALC_CRC:
            self._feed_crc(self._crc())

    def _control_timer(self, value: int, now_us: int) -> None:
        if value & r.T_START_NOW:
            self._timer.start(now_us)
        if value & r.T_STOP_NOW:
            self._timer.stop(now_us)

    def _drive_antenna(self, now_us: int) -> None:
        self._field.switch(bool(self._registers[Reg.TX_CONTROL] & r.TX_RF_EN) and not self.asleep, now_us)
        if self.modem.phase == Phase.AWAITING_FIELD:
            self.modem.send(now_us)

    def _crc(self) -> int:
        return self._registers[Reg.CRC_RESULT_HIGH] << 8 | self._registers[Reg.CRC_RESULT_LOW]

    def _feed_crc(self, so_far: int) -> None:
        """Run the FIFO through the CRC. It takes no model time, as it is done before the next transfer could ask."""
        high, low = crc16(self._fifo.take(), so_far).to_bytes(2, "big")
        self._registers[Reg.CRC_RESULT_HIGH], self._registers[Reg.CRC_RESULT_LOW] = high, low
        self._registers[Reg.DIV_IRQ] |= r.CRC_IRQ

    def _status1(self) -> int:
        registers = self._registers
        pending = registers[Reg.COM_IRQ] & registers[Reg.COM_IEN] or registers[Reg.DIV_IRQ] & registers[Reg.DIV_IEN]
        return (
            r.CRC_READY
            | (0 if self._crc() else r.CRC_OK)
            | (r.IRQ if pending else 0)
            | (r.T_RUNNING if self._timer.running else 0)
            | self._fifo.alerts
        )
