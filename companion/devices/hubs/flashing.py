"""Installs the firmware on a Pico, with mpremote."""

import json
import re
import subprocess
import sys
import time
from collections.abc import Callable
from importlib.resources import as_file, files
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TypeVar

from companion.contract.errors import CompanionError, shortened
from companion.contract.wiring import HubName
from companion.devices.hubs.ports import find_picos

MPREMOTE = (sys.executable, "-m", "mpremote")
TRIES, RETRY_S = 5, 1.0  # a Pico that has been reset takes a moment to come back on USB
MPREMOTE_TIMEOUT_S = 60  # the copy takes a few seconds
MOST_NAMED = 5  # of another project's files

T = TypeVar("T")

_MAIN = 'from nfchub.pico import main\n\nmain("{name}")\n'
_OUR_MAIN = re.compile(r'from nfchub\.pico import main\s+main\("([a-z0-9-]+)"\)\s*')
_MAKE_FOLDER = "import os; 'nfchub' in os.listdir() or os.mkdir('nfchub')"
# It prints the names at the top of the flash, and more of main.py than ours could have. Hexadecimal survives any bytes.
_LIST_FILES = """\
import binascii, json, os
names = os.listdir()
main = open('main.py', 'rb').read(200) if 'main.py' in names else b''
print(json.dumps([names, binascii.hexlify(main).decode()]))
"""


def flash(name: HubName, port: str | None, force: bool = False) -> HubName | None:
    """Make the Pico into this hub, and return the name that it had. Only `force` takes one with another project."""
    if find_spec("mpremote") is None:
        raise CompanionError("Flashing needs mpremote, which is not installed. Run `pip install mpremote`.")
    # A hub in use has a watchdog, which would cut the copy short. After a reset it has none until a host speaks.
    _mpremote(port or _only_pico(), "reset")
    time.sleep(RETRY_S)
    found_on, old_name, others = _with_retries(lambda: _inspect(port or _only_pico()))
    if others and not old_name and not force:
        _mpremote(found_on, "reset")  # so that its program, which listing its files has stopped, runs again
        raise _holds_another_project(found_on, others)
    with TemporaryDirectory() as folder, as_file(files("nfchub")) as firmware:
        main = Path(folder) / "main.py"
        main.write_text(_MAIN.format(name=name), encoding="ascii")
        modules = sorted(map(str, firmware.glob("*.py")))
        # main.py goes last, so a new Pico never starts half a firmware.
        steps = ("exec", _MAKE_FOLDER, "+", "cp", *modules, ":nfchub/", "+", "cp", str(main), ":main.py", "+", "reset")
        _with_retries(lambda: _mpremote(found_on, *steps))
    return old_name


def _inspect(port: str) -> tuple[str, HubName | None, list[str]]:
    """Return the port, the Pico's name if it is a hub, and its files apart from the firmware's folder."""
    output = _mpremote(port, "exec", _LIST_FILES)
    try:
        names, main = json.loads(output.splitlines()[-1])
        ours = _OUR_MAIN.fullmatch(bytes.fromhex(main).decode(errors="replace"))
    except (IndexError, TypeError, ValueError):
        raise CompanionError(f"The Pico on {port} does not list its files. Plug it in again, and retry.") from None
    return port, ours[1] if ours else None, sorted(set(names) - {"nfchub"}, key=lambda name: (name != "main.py", name))


def _holds_another_project(port: str, names: list[str]) -> CompanionError:
    listed = ", ".join(repr(shortened(name)) for name in names[:MOST_NAMED])
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return CompanionError(
        f"The Pico on {port} holds another project ({listed}{more}), so nothing was changed. "
        "Use another Pico, or copy those files off it and add --force, which replaces main.py."
    )


def _with_retries(attempt: Callable[[], T]) -> T:
    for _ in range(TRIES - 1):
        try:
            return attempt()
        except CompanionError:
            time.sleep(RETRY_S)
    return attempt()


def _only_pico() -> str:
    match find_picos():
        case [port]:
            return port
        case []:
            raise CompanionError("No Pico with MicroPython is on USB. Install MicroPython on one, and plug it in.")
        case ports:
            raise CompanionError(f"{len(ports)} Picos are on USB ({', '.join(ports)}). Choose one with --port.")


def _mpremote(port: str, *steps: str) -> str:
    command = [*MPREMOTE, "connect", f"port:{Path(port).absolute()}", *steps]
    try:
        done = subprocess.run(command, capture_output=True, text=True, errors="replace", timeout=MPREMOTE_TIMEOUT_S)
    except subprocess.TimeoutExpired:
        raise CompanionError(f"The Pico on {port} has stopped answering. Plug it in again, and retry.") from None
    if done.returncode:
        why = (done.stderr.strip() or done.stdout.strip() or "mpremote failed").splitlines()[-1]
        raise CompanionError(f"Cannot flash {port} ({why}). Stop `companion run`, plug the Pico in again, and retry.")
    return done.stdout
