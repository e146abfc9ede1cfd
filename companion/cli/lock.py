"""Keeps two commands off the readers at once. Opening a reader resets it, which would upset a game."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path

from companion.config.settings import Settings
from companion.contract.errors import CompanionError

LOCKS_VARIABLE = "COMPANION_LOCKS"
LOCKS = "/run/lock"  # every user may write there, so a service and its owner meet on one file

IN_USE = (
    "Another companion has the readers, most likely `companion run`. "
    "Stop it (Ctrl-C in its terminal, or stop its service) and try again, or use its buttons or its page."
)


class ReadersInUseError(CompanionError):
    pass


def locks_folder() -> Path:
    return Path(os.environ.get(LOCKS_VARIABLE) or LOCKS)


@contextmanager
def claim_readers(settings: Settings) -> Iterator[None]:
    """Hold the readers' lock, or raise ReadersInUseError. Enter it before opening the store or any hardware.

    The claim ends with the process, however that ends.
    """
    store = Path(os.path.realpath(settings.store))
    with _holding(locks_folder() / "companion-readers.lock", create=True):
        # A daemon that may not write in the folder for locks still holds its store's.
        with _holding(store.parent / f"{store.name}.lock", create=False):
            pass
        yield


@contextmanager
def _holding(path: Path, create: bool) -> Iterator[None]:
    with ExitStack() as stack:
        if create:
            with suppress(OSError):
                path.touch(exist_ok=False)
                path.chmod(0o644)  # whatever the umask, since reading is all that a lock needs
        try:
            descriptor = os.open(path, os.O_RDONLY | os.O_NONBLOCK)
            stack.callback(os.close, descriptor)
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise ReadersInUseError(IN_USE) from None
        except OSError:
            pass  # having no lock is no reason to keep a table from starting
        yield
