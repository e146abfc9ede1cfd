"""The routes of the owner's page. Only a request with the right token and key gets as far as the station."""

import asyncio
from functools import cache
from hmac import compare_digest

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.contract.inputs import PageRequest
from companion.contract.owner import Choose, Name, OwnerCommand, OwnerPage
from companion.contract.phones import digest
from companion.contract.prompt import message
from companion.modes.kiosk.idle import LONG_TASK_MS, MINUTE_MS
from companion.screens.words import Words
from companion.station import words_for
from companion.web.guard import Guard, read_object
from companion.web.owner.names import tidied
from companion.web.owner.network import PATH
from companion.web.owner.sheets import Sheets
from companion.web.pages import RefusalError, html_page, words_now
from companion.web.record.hosts import OwnNames
from companion.web.record.source import Source
from companion.web.seat.app import ANSWER_WITHIN_S, COOKIE, LOOK_EVERY_S, private
from companion.web.seat.tokens import is_token, new_token

PACKAGE = "companion.web.owner"
STATIC = "/box-page"


def with_owner_page(others: ASGIApp, source: Source, address: str) -> ASGIApp:
    """A link is `/box/` and a token, in either case. `others` must serve the shared assets."""
    owner = _Owner(source)
    routes = [
        *(Route(path + "{token}", private(owner.front, owner.words)) for path in (PATH, PATH.upper())),
        Route(PATH + "{token}/sheet", private(owner.sheet, owner.words)),
        *(
            Route(f"{PATH}{{token}}/{handler.__name__}", private(handler, owner.words), methods=["POST"])
            for handler in (owner.take, owner.choose, owner.name)
        ),
        Mount(STATIC, StaticFiles(packages=[(PACKAGE, "static")])),
    ]
    ours = Guard(Starlette(routes=routes), OwnNames(address))

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (ours if scope["path"].lower().startswith((PATH, STATIC)) else others)(scope, receive, send)

    return app


class _Owner:
    def __init__(self, source: Source) -> None:
        self._source, self._words = source, words_for(source.boxes)
        self._sheets_in = cache(lambda words: Sheets(source.boxes, source.layout, words))
        self._turn = asyncio.Lock()  # answers are told apart by counting them, so one request is out at a time

    def words(self) -> Words:
        return words_now(self._words, self._source.snapshot)

    @property
    def _sheets(self) -> Sheets:
        return self._sheets_in(self.words())

    async def front(self, request: Request) -> Response:
        """The same for every link, so a preview of one shows nothing and takes nothing."""
        return html_page(PACKAGE, "owner.html", "owner-page", self.words())

    async def sheet(self, request: Request) -> Response:
        token, key = _secrets(request)
        response = JSONResponse(self._sheets.page(self._page(token, key)))
        if key is None:
            response.set_cookie(COOKIE, new_token(), path=PATH + token, httponly=True, samesite="strict")
        return response

    async def take(self, request: Request) -> Response:
        return await self._ask(request, None)

    async def choose(self, request: Request) -> Response:
        match await read_object(request):
            case {"choice": str(choice)}:
                return await self._ask(request, Choose(choice))
        raise RefusalError(400, "owner-page.malformed")

    async def name(self, request: Request) -> Response:
        match await read_object(request):
            case {"box": str(box), "lot": str() | None as lot, "name": name, "picture": str(picture)}:
                name = tidied(name)
                if lot is not None:
                    name = self._sheets.as_listed(self._page(*_secrets(request)), box, name)
                return await self._ask(request, Name(box, lot, name, picture))
        raise RefusalError(400, "owner-page.malformed")

    def _page(self, token: str, key: str | None) -> OwnerPage:
        """One that is on offer, or that this key has taken."""
        snapshot = self._source.snapshot
        page = snapshot.private.owner if snapshot else None
        if page is None or not compare_digest(page.link, digest(token)):
            raise self._refusal(404, "closed")
        if page.closed:
            raise self._refusal(404, f"closed-{page.closed}")
        if page.key is not None and not (key and compare_digest(page.key, digest(key))):
            raise self._refusal(403, "taken")
        return page

    def _refusal(self, status: int, why: str) -> RefusalError:
        """Say why the link does not open, and how to get another."""
        snapshot = self._source.snapshot
        way_back = "way-back-kiosk" if snapshot and snapshot.private.teacher else "way-back"
        reason = message(f"owner-page.{why}", minutes=LONG_TASK_MS // MINUTE_MS)
        return RefusalError(status, f"owner-page.{way_back}", why=reason)

    async def _ask(self, request: Request, command: OwnerCommand | None) -> Response:
        token, key = _secrets(request)
        if self._page(token, key).key is None and command:
            raise RefusalError(409, "web.not-taken")
        if key is None:
            raise RefusalError(400, "web.no-cookie")
        async with self._turn:
            heard = self._page(token, key).heard
            self._source.post(PageRequest(token, key, command=command))
            for _ in range(round(ANSWER_WITHIN_S / LOOK_EVERY_S)):
                if (page := self._page(token, key)).heard != heard:
                    if not page.granted:
                        raise RefusalError(409, "owner-page.moved-on")
                    return JSONResponse(self._sheets.page(page))
                await asyncio.sleep(LOOK_EVERY_S)
        raise RefusalError(503, "web.no-answer")


def _secrets(request: Request) -> tuple[str, str | None]:
    """A token copied from the OLED may have spaces where its lines broke."""
    key = request.cookies.get(COOKIE, "")
    return "".join(request.path_params["token"].upper().split()), key if is_token(key) else None
