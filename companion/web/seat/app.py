"""The routes of a seat's page. Only a request with the right token and key gets as far as the station."""

import asyncio
from collections.abc import Awaitable, Callable
from hmac import compare_digest
from typing import Protocol

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from companion.contract.inputs import PageRequest
from companion.contract.phones import SeatPage, digest
from companion.modes.device import WAKING
from companion.modes.trouble import UNSAVED
from companion.screens.words import Words
from companion.station import Snapshot
from companion.web.guard import read_object
from companion.web.pages import RefusalError, html_page, words_now
from companion.web.seat.sheets import as_json, checked_ticks
from companion.web.seat.tokens import PATH, is_token, new_token

__all__ = ["Table", "new_token", "seat_routes"]

PACKAGE = "companion.web.seat"
COOKIE = "key"
COOKIE_LIFE_S = 90 * 24 * 3600  # a game put away before the holidays can be finished after them
ANSWER_WITHIN_S = 3.0  # longer than an SD card stalls
LOOK_EVERY_S = 0.02
PRIVATE = {"Cache-Control": "no-store", "Referrer-Policy": "no-referrer", "X-Robots-Tag": "noindex"}

Handler = Callable[[Request], Awaitable[Response]]


class Table(Protocol):
    """Both are called on the web server's loop, and must not block it."""

    def snapshot(self) -> Snapshot | None:
        """The latest."""

    def post(self, request: PageRequest) -> None:
        """Hand this to the station, now or soon. What came of it is read from later snapshots."""


def seat_routes(table: Table, words: Words) -> list[BaseRoute]:
    """A link is `/seat/` and a token, in either case. The page also needs `asset_routes`."""
    seats = _Seats(table, words)
    return [
        *(Route(path + "{token}", private(seats.front, seats.words)) for path in (PATH, PATH.upper())),
        Route(PATH + "{token}/sheet", private(seats.sheet, seats.words)),
        Route(PATH + "{token}/take", private(seats.take, seats.words), methods=["POST"]),
        Route(PATH + "{token}/ticks", private(seats.ticks, seats.words), methods=["POST"]),
        Route(PATH + "{token}/answer", private(seats.answer, seats.words), methods=["POST"]),
        Mount("/seat-page", StaticFiles(packages=[(PACKAGE, "static")])),
    ]


def private(handler: Handler, words: Callable[[], Words]) -> Handler:
    async def respond(request: Request) -> Response:
        try:
            response = await handler(request)
        except RefusalError as refusal:
            response = refusal.response(words())
        except HTTPException as refusal:
            response = PlainTextResponse(refusal.detail, refusal.status_code)
        response.headers.update(PRIVATE)
        return response

    return respond


class _Seats:
    def __init__(self, table: Table, words: Words) -> None:
        self._table, self._words = table, words
        self._awaited: set[str] = set()  # the tokens for which the station has yet to answer

    def words(self) -> Words:
        return words_now(self._words, self._table.snapshot())

    async def front(self, request: Request) -> Response:
        """The same for every link, so a preview of one shows nothing and takes nothing."""
        return html_page(PACKAGE, "seat.html", "seat-page", self.words())

    async def sheet(self, request: Request) -> Response:
        token, key = _secrets(request)
        response = self._shown(self._page(token, key))
        if key is None:
            # The phone gets its key before it takes the link, so an answer lost on the way cannot lock it out.
            response.set_cookie(COOKIE, new_token(), COOKIE_LIFE_S, path=PATH + token, httponly=True, samesite="strict")
        return response

    async def take(self, request: Request) -> Response:
        token, key = _secrets(request)
        page = self._page(token, key)
        if key is None:
            raise RefusalError(400, "web.no-cookie")
        return self._shown(page if page.key else await self._ask(PageRequest(token, key), page))

    async def ticks(self, request: Request) -> Response:
        token, key = _secrets(request)
        sent = await read_object(request)
        page = self._page(token, key)
        if key is None or page.key is None:
            raise RefusalError(409, "web.not-taken")
        ticks = checked_ticks(page.content, sent.get("ticks"))
        return self._shown(await self._ask(PageRequest(token, key, ticks), page))

    async def answer(self, request: Request) -> Response:
        token, key = _secrets(request)
        sent = await read_object(request)
        page = self._page(token, key)
        if key is None or page.request is None or sent.get("request") != page.request.id:
            raise RefusalError(409, "seat-page.not-asked")
        return self._shown(
            await self._ask(PageRequest(token, key, answer=(page.request.id, sent.get("yes") is True)), page)
        )

    def _shown(self, page: SeatPage) -> Response:
        return JSONResponse(as_json(page, self.words()))

    def _page(self, token: str, key: str | None) -> SeatPage:
        """One that is on offer, or that this key has taken."""
        if (snapshot := self._table.snapshot()) is None or snapshot.screen in (WAKING, UNSAVED):
            raise RefusalError(503, "seat-page.not-ready")
        link = digest(token)
        pages = [page for known, page in snapshot.private.pages.items() if compare_digest(known, link)]
        if not pages:
            raise RefusalError(404, "seat-page.no-such-link")
        if pages[0].key is not None and not (key and compare_digest(pages[0].key, digest(key))):
            raise RefusalError(403, "seat-page.taken")
        return pages[0]

    async def _ask(self, request: PageRequest, before: SeatPage) -> SeatPage:
        """A link has one request with the station at a time, and one that changes nothing uses up the whole wait."""
        if request.token in self._awaited:
            raise RefusalError(429, "seat-page.busy")
        self._awaited.add(request.token)
        try:
            self._table.post(request)
            for _ in range(round(ANSWER_WITHIN_S / LOOK_EVERY_S)):
                if (page := self._page(request.token, request.key)) != before:
                    return page
                await asyncio.sleep(LOOK_EVERY_S)
        finally:
            self._awaited.remove(request.token)
        raise RefusalError(503, "web.no-answer")


def _secrets(request: Request) -> tuple[str, str | None]:
    key = request.cookies.get(COOKIE, "")
    return request.path_params["token"].upper(), key if is_token(key) else None
