"""The modules that the `mfrc522` package imports, wired to a model."""

from functools import partial
from types import ModuleType

from companion.sim.chip import gpio
from companion.sim.chip.rc522 import Rc522Model
from companion.sim.chip.spi import SpiDev

GPIO_CONSTANTS = ("BOARD", "BCM", "OUT", "IN", "LOW", "HIGH", "PUD_OFF", "PUD_DOWN", "PUD_UP")
GPIO_FUNCTIONS = ("setwarnings", "getmode", "setmode", "setup", "output", "input", "cleanup")


def standins(chip: Rc522Model, rst_pin: int = 25) -> dict[str, ModuleType]:
    """Entries for `sys.modules`. `rst_pin` is a BCM number.

    `mfrc522` keeps the modules that it first imported: drop it from `sys.modules` before using another chip.
    """
    pins = gpio.Gpio(chip, rst_pin)
    constants = {name: getattr(gpio, name) for name in GPIO_CONSTANTS}
    functions = {name: getattr(pins, name) for name in GPIO_FUNCTIONS}
    rpi_gpio = _module("RPi.GPIO", constants | functions)
    return {
        "spidev": _module("spidev", {"SpiDev": partial(SpiDev, chip)}),
        "RPi": _module("RPi", {"GPIO": rpi_gpio, "__path__": []}),
        "RPi.GPIO": rpi_gpio,
    }


def _module(name: str, contents: dict[str, object]) -> ModuleType:
    module = ModuleType(name)
    vars(module).update(contents)
    return module
