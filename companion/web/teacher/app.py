"""The routes of the teacher's page. Whatever is not named in `outside` needs a session."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from functools import cache
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, PlainTextResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Receive, Scope, Send

from companion.contract.teacher import (
    EndGame,
    Job,
    NewDay,
    Pause,
    Resume,
    SetClock,
    SetGroup,
    SetLesson,
    TeacherCommand,
)
from companion.packs.csv_table import tidy
from companion.store.errors import StoreError
from companion.web.guard import Guard, read_object
from companion.web.pages import html_page
from companion.web.record.app import record_routes
from companion.web.record.hosts import OwnNames
from companion.web.record.page import Page
from companion.web.record.source import Source
from companion.web.seat.app import PRIVATE
from companion.web.teacher.approvals import Approvals
from companion.web.teacher.backups import PART_BYTES, Backups
from companion.web.teacher.desk import Desk, RefusedError, word
from companion.web.teacher.door import OUR_SCRIPT, Door, new_pin
from companion.web.teacher.network import PATH
from companion.web.teacher.report import Tally, standing
from companion.web.teacher.visits import Visits

log = logging.getLogger(__name__)

PACKAGE = "companion.web.teacher"
STATIC = "/teacher-page"
DO = f"{PATH}do/"
RECORD = f"{PATH}record"
JOINERS = dict.fromkeys((0x200C, 0x200D))  # unprintable alone, but part of Persian words and of some emoji
DAY_DIGITS = 9

Handler = Callable[[Request], Awaitable[Response]]


def with_teacher_page(others: ASGIApp, source: Source, address: str) -> ASGIApp:
    """`others` must serve the shared assets."""
    desk = Desk(source)

    async def refuse(request: Request, error: Exception) -> Response:
        if isinstance(error, RefusedError):
            if error.status == 401 and "text/html" in request.headers.get("accept", ""):  # a link was followed
                return RedirectResponse(f"{PATH}#record" if request.url.path == f"{RECORD}/" else PATH, 303, PRIVATE)
            return PlainTextResponse(desk.words.say(error.why), error.status, PRIVATE)
        log.error("The teacher's page could not use the disk: %s", error)
        return PlainTextResponse(desk.words.say(word("refused.unsaved")), 507, PRIVATE)

    handlers = dict.fromkeys((RefusedError, StoreError, OSError), refuse)
    ours = Guard(Starlette(routes=teacher_routes(desk), exception_handlers=handlers), OwnNames(address), PART_BYTES)

    async def app(scope: Scope, receive: Receive, send: Send) -> None:
        await (ours if scope["path"].lower().startswith(PATH.rstrip("/")) else others)(scope, receive, send)

    return app


def teacher_routes(desk: Desk) -> list[BaseRoute]:
    door, visits = Door(desk), Visits(desk)
    approvals = Approvals(desk, door)
    backups = Backups(desk, approvals)
    teacher = _Teacher(desk, door, visits, approvals, backups)
    outside = (door.unlock, door.card, door.lock)
    looks = (teacher.state, teacher.results, teacher.csv, approvals.waiting)
    changes = (teacher.command, teacher.regroup, backups.upload, backups.preview, backups.discard, approvals.cancel)
    with_card = (teacher.erase, teacher.pin, backups.backup, backups.restore)
    whole_record = cache(lambda: Page(desk.source, for_teacher=True))

    def record(request: Request) -> Page:
        door.admit(request)
        visits.note(request)
        return whole_record()

    def route(handler: Handler, method: str) -> Route:
        async def respond(request: Request) -> Response:
            if method == "POST" and OUR_SCRIPT not in request.headers:
                raise RefusedError(403, "malformed")
            if handler not in outside:
                door.admit(request, is_use=method == "POST")
                visits.note(request)
            response = await handler(request)
            response.headers.update(PRIVATE)
            return response

        return Route(DO + handler.__name__, respond, methods=[method])

    fronts = (PATH.rstrip("/"), PATH, PATH + "{code}")
    return [
        *(route(handler, "GET") for handler in looks),
        *(route(handler, "POST") for handler in (*outside, *changes, *with_card)),
        *record_routes(RECORD, record),
        *(Route(path, teacher.front) for front in fronts for path in (front, front.upper())),
        Mount(STATIC, StaticFiles(packages=[(PACKAGE, "static")])),
    ]


class _Teacher:
    def __init__(self, desk: Desk, door: Door, visits: Visits, approvals: Approvals, backups: Backups) -> None:
        self._desk, self._door, self._visits, self._approvals = desk, door, visits, approvals
        self._backups, self._archive = backups, desk.source.archive

    async def front(self, request: Request) -> Response:
        """The same for every visitor and every code."""
        response = html_page(PACKAGE, "teacher.html", "teacher", self._desk.words)
        response.headers.update(PRIVATE)
        return response

    async def state(self, request: Request) -> Response:
        state = standing(self._desk.view, self._desk.source.now_ms(), self._desk.words)
        return JSONResponse({**state, "others": self._visits.of_others(request), "kept": self._backups.kept()})

    async def results(self, request: Request) -> Response:
        day = _day_in(request) or self._desk.view.day.number
        return JSONResponse(self._tally().table(self._archive.days(), day, self._archive.results(day)))

    async def csv(self, request: Request) -> Response:
        day, tally = _day_in(request), self._tally()
        sheet = await asyncio.to_thread(lambda: tally.sheet(self._archive.days(), self._archive.results(day)))
        name = f"companion-results-day-{day}.csv" if day else "companion-results.csv"
        return Response(sheet, headers={"Content-Disposition": f'attachment; filename="{name}"'}, media_type="text/csv")

    async def command(self, request: Request) -> Response:
        sent = await read_object(request)
        await self._desk.ask(_command(sent))
        if sent["command"] != "clock":  # every page sends it as it opens
            self._visits.note(request, sent["command"])
        return JSONResponse({})

    async def regroup(self, request: Request) -> Response:
        """Correct the group of one result."""
        match await read_object(request):
            case {"day": int(day), "number": int(number), "group": group} if 0 < day < 10**DAY_DIGITS:
                async with self._desk.rewriting:
                    for result in self._archive.results(day):
                        if result.number == number:
                            await self._desk.ask(SetGroup(result, _label(group)))
                            self._visits.note(request, "regroup")
                            return JSONResponse({})
                raise RefusedError(404, "no-result")
        raise RefusedError(400, "malformed")

    async def erase(self, request: Request) -> Response:
        match await read_object(request):
            case {"pin": pin, "everything": bool(everything)}:
                await self._door.check(request, pin)
                await self._approvals.require(request, Job.ERASE_ALL if everything else Job.ERASE)
                await self._backups.erase(everything)
                return JSONResponse({})
        raise RefusedError(400, "malformed")

    async def pin(self, request: Request) -> Response:
        sent = await read_object(request)
        await self._door.check(request, sent.get("pin"))
        new = new_pin(sent.get("new"))
        await self._approvals.require(request, Job.PIN)
        return await self._door.set_pin(request, new)

    def _tally(self) -> Tally:
        return Tally(self._desk.source.boxes, self._desk.words)


def _day_in(request: Request) -> int | None:
    if (day := request.query_params.get("day", "")) and not (day.isdecimal() and len(day) <= DAY_DIGITS):
        raise RefusedError(400, "malformed")
    return int(day) if day else None


def _label(typed: object) -> str:
    if isinstance(typed, str) and tidy(typed).translate(JOINERS).isprintable():
        return tidy(typed)
    raise RefusedError(400, "unfit")


def _command(sent: dict[str, Any]) -> TeacherCommand:
    match sent:
        case {"command": "pause"}:
            return Pause()
        case {"command": "resume"}:
            return Resume()
        case {"command": "last-round" | "end" as how}:
            return EndGame(fairly=how == "last-round")
        case {"command": "new-day", "date": str(date)}:
            return NewDay(date)
        case {"command": "clock", "time": str(local_time)}:
            return SetClock(local_time)
        case {"command": "group", "group": group}:
            return SetLesson(group=_label(group))
        case {"command": "lesson", "minutes": minutes, "language": str(code), "speech": bool(speech), "box": str(box)}:
            if type(minutes) is int:
                return SetLesson(minutes, code, speech, box)
    raise RefusedError(400, "unfit")
