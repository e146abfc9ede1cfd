"""How a game ended, who won it and why, and the day and group that it is filed under."""

import csv
import json
from io import StringIO

import pytest

from companion.catalog import shipped_boxes
from companion.contract.classroom import GroupResult
from companion.contract.result import Ending
from companion.station import words_for
from companion.web.teacher.page_json import ResultsReport

CAGES = "Tied on pairs, so most females in cages won"


def rows(csv_file):
    return list(csv.DictReader(StringIO(csv_file.decode("utf-8-sig"))))


def results(teacher):
    return rows(teacher.get("csv").text)


def record(teacher, what="timeline"):
    return json.loads(teacher.ask("GET", f"/teacher/record/{what}").text)


def stage(teacher):
    return json.loads(teacher.get("state").text)["stage"]


def ask_for(school, teacher, what, by):
    if by == "page":
        assert teacher.post("command", command=what).status == 200
    else:
        school.tap_card()
        school.choose({"end": "stop"}.get(what, what))


@pytest.mark.slow
@pytest.mark.parametrize("by", ["page", "card"])
def test_a_last_round_that_the_teacher_called_is_nowhere_put_down_to_the_time(school, by):
    school.play()
    ask_for(school, school.teacher(), "last-round", by)
    assert school.rig.text[0] == "Last round!"
    school.do(school.rig.restart)
    school.cage_one_and_miss()
    teacher = school.teacher()
    assert results(teacher)[0]["Ending"].startswith("Last round called by the teacher")
    school.clear_table()
    moments = record(teacher)["moments"]
    assert "The teacher called the last round." in [moment["text"] for moment in moments]
    assert "time" not in json.dumps(moments).lower()


def test_a_last_round_that_the_timer_called_stays_the_timers(school):
    teacher = school.teacher()
    teacher.post("command", command="lesson", minutes=1, language="", speech=True, box="")
    school.play()
    school.do(school.rig.table.wait, 61_000)
    assert school.rig.text[0] == "Time is up!"
    teacher.post("command", command="last-round")
    school.cage_one_and_miss()
    assert results(teacher)[0]["Ending"].startswith("Time was up")
    school.clear_table()
    assert "teacher" not in json.dumps(record(teacher))


@pytest.mark.slow
@pytest.mark.parametrize("by", ["page", "card"])
@pytest.mark.parametrize("box", shipped_boxes(), ids=lambda box: box.id)
def test_the_record_says_that_the_teacher_ended_the_game(school, box, by):
    teacher = school.teacher()
    school.do(school.rig.new_game, 2, box.game.info.id)
    school.do(box.game.script_words(box.pack).start, school.rig.hands, 2, ())
    ask_for(school, teacher, "end", by)
    school.clear_table()
    last = record(teacher)["moments"][-2]  # before the players leave
    assert (last["text"], last["evidence"]) == (
        "The teacher ended the game.",
        "It came from the teacher's card or page.",
    )
    assert results(teacher)[0]["Ending"] == "Ended by the teacher"


def test_a_tie_break_is_shown_in_the_results_and_the_record(school):
    teacher = school.teacher()
    school.play()
    teacher.post("command", command="last-round")
    school.cage_one_and_miss()
    (row,) = results(teacher)
    assert (row["Won by"], row["Points"]) == ("Red", "Red 0, Blue 0")
    assert row["Ending"].endswith(f"{CAGES} (Red 1, Blue 0)")
    assert record(teacher, "live")["headline"] == f"Red wins! {CAGES}."


@pytest.mark.parametrize(
    ("points", "winners", "ending"),
    [
        ((0, 0), (1,), f"Time was up. {CAGES}"),
        ((1, 1, 1), (2, 3), f"Time was up. {CAGES}"),
        ((1, 1), (1, 2), "Time was up"),
        ((2, 1, 1), (1,), "Time was up"),
        ((None, None), (), "Time was up"),
    ],
)
def test_a_result_stored_without_the_counts_still_says_that_a_tie_was_broken(points, winners, ending):
    result = GroupResult(
        1, 1, "", "rare-species", "rare-species", len(points), ending=Ending.TIME, points=points, winners=winners
    )
    row = dict(zip(*ResultsReport(shipped_boxes(), words_for(shipped_boxes())).csv_rows([], [result]), strict=True))
    assert row["Ending"] == ending


@pytest.mark.slow
def test_a_last_round_neither_cancels_a_set_up_nor_ends_a_pause(school):
    teacher = school.teacher()
    school.choose("play", "players:2")
    refusal = teacher.post("command", command="last-round")
    assert (refusal.status, b"still being set up" in refusal.text, stage(teacher)) == (409, True, "playing")
    teacher.post("command", command="end")
    school.play()
    for what in ("pause", "last-round"):
        assert teacher.post("command", command=what).status == 200
    assert (stage(teacher), school.rig.text[0]) == ("paused", "Paused")
    teacher.post("command", command="resume")
    assert (stage(teacher), school.rig.text[0]) == ("last-round", "Last round!")


@pytest.mark.slow
@pytest.mark.parametrize("by", ["page", "card"])
def test_a_game_in_play_moves_to_the_new_day_and_leaves_no_empty_day_behind(school, by):
    teacher = school.teacher()
    school.play_as(teacher, "Otters")
    school.play()
    for _ in range(2):
        if by == "page":
            teacher.post("command", command="new-day", date="")
        else:
            school.tap_card()
            school.choose("new-day", "resume")
    school.do(school.rig.restart)
    school.cage_one_and_miss()
    assert [(result.day, result.turns) for result in school.archive.results()] == [(1, 0), (2, 2)]
    assert [day.number for day in school.archive.days()] == [1, 2]


@pytest.mark.slow
def test_the_group_of_an_old_result_or_of_the_game_in_play_can_be_corrected(school):
    teacher = school.teacher()
    school.play_as(teacher, "Oters")
    teacher.post("command", command="new-day", date="")
    school.play()
    assert teacher.post("regroup", day=2, number=2, group="Wolves").status == 200
    assert teacher.post("regroup", day=1, number=1, group=" Otters ").status == 200
    wrong = [{"number": 3}, {"day": 2}, {"day": 10**30}, {"group": "x" * 41}, {"group": None}]
    statuses = [teacher.post("regroup", **{"day": 1, "number": 1, "group": "x"} | each).status for each in wrong]
    assert statuses == [404, 404, 400, 400, 400]
    school.miss()
    school.do(school.rig.restart)
    school.miss()
    assert [(result.group, result.turns) for result in school.archive.results()] == [("Otters", 0), ("Wolves", 2)]


@pytest.mark.slow
def test_a_corrected_result_still_says_which_group_played_it(school):
    teacher = school.teacher()
    for group in ("Otters", ""):
        school.play_as(teacher, group)
    for number, group in ((1, "Hares"), (1, "Wolves"), (2, "Wolves")):
        teacher.post("regroup", day=1, number=number, group=group)
    assert [(row["Group"], row["Played as"]) for row in results(teacher)] == [
        ("Wolves", "Otters"),
        ("Wolves", "No group"),
    ]
    assert b"Played as: Otters" in teacher.get("results").text
    teacher.post("regroup", day=1, number=1, group="Otters")
    assert results(teacher)[0]["Played as"] == ""


def test_groups_that_differ_only_in_capitals_are_one():
    groups = ("Élans", "Wolves", "élans", "ÉLANS")
    stored = [
        GroupResult(number, 1, group, "rare-species", "rare-species", 2) for number, group in enumerate(groups, 1)
    ]
    report = ResultsReport([], words_for([]))
    shown = [(group["name"], len(group["rows"])) for group in report.table([], 1, stored)["groups"]]
    assert shown == [("Élans", 3), ("Wolves", 1)]
    assert {row[2] for row in report.csv_rows([], stored)} == {"Group", "Élans", "Wolves"}


@pytest.mark.parametrize("by", ["page", "card"])
def test_a_game_that_she_puts_away_keeps_its_result_and_its_secrets(school, by):
    school.play()
    ask_for(school, teacher := school.teacher(), "put-away", by)
    assert (stage(teacher), results(teacher)[0]["Ending"]) == ("idle", "Not finished")
    assert teacher.ask("GET", "/teacher/record/timeline").status == 403
    assert teacher.post("command", command="put-away").status == 409
