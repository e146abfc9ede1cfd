import sqlite3
from contextlib import closing

import pytest

from companion.contract.journal import Journal, Tagged
from companion.store.database import StoreError, open_store
from tests.store.test_database import ENTRIES, HEADER, sql

TAGS = (Tagged("rare-species", "male-1", "04aa"), Tagged("rare-species", "male-2", "04bb"))
PAGE = 4096


def filled(path):
    with open_store(path) as store:
        store.commit([*TAGS, HEADER, *ENTRIES])
    return path


def scribble(path, name):
    """Over the first page of a table or an index."""
    with closing(sqlite3.connect(path)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xa5" * PAGE)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def recipes(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name); CREATE TABLE menus (name)")


@pytest.mark.parametrize(
    ("spoil", "tags", "game"),
    [
        (lambda path: path.write_bytes(b"\xff" * 9000), (), None),
        (cut_short, (), None),
        (lambda path: sql(path, "UPDATE entries SET body = '[1'"), TAGS, None),
        (lambda path: sql(path, "UPDATE entries SET body = CAST(x'ff0a' AS TEXT)"), TAGS, None),
        (lambda path: sql(path, "UPDATE games SET header = '{}'"), TAGS, None),
        (lambda path: sql(path, "DROP TABLE entries"), TAGS, None),
        (lambda path: scribble(path, "entries"), TAGS, None),
        (lambda path: scribble(path, "tags"), (), Journal(HEADER, ENTRIES)),
    ],
)
def test_a_damaged_store_is_set_aside_and_what_can_be_read_is_rescued(tmp_path, caplog, spoil, tags, game):
    path = filled(tmp_path / "a.db")
    spoil(path)
    before = path.read_bytes()
    with open_store(path) as store:
        saved = store.load()
        assert (saved.tags, saved.journal, saved.set_aside) == (tags, game, True)
        store.commit([HEADER])
        assert (store.load().journal, store.load().set_aside) == (Journal(HEADER), False)
    assert (tmp_path / "a.damaged-1.db").read_bytes() == before
    assert ["a.damaged-1.db" in line for line in caplog.text.splitlines()] == [True]


@pytest.mark.parametrize("spoil", [lambda path: path.write_bytes(b""), lambda path: path.unlink()])
def test_a_log_that_has_lost_its_file_is_kept_and_overwrites_no_earlier_one(tmp_path, spoil):
    path, wal = tmp_path / "a.db", tmp_path / "a.db-wal"
    with open_store(path) as store:
        store.commit([HEADER, *ENTRIES])
        logged = wal.read_bytes()
    for number in (1, 2):
        spoil(path)
        wal.write_bytes(logged * number)
        with open_store(path) as store:
            assert store.load().set_aside
    assert [(tmp_path / f"a.damaged-{n}.db-wal").read_bytes() for n in (1, 2)] == [logged, logged * 2]


def test_damage_that_only_a_write_finds_is_set_aside_with_its_log_and_the_game_goes_on(tmp_path):
    path = filled(tmp_path / "a.db")
    scribble(path, "sqlite_autoindex_tags_2")
    before = path.read_bytes()
    with open_store(path) as store:
        store.commit(ENTRIES)
        logged = (tmp_path / "a.db-wal").read_bytes()
        with pytest.raises(StoreError, match="malformed"):
            store.commit(TAGS)
        saved = store.load()
        assert (saved.tags, saved.journal, saved.set_aside) == (TAGS, Journal(HEADER, ENTRIES * 2), True)
        store.commit(TAGS)
    assert [(tmp_path / f"a.damaged-1.db{part}").read_bytes() for part in ("", "-wal")] == [before, logged]


@pytest.mark.parametrize(
    ("name", "spoil", "cause"),
    [
        ("list.txt", lambda path: path.write_text("my shopping list, which is no database"), "not a database"),
        ("a.db", lambda path: sql(path, "PRAGMA user_version = 999; DROP TABLE games"), "newer companion"),
        ("a.db", lambda path: (sql(path, "PRAGMA user_version = 999"), cut_short(path)), "newer companion"),
        ("a.db", recipes, "another program's"),
        ("a.db", lambda path: (recipes(path), cut_short(path)), "another program's"),
    ],
)
def test_a_file_that_is_not_this_versions_store_is_refused_untouched(tmp_path, name, spoil, cause):
    path = filled(tmp_path / name)
    spoil(path)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=f"{cause}.*--store"), open_store(path):
        pass
    assert path.read_bytes() == before
    assert not list(tmp_path.glob("*damaged*"))
