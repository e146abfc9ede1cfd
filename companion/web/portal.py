"""The hotspot's captive portal. Its name server gives the box's address for every name, so all HTTP comes here."""

from collections.abc import Callable

from starlette.responses import HTMLResponse, PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Receive, Scope, Send

APPLES = "<HTML><HEAD><TITLE>Success</TITLE></HEAD><BODY>Success</BODY></HTML>"
# What Android, Apple and Windows take to mean that there is no need to sign in.
SIGNED_IN: dict[str, Callable[[], Response]] = {
    "/generate_204": lambda: Response(status_code=204),
    "/gen_204": lambda: Response(status_code=204),
    "/hotspot-detect.html": lambda: HTMLResponse(APPLES),
    "/library/test/success.html": lambda: HTMLResponse(APPLES),
    "/connecttest.txt": lambda: PlainTextResponse("Microsoft Connect Test"),
    "/ncsi.txt": lambda: PlainTextResponse("Microsoft NCSI"),
}


class Portal:
    """Middleware that answers the portal's port, by leading to the panel's page.

    Once the hotspot has a password, probes are told that all is well. Phones then stay on it, and the page is opened
    in a real browser, which keeps its pairing as a sign-in window does not.
    """

    def __init__(self, app: ASGIApp, port: int, url: Callable[[], str | None], is_done: Callable[[], bool]) -> None:
        self._app, self._port, self._url, self._is_done = app, port, url, is_done

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["server"][1] != self._port:
            return await self._app(scope, receive, send)
        signed_in = SIGNED_IN.get(scope["path"]) if self._is_done() else None
        response = signed_in() if signed_in else RedirectResponse(self._url() or "/", 302)
        response.headers["Cache-Control"] = "no-store"
        return await response(scope, receive, send)
