"""Keeps a request waiting until its sender has shown, by taps of a card, that it is at the table."""

import asyncio
import time

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from companion.contract.teacher import Job
from companion.web.pages import RefusalError
from companion.web.panel.state import TAPS, Panel, Proof
from companion.web.teacher.login import TAB_HEADER

WAIT_S = 60
LOOK_EVERY_S = 0.05
CONTESTED_S = 5.0  # after two have asked at once, so that neither gets the taps that were meant for the other


class Proofs:
    """The one request that waits for taps. As with the teacher's card, that same request then does the job."""

    def __init__(self, panel: Panel) -> None:
        self._panel, self._closed_until_s = panel, 0.0

    async def require(self, request: Request, job: Job | None = None) -> None:
        """Return once the taps have come. With no job this is pairing, which ends if the table's own screen is back."""
        panel, tab = self._panel, request.headers[TAB_HEADER]
        if panel.proof and panel.proof.asker != tab:
            panel.proof.is_contested, self._closed_until_s = True, time.monotonic() + CONTESTED_S
        if time.monotonic() < self._closed_until_s:
            raise RefusalError(409, "panel-page.contested")
        card = panel.snapshot.private.teachers_card if panel.snapshot else None
        proof = panel.proof = Proof(tab, card)
        until_s = time.monotonic() + WAIT_S
        try:
            while proof.taps < TAPS or proof.is_contested:
                if proof.is_contested:
                    raise RefusalError(409, "panel-page.contested")
                if job is None and panel.is_watched:
                    raise RefusalError(409, "panel-page.in-use")
                if panel.proof is not proof or time.monotonic() > until_s or await request.is_disconnected():
                    raise RefusalError(403, "panel-page.no-taps")
                await asyncio.sleep(LOOK_EVERY_S)
        finally:
            if panel.proof is proof:
                panel.proof = None

    async def waiting(self, request: Request) -> Response:
        """Return how many taps have come, to the tab that is asking."""
        proof = self._own(request)
        return JSONResponse({"taps": proof and proof.taps})

    async def cancel(self, request: Request) -> Response:
        if self._own(request):
            self._panel.proof = None
        return JSONResponse({})

    def _own(self, request: Request) -> Proof | None:
        proof = self._panel.proof
        return proof if proof and proof.asker == request.headers.get(TAB_HEADER) else None
