"""`make rehearse`: installs twice, upgrades and uninstalls in a scratch root, with a real venv and real pip.

Run as root, the service's user is a real uid too, so that who owns which file is checked.
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from pathlib import Path

from tests.deploy.scratch import CARD, CONFIG, PROJECT, STORE, SYSTEM, ScratchPi
from tests.harness import rig_in

SERVICE_UID = 61234  # as in standin.sh


def can_change_user(python):
    command = ["setpriv", f"--reuid={SERVICE_UID}", python, "-c", ""]
    return os.geteuid() == 0 and subprocess.run(command, stderr=subprocess.DEVNULL).returncode == 0


def install(pi, title, *options, status=0):
    start_s = time.monotonic()
    said = pi.install(*options, status=None)
    print(f"--- {title}: status {pi.status}, {time.monotonic() - start_s:.0f} s\n{said}", flush=True)
    assert pi.status == status


def rehearse(folder, python):
    pi = ScratchPi(folder, SYSTEM)
    (pi.bin / "python3").symlink_to(python)
    (pi.root / "tmp").chmod(0o1777)
    (pi.root / "run/lock").chmod(0o1777)
    pi.home.chmod(0o700)  # as on Raspberry Pi OS
    pi.env = {name: value for name, value in os.environ.items() if not name.startswith("COMPANION")} | pi.env
    if real_user := can_change_user(python):
        pi.env["REAL_USER"] = "1"
    for name in ("companion", "firmware"):
        shutil.copytree(PROJECT / name, pi.source / name, dirs_exist_ok=True)
    for name in ("README.md", "LICENSE"):
        shutil.copy(PROJECT / name, pi.source)
    store = pi.root / STORE

    install(pi, "A first install")
    pi.reboot()
    with rig_in(folder / "table") as rig:
        rig.begin()
        rig.table.power_off()
        shutil.copy(rig.path, store)
    install(pi, "Again", status=3)  # here the doctor rightly finds no Pi
    games, first = pi.companion("games", "--json"), pi.service
    assert "rare-species" in games

    pi.new_version()
    install(pi, "An upgrade", status=3)
    second = pi.service
    assert second[0] == "active"
    assert second[1] != first[1]

    (pi.source / "companion/cli/run.py").write_text("import something_that_is_not_there\n")
    install(pi, "An upgrade that does not load", status=1)
    assert pi.service == second

    assert pi.companion("games", "--json") == games
    assert '"entries"' in pi.companion("export", "--open")
    pi.companion("enrol", "--export", "tags.csv")
    assert "already" in pi.companion("enrol", "--import", "tags.csv")
    assert [(path.name, path.stat().st_uid) for path in pi.home.iterdir()] == [("tags.csv", os.geteuid())]
    assert not real_user or {path.stat().st_uid for path in store.parent.iterdir()} == {SERVICE_UID}
    size_mb = sum(path.lstat().st_size for path in (pi.root / "opt").rglob("*")) / 1e6

    kept = store.read_bytes()
    install(pi, "Uninstalling", "--uninstall")
    assert (store.read_bytes(), pi.read(CONFIG)) == (kept, CARD[CONFIG])
    assert not (pi.root / "opt/companion").exists()
    print(f"All as it should be. The venv took {size_mb:.0f} MB. Ownership was {'' if real_user else 'not '}checked.")


def main():
    parser = ArgumentParser(description=__doc__)
    default = shutil.which("python3", path="/usr/bin") or sys.executable
    parser.add_argument("--python", default=default, help="the Python to make venvs with (%(default)s)")
    python = os.path.realpath(shutil.which(parser.parse_args().python) or parser.error("there is no such Python"))
    with tempfile.TemporaryDirectory() as folder:
        Path(folder).chmod(0o755)
        rehearse(Path(folder), python)


if __name__ == "__main__":
    main()
