"""The chip's 64-byte buffer."""

from companion.sim.chip import registers as r
from companion.sim.chip.registers import Reg, Registers

CAPACITY_BYTES = 64


class Fifo:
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
