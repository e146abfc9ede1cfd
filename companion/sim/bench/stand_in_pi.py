"""Run as a program, this is the `companion` command with a model pad, mock pins, and an OLED that takes anything."""

import os
import runpy
import sys
import time
from collections.abc import Sequence

import smbus2

from companion.sim.chip import ModelClock, Rc522Model, standins


class RealTimeChip(Rc522Model):
    def __init__(self) -> None:
        super().__init__(ModelClock())
        self._last_ns = time.monotonic_ns()

    def transfer(self, data: Sequence[int]) -> list[int]:
        was_ns, self._last_ns = self._last_ns, time.monotonic_ns()
        self.clock.sleep_us((self._last_ns - was_ns) // 1000)
        return super().transfer(data)


class WillingBus:
    def _accept(self, *_: object) -> None:
        pass

    __init__ = write_i2c_block_data = i2c_rdwr = close = _accept


if __name__ == "__main__":
    os.environ.update(GPIOZERO_PIN_FACTORY="mock", GPIOZERO_MOCK_PIN_CLASS="mockpwmpin")
    sys.modules.update(standins(RealTimeChip()))
    vars(smbus2).update(SMBus=WillingBus)
    runpy.run_module("companion", run_name="__main__")
