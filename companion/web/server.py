"""Listens, and serves an application."""

import errno
import socket

import uvicorn
from starlette.types import ASGIApp

from companion.contract.errors import CompanionError

LOOPBACK = "127.0.0.1"
MAX_CONNECTIONS = 200


def listen(port: int, address: str = LOOPBACK) -> socket.socket:
    """Port 0 takes any free one."""
    if not 0 <= port <= 65535:
        raise CompanionError(f"There is no port {port}. Choose one from 1024 to 65535.")
    try:
        return socket.create_server((address, port))
    except OSError as error:
        cause = "another program is using it" if error.errno == errno.EADDRINUSE else error.strerror
        raise CompanionError(
            f"Cannot listen on port {port} of {address}: {cause}. Choose another with --port."
        ) from error


def server_for(app: ASGIApp) -> uvicorn.Server:
    config = uvicorn.Config(
        app,
        loop="asyncio",
        http="h11",
        ws="none",
        lifespan="off",
        log_level="error",
        server_header=False,
        limit_concurrency=MAX_CONNECTIONS,
        timeout_graceful_shutdown=2,
    )
    return uvicorn.Server(config)
