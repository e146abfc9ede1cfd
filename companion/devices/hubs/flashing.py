"""Installs the firmware on a Pico, with mpremote."""

import subprocess
import sys
import time
from importlib.resources import as_file, files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.contract.errors import CompanionError
from companion.contract.wiring import HubName
from companion.devices.hubs.ports import find_picos

MPREMOTE = (sys.executable, "-m", "mpremote")
TRIES, RETRY_S = 5, 1.0  # a Pico that has been reset takes a moment to come back on USB
MPREMOTE_TIMEOUT_S = 60  # the copy takes a few seconds

_MAKE_FOLDER = "import os; 'nfchub' in os.listdir() or os.mkdir('nfchub')"


def flash(name: HubName, port: str | None) -> None:
    if find_spec("mpremote") is None:
        raise CompanionError("Flashing needs mpremote, which is not installed. Run `pip install mpremote`.")
    # A hub in use has a watchdog, which would cut the copy short. After a reset it has none until a host speaks.
    _mpremote(port or _only_pico(), "reset")
    with TemporaryDirectory() as folder, as_file(files("nfchub")) as firmware:
        main = Path(folder) / "main.py"
        main.write_text(f'from nfchub.pico import main\n\nmain("{name}")\n', encoding="ascii")
        _install(port, sorted(map(str, firmware.glob("*.py"))), str(main))


def _install(port: str | None, modules: list[str], main: str) -> None:
    # main.py goes last, so a new Pico never starts half a firmware.
    steps = ("exec", _MAKE_FOLDER, "+", "cp", *modules, ":nfchub/", "+", "cp", main, ":main.py", "+", "reset")
    for tries_left in reversed(range(TRIES)):
        time.sleep(RETRY_S)
        try:
            _mpremote(port or _only_pico(), *steps)
            return
        except CompanionError:
            if not tries_left:
                raise


def _only_pico() -> str:
    match find_picos():
        case [port]:
            return port
        case []:
            raise CompanionError("No Pico with MicroPython is on USB. Install MicroPython on one, and plug it in.")
        case ports:
            raise CompanionError(f"{len(ports)} Picos are on USB ({', '.join(ports)}). Choose one with --port.")


def _mpremote(port: str, *steps: str) -> None:
    command = [*MPREMOTE, "connect", f"port:{Path(port).absolute()}", *steps]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=MPREMOTE_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise CompanionError(f"The Pico on {port} has stopped answering. Plug it in again, and retry.") from None
    if done.returncode:
        why = (done.stderr.strip() or done.stdout.strip() or "mpremote failed").splitlines()[-1]
        raise CompanionError(f"Cannot flash {port} ({why}). Stop `companion run`, plug the Pico in again, and retry.")
