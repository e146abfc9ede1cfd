"""Boxes in the store, and the way from formats 1 and 2 to today's."""

import json
import os
import random
import shutil
import sqlite3
import subprocess
import sys
from contextlib import closing
from dataclasses import replace
from pathlib import Path

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.contract.journal import Damaged, Heard, Journal, Shelved, Tagged, Unshelved
from companion.engine.referee.record import Record
from companion.store import codec
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.store.errors import StoreError
from tests.harness import rig_in
from tests.power.disk import Call, Disk, read_log
from tests.store.released import played, sample
from tests.store.test_damage import change, scribble
from tests.store.test_database import ENTRIES, HEADER, sql

HERE = Path(__file__).parent
OWN = Shelved("rare-species.own-1", "rare-species", "Ёжик's <box>", HEADER.pack, own=True)
COPY = Shelved("rare-species.copy-2", "rare-species", "", HEADER.pack)
TAG = Tagged(OWN.id, "male-1", "04aa")


def dump(path):
    with closing(sqlite3.connect(path)) as database:
        return database.execute("PRAGMA user_version").fetchone()[0], set(database.iterdump())


def test_a_box_is_committed_with_its_tags_or_not_at_all_and_goes_with_them(tmp_path):
    with open_store(tmp_path / "a.db") as store:
        with pytest.raises(StoreError):
            store.commit([OWN, TAG, replace(TAG, card="male-2")])
        assert (store.load().boxes, store.load().tags) == ((), ())
        store.commit([replace(OWN, label="old"), TAG, COPY, OWN])
        assert (store.load().boxes, store.load().tags) == ((OWN, COPY), (TAG,))
        store.commit([Unshelved(OWN.id)])
        assert (store.load().boxes, store.load().tags) == ((COPY,), ())


def plain(value):
    return json.loads(codec.encode(value))


def within(old, new):
    """Return whether all that was said is still said. Later versions may add keys."""
    if isinstance(old, dict):
        return all(within(value, new[key]) for key, value in old.items())
    if isinstance(old, list):
        return len(old) == len(new) and all(map(within, old, new))
    return old == new


@pytest.mark.slow
@pytest.mark.parametrize("number", [1, 2])
def test_a_released_store_is_read_as_it_is_and_upgraded_whole(tmp_path, capsys, number):
    def run(*words):
        assert main([*words, "--store", str(path)]) == 0
        return capsys.readouterr().out

    def listed():
        return [json.loads(line) for line in run("games", "--json").splitlines()]

    told, archive = played(path := tmp_path / "a.db", number), Archive(path)
    before = path.read_bytes()
    assert (within(told["games"], listed()), path.read_bytes()) == (True, before)
    path.chmod(0o640)
    with open_store(path) as store:
        saved = store.load()
        store.fill_results(lambda journal: Record(shipped_boxes(), journal).result)
    assert (dump(path)[0], saved.set_aside, path.stat().st_mode & 0o777) == (3, False, 0o640)
    assert (within(told["games"], listed()), len(archive.summaries(replay=None))) == (True, len(told["games"]))
    assert within(told["tags"], sorted(list(vars(tag).values()) for tag in saved.tags))
    now = {"boxes": saved.boxes, "classroom": saved.classroom, "days": archive.days(), "results": archive.results()}
    assert within({key: told[key] for key in now if key in told}, plain(now))
    with rig_in(tmp_path / "table") as rig:
        rig.table.power_off()
        shutil.copy(path, rig.path)
        rig.hands.switch_on()
        for kind, value, _ in told["rest"]:
            rig.hands.choose(f"roll-{value}") if kind == "roll" else rig.tap(f"female-{value}")
        assert rig.hands.truth() == {**told["end"], "away": []}
    for export in told["exports"]:
        journal = archive.journal(export["number"])
        entries = [{"kind": codec.kind_of(entry), **plain(entry)} for entry in journal.entries]
        assert within(export["header"], plain(journal.header))
        assert within([entry for entry in export["entries"] if entry["kind"] != "opened"], entries)


def test_a_spoilt_page_of_an_older_store_costs_only_its_own_games(tmp_path):
    told = played(path := tmp_path / "a.db", 2)
    content = bytearray(path.read_bytes())
    at = content.index(b'{"game":"endangered","setup"')
    content[(page := at - at % 4096)] = 0xA5
    in_page = content[page : page + 4096].count(b'{"game":')
    path.write_bytes(content)
    with open_store(path) as store:
        saved = store.load()
    damaged = [game.number for game in Archive(path).summaries(lambda journal: None) if game.damaged]
    assert (saved.set_aside, len(saved.tags), bool(saved.journal)) == (True, len(told["tags"]), True)
    assert (6 in damaged, len(damaged), Archive(path).latest()) == (True, in_page, 10)


def test_a_pack_is_stored_once_however_many_games_use_it(tmp_path):
    chance = random.Random(1)
    photos = {f"photo-{n}.jpg": chance.randbytes(3300).hex() for n in range(46)}
    header, sizes = replace(HEADER, pack=replace(HEADER.pack, pictures=photos)), []
    for games in (0, 1, 10):
        with open_store(path := tmp_path / f"{games}.db") as store:
            store.commit([header, *ENTRIES] * games)
            assert store.load().journal == (Journal(header, ENTRIES) if games else None)
        sizes.append(path.stat().st_size)
    pack_bytes = len(codec.encode(header.pack))
    assert (sizes[1] - sizes[0] < 1.15 * pack_bytes, sizes[2] - sizes[1] < 0.2 * pack_bytes) == (True, True)


@pytest.mark.slow
def test_a_power_cut_at_any_instant_of_the_upgrade_leaves_a_store_that_opens_whole(tmp_path):
    if not shutil.which("cc"):
        pytest.skip("The shim needs a C compiler: apt-get install gcc libc6-dev")
    shim, folder, log = tmp_path / "shim.so", tmp_path.resolve() / "disk", tmp_path / "log"
    folder.mkdir()
    path, disk, chance = sample(folder / "a.db", 1), Disk(), random.Random(1)
    for call in (Call("write", "a.db", 0, path.read_bytes()), Call("sync", "a.db", 0, b""), Call("sync", ".", 0, b"")):
        disk.take(call)
    subprocess.run(["cc", "-shared", "-fPIC", "-o", shim, HERE.parent / "power" / "shim.c", "-ldl"], check=True)
    env = os.environ | {"LD_PRELOAD": str(shim), "POWER_FOLDER": str(folder), "POWER_LOG": str(log)}
    upgrade = "import sys, pathlib, companion.store.database as d\nwith d.open_store(pathlib.Path(sys.argv[1])): pass"
    subprocess.run([sys.executable, "-c", upgrade, path], env=env, cwd=HERE.parent.parent, check=True)
    with open_store(path) as store:
        whole = store.load()
    formats = []
    for call in read_log(log):
        disk.take(call)
        for _ in range(4):
            (cut := tmp_path / f"cut-{len(formats)}").mkdir()
            for name, content in disk.after_cut(chance).items():
                (cut / name).write_bytes(content)
            formats.append(dump(shutil.copytree(cut, cut / "copy") / "a.db")[0])
            with open_store(cut / "a.db") as store:
                store.commit([OWN])
                assert store.load() == replace(whole, boxes=(OWN,))
    assert (set(formats), len(whole.tags)) == ({1, 3}, 24)


@pytest.mark.parametrize(
    ("spoil", "boxes"),
    [
        (lambda path: scribble(path, "entries"), (OWN, COPY)),
        (lambda path: sql(path, "UPDATE boxes SET body = CAST(x'ff' AS TEXT) WHERE id LIKE '%own%'"), (COPY,)),
        (lambda path: sql(path, "DROP TABLE boxes"), ()),
    ],
)
def test_the_boxes_that_can_be_read_are_rescued_from_a_damaged_store(tmp_path, spoil, boxes):
    with open_store(path := tmp_path / "a.db") as store:
        store.commit([OWN, COPY, TAG, HEADER, *ENTRIES])
    spoil(path)
    with open_store(path) as store:
        saved = store.load()
    assert (saved.set_aside, saved.boxes, saved.tags) == (True, boxes, (TAG,))


def test_a_store_of_format_2_opens_whole(tmp_path):
    sample(tmp_path / "store.db", 2)
    with rig_in(tmp_path, tagged=False) as rig:
        rig.tap("female-1")
        assert rig.text[:2] == ["Red: Match!", "Wolf"]
        rig.hands.choose("stop")
        rig.hands.choose("leave")
        rig.tap("other")
        assert rig.text[0] == "Tiger, male"
        rig.tap("tent")
        rig.press("ok")
        assert rig.text[:2] == ["Tap each: 1 so far", "Tent. Then press ✓"]


def zero_page(path, name, kind, index):
    with closing(sqlite3.connect(path)) as database:
        query = "SELECT pageno FROM dbstat WHERE name = ? AND pagetype = ? ORDER BY path"
        (page,) = database.execute(query, [name, kind]).fetchall()[index]
    with path.open("r+b") as file:
        file.seek((page - 1) * 4096)
        file.write(bytes(4096))


@pytest.mark.slow
@pytest.mark.parametrize(
    ("spoil", "whole_games", "tags"),
    [
        (lambda path: change(path, b"SQLite format", b"SQLitf format"), 10, 217),
        (lambda path: os.truncate(path, path.stat().st_size - 5000), 8, 217),
        (lambda path: zero_page(path, "entries_by_game", "internal", 0), 10, 217),
        (lambda path: zero_page(path, "entries_by_game", "leaf", 0), 10, 217),
        (lambda path: zero_page(path, "games", "leaf", -1), 8, 217),
        (lambda path: zero_page(path, "tags", "leaf", 0), 10, 170),  # that page holds 47
    ],
)
def test_damage_to_an_older_store_hides_nothing_that_is_sound(tmp_path, spoil, whole_games, tags):
    played(path := tmp_path / "a.db", 2)
    sound = [Archive(path).journal(number) for number in range(1, whole_games + 1)]
    spoil(path)
    before = path.read_bytes()
    with open_store(path) as store:
        saved = store.load()
    assert (saved.set_aside, (tmp_path / "a.damaged-1.db").read_bytes() == before) == (True, True)
    assert [Archive(path).journal(number) for number in range(1, whole_games + 1)] == sound
    assert (len(saved.tags), Archive(path).latest()) == (tags, 10)


@pytest.mark.parametrize("is_spoilt", [False, True])
def test_an_older_stores_log_is_upgraded_with_it_and_moves_that_it_has_lost_are_told(tmp_path, is_spoilt):
    played(running := tmp_path / "running.db", 2)
    path, before = tmp_path / "a.db", Archive(running).journal(10).entries
    with closing(sqlite3.connect(running, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode = WAL")
        for place in ("first", "second", "third"):
            database.execute("INSERT INTO entries VALUES (NULL, 10, 'heard', ?)", [json.dumps({"place": place})])
        for part in ("", "-wal"):  # as a pulled plug leaves them
            shutil.copy(f"{running}{part}", f"{path}{part}")
    log = tmp_path / "a.db-wal"
    log.write_bytes(log.read_bytes().replace(b'"second"', b'"secomd"', is_spoilt))
    with open_store(path) as store:
        saved = store.load()
    rest = [Damaged()] if is_spoilt else [Heard("second"), Heard("third")]
    assert (saved.journal.entries, saved.set_aside) == ((*before, Heard("first"), *rest), is_spoilt)
