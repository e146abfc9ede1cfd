"""Listens, and serves an application."""

import ctypes
import errno
import socket
import sys
from typing import TYPE_CHECKING

from companion.contract.errors import CompanionError

if TYPE_CHECKING:
    from starlette.types import ASGIApp
    from uvicorn import Server

LOOPBACK = "127.0.0.1"
BACKLOG = 64  # this many are accepted at a stroke, before any can be turned away
IP_FREEBIND = 15  # from ip(7)
M_MMAP_THRESHOLD, M_ARENA_MAX = -3, -8  # from mallopt(3)


def listen(port: int, address: str = LOOPBACK, option: str = "--port", may_come_later: bool = False) -> socket.socket:
    """Open a listening socket. Port 0 takes any free one. An address that `may_come_later` need not exist yet."""
    if not 0 <= port <= 65535:
        raise CompanionError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        if may_come_later:
            return _listen_ahead(address, port)
        return socket.create_server((address, port), family=socket.AF_INET6 if ":" in address else socket.AF_INET)
    except OSError as error:
        if error.errno not in (errno.EADDRINUSE, errno.EACCES):
            raise CompanionError(f"Cannot listen on {address}. Give one of this machine's own addresses.") from error
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise CompanionError(
            f"Cannot listen on port {port} of {address}: {cause}. Choose another with {option}."
        ) from error


def _listen_ahead(address: str, port: int) -> socket.socket:
    with socket.socket() as listener:
        listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.setsockopt(socket.IPPROTO_IP, IP_FREEBIND, 1)
        listener.bind((address, port))
        listener.listen()
        return listener.dup()


def make_room_for_pages() -> None:
    """For a process that referees too."""
    # A ruling gives up the interpreter at every write and drawing, and would wait 5 ms each time for a busy page.
    sys.setswitchinterval(0.0005)
    # Or glibc keeps, for each thread, the most that it ever used: a PIN's hash here, and a backup there.
    if mallopt := getattr(ctypes.CDLL(None), "mallopt", None):
        mallopt(M_MMAP_THRESHOLD, 128 * 1024)  # its usual value, which once set no longer grows
        mallopt(M_ARENA_MAX, 1)


def server_for(app: "ASGIApp") -> "Server":
    import uvicorn  # only now, so that listening costs no memory

    from companion.web.connections import Bounded
    from companion.web.guard import MAX_HEAD_BYTES

    config = uvicorn.Config(
        app,
        loop="asyncio",
        http=Bounded,
        ws="none",
        lifespan="off",
        log_level="error",
        server_header=False,
        access_log=False,  # a seat's link is a secret
        proxy_headers=False,
        backlog=BACKLOG,
        h11_max_incomplete_event_size=MAX_HEAD_BYTES,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
