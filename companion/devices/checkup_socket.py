"""Carries a checkup from the daemon to `companion doctor`.

The socket is an abstract one. It has no file to write, protect or leave behind, and it ends with the daemon.
"""

import json
import logging
import os
import socket
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict
from hashlib import sha256
from pathlib import Path
from threading import Event, Thread

from companion.devices.checkup import Checkup, Devices, Report

log = logging.getLogger(__name__)

PATIENCE_S = 20.0  # for the longest checkup, behind that of another doctor
SEND_WITHIN_S = 1.0
MOST_BYTES = 1 << 18


@contextmanager
def serving_checkups(locks: Path, checkup: Checkup, devices: Devices) -> Iterator[None]:
    """Give a fresh report to whoever connects. `locks` is the folder of the readers' lock, which names the socket."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(_address(locks))
            listener.listen()
        except OSError as error:
            log.warning("`companion doctor` cannot ask this daemon about its parts: %s.", error.strerror)
        else:
            stopping = Event()
            serve = (listener, lambda: checkup.take(devices, stopping.is_set), stopping)
            thread = Thread(target=_serve, args=serve, name="checkup", daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(listener.shutdown, socket.SHUT_RDWR)  # which ends the wait for a connection
            stack.callback(stopping.set)
        yield


def ask_the_daemon(locks: Path) -> Report | None:
    """Return None if no daemon gives a report. Raise TimeoutError if one is there and says nothing."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_S)
            connection.connect(_address(locks))
            with connection.makefile("rb") as stream:
                return Report(**json.loads(stream.read(MOST_BYTES)))
    except (TimeoutError, BlockingIOError):  # the latter once many unanswered questions are queued
        raise TimeoutError from None
    except (OSError, TypeError, ValueError):
        return None


def _serve(listener: socket.socket, take: Callable[[], Report | None], stopping: Event) -> None:
    while not stopping.is_set():
        try:
            connection, _ = listener.accept()
        except OSError:
            stopping.wait(SEND_WITHIN_S)  # it may be out of descriptors for a moment
            continue
        with connection, suppress(OSError):
            if report := take():
                connection.settimeout(SEND_WITHIN_S)
                connection.sendall(json.dumps(asdict(report)).encode())


def _address(locks: Path) -> str:
    return f"\0companion-checkup-{sha256(os.fsencode(os.path.realpath(locks))).hexdigest()[:16]}"
