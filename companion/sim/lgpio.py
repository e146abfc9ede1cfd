"""A stand-in for the `lgpio` module, as much of it as gpiozero uses, on a folder that stands for a Pi's files.

Like the real one, it opens only a chip that is in /dev, says the same words whatever stopped it, and has an alert
thread that wakes every half millisecond for as long as any edge is watched.
"""

import os
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

ALERT_WAKE_S = 0.0005
PI_5_REVISION = 0xD04170
RP1, SOC = "raspberrypi,rp1-gpio", "brcm,brcmstb-gpio"  # a Pi 5's chips: the header's, and those of its own parts
_IS_OUTPUT = 1 << 1

Alert = Callable[[int, int, int, int], None]  # chip, line, level, nanoseconds


def write_pi_5(root: Path, header_chip: int = 15) -> None:
    """Write the files in which a Pi 5 describes its five GPIO chips."""
    files = {"proc/device-tree/model": "Raspberry Pi 5 Model B Rev 1.0\0"}
    for chip in [header_chip, *[chip for chip in range(11, 16) if chip != header_chip][:4]]:
        files[f"dev/gpiochip{chip}"] = ""
        files[f"sys/bus/gpio/devices/gpiochip{chip}/of_node/compatible"] = f"{RP1 if chip == header_chip else SOC}\0"
    for name, text in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text(text)


class LgpioError(Exception):
    pass


@dataclass(frozen=True)
class _Callback:
    cancel: Callable[[], object]


class Lgpio:
    """The object to put in `sys.modules`. A handle is a chip's number, and a line is a chip's and a BCM number."""

    error = LgpioError
    SET_PULL_UP, SET_PULL_DOWN, SET_PULL_NONE = 32, 64, 128
    RISING_EDGE, FALLING_EDGE, BOTH_EDGES = 1, 2, 3

    def __init__(self, root: Path) -> None:
        self.grounded: set[tuple[int, int]] = set()  # the lines whose buttons are down
        self.modes: dict[tuple[int, int], int] = {}  # of the lines that are claimed
        self.tones: list[tuple[int, int, float]] = []  # chip, line and Hz
        self.alert_wakes = 0
        self._root = root
        self._watched: dict[tuple[int, int], int] = {}  # with the level last reported
        self._alerts: dict[tuple[int, int], Alert] = {}
        self._alerting = threading.Lock()  # held by the one alert thread that is at work

    def gpiochip_open(self, chip: int) -> int:
        if not os.access(self._root / f"dev/gpiochip{chip}", os.R_OK | os.W_OK):
            raise LgpioError("'can not open gpiochip'")
        return chip

    def gpiochip_close(self, chip: int) -> None:
        for line in [line for line in self.modes if line[0] == chip]:
            self.gpio_free(*line)

    def gpio_claim_input(self, chip: int, bcm: int, flags: int = 0) -> None:
        self._watched.pop((chip, bcm), None)
        self.modes[chip, bcm] = flags

    def gpio_claim_output(self, chip: int, bcm: int) -> None:
        self.gpio_claim_input(chip, bcm, _IS_OUTPUT)

    def gpio_claim_alert(self, chip: int, bcm: int, edges: int, flags: int) -> None:
        self.modes[chip, bcm] = flags
        self._watched[chip, bcm] = self.gpio_read(chip, bcm)
        threading.Thread(target=self._watch, name="lgpio alerts", daemon=True).start()

    def gpio_free(self, chip: int, bcm: int) -> None:
        self._watched.pop((chip, bcm), None)
        del self.modes[chip, bcm]

    def gpio_get_mode(self, chip: int, bcm: int) -> int:
        return self.modes[chip, bcm]

    def gpio_read(self, chip: int, bcm: int) -> int:
        os.getppid()  # the real one makes a system call too
        return int(bool(self.modes[chip, bcm] & self.SET_PULL_UP) and (chip, bcm) not in self.grounded)

    def gpio_write(self, chip: int, bcm: int, level: int) -> None:
        """Do nothing: a steady level makes no sound, and only the buzzer is wired to an output."""

    def gpio_set_debounce_micros(self, chip: int, bcm: int, micros: int) -> None:
        if micros:
            raise NotImplementedError("The stand-in does not debounce.")

    def tx_pwm(self, chip: int, bcm: int, hz: float, duty_percent: float) -> None:
        if hz and duty_percent:
            self.tones.append((chip, bcm, hz))

    def callback(self, chip: int, bcm: int, edges: int, alert: Alert) -> _Callback:
        self._alerts[chip, bcm] = alert
        return _Callback(lambda: self._alerts.pop((chip, bcm), None))

    def _watch(self) -> None:
        with self._alerting:
            while self._watched:
                time.sleep(ALERT_WAKE_S)
                self.alert_wakes += 1
                for line, was in list(self._watched.items()):
                    if (line in self.grounded) == was and (alert := self._alerts.get(line)):
                        self._watched[line] = 1 - was
                        alert(*line, 1 - was, time.monotonic_ns())
