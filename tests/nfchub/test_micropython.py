import os
import shutil
import subprocess
import threading
from pathlib import Path

import pytest

from companion.sim.chip import ModelClock, Rc522Model, TagModel

HERE = Path(__file__).parent
ROOT = HERE.parents[1]
FIRMWARE = ROOT / "firmware"
UID = "04a1b2c3d4e580"


def serve(process, chip):
    """Play the SPI bus and the clock, and yield each reading."""
    for line in process.stdout:
        match line.split():
            case ["read", reg]:
                print(chip.transfer([0x80 | int(reg) << 1, 0])[1], file=process.stdin, flush=True)
            case ["write", reg, value]:
                chip.transfer([int(reg) << 1, int(value)])
            case ["sleep", duration_us]:
                chip.clock.sleep_us(int(duration_us))
            case ["reading", *reading]:
                yield reading
            case _:
                pytest.fail(line + process.stdout.read())


def test_every_module_imports_and_a_uid_is_read_under_real_micropython():
    micropython = shutil.which("micropython") or shutil.which("micropython", path=ROOT / ".tools" / "bin")
    if not micropython:
        pytest.skip("MicroPython is missing. Get it with `micromamba create -p .tools -c conda-forge micropython`.")
    modules = [f"nfchub.{path.stem}" for path in (FIRMWARE / "nfchub").glob("[!_]*.py")]
    chip = Rc522Model(ModelClock())
    with subprocess.Popen(
        [micropython, HERE / "piped_reader.py", *modules],
        env=os.environ | {"MICROPYPATH": str(FIRMWARE)},
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
    ) as process:
        watchdog = threading.Timer(30, process.kill)
        watchdog.start()
        try:
            readings = serve(process, chip)
            assert next(readings) == ["empty"]
            chip.place(TagModel(bytes.fromhex(UID)))
            assert next(readings) == ["tag", UID]
            chip.garble = True
            assert list(readings) == [["unreadable"]]
        finally:
            watchdog.cancel()
    assert process.returncode == 0
