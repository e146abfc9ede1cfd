"""Identifies the machine, and explains in one line, with the remedy, why a part would not open."""

import errno
import os
import re
from pathlib import Path

from companion.contract.errors import CompanionError

ROOT = Path("/")  # of the files that describe this machine
GPIO_PACKAGES = (
    "Run `sudo apt install python3-lgpio python3-rpi-lgpio python3-spidev`, "
    "and use a venv made with --system-site-packages."
)
# How the device tree names the GPIO chip that has the header's pins: on a Pi 5, a Pi 4, and a Pi 3 or Zero 2 W.
HEADER_CHIPS = {"raspberrypi,rp1-gpio", "brcm,bcm2711-gpio", "brcm,bcm2835-gpio"}
_REPAIR_KERNEL = "Run `sudo apt update && sudo apt full-upgrade`, then reboot."


class NoGpioChipError(CompanionError):
    pass


def pi_model() -> str | None:
    try:
        model = (ROOT / "proc/device-tree/model").read_text("ascii", "replace").strip("\0\n ")
    except OSError:
        return None
    return model if "Raspberry Pi" in model else None


def is_raspberry_pi() -> bool:
    return pi_model() is not None


def is_pi_5() -> bool:
    return bool(re.search(r"(Pi|Module) 5", pi_model() or ""))


def gpio_chip() -> int:
    """Return the number of the GPIO chip that has the header's pins. It changes from one kernel to the next."""
    for compatible in ROOT.glob("sys/bus/gpio/devices/gpiochip*/of_node/compatible"):
        if HEADER_CHIPS.intersection(compatible.read_text("ascii", "replace").split("\0")):
            return int(compatible.parents[1].name.removeprefix("gpiochip"))
    if is_pi_5():  # whose chip 0 may be wired to the board's own parts
        raise NoGpioChipError(f"the kernel has no GPIO chip for the header's pins. {_REPAIR_KERNEL}")
    return 0


def gpio_chip_trouble() -> str | None:
    """Return why there is no GPIO chip to open, or None if there is one."""
    try:
        chip = gpio_chip()
    except NoGpioChipError as error:
        return str(error)
    if not (ROOT / f"dev/gpiochip{chip}").exists():
        return f"the header's GPIO chip, /dev/gpiochip{chip}, is missing. {_REPAIR_KERNEL}"
    return None


def may_use(node: Path) -> bool:
    return os.access(node, os.R_OK | os.W_OK)


def cannot_open(part: str, why: str) -> CompanionError:
    """Return the error for a part that will not open. Off a Pi, that is the reason given, whatever `why` says."""
    if not is_raspberry_pi():
        why = "this is not a Raspberry Pi. To try a game without one, use `companion play`."
    return CompanionError(f"Cannot open the {part}: {why}")


def switched_off(bus: str) -> str:
    return f"{bus} is switched off. Run `sudo raspi-config nonint do_{bus.lower()} 0`, then reboot."


def no_permission(group: str) -> str:
    return f"no permission to use {group.upper()}. Run `sudo usermod -aG {group} $USER`, then log in again."


def gpio_trouble(error: Exception) -> str:
    """Return the cause and remedy for a GPIO library's error.

    The libraries share no exception types, and lgpio tells its failures apart only in words.
    """
    text = one_line(error)
    code = error.errno if isinstance(error, OSError) else None
    if ".lgd-nfy" in text:
        return "lgpio cannot make its pipes in this directory. Start from one that you can write to."
    if isinstance(error, ImportError):
        return f"a GPIO or SPI library is not installed ({text}). {GPIO_PACKAGES}"
    if code == errno.EBUSY or "busy" in text or "in use" in text:
        return "a pin is busy. Stop the other program that holds it, perhaps another `companion run`."
    if isinstance(error, NoGpioChipError) or "can not open gpiochip" in text:
        return gpio_chip_trouble() or _gpio_chip_refusal()
    if isinstance(error, PermissionError) or "No access" in text:
        return no_permission("gpio")
    return f"the GPIO library failed ({text}). Remove any RPi.GPIO that pip installed. {GPIO_PACKAGES}"


def _gpio_chip_refusal() -> str:
    node = f"dev/gpiochip{gpio_chip()}"
    if not may_use(ROOT / node):
        return no_permission("gpio")
    return f"/{node} does not open, though this user may use it. A service needs `DeviceAllow=char-gpiochip rw`."


def serial_trouble(error: Exception) -> str:
    code = error.errno if isinstance(error, OSError) else None
    if code == errno.ENOENT:
        return "there is no such port. Plug the hub in, or check the name."
    if code == errno.EACCES:
        return "no permission. Run `sudo usermod -aG dialout $USER`, then log in again."
    if code in (errno.EAGAIN, errno.EBUSY):
        return "it is in use. Stop the other program that has it open."
    return f"it does not work as a serial port ({one_line(error)}). Check the name and the cable."


def one_line(error: Exception) -> str:
    return " ".join(str(error).split()) or type(error).__name__
