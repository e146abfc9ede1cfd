"""The daemon's dealings with systemd: the watchdog of sd_notify(3), and whether the clock has been set."""

import logging
import os
import socket
import time
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from threading import Event

log = logging.getLogger(__name__)

FEEDS_PER_TIMEOUT = 6  # so a stall of the SD card may last five sixths of the timeout, whenever it begins
LONGEST_UPGRADE_S = 7200  # each stored game is replayed once
REST_OF_START_S = 180  # as the unit allows for all of an ordinary start
SYNCHRONISED = Path("/run/systemd/timesync/synchronized")  # systemd-timesyncd makes it once a time server has answered


class Watchdog:
    """Tells systemd that the daemon is ready, and then that it is alive. Without systemd it does nothing.

    Only the main loop may feed it, or a hang would go unseen.
    """

    def __init__(self, environ: Mapping[str, str], now_s: Callable[[], float] = time.monotonic) -> None:
        self._address = _address(environ)
        self._timeout_s = _timeout_s(environ)
        self._now_s = now_s
        self._threads: dict[str, tuple[Event, Callable[[], None]]] = {}
        self._fed_s: float | None = None
        self._warned = False

    def watch(self, name: str, wake: Callable[[], None]) -> Callable[[], None]:
        """Watch a thread, and return the heartbeat that it must call each time round. `wake` ends its idle wait."""
        heartbeat = Event()
        self._threads[name] = heartbeat, wake
        return heartbeat.set

    def feed(self) -> None:
        """Report that the daemon is alive, each time round the main loop. The first call reports that it is ready."""
        if self._address is None:
            return
        if self._fed_s is None:
            self._send(self._address, b"READY=1")
        elif self._timeout_s and (unfed_s := self._now_s() - self._fed_s) >= self._timeout_s / FEEDS_PER_TIMEOUT:
            # A daemon whose readers are stuck is as useless as one that has hung.
            stuck = [name for name, (heartbeat, _) in self._threads.items() if not heartbeat.is_set()]
            if not stuck:
                self._send(self._address, b"WATCHDOG=1")
            elif unfed_s >= self._timeout_s / 2:
                self._warn(f"The {stuck[0]} thread has hung. If it stays so, systemd restarts into the same game.")

    @contextmanager
    def allowing(self, timeout_s: float) -> Iterator[None]:
        """Lengthen the timeout during a job on the main loop that is known to be long."""
        self._set_timeout(timeout_s)
        try:
            yield
        finally:
            self._set_timeout(0)

    @contextmanager
    def starting_slowly(self) -> Iterator[None]:
        """Ask systemd to wait for a store to be upgraded or repaired, which would otherwise be begun again for ever."""
        self._extend_start(LONGEST_UPGRADE_S)
        yield
        self._extend_start(REST_OF_START_S)

    def _extend_start(self, by_s: int) -> None:
        if self._address:
            self._send(self._address, b"EXTEND_TIMEOUT_USEC=%d" % (by_s * 1_000_000))
            self._fed_s = None  # it has yet to say that it is ready

    def _set_timeout(self, at_least_s: float) -> None:
        if self._address and self._timeout_s:
            self._send(self._address, b"WATCHDOG_USEC=%d" % (max(at_least_s, self._timeout_s) * 1_000_000))

    def _send(self, address: str, message: bytes) -> None:
        try:
            with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as sender:
                sender.sendto(message, socket.MSG_DONTWAIT, address)  # a busy systemd must not hold up a ruling
        except OSError as error:  # it is tried again next time round
            self._warn(f"Cannot reach systemd, which may restart the daemon: {error}. Check $NOTIFY_SOCKET.")
            return
        self._fed_s, self._warned = self._now_s(), False
        for heartbeat, wake in self._threads.values():
            heartbeat.clear()
            wake()

    def _warn(self, text: str) -> None:
        if not self._warned:
            self._warned = True
            log.warning("%s", text)


def _address(environ: Mapping[str, str]) -> str | None:
    name = environ.get("NOTIFY_SOCKET", "")
    if name.startswith("@"):  # an abstract socket
        return "\0" + name[1:]
    return name if name.startswith("/") else None


def _timeout_s(environ: Mapping[str, str]) -> float | None:
    """Return the watchdog's timeout, or None if there is none or it was set for a parent process."""
    timeout_us, ours = environ.get("WATCHDOG_USEC", ""), str(os.getpid())
    if not timeout_us.isdecimal() or environ.get("WATCHDOG_PID", ours) != ours:
        return None
    return int(timeout_us) / 1_000_000


def today() -> str:
    """Return the local date and time, or "" until a time server has answered. A Pi keeps no time while it is off."""
    return time.strftime("%Y-%m-%dT%H:%M") if SYNCHRONISED.exists() else ""
