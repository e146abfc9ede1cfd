"""Points the two GPIO libraries at the chip that has the header's pins."""

import os
import warnings
from typing import Any

from companion.devices import diagnosis


def open_device(kind: str, bcm: int, **options: object) -> Any:
    """Return a gpiozero device of the class named `kind`. Raise whatever the libraries raise."""
    with warnings.catch_warnings(action="ignore"):  # gpiozero warns of each pin library that it tries
        import gpiozero

        if gpiozero.Device.pin_factory is None:
            gpiozero.Device.pin_factory = _lgpio_factory()
        return getattr(gpiozero, kind)(bcm, **options)


def configure_rpi_lgpio() -> None:
    """Tell rpi-lgpio which chip to use, before `RPi.GPIO.setmode`. By itself it takes chip 0 on all but a Pi 5."""
    os.environ["RPI_LGPIO_CHIP"] = str(diagnosis.gpio_chip())


def _lgpio_factory() -> Any:
    """Return an lgpio pin factory for the header's chip, since gpiozero by itself tries only chips 4 and 0.

    If lgpio is not wanted or not installed, return None, which leaves the choice to gpiozero.
    """
    if os.environ.get("GPIOZERO_PIN_FACTORY", "lgpio").lower() != "lgpio":
        return None
    try:
        from gpiozero.pins.lgpio import LGPIOFactory
    except ImportError:
        return None
    return LGPIOFactory(diagnosis.gpio_chip())
