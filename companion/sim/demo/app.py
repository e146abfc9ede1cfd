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

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response, StreamingResponse
from starlette.routing import Route
from starlette.types import ASGIApp

from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.sim.demo.kiosk import KioskSession
from companion.sim.demo.live import LiveTable
from companion.sim.demo.phones import AllTables, Loopback
from companion.sim.demo.scenarios import DemoScenario
from companion.sim.demo.session import FIRST_BUILD, Session, saved_file
from companion.station import words_for
from companion.web.assets import asset_routes, static_files
from companion.web.client import StationClient
from companion.web.guard import Guard, read_object
from companion.web.record.app import record_routes
from companion.web.seat.app import SeatRoutes

FRAME_S = 0.04
STATIC = files("companion.sim.demo") / "static"


class Demo:
    """The demo's application, which opens each scenario's table when it is first visited."""

    def __init__(
        self,
        scenarios: Mapping[str, DemoScenario],
        folder: Path,
        chance: Random,
        clock_s: Callable[[], float] = time.monotonic,
    ) -> None:
        self.is_stopping: Callable[[], bool] = lambda: False
        self._scenarios, self._folder, self._chance, self._clock_s = scenarios, folder, chance, clock_s
        self._live: dict[str, LiveTable] = {}
        self._network = Loopback()

    def app(self) -> ASGIApp:
        words = words_for(scenario.box for scenario in self._scenarios.values())
        tables = AllTables(self._sessions)
        routes = [
            Route("/", self._front_page),
            Route("/table/{scenario}", self._table_page),
            Route("/table/{scenario}/events", self._events),
            Route("/table/{scenario}/moves", self._move, methods=["POST"]),
            *record_routes("/table/{scenario}/record", lambda request: self._table(request).record()),
            *SeatRoutes(StationClient(words, tables.snapshot, tables.post)).routes(),
            static_files("/demo", "companion.sim.demo"),
        ]
        return Guard(Starlette(routes=[*routes, *asset_routes()]))

    def close(self) -> None:
        for live in self._live.values():
            live.session.close()

    async def _front_page(self, request: Request) -> Response:
        scenarios = "".join(_link(scenario, number) for number, scenario in enumerate(self._scenarios.values()))
        return HTMLResponse((STATIC / "front.html").read_text("utf-8").replace("<!-- scenarios -->", scenarios))

    async def _table_page(self, request: Request) -> Response:
        self._table(request)
        return HTMLResponse((STATIC / "table.html").read_text("utf-8"))

    async def _events(self, request: Request) -> Response:
        return StreamingResponse(self._changes(self._table(request)), media_type="text/event-stream")

    async def _changes(self, live: LiveTable) -> AsyncIterator[str]:
        """Yield server-sent events. Each is the whole table, so a page that has missed some needs only the next."""
        yield f"retry: 500\nevent: fixed\ndata: {json.dumps(live.page_json.fixed())}\n\n"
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

    def _table(self, request: Request) -> LiveTable:
        scenario = self._scenarios.get(request.path_params["scenario"])
        if scenario is None:
            raise HTTPException(404, "There is no such table. Go to the front page and choose one.")
        self._network.origin = f"http://{request.url.netloc}"
        return self._open(scenario)

    def _sessions(self) -> list[Session]:
        """Return the open tables, and open saved ones: after a restart, a seat's page may come back first."""
        for scenario in self._scenarios.values():
            if not scenario.staged and saved_file(self._folder, scenario).exists():
                with suppress(HTTPException):  # that table's own page says what is wrong with it
                    self._open(scenario)
        return [live.session for live in self._live.values()]

    def _open(self, scenario: DemoScenario) -> LiveTable:
        if scenario.id not in self._live:
            try:
                session = (KioskSession if scenario.kiosk else Session)(
                    scenario, self._folder, self._chance, self._network
                )
                self._live[scenario.id] = LiveTable(session, self._clock_s)
            except CompanionError as error:
                raise HTTPException(500, str(error)) from error
        return self._live[scenario.id]


def _link(scenario: DemoScenario, number: int) -> str:
    """Return a scenario's card on the front page, as HTML."""
    words, box = words_for([scenario.box]), scenario.box
    cover = box.game.demo_board(box.pack, load_layout(FIRST_BUILD)).art.cover
    art = "".join(f'<img alt="" src="/art/{escape(cover[(3 * number + n) % len(cover)])}.svg">' for n in range(3))
    return (
        f'<a class="scenario" href="/table/{scenario.id}"><span class="cards">{art}</span>'
        f"<h2>{escape(words.say(scenario.title))}</h2><p>{escape(words.say(scenario.text))}</p></a>"
    )
