"""Serves the record, seats' pages, the owner's and the teacher's from a thread of its own, beside the daemon."""

import logging
import select
import socket
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from threading import Event, Thread
from typing import TYPE_CHECKING

from companion.contract.errors import CompanionError
from companion.web.record.source import Source
from companion.web.seat.network import EVERY_ADDRESS, Lan
from companion.web.server import LOOPBACK, listen, server_for

if TYPE_CHECKING:
    from uvicorn import Server

log = logging.getLogger(__name__)


class LazyServer:
    """Loads the web stack when the first visitor comes, since at most tables none ever does."""

    def __init__(self, source: Source, listeners: list[socket.socket], address: str, lan: Lan) -> None:
        self._source, self._listeners, self._address, self._lan = source, listeners, address, lan
        self._stopping = Event()
        self._server: Server | None = None

    def serve(self, bell: socket.socket) -> None:
        try:
            self._serve(bell)
        except Exception:
            self._lan.listening = None
            log.exception("The pages are no longer being served. The game goes on without them.")
            for listener in self._listeners:
                listener.close()  # or visitors would wait at a door that nobody answers

    def _serve(self, bell: socket.socket) -> None:
        if bell in select.select([*self._listeners, bell], [], [])[0]:
            return
        from companion.web.owner.app import with_owner_page
        from companion.web.record.app import record_app
        from companion.web.teacher.app import with_teacher_page

        others = with_teacher_page(record_app(self._source, self._address), self._source, self._address)
        self._server = server_for(with_owner_page(others, self._source, self._address))
        if not self._stopping.is_set():
            self._server.run(self._listeners)

    def stop(self) -> None:
        self._lan.listening = None
        self._stopping.set()
        if self._server:
            self._server.should_exit = True


@contextmanager
def serving_record(source: Source, address: str, port: int, lan: Lan | None = None) -> Iterator[str | None]:
    """Gives the page's address. The page is a convenience: without its port, the game is refereed all the same."""
    lan = lan or Lan()
    if not (listeners := _listeners(address, port, lan.hotspot)):
        yield None
        return
    bell, rope = socket.socketpair()
    porter = LazyServer(source, listeners, address, lan)
    thread = Thread(target=porter.serve, args=[bell], name="record")
    with ExitStack() as sockets:
        for one in (*listeners, bell, rope):
            sockets.enter_context(one)
        lan.listening = bound = listeners[0].getsockname()[:2]
        thread.start()
        try:
            yield _url(*bound)
        finally:
            porter.stop()
            rope.send(b"!")
            thread.join()


def _listeners(address: str, port: int, hotspot: str | None) -> list[socket.socket]:
    """Listen on the chosen address. With a hotspot, also on its address and on loopback, which the HDMI screen uses."""
    listeners: list[socket.socket] = []
    for one in (address, LOOPBACK, hotspot) if hotspot else (address,):
        if {one, EVERY_ADDRESS}.isdisjoint(listener.getsockname()[0] for listener in listeners):
            try:
                listeners.append(listen(port, one, "--page-port", may_come_later=one == hotspot))
                port = listeners[0].getsockname()[1]
            except CompanionError as error:
                log.warning("The record is not being served%s. %s", f" on {one}" if hotspot else "", error)
    return listeners


def _url(address: str, port: int) -> str:
    if address in ("0.0.0.0", "::"):
        address = f"{socket.gethostname().partition('.')[0]}.local"
    return f"http://[{address}]:{port}/" if ":" in address else f"http://{address}:{port}/"
