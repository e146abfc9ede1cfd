"""The link's edge: finds serial ports, and carries bytes between them and the link."""

import logging
import os
import select
import termios
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress

from serial import Serial
from serial.tools import list_ports

from companion.contract.inputs import Attention, Polled
from companion.contract.wiring import HubName, Wiring
from companion.devices import diagnosis
from companion.devices.hubs.link import Link
from nfchub.rc522 import DEFAULT_GAIN_DB

log = logging.getLogger(__name__)

MICROPYTHON_PICO = (0x2E8A, 0x0005)  # its USB id. No other port is opened unasked: a hello can upset other devices.
SEARCH_EVERY_MS = 250  # while a hub is missing
BAUD = 115_200  # USB ignores it, unless it is 1200, which asks a Pico for its boot loader
READ_BYTES = 1024

PORT_ERRORS = (OSError, termios.error)  # pyserial's own are OSErrors


def find_picos() -> list[str]:
    return sorted(port.device for port in list_ports.comports() if (port.vid, port.pid) == MICROPYTHON_PICO)


def open_port(path: str) -> Serial:
    return Serial(path, BAUD, timeout=0, write_timeout=0, exclusive=True)


def send_frame(port: Serial, data: bytes) -> None:
    """A frame that does not fit is lost like any other. pyserial would spin on a port that is full."""
    if select.select([], [port], [], 0)[1]:
        port.write(data)


def close_port(port: Serial) -> None:
    with suppress(*PORT_ERRORS):
        port.reset_output_buffer()  # or closing waits half a minute for a hub that has stopped reading
    with suppress(*PORT_ERRORS):
        port.close()


class Hubs:
    """`serve` and `close` belong to one thread. The rest may be called from any."""

    def __init__(self, wiring: Wiring, paths: Sequence[str], now_ms: Callable[[], int], gain_db: int) -> None:
        self._paths, self._now_ms = paths, now_ms
        self._link = Link(wiring, self._send, log.warning, now_ms(), gain_db)
        self._attention = Attention(playing=True)
        self._ports: dict[str, Serial] = {}
        self._broken: set[str] = set()
        self._refusals: dict[str, str] = {}
        self._search_ms = 0
        self._bell, self._bell_push = os.pipe()
        os.set_blocking(self._bell_push, False)

    def attend(self, attention: Attention) -> None:
        self._attention = attention
        self.wake()

    def wake(self) -> None:
        with suppress(BlockingIOError):  # it is ringing already
            os.write(self._bell_push, b"!")

    def is_silent(self, hub: HubName) -> bool:
        return self._link.is_silent(hub)

    def refusing_gain(self) -> list[HubName]:
        return [name for peer in self._link.peers() if (name := peer.name) and peer.refuses_gain]

    def port_troubles(self) -> list[str]:
        """Return a sentence for each port that will not open, or whose device cannot be used."""
        refusals = [f"Cannot open {path}: {why}" for path, why in self._refusals.items()]
        return refusals + [f"The device on {one.path} {one.complaint}" for one in self._link.peers() if one.complaint]

    def serve(self) -> list[Polled]:
        """Wait until something is due or has come, or for `wake`, and return any readings."""
        paths = {port.fileno(): path for path, port in self._ports.items()}
        ready, _, _ = select.select([self._bell, *paths], [], [], self._wait_s())
        if self._bell in ready:
            os.read(self._bell, READ_BYTES)
        readings = [polled for number in ready if number in paths for polled in self._receive(paths[number])]
        while self._broken:
            self._drop(self._broken.pop())
        if not self._link.complete and self._now_ms() >= self._search_ms:
            self._search()
        self._link.attend(self._attention)
        return readings + self._link.advance(self._now_ms())

    def close(self) -> None:
        for path in list(self._ports):
            self._drop(path)
        os.close(self._bell)
        os.close(self._bell_push)

    def _wait_s(self) -> float:
        due_ms = self._link.next_deadline_ms
        if not self._link.complete:
            due_ms = min(due_ms, self._search_ms)
        return 0 if self._broken else max(0, due_ms - self._now_ms()) / 1000

    def _search(self) -> None:
        self._search_ms = self._now_ms() + SEARCH_EVERY_MS
        refusals = {}
        for path in self._paths or find_picos():
            if path not in self._ports and (why := self._open(path)):
                refusals[path] = why
                if why != self._refusals.get(path):
                    log.warning("Cannot open %s: %s", path, why)
        self._refusals = refusals

    def _open(self, path: str) -> str | None:
        """Why not, if it will not open."""
        try:
            self._ports[path] = open_port(path)
        except PORT_ERRORS as error:
            return diagnosis.serial_trouble(error)
        self._link.opened(path, self._now_ms())
        return None

    def _receive(self, path: str) -> list[Polled]:
        try:
            data = self._ports[path].read(READ_BYTES)
        except PORT_ERRORS:
            self._broken.add(path)
            return []
        return self._link.received(path, data, self._now_ms())

    def _send(self, path: str, data: bytes) -> None:
        try:
            send_frame(self._ports[path], data)
        except PORT_ERRORS:
            self._broken.add(path)

    def _drop(self, path: str) -> None:
        close_port(self._ports.pop(path))
        self._link.closed(path, self._now_ms())


@contextmanager
def open_hubs(
    wiring: Wiring, paths: Sequence[str], now_ms: Callable[[], int], gain_db: int = DEFAULT_GAIN_DB
) -> Iterator[Hubs]:
    """With no paths, every Pico on USB is tried. A missing hub is no error: it may be plugged in later."""
    hubs = Hubs(wiring, paths, now_ms, gain_db)
    try:
        yield hubs
    finally:
        hubs.close()


class SerialCables:
    def __init__(self, paths: Sequence[str]) -> None:
        """With no paths, every Pico on USB is tried."""
        self._paths = paths
        self._ports: dict[str, Serial] = {}

    def now_us(self) -> int:
        return time.monotonic_ns() // 1000

    def sleep_ms(self, duration_ms: int) -> None:
        time.sleep(duration_ms / 1000)

    def connect(self) -> Mapping[str, str | None]:
        return {path: self._open(path) for path in self._paths or find_picos()}

    def send(self, path: str, data: bytes) -> None:
        try:
            if path in self._ports:
                send_frame(self._ports[path], data)
        except PORT_ERRORS:
            close_port(self._ports.pop(path))

    def receive(self, path: str, until_ms: int) -> bytes:
        wait_s = max(0, until_ms / 1000 - time.monotonic())
        if path not in self._ports:
            time.sleep(wait_s)
            return b""
        with suppress(*PORT_ERRORS):
            port = self._ports[path]
            return port.read(READ_BYTES) if select.select([port], [], [], wait_s)[0] else b""
        close_port(self._ports.pop(path))
        return b""

    def close(self) -> None:
        while self._ports:
            close_port(self._ports.popitem()[1])

    def _open(self, path: str) -> str | None:
        try:
            if path not in self._ports:
                self._ports[path] = open_port(path)
        except PORT_ERRORS as error:
            return diagnosis.serial_trouble(error)
        return None
