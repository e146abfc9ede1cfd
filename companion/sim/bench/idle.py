"""Measures from outside what `companion run` costs with four hubs and no game."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from companion.contract.errors import CompanionError
from companion.contract.layout import Layout, kind_of
from companion.engine.box import Box
from companion.sim.hubs import ChipReaders
from companion.sim.hubs.ptys import on_ptys
from companion.sim.virtual_table import stick_tags, uid_of

WARM_UP_S = 3  # for the daemon to find its hubs, settle the cards and reach its home screen
STOP_S = 10
COVERED_KINDS = ("green", "yellow")  # as when the last game was left on the table


@dataclass(frozen=True)
class Idle:
    cpu_percent: float
    rss_mb: float
    files_written: int
    hub_polls_per_s: float


def measure_idle(boxes: Sequence[Box], layout: Layout, folder: Path, duration_s: float) -> Idle:
    if not Path("/proc/self/stat").exists():
        raise CompanionError("The benchmark reads the daemon's cost from /proc, which is not here. Run it on Linux.")
    readers = ChipReaders(layout)
    for place in layout.wired:
        if kind_of(place) in COVERED_KINDS:
            readers.lay(place, [uid_of(place)], 0)
    store = folder / "companion.db"
    stick_tags(store, boxes)
    with on_ptys(readers.picos.values()) as ports, _daemon(layout.build, store, ports) as pid:
        time.sleep(WARM_UP_S)
        readers.air.log.clear()
        files, cpu_s, start_s = _files(folder), _cpu_s(pid), time.monotonic()
        time.sleep(duration_s)
        cpu_s, took_s = _cpu_s(pid) - cpu_s, time.monotonic() - start_s
        return Idle(100 * cpu_s / took_s, _rss_mb(pid), len(_files(folder) - files), len(readers.air.log) / took_s)


@contextmanager
def _daemon(build: str, store: Path, ports: Sequence[str]) -> Iterator[int]:
    """Run the daemon on a stand-in Pi, and yield its process id once it is ready."""
    options = ["--build", build, "--store", str(store), "--page-port=0", *(f"--port={port}" for port in ports)]
    command = [sys.executable, "-m", f"{__package__}.stand_in_pi", "run", *options]
    own = {"COMPANION_SETTINGS": os.devnull, "COMPANION_LOCKS": str(store.parent)}  # it has none of the real table's
    with subprocess.Popen(command, env=os.environ | own, stderr=subprocess.PIPE, text=True) as process:
        assert process.stderr
        try:
            said = ""
            for said in process.stderr:
                if said.startswith("Ready"):
                    break
            else:
                raise CompanionError(f"The benchmark's daemon did not start ({said.strip()}). Mend that, and retry.")
            yield process.pid
            if process.poll() is not None:
                raise CompanionError("The benchmark's daemon stopped by itself. Report this as a bug.")
        finally:
            process.terminate()
            try:
                process.wait(STOP_S)
            except subprocess.TimeoutExpired:
                process.kill()


def _stat(pid: int) -> list[str]:
    """Return the fields of a process's stat file, numbered from 1 as in proc(5)."""
    return ["", "", "", *Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()]


def _cpu_s(pid: int) -> float:
    user_ticks, system_ticks = _stat(pid)[14:16]
    return (int(user_ticks) + int(system_ticks)) / os.sysconf("SC_CLK_TCK")


def _rss_mb(pid: int) -> float:
    return int(_stat(pid)[24]) * os.sysconf("SC_PAGE_SIZE") / 1e6


def _files(folder: Path) -> set[tuple[Path, int, int]]:
    return {(path, path.stat().st_size, path.stat().st_mtime_ns) for path in folder.iterdir()}
