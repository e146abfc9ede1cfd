"""A virtual table while a page is open on it: its clock, its record, and the guide through a staged dispute."""

from collections.abc import Callable, Mapping

from companion.contract.prompt import message
from companion.sim.demo.moves import make_move
from companion.sim.demo.page_json import TableJson
from companion.sim.demo.session import Session
from companion.station import words_for
from companion.store.archive import Archive
from companion.web.pages import Json
from companion.web.record.page_json import RecordPage
from companion.web.source import Source

LONGEST_STEP_MS = 1000  # a table that nobody was looking at does not rush to catch up


class DisputeGuide:
    """Leads a visitor through a staged dispute, a click a step."""

    def __init__(self, session: Session) -> None:
        self._session, self._steps = session, session.scenario.box.game.info.dispute
        self._words = words_for([session.scenario.box])
        self._done = 0
        self.strayed = False  # the visitor has touched the table since the last step
        self.go_on()

    def go_on(self) -> None:
        """Act out the next step, or the first after the last. If the visitor has meddled, replay from the start."""
        self._done = self._done % len(self._steps) + 1
        afresh = self.strayed or self._done == 1
        if afresh:
            self._session.set_stage()
        for step in self._steps[0 if afresh else self._done - 1 : self._done]:
            step.act(self._session.hands)
            self._session.advance(0)
        self.strayed = False

    def now(self) -> Json:
        say, count = self._words.say, len(self._steps)
        return {
            "story": say(message("hint.strayed") if self.strayed else self._steps[self._done - 1].story),
            "button": say(self._steps[self._done % count].button),
            "step": self._done,
            "steps": count,
        }


class LiveTable:
    """A session that keeps up with a clock."""

    def __init__(self, session: Session, clock_s: Callable[[], float]) -> None:
        self.session, self.page_json = session, TableJson(session)
        self._guide = DisputeGuide(session) if session.scenario.staged else None
        self._source = Source([session.scenario.box], session.table.config.layout, Archive(session.store_path))
        self._page = RecordPage(self._source)
        self._clock_s, self._then_ms = clock_s, round(clock_s() * 1000)

    def catch_up(self) -> None:
        """Run the table for the time that has passed."""
        now_ms = round(self._clock_s() * 1000)
        passed_ms, self._then_ms = now_ms - self._then_ms, now_ms
        self.session.advance(min(passed_ms, LONGEST_STEP_MS))

    def now(self) -> Json:
        """Return the whole table as it stands."""
        now = {**self.page_json.now(), "guide": self._guide and self._guide.now()}
        if self._guide and not self._guide.strayed:  # anything that glowed would lead away from the story
            now |= {"lit": [], "panel": now["panel"] and {**now["panel"], "buttons": []}}
        return now

    def move(self, move: Mapping[str, object]) -> None:
        if self._guide and move.get("do") == "go-on":
            self._guide.go_on()
            return
        if self._guide:
            self._guide.strayed = True
        make_move(self.session, move)

    def record(self) -> RecordPage:
        self.catch_up()
        self._source.snapshot = self.session.snapshot
        return self._page
