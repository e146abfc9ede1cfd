"""Runs the week in this process, as the daemon would: a store on disk, the OLED drawn, and the pages served."""

import re
import traceback
from collections import Counter
from collections.abc import Sequence
from contextlib import nullcontext
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from companion.config.builds import builds, load_layout
from companion.contract.classroom import Pin
from companion.engine.box import Box
from companion.screens.painter import Painter
from companion.sim.week.school import DAYS, DeadEndError, School
from companion.station import Snapshot, words_for
from companion.store.archive import Archive
from companion.store.backup import open_backup
from companion.store.database import open_store
from companion.web.record.serving import serving_record
from companion.web.record.source import Source
from companion.web.server import LOOPBACK
from companion.web.teacher import pins
from collections.abc import Iterator, Sequence
from itertools import zip_longest
from companion.contract.classroom import Ending, Result
from companion.engine.box import Box, by_game
from companion.engine.referee.position import Position
from companion.store.archive import Archive
import json
from http.client import HTTPConnection, HTTPResponse
from urllib.parse import urlsplit
from companion.contract.errors import CompanionError

DRAWN_EVERY = 20  # snapshots. Drawing them all would be most of the work
VISITED_EVERY = 400
FAILURES = ("crashes", "dead_ends", "lost_results", "not_resumed", "erased")
PIN = "402816"
PUBLIC = ("/", "/live", "/timeline", "/teacher/")
TEACHERS = tuple(f"/teacher/do/{name}" for name in ("state", "results", "csv"))
TIMEOUT_S = 60
Outcome = tuple[str, int, tuple[int | None, ...], tuple[int, ...], int]


class Onlookers:
    def __init__(self, source: Source, url: str | None) -> None:
        self.visitor = Visitor(url) if url else None
        self._source, self._seen = source, 0
        self._painter = Painter(words_for(source.boxes), source.layout)

    def watch(self, snapshot: Snapshot) -> None:
        self._source.snapshot, self._seen = snapshot, self._seen + 1
        if self._seen % DRAWN_EVERY == 0:
            self._painter.in_language(snapshot.language).paint(snapshot.panel)
        if self.visitor and self._seen % VISITED_EVERY == 0:
            self.visitor.look()


def run_week(boxes: Sequence[Box], games: int, fidgets: int, seed: int, pages: bool = True) -> dict[str, Any]:
    with TemporaryDirectory() as folder:
        store = Path(folder) / "week.db"
        archive = Archive(store)
        with open_store(store) as opened:
            opened.commit([Pin(pins.hashed(PIN))])
        source = Source(boxes, load_layout(builds()[-1]), archive)
        with serving_record(source, LOOPBACK, 0) if pages else nullcontext() as url:
            onlookers = Onlookers(source, url)
            school, rss_mb = School(boxes, store, seed, onlookers.watch), []
            fitted, trouble = _fitted(archive), None
            try:
                school.run(games, fidgets, lambda: rss_mb.append(_memory_mb("VmRSS")))
                if onlookers.visitor:
                    onlookers.visitor.look()
                    open_backup(store)[0].close()  # for the peak of memory
            except Exception as error:  # a crash is a finding too
                school.tally["dead_ends" if isinstance(error, DeadEndError) else "crashes"] += 1
                trouble = traceback.format_exc()
        tally, peak_mb = school.tally, _memory_mb("VmHWM")
        tally["lost_results"] = lost_results(archive, boxes, tally["games"])
        tally["erased"] = len(fitted - _fitted(archive))
        return {
            **{key: tally[key] for key in ("games", "fidgets", "plug_pulls", *FAILURES)},
            "gave_up": dict(school.gave_up),
            "days": len(archive.days()),
            "endings": dict(Counter(result.ending.value for result in archive.results())),
            "pages_served": onlookers.visitor.served if onlookers.visitor else 0,
            "rss_mb": [rss_mb[max(0, len(rss_mb) * day // DAYS - 1)] for day in range(1, DAYS + 1) if rss_mb],
            "peak_rss_mb": peak_mb,
            "trouble": trouble,
        }


def _fitted(archive: Archive) -> set[object]:
    return {*archive.shelf().tags, archive.classroom().card}


def _memory_mb(name: str) -> float:
    """0 where there is no /proc to ask."""
    status = Path("/proc/self/status")
    found = re.search(rf"{name}:\s*([0-9]+) kB", status.read_text()) if status.exists() else None
    return round(int(found[1]) * 1024 / 1e6, 1) if found else 0



class Visitor:
    def __init__(self, url: str) -> None:
        self.served = 0
        self._address = urlsplit(url).netloc
        self._cookies = ""

    def look(self) -> None:
        for path in PUBLIC:
            self._ask(path, (200, 403))  # the timeline is closed during a game
        if self._ask(TEACHERS[0], (200, 401)).status == 401:
            cookies = self._ask("/teacher/do/unlock", body=json.dumps({"pin": PIN})).headers.get_all("set-cookie", [])
            self._cookies = "; ".join(cookie.partition(";")[0] for cookie in cookies)
        for path in TEACHERS[1:]:
            self._ask(path)

    def _ask(self, path: str, statuses: tuple[int, ...] = (200,), body: str | None = None) -> HTTPResponse:
        connection = HTTPConnection(self._address, timeout=TIMEOUT_S)
        try:
            connection.request("POST" if body else "GET", path, body, {"cookie": self._cookies, "x-teacher": "1"})
            response = connection.getresponse()
            while response.read(2**16):  # in parts, since this process's memory is being measured
                pass
        finally:
            connection.close()
        if response.status not in statuses:
            raise CompanionError(f"The page {path} failed with status {response.status}. Report this as a bug.")
        self.served += response.status == 200
        return response


def lost_results(archive: Archive, boxes: Sequence[Box], games: int) -> int:
    """How many games have no result, a wrong one or one that was never closed."""
    results = archive.results()
    pairs = zip_longest(_replayed(archive, boxes), map(_stored, results))
    return max(sum(replayed != stored for replayed, stored in pairs), abs(games - len(results)))


def _stored(result: Result) -> Outcome | None:
    outcome = (result.game, result.players, result.points, result.winners, result.turns)
    return None if result.ending is Ending.UNFINISHED else outcome


def _replayed(archive: Archive, boxes: Sequence[Box]) -> Iterator[Outcome]:
    games = by_game(boxes)
    for number in range(1, archive.latest() + 1):
        journal = archive.journal(number)
        header = journal.header
        game = games[header.game].game(header.pack, header.setup)
        state = Position(game, journal).state
        if state.begun:
            result = game.result(state)
            yield header.game, header.setup.players, result.points, result.winners, result.turns

