"""Runs the `companion` command on a model Pi 5 and pad, with an OLED that accepts anything."""

import runpy
import sys
import time
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, cast

import smbus2
from gpiozero.pins import local

from companion.devices import diagnosis
from companion.sim.chip import ModelClock, Rc522Model, standins
from companion.sim.lgpio import PI_5_REVISION, Lgpio, write_pi_5


class RealTimeChip(Rc522Model):
    """A chip model whose clock follows the real one."""

    def __init__(self) -> None:
        super().__init__(ModelClock())
        self._last_ns = time.monotonic_ns()

    def transfer(self, data: Sequence[int]) -> list[int]:
        was_ns, self._last_ns = self._last_ns, time.monotonic_ns()
        self.clock.sleep_us((self._last_ns - was_ns) // 1000)
        return super().transfer(data)


class NullI2cBus:
    """An I2C bus that accepts every message."""

    def _accept(self, *_: object) -> None:
        pass

    __init__ = write_i2c_block_data = i2c_rdwr = close = _accept


if __name__ == "__main__":
    with TemporaryDirectory() as root:
        diagnosis.ROOT = Path(root)
        write_pi_5(diagnosis.ROOT)
        sys.modules.update(standins(RealTimeChip()), lgpio=cast(Any, Lgpio(diagnosis.ROOT)))
        vars(local).update(get_pi_revision=lambda: PI_5_REVISION)
        vars(smbus2).update(SMBus=NullI2cBus)
        runpy.run_module("companion", run_name="__main__")
