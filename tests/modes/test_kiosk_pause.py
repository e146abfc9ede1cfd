"""A pause or a private screen hides no news from the table, and takes no word from a seat's phone."""

import pytest

from companion.cli import main
from companion.contract.names import Sound
from tests.games.endangered.test_phones import Tokens
from tests.games.endangered.test_secrets import TwoSeats
from tests.harness import rig_in


@pytest.fixture
def rig(tmp_path):
    with rig_in(tmp_path, network=Tokens(), kiosk=True) as rig:
        yield rig


def export_open(rig):
    assert main(["export", "--open", "--store", str(rig.path)]) == 0
    rig.table.wait(1000)
    rig.table.station.look_for_export(rig.table.now_ms)


@pytest.mark.parametrize("is_power_cut", [False, True])
def test_a_record_that_is_opened_during_a_pause_is_told_then_and_when_play_goes_on(rig, is_power_cut):
    rig.begin()
    rig.tap("teacher")
    rig.press("back")
    export_open(rig)
    if is_power_cut:
        rig.restart()
    assert (rig.text[0], "Record opened" in rig.text) == ("Paused", True)
    rig.tap("teacher", "teacher")
    rig.table.wait(20_000)
    assert rig.text[0] == "Record opened"
    rig.press("ok")
    assert "Record opened" not in rig.text


def test_a_record_that_is_opened_while_the_others_look_away_is_told_once_they_look_back(rig):
    seats = TwoSeats(rig)
    seats.choose("checklist", "seat-2", "ready")
    export_open(rig)
    rig.press("back")
    assert rig.table.snapshot.private.screen is None
    assert "List opened" in rig.text[0]
    rig.seen.clear()
    rig.table.wait(20_000)
    assert (rig.text[0], [seen.sounds for seen in rig.seen if seen.sounds]) == ("Record opened", [(Sound.ASK,)])


def test_a_phones_no_is_heard_while_the_teachers_menu_is_open(rig):
    seats = TwoSeats(rig)
    seats.choose("checklist", "seat-1")
    rig.tap("teacher")
    seats.answer(False)
    assert (seats.page.request, "allow" in rig.hands.offered()) == (None, False)
    rig.press("ok")
    assert not seats.has_shown_a_secret


def test_ending_a_pause_in_the_usual_way_allows_nothing_that_was_asked_before_it(rig):
    seats = TwoSeats(rig)
    seats.choose("checklist", "seat-1")
    rig.tap("teacher")
    rig.table.wait(3_600_000)
    rig.tap("teacher")
    assert "allow" in rig.hands.offered()
    rig.press("ok")
    assert ("Show the list?" in rig.text[0], seats.page.request is None) == (True, False)


def test_a_look_that_a_pause_and_a_power_cut_have_ended_is_announced_when_play_goes_on(rig):
    TwoSeats(rig).choose("checklist", "seat-2", "ready")
    rig.tap("teacher")
    rig.restart()
    rig.tap("teacher", "teacher")
    assert rig.text[0] == "Blue: List opened"
