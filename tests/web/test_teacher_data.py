"""Labels, results, backups and erasing, through the teacher's page."""

import csv
import json
import sqlite3
from contextlib import closing
from dataclasses import replace
from io import StringIO

import pytest

from companion.contract.classroom import GroupResult
from companion.contract.game import Setup
from companion.contract.result import Ending
from companion.station import words_for
from companion.store import backup
from companion.store.database import open_store
from companion.web.pages import csv_response
from companion.web.teacher.page_json import ResultsReport
from tests.store.test_damage import scribble
from tests.store.test_database import HEADER, sql
from tests.store.test_formats import dump
from tests.web.school import PIN, hashed, school_in


def as_csv(result, language):
    words = words_for([], language)
    return csv_response("", ResultsReport([], words).csv_rows([], [result]), words).body.decode("utf-8-sig")


@pytest.fixture
def school(tmp_path):
    with school_in(tmp_path / "kiosk") as school:
        yield school


def files_of(school):
    return {file.name: file.read_bytes() for file in school.rig.path.parent.iterdir()}


@pytest.mark.slow
def test_a_label_stays_text_in_the_csv_and_days_are_kept_apart(school):
    teacher = school.teacher()
    school.play_as(teacher, '=1+1;@A1,"Élan"')
    assert teacher.post("command", command="new-day", date="2027-01-11").status == 200
    school.play_as(teacher, " two\nlines ")
    rows = [row[:4] for row in csv.reader(StringIO(teacher.get("csv").text.decode("utf-8-sig")))]
    assert rows[1:] == [["1", "", "'=1+1;'@A1,\"Élan\"", "1"], ["2", "2027-01-11", "two lines", "2"]]
    assert b"two lines" not in teacher.get("csv?day=1").text
    assert [group["name"] for group in json.loads(teacher.get("results").text)["groups"]] == ["two lines"]


def test_a_label_may_have_a_joiner(school):
    teacher, label = school.teacher(), "\U0001f469\u200d\U0001f52c"
    school.play_as(teacher, label)
    assert [group["name"] for group in json.loads(teacher.get("results").text)["groups"]] == [label]


@pytest.mark.slow
def test_what_will_not_do_changes_nothing(school):
    teacher, before = school.teacher(), dump(school.rig.path)
    lesson = {"command": "lesson", "minutes": 10, "language": "", "speech": True, "box": ""}
    wrong = [{"minutes": -1}, {"minutes": 10**30}, {"minutes": True}, {"language": "../x"}, {"box": "x"}, {"speech": 1}]
    commands = [lesson | each for each in wrong] + [{"command": "new-day", "date": "=1"}, {"command": "restore"}, {}]
    commands += [{"command": "group", "group": group} for group in ("x" * 41, "\ud800", "a\u202eb", None)]
    assert {teacher.post("command", **command).status for command in commands} == {400}
    assert {teacher.get(f"{what}?day={day}").status for what in ("csv", "results") for day in ("x", "9" * 30)} == {400}
    assert (teacher.post("command", command="pause").status, dump(school.rig.path)) == (409, before)


@pytest.mark.slow
def test_a_backup_made_in_play_has_no_pin_and_resumes_on_another_kiosk(school, tmp_path):
    teacher = school.teacher()
    for _ in range(7):  # so that it comes in several parts
        school.play_as(teacher, "Otters")
    school.play()
    copy = school.approved(teacher, "backup").text
    assert len(copy) > 100_000
    assert hashed(PIN).encode() not in copy
    with school_in(tmp_path / "other", pin="561207") as other:
        visitor = other.visitor()
        assert (visitor.unlock("561207"), other.restore(visitor, copy).status, visitor.get("state").status) == (
            200,
            200,
            200,
        )
        assert other.do(other.rig.hands.truth) == school.do(school.rig.hands.truth)
        assert other.archive.results() == school.archive.results()
        assert set(files_of(school)) == {f"store.db{end}" for end in ("", "-wal", "-shm", ".lock")}
        assert set(files_of(other)) - set(files_of(school)) == {"store.before-restore-1.db"}


@pytest.mark.slow
def test_a_bad_backup_is_refused_with_its_cause_and_changes_nothing(school, tmp_path):
    teacher = school.teacher()
    school.play_as(teacher, "Otters")
    school.play()
    good, before = school.approved(teacher, "backup").text, (dump(school.rig.path), len(school.posted))

    def spoilt(spoil, how):
        (file := tmp_path / "bad.db").write_bytes(good)
        spoil(file, how)
        return file.read_bytes()

    def commit(file, writes):
        with open_store(file) as store:
            store.commit(writes)

    with closing(sqlite3.connect(":memory:")) as foreign:
        foreign.execute("CREATE TABLE games (id)")
        other_programs = foreign.serialize()
    cases = [
        (b"", "not a companion"),
        (other_programs, "not a companion"),
        (spoilt(sql, "PRAGMA user_version = 99"), "newer"),
        (good[: len(good) // 2], "damaged"),
        (spoilt(scribble, "tags"), "damaged"),
        (good.replace(b"Otters", b"Otter!", 1), "damaged"),
        (spoilt(commit, [replace(HEADER, setup=Setup([]))]), "damaged"),
    ]
    for number, (file, cause) in enumerate(cases):
        assert cause in teacher.preview(file)[1].text.decode(), number
    assert teacher.preview(good, size=backup.MOST_BYTES + 1)[1].status == 413
    assert teacher.preview(good, size=len(good) + 1)[1].status == 409
    assert (dump(school.rig.path), len(school.posted)) == before
    assert not [name for name in files_of(school) if "upload" in name]


def groups(school):
    return [result.group for result in school.archive.results()]


@pytest.mark.slow
def test_a_restore_says_what_it_would_lose_and_any_number_of_them_can_be_undone(school):
    teacher = school.teacher()
    empty = school.approved(teacher, "backup").text
    school.play_as(teacher, "Otters")
    last_week = school.approved(teacher, "backup").text
    school.play_as(teacher, "Wolves")
    school.play_as(teacher, "Hares")
    before, (upload, reply) = dump(school.rig.path), teacher.preview(last_week)
    counts = json.loads(reply.text)
    assert (counts["lost"], counts["held"]["results"]) == ({"results": 2, "games": 2, "tags": 0, "boxes": 0}, 1)
    assert teacher.post("discard", **upload).status == 200
    assert (dump(school.rig.path), [name for name in files_of(school) if "upload" in name]) == (before, [])

    assert (school.restore(teacher, last_week).status, groups(school)) == (200, ["Otters"])
    assert (school.restore(teacher, empty).status, groups(school)) == (200, [])
    last, first = json.loads(teacher.get("state").text)["kept"]
    assert (last["name"], first["name"]) == ("before the last restore", "before restore 1")
    assert json.loads(teacher.post("preview", kept=first["id"]).text)["held"]["results"] == 3
    assert school.approved(teacher, "restore", kept=first["id"]).status == 200
    assert groups(school) == ["Otters", "Wolves", "Hares"]


@pytest.mark.slow
def test_only_a_previewed_upload_or_a_kept_copy_can_be_restored(school):
    teacher = school.teacher()
    upload = json.loads(teacher.upload(school.approved(teacher, "backup").text).text)
    assert teacher.post("restore", **upload).status == 400
    for what in ("preview", "restore"):
        assert {teacher.post(what, kept=name).status for name in ("store.db", "../kiosk/store.db", None, [])} == {404}
        assert teacher.post(what).status == 409


@pytest.mark.slow
@pytest.mark.parametrize("everything", [False, True])
def test_erasing_takes_the_pin_and_leaves_no_trace_in_any_file(school, everything):
    teacher = school.teacher()
    school.play_as(teacher, "Otters of room nine")
    copy = school.approved(teacher, "backup").text
    assert school.restore(teacher, copy).status == 200
    teacher.ask("POST", f"/teacher/do/upload?at=0&size={len(copy)}", copy[:90_000])  # and the page was closed
    assert teacher.post("erase", pin="000000", everything=everything).status == 403
    assert school.archive.results()
    assert school.approved(teacher, "erase", pin=PIN, everything=everything).status == 200
    assert not [name for name, content in files_of(school).items() if b"room nine" in content or "upload" in name]
    assert (bool(school.archive.shelf().tags), teacher.get("state").status) == (
        (False, 401) if everything else (True, 200)
    )


@pytest.mark.slow
def test_erasing_is_not_called_done_while_a_reader_keeps_the_old_rows_alive(school):
    teacher = school.teacher()
    school.play_as(teacher, "Otters")
    school.do(school.rig.table.station._store._database.execute, "PRAGMA busy_timeout = 10")
    with closing(sqlite3.connect(school.rig.path)) as reader:
        reader.execute("BEGIN").execute("SELECT * FROM results").fetchall()
        assert school.approved(teacher, "erase", pin=PIN, everything=False).status == 507
    assert school.approved(teacher, "erase", pin=PIN, everything=False).status == 200
    assert not any(b"Otters" in content for content in files_of(school).values())


@pytest.mark.parametrize(
    ("ending", "points", "won_by"),
    [
        (Ending.FINISHED, (6,), "Red"),
        (Ending.TIME, (2,), ""),
        (Ending.TEACHER, (0,), ""),
        (Ending.TIME, (2, 1), "Red"),
    ],
)
def test_solo_play_is_won_only_by_making_every_pair(ending, points, won_by):
    result = GroupResult(
        1, 1, "", "rare-species", "rare-species", len(points), ending=ending, points=points, winners=(1,)
    )
    (row,) = csv.DictReader(StringIO(as_csv(result, "en")))
    assert row["Won by"] == won_by


@pytest.mark.parametrize(("language", "separator"), [("en", ","), ("fr", ";")])
def test_the_csv_has_the_separator_that_its_languages_spreadsheets_expect(language, separator):
    result = GroupResult(
        1, 1, "a;b,c", "rare-species", "rare-species", 2, ending=Ending.FINISHED, points=(4, 2), winners=(1,)
    )
    text = as_csv(result, language)
    heading, row = csv.reader(StringIO(text), delimiter=separator)
    assert (len(heading), len(row), row[2]) == (12, 12, "a;b,c")
