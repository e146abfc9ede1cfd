"""The unit, as systemd's own tools read it."""

import json
import re
import shutil
import subprocess
from fnmatch import fnmatch
from pathlib import Path

import pytest

from companion.cli.lock import LOCKS
from companion.config.settings import SYSTEM_FILE
from companion.devices.hubs.ports import MICROPYTHON_PICO
from tests.deploy.scratch import PROJECT

FILES = PROJECT / "deploy/files"
UNIT = FILES / "companion.service"
WORST_EXPOSURE = 40  # in tenths
# As the drivers name themselves in /proc/devices.
DRIVERS = ["spi", "i2c", "gpiochip", "gpiomem", "gpiomem0", "bcm2835-gpiomem", "ttyACM", "ttyUSB", "alsa"]


def values(key):
    return [word for line in re.findall(rf"^{key}=(.*)", UNIT.read_text(), re.MULTILINE) for word in line.split()]


def analyze(*args):
    if not shutil.which("systemd-analyze"):
        pytest.skip("needs systemd-analyze: apt install systemd")
    done = subprocess.run(["systemd-analyze", *args], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")  # a key that it does not know is only a warning
    return done.stdout


def test_the_installed_unit_is_sound(running):
    shutil.copytree("/lib/systemd/system", running.root / "usr/lib/systemd/system", symlinks=True)
    for program in (running.root / "opt/companion/current/bin").iterdir():
        program.unlink()  # a link to a stand-in, which is out of reach inside the root
        program.touch(0o755)
    root = running.root.rename(running.folder / "card")  # systemd-analyze cannot take a space in it
    units = "companion.service", "companion-admin.socket", "companion-admin@.service"
    assert analyze("verify", f"--root={root}", "--man=no", "--recursive-errors=no", *units) == ""


def test_it_is_hardened_and_yet_has_its_devices():
    report = json.loads(analyze("security", "--offline=true", f"--threshold={WORST_EXPOSURE}", "--json=short", UNIT))
    (devices,) = (row["description"] for row in report if row["name"] == "DeviceAllow=")
    allowed = re.findall(r"char-(\S+):rw", devices)
    assert [driver for driver in DRIVERS if not any(fnmatch(driver, pattern) for pattern in allowed)] == []
    assert not any(fnmatch("mem", pattern) for pattern in allowed)
    assert values("PrivateDevices") == values("ProcSubset") == values("PrivateUsers") == []
    assert "char-input:r," in f"{devices.replace(' ', ',')},"


def test_it_may_serve_pages_but_waits_for_no_network():
    assert {"AF_UNIX", "AF_INET", "AF_INET6"} <= set(values("RestrictAddressFamilies"))
    assert values("PrivateNetwork") == values("IPAddressDeny") == []
    assert not [unit for key in ("After", "Wants", "Requires") for unit in values(key) if "network" in unit]


def test_it_shares_the_settings_and_the_readers_lock_with_commands_outside():
    assert f"COMPANION_SETTINGS={SYSTEM_FILE}" in values("Environment")
    assert LOCKS in values("ReadWritePaths")
    assert f'COMPANION_LOCKS="$root{LOCKS}"' in (FILES / "companion").read_text()
    assert [Path("/run", name) for name in values("RuntimeDirectory")] == [*map(Path, values("WorkingDirectory"))]


def test_the_udev_rules_name_the_hubs():
    rules = [line for line in (FILES / "70-companion.rules").read_text().splitlines() if line.startswith("SUB")]
    assert len(rules) == 2
    for rule in rules:
        assert tuple(int(number, 16) for number in re.findall(r'id\w+}=="([0-9a-f]{4})"', rule)) == MICROPYTHON_PICO
        assert 'ENV{ID_MM_DEVICE_IGNORE}="1"' in rule
