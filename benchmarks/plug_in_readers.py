"""Times a card on each kind of plug-in reader, from the reader's own report to the ruling on the phone's page.

It runs the real daemon, with the real disk, and asks for the screen as the page does. pcscd is real, and the readers
are models. The clock is this machine's.
"""

import json
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from urllib.request import Request, urlopen

from companion.sim.virtual_table import uid_of
from companion.web.panel.state import Panel
from tests.harness import rig_in
from tests.plug_ins import Pcscd, Pn532, Typist, until
from tests.web.panel import running

TAPS = 20
IN_A_FOLDER = "import pathlib, companion.devices.diagnosis as d; d.ROOT = pathlib.Path({!r})"


def state(url, after=""):
    request = Request(f"{url}/panel/do/state?after={after}", headers={"X-Teacher": "a", "Cookie": "panel=KEY"})
    with urlopen(request) as reply:
        return json.load(reply), time.monotonic()


def times_ms(folder, reader, tap, *options, environ=()):
    """Play misses at Pairs, in which each tap is ruled on and stored."""
    with rig_in(folder) as rig:
        rig.new_game(game="pairs")
        rig.hands.choose("begin")
    Panel(folder / "store.db-panel", False).pair("KEY")
    with running(folder, *options, environ=environ) as url, ThreadPoolExecutor() as pool:
        until(lambda: state(url)[0]["readers"])
        for card in ["male-1", "female-2"] * (TAPS // 2):
            time.sleep(0.1)
            was = state(url)[0]
            tapping = pool.submit(tap, uid_of(card))
            now = was
            while now["sounds"] == was["sounds"]:
                now, shown_s = state(url, now["version"])
            tapping.result()
            yield 1000 * (shown_s - reader.reported_s)


def report(kind, times):
    times = sorted(times)
    print(f"{kind:<9} median {statistics.median(times):.0f} ms, slowest of {len(times)} {times[-1]:.0f} ms", flush=True)


def main():
    with TemporaryDirectory() as name:
        work = Path(name)
        with closing(Pcscd(work / "pcscd")) as reader:
            report("pcsc", times_ms(work / "a", reader, reader.tap, "--reader=pcsc", environ=reader.environ))
        with closing(Pn532(work / "tty")) as chip:
            report("pn532", times_ms(work / "b", chip, chip.tap, "--reader=pn532", f"--reader-port={chip.port}"))
        (work / "sitecustomize.py").write_text(IN_A_FOLDER.format(name))  # so that the daemon sees the model's /sys
        with closing(Typist(work)) as keys:
            environ = {"PYTHONPATH": name}
            report(
                "keyboard",
                times_ms(work / "c", keys, lambda uid: keys.type(f"{uid}\n"), "--reader=keyboard", environ=environ),
            )


if __name__ == "__main__":
    main()
