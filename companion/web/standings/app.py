"""The routes of the standings. They stand beside a record's, and are open to whoever may read its results."""

import asyncio
from collections.abc import Callable, Sequence

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Route

from companion.contract.avatars import AVATARS, avatar_name
from companion.contract.errors import CompanionError
from companion.contract.prompt import message
from companion.contract.stored_games import Summary
from companion.engine.box import by_game
from companion.web.assets import static_files
from companion.web.pages import csv_response, html_page
from companion.web.record.page_json import RecordPage
from companion.web.standings.table import standings

COLUMNS = ("avatar", "played", "won", "points")
MOST_DIGITS = 9


def standings_routes(prefix: str, page_for: Callable[[Request], RecordPage]) -> list[BaseRoute]:
    """Return the routes under a record's prefix. `from`, `to` and `game` in the query pick the games."""

    async def front(request: Request) -> Response:
        return html_page("standings", "standings-page", page_for(request).words())

    async def as_json(request: Request) -> Response:
        page = page_for(request)
        say, games = page.words().say, await _finished_games(page)
        names = {game: say(box.game.info.name) for game, box in by_game(page.source.boxes).items()}
        rows = [
            {**vars(total), "name": say(avatar_name(total.avatar)), "picture": AVATARS[total.avatar]}
            for total in standings(_picked(games, request, page))
        ]
        listed = [{"number": game.number, "date": game.date, "game": game.game} for game in games]
        return JSONResponse({"language": page.words().language, "names": names, "games": listed, "rows": rows})

    async def as_csv(request: Request) -> Response:
        page = page_for(request)
        words, totals = page.words(), standings(_picked(await _finished_games(page), request, page))
        headings = [words.say(message(f"standings-page.{column}")) for column in COLUMNS]
        rows = [
            [words.say(avatar_name(each.avatar)), *map(str, (each.played, each.won, each.points))] for each in totals
        ]
        return csv_response("companion-standings.csv", [headings, *rows], words)

    return [
        Route(f"{prefix}/standings", front),
        Route(f"{prefix}/standings.json", as_json),
        Route(f"{prefix}/standings.csv", as_csv),
        static_files("/standings-page", "companion.web.standings"),
    ]


async def _finished_games(page: RecordPage) -> list[Summary]:
    """Return the games that have ended, and had an avatar. A kiosk keeps its results for the teacher."""
    if page.is_for_pupils:
        raise HTTPException(403, page.words().say(message("standings-page.teachers")))
    try:
        games = await asyncio.to_thread(page.source.archive.with_avatars)
    except CompanionError as error:
        raise HTTPException(503, str(error)) from error
    return [game for game in games if game.result and game.result.over]


def _picked(games: Sequence[Summary], request: Request, page: RecordPage) -> list[Summary]:
    """Return the games of the span that a request asks for. Its two ends may come in either order."""
    query = request.query_params
    ends = query.get("from") or "0", query.get("to") or "9" * MOST_DIGITS
    if not all(end.isdecimal() and len(end) <= MOST_DIGITS for end in ends):
        raise HTTPException(400, page.words().say(message("standings-page.bad-span")))
    first, last = sorted(map(int, ends))
    return [game for game in games if first <= game.number <= last and query.get("game") in (None, "", game.game)]
