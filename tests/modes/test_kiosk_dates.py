"""A kiosk's days, and the dates of its results, as the teacher's spreadsheet and page give them."""

import csv
import json
from dataclasses import replace
from io import StringIO

import pytest

from companion.contract.classroom import Day, GroupResult
from tests.web.school import school_in

HOUR_MS = 3_600_000
MONDAY, NEXT_MONDAY = "2027-01-11", "2027-01-18"


class Kiosk:
    def __init__(self, school):
        self.school, self.teacher, self.time_server = school, school.teacher(), ""
        school.rig.table.config = replace(school.rig.table.config, today=lambda: self.time_server)
        self.pull_plug()

    def play(self):
        self.school.play()
        self.school.tap_card()
        self.school.choose("stop")
        self.school.clear_table()

    def pull_plug(self):
        self.school.do(self.school.rig.restart)

    def wait(self, hours):
        self.school.do(self.school.rig.table.wait, int(hours * HOUR_MS))
        self.school.do(self.school.rig.press, "back")  # to light the panel
        self.teacher.unlock()

    def open_page(self, time):
        assert self.teacher.post("command", command="clock", time=time).status == 200

    def new_day(self, time):
        assert self.teacher.post("command", command="new-day", date=time).status == 200

    def rows(self):
        sheet = self.teacher.get("csv").text.decode("utf-8-sig")
        return sorted(csv.DictReader(StringIO(sheet)), key=lambda row: int(row["No."]))

    def results(self):
        return [(int(row["Day"]), row["Date"]) for row in self.rows()]

    def days(self):
        return [day["name"] for day in reversed(json.loads(self.teacher.get("results").text)["days"])]


@pytest.fixture
def kiosk(tmp_path):
    with school_in(tmp_path) as school:
        yield Kiosk(school)


@pytest.mark.slow
def test_after_a_week_switched_off_the_date_is_unknown_until_a_browser_gives_it(kiosk):
    kiosk.new_day(MONDAY)
    kiosk.play()
    kiosk.pull_plug()
    kiosk.play()
    kiosk.play()
    assert kiosk.results() == [(1, MONDAY), (1, ""), (1, "")]
    assert kiosk.days() == [f"Day 1 · first game on {MONDAY}"]
    assert kiosk.teacher.post("regroup", day=1, number=2, group="Otters").status == 200
    kiosk.open_page(f"{NEXT_MONDAY}T10:00")
    kiosk.play()
    assert kiosk.results() == [(1, MONDAY), *[(2, NEXT_MONDAY)] * 3]
    assert kiosk.days() == [f"Day 1 · {MONDAY}", f"Day 2 · {NEXT_MONDAY}"]
    assert kiosk.rows()[1]["Group"].startswith("Otters")


def test_a_day_that_was_dated_and_not_used_keeps_no_date_through_a_power_cut(kiosk):
    kiosk.new_day(MONDAY)
    kiosk.pull_plug()
    assert kiosk.days() == ["Day 1"]
    kiosk.play()
    assert kiosk.results() == [(1, "")]


@pytest.mark.slow
def test_a_plug_that_is_pulled_in_a_lesson_leaves_it_in_one_day(kiosk):
    kiosk.open_page(f"{MONDAY}T09:00")
    kiosk.play()
    kiosk.pull_plug()
    kiosk.play()
    kiosk.open_page(f"{MONDAY}T09:20")
    assert (kiosk.results(), kiosk.days()) == ([(1, MONDAY)] * 2, [f"Day 1 · {MONDAY}"])
    for _ in range(2):
        kiosk.pull_plug()
        kiosk.play()
    kiosk.open_page(f"{MONDAY}T09:50")
    kiosk.play()
    assert kiosk.results() == [(1, MONDAY), (1, MONDAY), (1, ""), (1, MONDAY), (1, MONDAY)]


@pytest.mark.slow
def test_a_reading_dates_nothing_on_the_other_side_of_midnight(kiosk):
    kiosk.play()
    kiosk.wait(7)
    kiosk.play()
    kiosk.open_page(f"{MONDAY}T06:00")
    assert (kiosk.results(), kiosk.days()) == ([(1, ""), (1, MONDAY)], ["Day 1"])
    kiosk.open_page(f"{MONDAY}T22:00")
    kiosk.wait(2.5)
    kiosk.play()
    assert kiosk.results()[2:] == [(1, "")]


@pytest.mark.slow
def test_a_day_ends_by_word_by_a_night_or_by_another_date_and_never_by_a_power_cut(kiosk):
    kiosk.play()
    kiosk.pull_plug()
    kiosk.play()
    kiosk.new_day(f"{MONDAY}T15:59")
    kiosk.new_day(f"{MONDAY}T16:00")
    kiosk.play()
    kiosk.wait(8.5)
    kiosk.play()
    kiosk.time_server = "2027-01-12T09:00"
    kiosk.play()
    kiosk.time_server = f"{NEXT_MONDAY}T09:00"
    kiosk.pull_plug()
    kiosk.play()
    assert kiosk.results() == [(1, ""), (1, MONDAY), (2, MONDAY), *[(3, "2027-01-12")] * 2, (4, NEXT_MONDAY)]


def test_the_results_of_an_older_store_keep_their_days_date():
    assert GroupResult(1, 1, "", "rare-species", "rare-species", 2).date_in(Day(1, MONDAY)) == MONDAY
