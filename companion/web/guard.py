"""Turns away requests that are too big, or that another site, or another name for this machine, has caused."""

import json
import socket
from collections.abc import Container, Mapping
from ipaddress import ip_address
from typing import Any
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

LOOPBACK_NAMES = ("127.0.0.1", "localhost", "::1")
MAX_HEAD_BYTES = 16384  # a browser's is under a thousand, with room for other programs' cookies on localhost
MAX_BODY_BYTES = 4096  # a move is under a hundred, and a checklist a few hundred
LONG_HEAD = f"The request's address and headers are over {MAX_HEAD_BYTES} bytes. Clear this site's cookies."
LONG_BODY = f"The request is over {MAX_BODY_BYTES} bytes. Send one move at a time."
HEADERS = {
    "Content-Security-Policy": "default-src 'self'; img-src 'self' data:; base-uri 'none'; frame-ancestors 'none'",
    "X-Content-Type-Options": "nosniff",
}
UNLESS_SET = {"Referrer-Policy": "same-origin", "Cache-Control": "no-cache"}


class OwnNames(Container[object]):
    """The hosts that a real table answers to: this machine's names, and any bare address.

    Another site can point a name of its own at this machine, but cannot give itself a bare address.
    """

    def __init__(self, address: str) -> None:
        name = socket.gethostname().lower()
        self._names = {"localhost", address.lower(), name, f"{name.partition('.')[0]}.local"}

    def __contains__(self, name: object) -> bool:
        try:
            ip_address(str(name))
        except ValueError:
            return name in self._names
        return True


class Guard:
    """Middleware that checks each request's Host, Origin and size, and adds security headers to each response."""

    def __init__(
        self, app: ASGIApp, hosts: Container[object] = LOOPBACK_NAMES, body_limits: Mapping[str, int] | None = None
    ) -> None:
        """Guard an application. `body_limits` gives the most bytes for paths that begin so, if not the usual."""
        self._app, self._hosts, self._body_limits = app, hosts, body_limits or {}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(HEADERS)
                for name, value in UNLESS_SET.items():
                    headers.setdefault(name, value)
            await send(message)

        refusal = self._refusal(Headers(scope=scope))
        answer = PlainTextResponse(refusal, 403) if refusal else self._too_big(scope) or self._app
        await answer(scope, receive, send_with_headers)

    def _refusal(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()  # a QR code spells it in capitals
        if _name_in(host) not in self._hosts:
            return "This page is not served under that Host. Open the address that the companion printed."
        if headers.get("origin", f"http://{host}").lower() != f"http://{host}":
            return "That request has another site as its Origin. Use the companion's own page."
        return None

    def _too_big(self, scope: Scope) -> PlainTextResponse | None:
        parts = [scope["raw_path"], scope["query_string"], *(part for header in scope["headers"] for part in header)]
        if sum(map(len, parts)) > MAX_HEAD_BYTES:
            return PlainTextResponse(LONG_HEAD, 431)
        limits = (most for start, most in self._body_limits.items() if scope["path"].lower().startswith(start))
        if int(Headers(scope=scope).get("content-length", 0)) > next(limits, MAX_BODY_BYTES):
            return PlainTextResponse(LONG_BODY, 413)
        return None


def _name_in(host: str) -> str | None:
    try:
        parts = urlsplit(f"//{host}")
    except ValueError:
        return None
    return parts.hostname if parts.netloc == host and "@" not in host else None


async def read_body(request: Request, most_bytes: int = MAX_BODY_BYTES) -> bytes:
    """Return a request's body, or nothing if it was cut short. Refuse one as soon as it is seen to be too long."""
    body = b""
    try:
        async for chunk in request.stream():
            body += chunk
            if len(body) > most_bytes:
                raise HTTPException(413, LONG_BODY)
    except ClientDisconnect:
        return b""
    return body


async def read_object(request: Request) -> dict[str, Any]:
    """Return a request's body as a JSON object, or refuse it."""
    try:
        found = json.loads(await read_body(request))
    except (ValueError, RecursionError):
        found = None
    if not isinstance(found, dict):
        raise HTTPException(400, "The request is not a JSON object. Reload the page and try again.")
    return found
