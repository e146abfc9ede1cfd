"""Model hubs on pseudo-terminals, in real time, for a daemon to open as it would open Picos."""

import os
import select
import time
import tty
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from threading import Event, Thread

from companion.sim.hubs.pico import PicoModel

STOP_CHECK_S = 0.05
READ_BYTES = 1024


def _now_us() -> int:
    return time.monotonic_ns() // 1000


@contextmanager
def on_ptys(picos: Iterable[PicoModel]) -> Iterator[list[str]]:
    """Serve each Pico on a pseudo-terminal, and yield the ports' names."""
    with ExitStack() as stack:
        yield [stack.enter_context(on_pty(pico)) for pico in picos]


@contextmanager
def on_pty(pico: PicoModel) -> Iterator[str]:
    ours, theirs = os.openpty()  # theirs stays open here too, or ours would fail until the daemon has opened it
    tty.setraw(theirs)
    os.set_blocking(ours, False)
    done = Event()
    thread = Thread(target=_serve, args=(pico, ours, done), name=f"hub {pico.name}")
    pico.boot(_now_us())
    thread.start()
    try:
        yield os.ttyname(theirs)
    finally:
        done.set()
        thread.join()
        os.close(ours)
        os.close(theirs)


def _serve(pico: PicoModel, pty: int, done: Event) -> None:
    while not done.is_set():
        if select.select([pty], [], [], STOP_CHECK_S)[0]:
            answer = pico.exchange(os.read(pty, READ_BYTES), _now_us())
            done.wait((pico.clock.now_us - _now_us()) / 1e6)
            with suppress(BlockingIOError):  # a Pico too drops what nobody reads
                os.write(pty, answer)
