"""The buttons and the buzzer under gpiozero's real lgpio factory, on a model Pi 5."""

import os
import shutil
import sys
import threading
import time
from pathlib import Path

import pytest
from gpiozero import Device, DigitalInputDevice

from companion.contract.names import Button, Sound
from companion.devices import diagnosis, pins
from companion.devices.buttons import open_buttons
from companion.devices.buzzer import open_buzzer
from companion.devices.pad import open_pad
from companion.sim.lgpio import PI_5_REVISION, Lgpio, write_pi_5
from companion.workshop.doctor.system import check_gpio, check_permissions
from tests.bench import until


@pytest.fixture
def lgpio(bench, monkeypatch, tmp_path):
    """As the service and the installed command have it."""
    monkeypatch.setattr(diagnosis, "ROOT", tmp_path)
    monkeypatch.setattr(Device, "pin_factory", None)
    monkeypatch.setattr("gpiozero.pins.local.get_pi_revision", lambda: PI_5_REVISION)
    monkeypatch.setenv("GPIOZERO_PIN_FACTORY", "lgpio")
    monkeypatch.setenv("RPI_LGPIO_CHIP", "")
    monkeypatch.setitem(sys.modules, "lgpio", Lgpio(tmp_path))
    yield sys.modules["lgpio"]
    if Device.pin_factory:
        Device.pin_factory.close()
    sys.modules.pop("gpiozero.pins.lgpio", None)  # which keeps the stand-in that it was imported with


@pytest.mark.parametrize("chip", [0, 4, 11, 13, 15])
def test_every_part_finds_the_headers_chip_whatever_its_number(bench, lgpio, tmp_path, chip):
    write_pi_5(tmp_path, chip)
    presses = []
    with open_pad(bench.clock.sleep_us), open_buttons(presses.append), open_buzzer() as buzzer:
        lgpio.grounded.add((chip, pins.BUTTONS[Button.OK]))
        buzzer.play(Sound.WIN)
        until(lambda: presses and lgpio.tones)
    assert (presses, lgpio.tones[0][:2]) == ([Button.OK], (chip, pins.BUZZER))
    assert {number for number, _ in lgpio.modes} == {chip}
    assert os.environ["RPI_LGPIO_CHIP"] == str(chip)
    assert [finding.detail.split()[-1] for finding in check_gpio()] == [f"/dev/gpiochip{chip}."]


@pytest.mark.parametrize(("compatible", "chip"), [("brcm,bcm2711-gpio", 2), ("brcm,bcm2835-gpio", 2), ("other", 0)])
def test_an_older_pi_has_chip_0_unless_the_kernel_says_otherwise(lgpio, tmp_path, compatible, chip):
    write_pi_5(tmp_path, 2)
    (tmp_path / "proc/device-tree/model").write_text("Raspberry Pi 4 Model B Rev 1.5\0")
    (tmp_path / "sys/bus/gpio/devices/gpiochip2/of_node/compatible").write_text(f"{compatible}\0")
    assert diagnosis.gpio_chip() == chip


@pytest.mark.parametrize("factory", ["lgpio", None])
@pytest.mark.parametrize(
    ("gone", "words"),
    [("dev/gpiochip15", "/dev/gpiochip15, is missing"), ("sys/bus/gpio/devices/gpiochip15", "has no GPIO chip")],
)
def test_a_missing_chip_is_not_called_a_missing_permission(lgpio, tmp_path, refusal, monkeypatch, gone, words, factory):
    write_pi_5(tmp_path, 15)
    (tmp_path / "dev/gpiochip0").touch()  # one of the board's own, which must be left alone
    shutil.move(tmp_path / gone, tmp_path / "gone")
    if factory is None:
        monkeypatch.delenv("GPIOZERO_PIN_FACTORY")
    said = refusal(open_buttons(print))
    assert (words in said, "usermod" in said, lgpio.modes) == (True, False, {})
    found = [*check_permissions(), *check_gpio()]
    assert [(one.status, words in one.detail) for one in found] == [("ok", False), ("fail", True)]


def test_a_chip_that_the_user_may_not_use_is_a_missing_permission(lgpio, tmp_path, refusal, monkeypatch):
    write_pi_5(tmp_path, 15)
    monkeypatch.setattr(os, "access", lambda path, mode: Path(path).name != "gpiochip15")
    assert "usermod -aG gpio" in refusal(open_buttons(print))
    assert ["usermod -aG gpio" in finding.remedy for finding in check_permissions()] == [True]


def test_a_chip_that_a_sandbox_withholds_is_not(lgpio, tmp_path):
    write_pi_5(tmp_path, 15)
    assert "DeviceAllow=char-gpiochip" in diagnosis.gpio_trouble(lgpio.error("'can not open gpiochip'"))


def test_open_buttons_leave_the_alert_thread_asleep_where_a_watched_edge_would_not(lgpio, tmp_path):
    write_pi_5(tmp_path, 0)
    with open_buttons(print):
        time.sleep(0.05)
        assert lgpio.alert_wakes == 0
        with DigitalInputDevice(17, pull_up=True) as watched:
            lgpio.grounded.add((0, 17))
            until(lambda: watched.active_time is not None)
    assert lgpio.alert_wakes > 0
    until(lambda: "lgpio alerts" not in [thread.name for thread in threading.enumerate()])
