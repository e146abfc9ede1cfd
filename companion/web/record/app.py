"""The record's routes. They take only GET, and cannot reach the station. Seats' pages are served beside them."""

from collections.abc import Awaitable, Callable
from hashlib import sha256

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from companion.contract.errors import CompanionError
from companion.contract.inputs import PageRequest
from companion.engine.referee.latest import Latest
from companion.station import Snapshot, words_for
from companion.web.assets import asset_routes
from companion.web.guard import Guard
from companion.web.pages import html_page
from companion.web.record.hosts import OwnNames
from companion.web.record.page import Json, NoSuchMoveError, Page, SealedError
from companion.web.record.source import Source
from companion.web.seat.app import seat_routes

PACKAGE = "companion.web.record"
STATUSES: dict[type, int] = {SealedError: 403, NoSuchMoveError: 404}


class _RealTable:
    def __init__(self, source: Source) -> None:
        self._source = source

    def snapshot(self) -> Snapshot | None:
        return self._source.snapshot

    def post(self, request: PageRequest) -> None:
        self._source.post(request)


def record_app(source: Source, address: str) -> ASGIApp:
    page, seats = Page(source), seat_routes(_RealTable(source), words_for(source.boxes))
    routes = [*record_routes("", lambda request: page), *seats, *asset_routes()]
    return Guard(Starlette(routes=routes), OwnNames(address))


def record_routes(prefix: str, page_for: Callable[[Request], Page]) -> list[BaseRoute]:
    async def front(request: Request) -> Response:
        return html_page(PACKAGE, "record.html", "record-page", page_for(request).words())

    def picture(request: Request) -> Json:
        index = request.path_params["index"]
        if not (index.isdecimal() and len(index) < 10):
            raise HTTPException(404, "There is no such move. Reload the page.")
        return page_for(request).picture(int(index))

    return [
        Route(f"{prefix}/", front),
        Route(f"{prefix}/live", _json(lambda request: page_for(request).live())),
        Route(f"{prefix}/timeline", _json(lambda request: page_for(request).timeline())),
        Route(f"{prefix}/timeline/{{index}}", _json(picture)),
        Mount("/record", StaticFiles(packages=[(PACKAGE, "static")])),
    ]


def _json(make: Callable[[Request], Json]) -> Callable[[Request], Awaitable[Response]]:
    encoded: Latest[tuple[bytes, str]] = Latest()  # every open page asks for the same board, which is slow to encode

    async def respond(request: Request) -> Response:
        try:
            made = make(request)
        except CompanionError as error:
            raise HTTPException(STATUSES.get(type(error), 503), str(error)) from error
        body, tag = encoded.of(lambda: _with_tag(made), made)
        if request.headers.get("if-none-match") == tag:
            return Response(status_code=304, headers={"ETag": tag})
        return Response(body, headers={"ETag": tag}, media_type=JSONResponse.media_type)

    return respond


def _with_tag(made: Json) -> tuple[bytes, str]:
    body = bytes(JSONResponse(made).body)
    return body, f'"{sha256(body).hexdigest()[:32]}"'
