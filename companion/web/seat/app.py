"""The routes of a seat's page."""

from collections.abc import Sequence
from hmac import compare_digest

from starlette.requests import Request
from starlette.responses import Response

from companion.contract.inputs import PageRequest
from companion.contract.phones import SeatPage
from companion.modes.device import WAKING
from companion.modes.trouble import UNSAVED
from companion.web.client import StationClient
from companion.web.guard import read_object
from companion.web.network import SEAT_PATH
from companion.web.pages import Handler, Json, RefusalError
from companion.web.pairing import PairedRoutes
from companion.web.seat.page_json import checked_ticks, seat_json


class SeatRoutes(PairedRoutes[SeatPage]):
    """Serves every seat's page, each under its own token."""

    folder, path = "seat", SEAT_PATH
    cookie_life_s = 90 * 24 * 3600  # a game put away before the holidays can be finished after them

    def __init__(self, station: StationClient[PageRequest]) -> None:
        super().__init__(station)
        self._awaited: set[str] = set()  # the tokens for which the station has yet to answer

    async def take(self, request: Request) -> Response:
        """Pair this browser with the link."""
        token, key = self._secrets(request)
        page = self._page(token, key)
        if key is None:
            raise RefusalError(400, "web.no-cookie")
        return self._response(page) if page.key else await self._ask(PageRequest(token, key), page)

    async def ticks(self, request: Request) -> Response:
        """Send the items that the seat has ticked."""
        token, key = self._secrets(request)
        sent = await read_object(request)
        page = self._page(token, key)
        if key is None or page.key is None:
            raise RefusalError(409, "web.not-taken")
        return await self._ask(PageRequest(token, key, checked_ticks(page.content, sent.get("ticks"))), page)

    async def answer(self, request: Request) -> Response:
        """Send the seat's yes or no to the table's request."""
        token, key = self._secrets(request)
        sent = await read_object(request)
        page = self._page(token, key)
        if key is None or page.request is None or sent.get("request") != page.request.id:
            raise RefusalError(409, "seat-page.not-asked")
        return await self._ask(PageRequest(token, key, answer=(page.request.id, sent.get("yes") is True)), page)

    def _posts(self) -> Sequence[Handler]:
        return self.take, self.ticks, self.answer

    def _find(self, link: str) -> SeatPage:
        if (snapshot := self._station.snapshot) is None or snapshot.screen in (WAKING, UNSAVED):
            raise RefusalError(503, "seat-page.not-ready")
        pages = [page for known, page in snapshot.private.pages.items() if compare_digest(known, link)]
        if not pages:
            raise RefusalError(404, "seat-page.no-such-link")
        return pages[0]

    def _taken(self) -> RefusalError:
        return RefusalError(403, "seat-page.taken")

    def _as_json(self, page: SeatPage) -> Json:
        return seat_json(page, self._station.words)

    async def _ask(self, request: PageRequest, before: SeatPage) -> Response:
        """Send a request, and return the page once it has changed. A link has only one request out at a time."""

        def changed() -> SeatPage | None:
            return page if (page := self._page(request.token, request.key)) != before else None

        if request.token in self._awaited:
            raise RefusalError(429, "seat-page.busy")
        self._awaited.add(request.token)
        try:
            return self._response(await self._station.ask(request, changed))
        finally:
            self._awaited.remove(request.token)
