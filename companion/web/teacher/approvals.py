"""Keeps a request waiting until the teacher has approved it with her card.

The job is then done by that same request, so there is no permit that another browser could copy or use first.
"""

import asyncio
import secrets
from dataclasses import dataclass

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from companion.contract.names import PAD
from companion.contract.teacher import Answer, Approve, Health, Job, Withdraw
from companion.web.teacher.client import TeacherClient, refusal, require_done
from companion.web.teacher.login import TAB_HEADER, Login

WAIT_S = 120  # to find the card and cross the room
LOOK_EVERY_S = 0.1
NUMBERS = range(1000, 10_000)


@dataclass
class _Waiting:
    tab: str  # the random name that the asking tab sends
    number: int
    is_cancelled: bool = False


class Approvals:
    """The one request that waits for the teacher's card, if there is one."""

    def __init__(self, station: TeacherClient, login: Login) -> None:
        self._station, self._login = station, login
        self._waiting: _Waiting | None = None

    async def require(self, request: Request, job: Job) -> None:
        """Return once the teacher has said yes. One request waits at a time, and no later one can take its place."""
        self._check_card()
        if self._waiting:
            raise refusal(409, "card-busy")
        waiting = self._waiting = _Waiting(request.headers[TAB_HEADER], secrets.choice(NUMBERS))
        ticket, until_ms = (
            self._station.post(Approve(job, waiting.number)),
            self._station.source.now_ms() + WAIT_S * 1000,
        )
        try:
            while (answer := self._station.answer(ticket)) is None:
                if waiting.is_cancelled or await request.is_disconnected():
                    raise refusal(409, "card-cancelled")
                if self._station.source.now_ms() >= until_ms:
                    raise refusal(403, "card-late")
                self._login.admit(request)  # "Lock" and a new PIN end the wait too
                self._check_card()
                await asyncio.sleep(LOOK_EVERY_S)
        finally:
            self._waiting = None
            if self._station.answer(ticket) not in (Answer.DONE, Answer.REFUSED):
                self._station.post(Withdraw(ticket))
        require_done(answer)

    async def waiting(self, request: Request) -> Response:
        """Return the number of the waiting request, to the tab that made it alone."""
        waiting = self._own(request)
        return JSONResponse({"number": waiting and waiting.number})

    async def cancel(self, request: Request) -> Response:
        if waiting := self._own(request):
            waiting.is_cancelled = True
        return JSONResponse({})

    def _own(self, request: Request) -> _Waiting | None:
        return self._waiting if self._waiting and self._waiting.tab == request.headers.get(TAB_HEADER) else None

    def _check_card(self) -> None:
        """Refuse if the card cannot be read. Nothing stands in for it, since a pupil could unplug the pad."""
        view = self._station.view
        if not view.has_card:
            raise refusal(409, "no-card")
        if any(reader.place == PAD and reader.health is Health.DEAD for reader in view.readers):
            raise refusal(409, "no-pad")
