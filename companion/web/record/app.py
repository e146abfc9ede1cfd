"""The record's routes. They take only GET, and cannot reach the station."""

from collections.abc import Callable
from hashlib import sha256

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from companion.contract.errors import CompanionError
from companion.engine.referee.latest import Latest
from companion.web.assets import static_files
from companion.web.pages import Handler, Json, html_page
from companion.web.record.page_json import NoSuchMoveError, RecordPage, SealedError
from companion.web.standings.app import standings_routes

STATUSES: dict[type, int] = {SealedError: 403, NoSuchMoveError: 404}


def record_routes(prefix: str, page_for: Callable[[Request], RecordPage]) -> list[BaseRoute]:
    """Return the routes of a record and its standings, under a prefix. They also need `asset_routes`."""

    async def front(request: Request) -> Response:
        return html_page("record", "record-page", page_for(request).words())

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
        static_files("/record", "companion.web.record"),
        *standings_routes(prefix, page_for),
    ]


def _json(make: Callable[[Request], Json]) -> Handler:
    """Return a handler that sends what `make` gives, or 304 if the browser has it already."""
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
