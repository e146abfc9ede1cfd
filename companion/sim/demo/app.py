"""The demo's routes. Everything runs on one event loop, and a table's clock runs only while a page is open on it."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Mapping
from contextlib import suppress
from html import escape
from importlib.resources import files
from pathlib import Path
from random import Random
from typing import Any

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp

from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.sim.demo.doors import Door
from companion.sim.demo.guide import Guide
from companion.sim.demo.kiosk import KioskSession
from companion.sim.demo.moves import make_move
from companion.sim.demo.phones import Loopback, Switchboard
from companion.sim.demo.scenery import Scenery
from companion.sim.demo.session import FIRST_BUILD, Session, furniture_file
from companion.station import words_for
from companion.store.archive import Archive
from companion.web.assets import asset_routes
from companion.web.guard import Guard, read_object
from companion.web.record.app import record_routes
from companion.web.record.page import Page
from companion.web.record.source import Source
from companion.web.seat.app import seat_routes

FRAME_S = 0.04
LONGEST_STEP_MS = 1000  # a table that nobody was looking at does not rush to catch up
STATIC = files("companion.sim.demo") / "static"


class Live:
    """A session that keeps up with a clock."""

    def __init__(self, session: Session, clock_s: Callable[[], float]) -> None:
        self.session, self.scenery = session, Scenery(session)
        self._guide = Guide(session) if session.door.staged else None
        self._source = Source([session.door.box], session.table.kit.layout, Archive(session.store_path))
        self._page = Page(self._source)
        self._clock_s, self._then_ms = clock_s, round(clock_s() * 1000)

    def catch_up(self) -> None:
        now_ms = round(self._clock_s() * 1000)
        passed_ms, self._then_ms = now_ms - self._then_ms, now_ms
        self.session.advance(min(passed_ms, LONGEST_STEP_MS))

    def now(self) -> dict[str, Any]:
        now = self.scenery.now()
        if self._guide is None:
            return {**now, "guide": None}
        clicks = now["cues"] if self._guide.strayed else []  # a pointing hand would lead away from the story
        desk = now["desk"] if self._guide.strayed or not now["desk"] else {**now["desk"], "buttons": []}
        return {**now, "cues": clicks, "desk": desk, "guide": self._guide.now()}

    def move(self, move: Mapping[str, object]) -> None:
        if self._guide and move.get("do") == "go-on":
            self._guide.go_on()
            return
        if self._guide:
            self._guide.strayed = True
        make_move(self.session, move)

    def record(self) -> Page:
        self.catch_up()
        self._source.snapshot = self.session.snapshot
        return self._page


class Demo:
    def __init__(
        self, doors: Mapping[str, Door], folder: Path, chance: Random, clock_s: Callable[[], float] = time.monotonic
    ) -> None:
        self.is_stopping: Callable[[], bool] = lambda: False
        self._doors, self._folder, self._chance, self._clock_s = doors, folder, chance, clock_s
        self._live: dict[str, Live] = {}
        self._network = Loopback()

    def app(self) -> ASGIApp:
        words = words_for(door.box for door in self._doors.values())
        routes = [
            Route("/", self._front_page),
            Route("/table/{door}", self._table_page),
            Route("/table/{door}/events", self._events),
            Route("/table/{door}/moves", self._move, methods=["POST"]),
            *record_routes("/table/{door}/record", lambda request: self._table(request).record()),
            *seat_routes(Switchboard(self._sessions), words),
            Mount("/demo", StaticFiles(packages=[("companion.sim.demo", "static")])),
        ]
        return Guard(Starlette(routes=[*routes, *asset_routes()]))

    def close(self) -> None:
        for live in self._live.values():
            live.session.close()

    async def _front_page(self, request: Request) -> Response:
        doors = "".join(_door(door, number) for number, door in enumerate(self._doors.values()))
        return HTMLResponse((STATIC / "front.html").read_text("utf-8").replace("<!-- doors -->", doors))

    async def _table_page(self, request: Request) -> Response:
        self._table(request)
        return HTMLResponse((STATIC / "table.html").read_text("utf-8"))

    async def _events(self, request: Request) -> Response:
        return StreamingResponse(self._changes(self._table(request)), media_type="text/event-stream")

    async def _changes(self, live: Live) -> AsyncIterator[str]:
        """Each message is the whole table, so a page that has missed some needs only the next."""
        yield f"retry: 500\nevent: fixed\ndata: {json.dumps(live.scenery.fixed())}\n\n"
        sent = None
        while not self.is_stopping():
            try:
                live.catch_up()
                now = f"event: now\ndata: {json.dumps(live.now())}\n\n"
            except CompanionError as error:
                now = f"event: trouble\ndata: {json.dumps(str(error))}\n\n"
            if now != sent:
                yield (sent := now)
            await asyncio.sleep(FRAME_S)

    async def _move(self, request: Request) -> Response:
        move = await read_object(request)
        live = self._table(request)
        try:
            live.catch_up()
            live.move(move)
        except CompanionError as error:
            raise HTTPException(400, str(error)) from error
        return Response(status_code=204)

    def _table(self, request: Request) -> Live:
        door = self._doors.get(request.path_params["door"])
        if door is None:
            raise HTTPException(404, "There is no such table. Go to the front page and choose one.")
        self._network.origin = f"http://{request.url.netloc}"
        return self._open(door)

    def _sessions(self) -> list[Session]:
        """After a restart, a seat's page may come back before its table's does."""
        for door in self._doors.values():
            if not door.staged and furniture_file(self._folder, door).exists():
                with suppress(HTTPException):  # that table's own page says what is wrong with it
                    self._open(door)
        return [live.session for live in self._live.values()]

    def _open(self, door: Door) -> Live:
        if door.id not in self._live:
            try:
                session = (KioskSession if door.kiosk else Session)(door, self._folder, self._chance, self._network)
                self._live[door.id] = Live(session, self._clock_s)
            except CompanionError as error:
                raise HTTPException(500, str(error)) from error
        return self._live[door.id]


def _door(door: Door, number: int) -> str:
    words, box = words_for([door.box]), door.box
    cover = box.game.demo_board(box.pack, load_layout(FIRST_BUILD)).art.cover
    art = "".join(f'<img alt="" src="/art/{escape(cover[(3 * number + n) % len(cover)])}.svg">' for n in range(3))
    slim = " slim" if door.kiosk else ""
    return (
        f'<a class="door{slim}" href="/table/{door.id}"><span class="cards">{art}</span>'
        f"<h2>{escape(words.say(door.title))}</h2><p>{escape(words.say(door.text))}</p></a>"
    )
