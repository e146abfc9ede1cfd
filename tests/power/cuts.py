"""Cuts the power at random instants of logged games, and starts the real station on what is left.

`python -m tests.power.cuts` counts the cuts that lose something, with and without each planted fault.
"""

import json
import os
import random
import subprocess
import sys
from collections import Counter
from functools import lru_cache
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.inputs import Tick
from companion.modes.mode import DeviceConfig
from companion.station import Station
from companion.store import salvage
from companion.store.database import open_store
from tests.power.disk import Disk, read_log
from tests.stored import stored_rulings

HERE = Path(__file__).parent
CUTS = 1000
MEMORY = "/dev/shm" if os.access("/dev/shm", os.W_OK) else None  # where a sync costs nothing
log_checksum = lru_cache(4096)(salvage._checksum)  # one cut leaves nearly the same log as the last


def log_games(scratch, fault="", program="tests.power.playing"):
    shim, folder, log = scratch / "shim.so", scratch.resolve() / "disk", scratch / "log"
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, HERE / "shim.c", "-ldl"], check=True)
    env = os.environ | {"LD_PRELOAD": str(shim), "POWER_FOLDER": str(folder), "POWER_LOG": str(log)}
    command = [sys.executable, "-m", program, folder, fault]
    subprocess.run(command, env=env, cwd=HERE.parent.parent, check=True)
    return list(read_log(log))


def restart(config, files):
    """Return the stored rulings and the state that is resumed, or None if the cut was taken for damage."""
    with TemporaryDirectory(dir=MEMORY) as folder, mock.patch.object(salvage, "_checksum", log_checksum):
        for name, content in files.items():
            Path(folder, name).write_bytes(content)
        with open_store(Path(folder, "store.db")) as store:
            station = Station(config, store, lambda snapshot: None, 0)
            station.handle(Tick(), station.next_deadline_ms())
            if list(Path(folder).glob("*damaged*")):
                return None
            return stored_rulings(Path(folder, "store.db")), json.loads(json.dumps(station.truth()))


def screens(calls):
    """Return all the rulings so far and the state, before the first screen and at each."""
    shown = [([], None)]
    for screen in (json.loads(call.data) for call in calls if call.kind == "shown"):
        shown.append((shown[-1][0] + screen["rulings"], screen["state"]))
    return shown


def instants(calls):
    """Return the instants to cut at: after each call on the disk, and after each screen that shows a ruling."""
    return [at for at, call in enumerate(calls) if call.kind != "shown" or json.loads(call.data)["rulings"]]


def outcomes(calls, seed=1):
    """Tell for each cut whether the game came back as last `shown`, as it was `saving`, or else `lost`."""
    chance, disk, shown, count = random.Random(seed), Disk(), screens(calls), 0
    cuts = Counter(chance.choices(instants(calls), k=CUTS))
    config = DeviceConfig(shipped_boxes(), load_layout("pad"), lambda: 0)
    for at, call in enumerate(calls):
        if call.kind == "shown":
            count += 1
        else:
            disk.take(call)
        for _ in range(cuts[at]):
            found = restart(config, disk.after_cut(chance))
            yield "shown" if found == shown[count] else "saving" if [found] == shown[count + 1 : count + 2] else "lost"


if __name__ == "__main__":
    for planted in ("", "normal", "late"):
        with TemporaryDirectory() as temporary:
            results = list(outcomes(log_games(Path(temporary), planted)))
        print(planted or "as shipped", {kind: results.count(kind) for kind in ("shown", "saving", "lost")})
