"""The routes of the owner's page."""

import asyncio
from collections.abc import Sequence
from functools import cache
from hmac import compare_digest

from starlette.requests import Request
from starlette.responses import Response

from companion.contract.inputs import PageRequest
from companion.contract.owner import Choose, Name, OwnerCommand, OwnerPage
from companion.contract.prompt import message
from companion.modes.kiosk.idle import LONG_TASK_MS
from companion.modes.timer import MINUTE_MS
from companion.web.client import StationClient
from companion.web.guard import read_object
from companion.web.network import OWNER_PATH
from companion.web.owner.page_json import OwnerJson, stored_name, tidied
from companion.web.pages import Handler, Json, RefusalError
from companion.web.pairing import PairedRoutes
from companion.web.panel.app import paired
from companion.web.source import Source


class OwnerRoutes(PairedRoutes[OwnerPage]):
    """Serves the owner's page, of which at most one is open."""

    folder, path = "owner", OWNER_PATH

    def __init__(self, station: StationClient[PageRequest], source: Source) -> None:
        super().__init__(station)
        self._panel = source.panel
        self._json_in = cache(lambda words: OwnerJson(source.boxes, source.layout, words))
        self._lock = asyncio.Lock()  # answers are told apart by counting them, so one request is out at a time

    async def take(self, request: Request) -> Response:
        """Pair this browser with the link."""
        return await self._ask(request, None)

    async def choose(self, request: Request) -> Response:
        """Take one of the choices that the OLED offers."""
        match await read_object(request):
            case {"choice": str(choice)}:
                return await self._ask(request, Choose(choice))
        raise RefusalError(400, "owner-page.malformed")

    async def name(self, request: Request) -> Response:
        """Name a box, or one kind of card in it."""
        match await read_object(request):
            case {"box": str(box), "kind": str() | None as kind, "name": name, "picture": str(picture)}:
                name = tidied(name)
                if kind is not None:
                    name = stored_name(self._page(*self._secrets(request)), box, name, self._station.words)
                return await self._ask(request, Name(box, kind, name, picture))
        raise RefusalError(400, "owner-page.malformed")

    async def panel(self, request: Request) -> Response:
        """Make this browser the table's screen. Having taken the link, it has been at the table."""
        if self._page(*self._secrets(request)).key is None or self._panel is None:
            raise RefusalError(409, "web.not-taken")
        return paired(self._panel)

    def _posts(self) -> Sequence[Handler]:
        return self.take, self.choose, self.name, self.panel

    def _secrets(self, request: Request) -> tuple[str, str | None]:
        """Also drop any spaces, which a token copied from the OLED may have where its lines broke."""
        token, key = super()._secrets(request)
        return "".join(token.split()), key

    def _find(self, link: str) -> OwnerPage:
        snapshot = self._station.snapshot
        page = snapshot.private.owner if snapshot else None
        if page is None or not compare_digest(page.link, link):
            raise self._refusal(404, "closed")
        if page.closed:
            raise self._refusal(404, f"closed-{page.closed}")
        return page

    def _taken(self) -> RefusalError:
        return self._refusal(403, "taken")

    def _as_json(self, page: OwnerPage) -> Json:
        return self._json_in(self._station.words).page(page) | {"panel": self._panel is not None}

    def _refusal(self, status: int, why: str) -> RefusalError:
        """Return a refusal that says why the link does not open, and how to get another."""
        snapshot = self._station.snapshot
        way_back = "way-back-kiosk" if snapshot and snapshot.private.teacher else "way-back"
        reason = message(f"owner-page.{why}", minutes=LONG_TASK_MS // MINUTE_MS)
        return RefusalError(status, f"owner-page.{way_back}", why=reason)

    async def _ask(self, request: Request, command: OwnerCommand | None) -> Response:
        """Send a command, or with None take the link, and return the page once the station has heard."""

        def answered() -> OwnerPage | None:
            return page if (page := self._page(token, key)).heard != heard else None

        token, key = self._secrets(request)
        if self._page(token, key).key is None and command:
            raise RefusalError(409, "web.not-taken")
        if key is None:
            raise RefusalError(400, "web.no-cookie")
        async with self._lock:
            heard = self._page(token, key).heard
            page = await self._station.ask(PageRequest(token, key, command=command), answered)
        if not page.granted:
            raise RefusalError(409, "owner-page.moved-on")
        return self._response(page)
