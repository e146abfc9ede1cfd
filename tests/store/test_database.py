import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.events import Ruling
from companion.contract.game import Setup
from companion.contract.journal import Acted, Closed, Evidence, Fouled, Header, Homed, Journal, Saved, Tagged, Threw
from companion.store.database import memory_store, open_store
from companion.store.errors import StoreError
from tests.harness import rig_in

HEADER = Header(
    "rare-species", Setup(3, ("skip-occupied",), False), 2**62, shipped_boxes()[0].pack, load_layout("tray")
)
ENTRIES = (
    Threw((3,)),
    Acted("Roll", {"number": 3}, (Ruling("R4", 1), Ruling("R17")), Evidence("chose", ("roll",))),
    Fouled("R16", "female-1", Evidence("waited")),
    Homed("female-1", "yellow-2"),
)


def sql(path, script):
    with closing(sqlite3.connect(path)) as database:
        database.executescript(script)


def test_what_is_committed_comes_back_the_same(tmp_path):
    tag = Tagged("rare-species", "male-1", "04aabbccddeeff")
    with open_store(tmp_path / "new folder" / "a?b#c%20.db") as store:
        store.commit([Tagged("rare-species", "male-1", "01020304"), tag, HEADER, *ENTRIES])
    with open_store(tmp_path / "new folder" / "a?b#c%20.db") as store:
        assert store.load() == Saved((tag,), Journal(HEADER, ENTRIES))
        store.commit([Closed()])
        assert store.load().journal is None


def test_each_store_in_memory_starts_from_nothing():
    for _ in range(2):
        with memory_store() as store:
            assert store.load() == Saved((), None)
            store.commit([HEADER, *ENTRIES])
            assert store.load().journal == Journal(HEADER, ENTRIES)


def test_a_commit_is_whole_or_nothing(tmp_path):
    with open_store(tmp_path / "a.db") as store:
        with pytest.raises(StoreError, match="Cannot save"):
            store.commit([HEADER, Tagged("a", "one", "01"), Tagged("a", "two", "01")])
        assert store.load() == Saved((), None)


def test_commits_are_synced_to_a_write_ahead_log(tmp_path, synced_commits):
    with open_store(tmp_path / "a.db") as store:
        settings = [store._database.execute(f"PRAGMA {name}").fetchone()[0] for name in ("journal_mode", "synchronous")]
    assert settings == ["wal", 2]


def test_the_log_is_folded_in_between_rulings_and_never_during_one(tmp_path):
    path = tmp_path / "a.db"
    with open_store(path) as store:
        store.commit([HEADER])
        sizes = set()
        for _ in range(400):
            before = path.read_bytes()
            store.commit(ENTRIES)
            assert path.read_bytes() == before
            store.commit([])
            sizes.add(path.stat().st_size)
    assert len(sizes) > 3


def test_a_second_writer_is_refused_even_through_a_link(tmp_path):
    (tmp_path / "link.db").symlink_to(tmp_path / "a.db")
    with open_store(tmp_path / "a.db"), pytest.raises(StoreError, match="Another"), open_store(tmp_path / "link.db"):
        pass


def test_a_store_of_format_1_opens_whole(tmp_path):
    sql(tmp_path / "store.db", (Path(__file__).parent / "format-1.sql").read_text())
    with rig_in(tmp_path, tagged=False) as rig:
        assert rig.hands.truth() == {
            "turn": 1,
            "step": "try",
            "winners": [],
            "pawns": [5, 8],
            "cages": [[], [7]],
            "pairs": [[], []],
            "away": [],
        }
        rig.tap("female-5")
        assert rig.rulings == ["R8"]
