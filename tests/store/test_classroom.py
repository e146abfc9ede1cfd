"""A kiosk's settings, days and results in the store."""

import shutil
from contextlib import closing
from dataclasses import replace

import pytest

from companion.contract.classroom import Classroom, Day, GroupResult, Lesson, Pin, TeacherCard
from companion.contract.journal import Damaged, Journal
from companion.contract.result import Ending
from companion.store.archive import Archive
from companion.store.backup import Counts, Losses, kept_copies, losses, read_backup
from companion.store.database import open_store
from companion.store.errors import BadBackupError
from tests.store.released import sample
from tests.store.test_damage import scribble
from tests.store.test_database import ENTRIES, HEADER, sql
from tests.store.test_formats import OWN, TAG, dump

LESSON = Lesson(20, "fr", False, OWN.id, "Les <Écureuils> of room nine")
FIRST = GroupResult(
    1,
    1,
    "Otters",
    "rare-species",
    "rare-species",
    2,
    900_000,
    True,
    ending=Ending.TIME,
    points=(3, 1),
    winners=(1,),
    turns=14,
)
SECOND = GroupResult(2, 2, LESSON.group, "rare-species", OWN.id, 3)
CARD, PIN, DAY = TeacherCard("04bb"), Pin("salt$hash"), Day(2, "2027-01-11")
WHOLE = Classroom(LESSON, CARD, PIN, DAY, latest=SECOND, resumes=True)


@pytest.fixture
def path(tmp_path):
    with open_store(tmp_path / "a.db") as store:
        store.commit([OWN, TAG, HEADER, replace(FIRST, turns=0), FIRST, LESSON, CARD, PIN, DAY, HEADER, SECOND])
        store.commit(ENTRIES)
    return tmp_path / "a.db"


def test_it_is_all_read_back_and_a_result_belongs_only_to_its_own_game(path):
    archive = Archive(path)
    assert (archive.classroom(), archive.days()) == (WHOLE, (Day(), DAY))
    assert (archive.results(), archive.results(1), archive.results(3)) == ((FIRST, SECOND), (FIRST,), ())
    with open_store(path) as store:
        store.commit([HEADER])
        assert store.load().classroom == replace(WHOLE, resumes=False)


@pytest.mark.parametrize("number", [1, 2])
def test_an_older_store_has_an_empty_classroom_and_takes_one(tmp_path, number):
    path = sample(tmp_path / "a.db", number)
    assert (Archive(path).classroom(), Archive(path).results(), Archive(path).days()) == (Classroom(), (), (Day(),))
    with open_store(path) as store:
        store.commit([PIN])
        assert store.load().classroom.pin == PIN


def test_all_that_can_be_read_is_rescued(path):
    sql(path, """UPDATE classroom SET body = '{"minutes":"ten"}' WHERE id = 'lesson'""")
    with open_store(path) as store:
        assert (store.load().classroom, Archive(path).results()) == (replace(WHOLE, lesson=Lesson()), (FIRST, SECOND))
    scribble(path, "entries")
    with open_store(path) as store:
        assert (store.load().journal, Archive(path).results()) == (Journal(HEADER, (Damaged(),)), (FIRST, SECOND))


@pytest.mark.parametrize("everything", [False, True])
def test_what_is_erased_is_in_none_of_the_files(path, everything):
    for copy in ("a.before-upgrade.db", "a.db-draft", "a.db-backup", "a.db-upload"):
        shutil.copy(path, path.with_name(copy))
    scribble(path, "entries")
    with open_store(path) as store:
        store.restore(path.with_name("a.db-upload"))
        store.erase(everything)
        saved = store.load()
        assert not any(b"room nine" in file.read_bytes() for file in path.parent.iterdir())
    assert (saved.classroom, saved.tags) == (
        (Classroom(), ()) if everything else (Classroom(card=CARD, pin=PIN), (TAG,))
    )


def test_a_backup_replaces_all_but_the_pin_and_the_card(path, tmp_path):
    with open_store(tmp_path / "b.db") as store:
        store.commit([Pin("newer"), TeacherCard("04dd"), Lesson(5)])
        store.restore(path)
        kept = {"pin": Pin("newer"), "card": TeacherCard("04dd")}
        assert (store.load().classroom, store.load().boxes) == (replace(WHOLE, **kept), (OWN,))
        store.restore(sample(tmp_path / "old.db", 1))
        assert (len(store.load().tags), store.load().classroom) == (24, Classroom(**kept))


def test_a_restore_says_what_it_would_lose_and_any_number_can_be_undone(path, tmp_path):
    shutil.copy(path, last_week := tmp_path / "last-week.db")
    with open_store(path) as store:
        store.commit([HEADER, replace(SECOND, number=3), replace(TAG, card="male-2", uid="04cc")])
        before, results = store.load(), Archive(path).results()
        with closing(read_backup(last_week)) as backup:
            assert losses(path, backup) == Losses(Counts(1, 1, 1, 0), Counts(2, 2, 1, 1))
        store.restore(last_week)
        store.restore(sample(tmp_path / "older.db", 1))
        store.restore(kept_copies(path)[0])
        assert (store.load(), Archive(path).results(), len(kept_copies(path))) == (before, results, 3)
    assert not any(PIN.hashed.encode() in copy.read_bytes() for copy in kept_copies(path))


@pytest.mark.parametrize(
    "spoil",
    [
        lambda path: path.write_bytes(b""),
        lambda path: path.write_text("day,group\n"),
        lambda path: path.unlink(),
        lambda path: scribble(path, "tags"),
        lambda path: path.write_bytes(path.read_bytes()[:-8192]),
        lambda path: sql(path, "CREATE TRIGGER wipe AFTER INSERT ON entries BEGIN DELETE FROM tags; END"),
        lambda path: sql(path, "PRAGMA user_version = 99"),
    ],
)
def test_a_bad_backup_changes_nothing(path, tmp_path, spoil):
    spoil(path)
    with open_store(tmp_path / "b.db") as store:
        store.commit([LESSON, HEADER, FIRST])
        before = dump(tmp_path / "b.db")
        with pytest.raises(BadBackupError):
            store.restore(path)
    assert (dump(tmp_path / "b.db"), kept_copies(tmp_path / "b.db")) == (before, [])
