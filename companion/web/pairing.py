"""Pairs one browser with a page whose link is shown on the OLED.

The link holds a token. A browser that opens it is given a key, in a cookie, and may then take the link. From then on
the page opens only with both. The station knows only their digests.
"""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from hmac import compare_digest
from typing import Generic, TypeVar

from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from companion.contract.inputs import PageRequest
from companion.contract.owner import OwnerPage
from companion.contract.phones import SeatPage, digest
from companion.web.assets import static_files
from companion.web.client import StationClient
from companion.web.network import is_token, new_token
from companion.web.pages import Handler, Json, RefusalError, html_page, private

COOKIE = "key"

Page = TypeVar("Page", SeatPage, OwnerPage)


class PairedRoutes(ABC, Generic[Page]):
    """The routes of a page for one browser. Only a request with the right token and key reaches the station."""

    folder: str  # in this package. It also names the HTML file and the page's messages
    path: str  # a link is this and a token, in either case
    cookie_life_s: int | None = None  # None: until the browser closes

    def __init__(self, station: StationClient[PageRequest]) -> None:
        self._station = station

    def routes(self) -> list[BaseRoute]:
        """Return the page's routes. It also needs `asset_routes`."""

        def route(path: str, handler: Handler, method: str = "GET") -> Route:
            return Route(path, private(handler, lambda: self._station.words), methods=[method])

        return [
            *(route(path + "{token}", self._html) for path in (self.path, self.path.upper())),
            route(self.path + "{token}/state", self._state),
            *(route(f"{self.path}{{token}}/{handler.__name__}", handler, "POST") for handler in self._posts()),
            static_files(f"{self.path.rstrip('/')}-page", f"companion.web.{self.folder}"),
        ]

    @abstractmethod
    def _posts(self) -> Sequence[Handler]:
        """Return the handlers of POST requests. Each is served under its own name."""

    @abstractmethod
    def _find(self, link: str) -> Page:
        """Return the page whose token has this digest, whoever has taken it, or raise RefusalError."""

    @abstractmethod
    def _taken(self) -> RefusalError:
        """Return the refusal of a link that another browser has taken."""

    @abstractmethod
    def _as_json(self, page: Page) -> Json: ...

    async def _html(self, request: Request) -> Response:
        """Return the same HTML for every link, so that a preview of one shows nothing and takes nothing."""
        return html_page(self.folder, f"{self.folder}-page", self._station.words)

    async def _state(self, request: Request) -> Response:
        token, key = self._secrets(request)
        response = self._response(self._page(token, key))
        if key is None:
            # The browser gets its key before it takes the link, so an answer lost on the way cannot lock it out.
            path = self.path + token
            response.set_cookie(COOKIE, new_token(), self.cookie_life_s, path=path, httponly=True, samesite="strict")
        return response

    def _secrets(self, request: Request) -> tuple[str, str | None]:
        """Return the link's token, and the browser's key if it has one."""
        key = request.cookies.get(COOKIE, "")
        return request.path_params["token"].upper(), key if is_token(key) else None

    def _page(self, token: str, key: str | None) -> Page:
        """Return a page that is on offer, or that this key has taken."""
        page = self._find(digest(token))
        if page.key is not None and not (key and compare_digest(page.key, digest(key))):
            raise self._taken()
        return page

    def _response(self, page: Page) -> Response:
        return JSONResponse(self._as_json(page))
