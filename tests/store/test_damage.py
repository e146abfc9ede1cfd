"""Damage costs only what it hits."""

import json
import os
import random
import shutil
import sqlite3
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from companion.cli import main
from companion.contract.journal import Closed, Damaged, Journal, Tagged
from companion.packs.isolated import isolated
from companion.store import games, repair
from companion.store.archive import Archive
from companion.store.backup import open_backup
from companion.store.database import open_store
from companion.store.errors import BadBackupError, StoreError
from companion.workshop.doctor.storage import check_store
from tests.harness import rig_in
from tests.store.released import played
from tests.store.spoiling import PAGE, Victim, fill
from tests.store.test_database import ENTRIES, HEADER, sql

TAGS = (Tagged("rare-species", "male-1", "04aa"), Tagged("rare-species", "male-2", "04bb"))
WHOLE, NO_MOVES = Journal(HEADER, ENTRIES), Journal(HEADER, (Damaged(),))


def filled(path):
    with open_store(path) as store:
        store.commit([*TAGS, HEADER, *ENTRIES])
    return path


def scribble(path, name):
    """Write over the first page of a table or an index."""
    with closing(sqlite3.connect(path)) as database:
        (page,) = database.execute("SELECT rootpage FROM sqlite_master WHERE name = ?", [name]).fetchone()
    with path.open("r+b") as file:
        file.seek((page - 1) * PAGE)
        file.write(b"\xa5" * PAGE)


def change(path, old, new):
    """Spoil the file where it last has these bytes."""
    before, found, after = path.read_bytes().rpartition(old)
    assert found
    path.write_bytes(before + new + after)


def cut_short(path):
    path.write_bytes(path.read_bytes()[:5000])


def recipes(path):
    path.unlink()
    sql(path, "CREATE TABLE recipes (name); CREATE TABLE menus (name)")


def listed(path, capsys):
    assert main(["games", "--json", "--store", str(path)]) == 0
    return {row["number"]: row for row in map(json.loads, capsys.readouterr().out.splitlines())}


def download(path, to):
    file, size = open_backup(path)
    with file:
        assert to.write_bytes(file.read()) == size
    return to


@pytest.mark.parametrize(
    ("spoil", "tags", "game"),
    [
        (lambda path: path.write_bytes(b"\xff" * 9000), (), None),
        (cut_short, (), None),
        (lambda path: change(path, b'"R16"', b'"R15"'), TAGS, Journal(HEADER, (*ENTRIES[:2], Damaged()))),
        (lambda path: change(path, b"male-2", b"male-3"), TAGS[:1], WHOLE),
        (lambda path: change(path, b"SQLite", b"SQLitf"), TAGS, WHOLE),
        (lambda path: change(path, b"Cmpn", b"Cmpo"), TAGS, WHOLE),
        (lambda path: change(path, b"TABLE entries", b"TABLF entries"), TAGS, WHOLE),
        (lambda path: change(path, b"Tiger", b"Liger"), TAGS, WHOLE),
        (lambda path: sql(path, "UPDATE entries SET body = CAST(x'ff0a' AS TEXT)"), TAGS, NO_MOVES),
        (
            lambda path: sql(path, "DELETE FROM entries WHERE body LIKE '%homed%'"),
            TAGS,
            Journal(HEADER, (*ENTRIES[:3], Damaged())),
        ),
        (lambda path: sql(path, "UPDATE games SET body = '{}'"), TAGS, None),
        (lambda path: sql(path, "DELETE FROM summaries"), TAGS, WHOLE),
        (lambda path: sql(path, "DELETE FROM packs"), TAGS, None),
        (lambda path: scribble(path, "entries"), TAGS, NO_MOVES),
        (lambda path: scribble(path, "tags"), (), WHOLE),
    ],
)
def test_a_damaged_store_is_set_aside_and_all_that_is_sound_is_kept(tmp_path, caplog, spoil, tags, game):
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


def test_a_spoilt_last_move_costs_that_move_alone_and_the_table_is_told(tmp_path, capsys):
    path = fill(tmp_path / "store.db", 30)
    before, results = listed(path, capsys), Archive(path).results()
    with rig_in(tmp_path, tagged=False) as rig:
        truth = rig.hands.truth()
        rig.hands.choose("unseen-miss")
    change(path, b'"unseen-miss"', b'"unseen-mist"')
    with rig_in(tmp_path, tagged=False) as rig:
        rig.table.wait(60_000)
        assert (rig.text[0], rig.hands.truth()) == ("Moves were lost", truth)
        rig.press("ok")
        rig.hands.choose("unseen-miss")
        assert rig.rulings
    after = listed(path, capsys)
    assert after.pop(30) == before.pop(30) | {"damaged": True, "turns": 19}
    assert (after, Archive(path).results()) == (before, results)


@pytest.mark.slow
def test_a_game_resumes_wherever_it_is_cut(tmp_path):
    played(tmp_path / "whole.db", 2)
    with open_store(tmp_path / "whole.db"):
        pass
    for number in (6, 9):  # Endangered, and a muddled game of Rare Species
        journal = Archive(tmp_path / "whole.db").journal(number)
        for kept in range(0, len(journal.entries) - 1, 5):
            (tmp_path / "store.db").unlink(missing_ok=True)
            with open_store(tmp_path / "store.db") as store:
                store.commit([journal.header, *journal.entries[:kept], Damaged()])
            with rig_in(tmp_path) as rig:
                assert rig.text[0] == "Moves were lost"
                assert rig.hands.truth()


@pytest.mark.slow
@pytest.mark.parametrize("older", [False, True])
def test_a_spoilt_finished_game_alone_is_marked_and_its_backup_restores(tmp_path, capsys, older):
    played(path := tmp_path / "a.db", 2)
    if older:
        before = listed(path, capsys)
        sql(path, "UPDATE entries SET body = '[1' WHERE id = (SELECT min(id) + 30 FROM entries WHERE game = 2)")
    else:
        path = fill(path, 10 + 1)
        before = listed(path, capsys)
        sql(path, "UPDATE entries SET body = replace(body, 'e', 'f') WHERE id = 2000030")
    with open_store(other := tmp_path / "b.db") as store:
        store.restore(path if older else download(path, tmp_path / "backup"))
    for store in (path, other):
        after = listed(store, capsys)
        assert (after.pop(2)["status"], after) == ("damaged", {n: row for n, row in before.items() if n != 2})
        assert Archive(store).journal(2).entries[30:] == (Damaged(), Closed())
    assert main(["export", "2", "--store", str(path)]) == 0
    assert json.loads(capsys.readouterr().out)["status"] == "damaged"


def test_a_game_whose_header_is_lost_keeps_its_number(tmp_path, capsys):
    path = fill(tmp_path / "a.db", 11)
    sql(path, "UPDATE games SET body = '' WHERE id = 6")
    assert [(row["game"], row["number"]) for row in listed(path, capsys).values() if row["damaged"]] == [
        ("endangered", 6)
    ]
    assert main(["export", "6", "--store", str(path)]) == 2
    assert "Game 6 is damaged" in capsys.readouterr().err


def test_a_backup_that_has_changed_since_it_was_made_is_refused(tmp_path):
    backup = download(filled(tmp_path / "a.db"), tmp_path / "backup")
    shutil.copy(backup, as_store := tmp_path / "c.db")
    with open_store(as_store) as store:
        assert (store.load().journal, store.load().set_aside) == (WHOLE, False)
    change(backup, b'"R16"', b'"R15"')
    with open_store(tmp_path / "b.db") as store, pytest.raises(BadBackupError, match="checksum"):
        store.restore(backup)


@pytest.mark.slow
def test_no_spoilt_byte_costs_anything_outside_its_page(tmp_path):
    victim, chance = Victim(fill(tmp_path / "a.db", 12)), random.Random(1)
    places = [*chance.sample(victim.signposts(chance, 12), 25), *chance.sample(range(PAGE, len(victim.bytes)), 25)]
    costs = victim.spoil(places, chance)
    assert ([cost for cost in costs if "FAILED" in cost], len(costs) > 1) == ([], True)


@pytest.mark.slow
def test_a_spoilt_byte_in_the_log_does_not_cost_the_commits_after_it(tmp_path):
    path, log, chance = filled(tmp_path / "a.db"), tmp_path / "a.db-wal", random.Random(1)
    with open_store(path) as store:
        store.commit([Closed()])
        for seed in range(3):
            store.commit([replace(HEADER, seed=seed), *ENTRIES])
            store.commit([Closed()])
        early = log.stat().st_size
        store.commit([HEADER, *ENTRIES])
        store.commit(ENTRIES)
        files = {path: path.read_bytes(), log: log.read_bytes()}
    for at in [*range(0, 60, 3), *chance.sample(range(early), 10)]:
        for file, content in files.items():
            file.write_bytes(content)
        log.write_bytes(files[log][:at] + bytes([files[log][at] ^ 0x10]) + files[log][at + 1 :])
        assert len(Archive(path).summaries(lambda journal: None)) == 5
        with open_store(path) as store:
            assert store.load().journal == Journal(HEADER, ENTRIES * 2)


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
            saved = store.load()
            assert (saved.set_aside, saved.journal) == (True, WHOLE)
    assert [(tmp_path / f"a.damaged-{n}.db-wal").read_bytes() for n in (1, 2)] == [logged, logged * 2]


def test_damage_that_only_a_write_finds_is_set_aside_with_its_log_and_the_game_goes_on(tmp_path):
    path = filled(tmp_path / "a.db")
    with open_store(path) as store:
        scribble(path, "sqlite_autoindex_tags_1")
        before = path.read_bytes()
        store.commit(ENTRIES)
        logged = (tmp_path / "a.db-wal").read_bytes()
        with pytest.raises(StoreError, match="malformed"):
            store.commit(TAGS)
        saved = store.load()
        assert (set(saved.tags), saved.journal, saved.set_aside) == (set(TAGS), Journal(HEADER, ENTRIES * 2), True)
        store.commit(TAGS)
    assert [(tmp_path / f"a.damaged-1.db{part}").read_bytes() for part in ("", "-wal")] == [before, logged]


def test_a_repair_that_is_stopped_half_way_is_done_at_the_next_start(tmp_path, monkeypatch):
    path = filled(tmp_path / "a.db")
    with path.open("r+b") as file:
        file.seek(36)  # the count of free pages, which only a write looks at
        file.write((5).to_bytes(4))
    with open_store(path) as store, monkeypatch.context() as patch:
        with pytest.raises(StoreError, match="malformed"):
            store.commit([HEADER, *ENTRIES] * 5)
        patch.setattr(repair, "sound_copy", sys.exit)
        with pytest.raises(SystemExit):
            store.load()
    for set_aside in (True, False):
        with open_store(path) as store:
            assert store.load().set_aside == set_aside
            store.commit([HEADER, *ENTRIES] * 5)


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


def test_a_store_of_which_nothing_can_be_read_is_not_listed_as_having_no_games(tmp_path, capsys):
    path = filled(tmp_path / "a.db")
    path.write_bytes(bytes(path.stat().st_size))
    assert main(["games", "--store", str(path)]) == 2
    assert "is damaged (nothing in it can be read)" in capsys.readouterr().err


def test_a_store_in_a_folder_that_cannot_be_written_to_is_still_read():
    def as_another_user():
        if not os.getuid():  # root may write anywhere
            os.setuid(65534)
        return Archive(path).journal(1)

    with TemporaryDirectory() as folder:
        path = filled(Path(folder, "a.db"))
        path.parent.chmod(0o555)
        assert isolated(as_another_user) == WHOLE


def test_a_move_made_while_the_doctor_reads_is_not_taken_for_damage(tmp_path, monkeypatch):
    path, check_latest = filled(tmp_path / "a.db"), games.check_latest
    with open_store(path) as store:
        monkeypatch.setattr(games, "check_latest", lambda read: (store.commit(ENTRIES[:1]), check_latest(read)))
        assert [finding.detail for finding in check_store(path)] == [f"{path} is sound."]
