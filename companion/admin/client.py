"""The service's side of the admin socket."""

import json
import socket
from pathlib import Path
from typing import Any

SOCKET_VARIABLE = "COMPANION_ADMIN"
PATIENCE_S = 300  # a Zero takes a while to check a package


def ask(address: str, request: dict[str, Any], file: Path | None = None) -> dict[str, Any]:
    """Return the answer to a request. A job that goes on after that leaves its outcome for `status`."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_S)
            connection.connect(address)
            connection.sendall(json.dumps(request).encode() + b"\n")
            if file:
                with file.open("rb") as stream:
                    connection.sendfile(stream)
            connection.shutdown(socket.SHUT_WR)
            with connection.makefile("rb") as answers:
                return dict(json.loads(answers.readline()))
    except (OSError, ValueError):
        return {"refused": "no-admin"}
