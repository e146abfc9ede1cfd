"""The chip's count-down timer."""

from companion.sim.chip import registers as r
from companion.sim.chip.clock import cycles_to_us, us_to_cycles
from companion.sim.chip.registers import Reg, Registers


class Timer:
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
        """The settings are read here, so changing them does not disturb a count under way."""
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
