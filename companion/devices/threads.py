"""The background thread that a device runs for as long as it is open."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from threading import Thread


@contextmanager
def background(name: str, run: Callable[[], None], stop: Callable[[], None]) -> Iterator[None]:
    """Call `run` on a thread of its own. On leaving, call `stop`, which must make it return, and wait for it."""
    thread = Thread(target=run, name=name, daemon=True)
    thread.start()
    try:
        yield
    finally:
        stop()
        thread.join()
