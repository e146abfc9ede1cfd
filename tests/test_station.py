import sqlite3
from contextlib import closing

import pytest

from companion.contract.journal import Acted, Evidence
from companion.store.database import open_store
from tests.harness import rig_in
from tests.stored import store_as_by_other_rules, stored_rulings


def test_a_ruling_is_committed_before_it_is_published(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.begin()
        when_shown = []
        rig.table._watch = lambda snapshot: snapshot.rulings and when_shown.append(stored_rulings(rig.path))
        rig.hands.choose("roll-3")
        rig.tap("female-3")
        assert when_shown == [["R4"], ["R4", "R8"]]


def test_a_ruling_that_cannot_be_saved_is_not_shown_and_play_goes_on_from_before_it(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.begin()
        rig.hands.choose("roll-3")
        with closing(sqlite3.connect(rig.path)) as other:
            other.execute("CREATE TRIGGER full BEFORE INSERT ON entries BEGIN SELECT raise(FAIL, 'disk full'); END")
            rig.tap("female-3")
            assert (rig.text[0], rig.rulings) == ("Not saved", ["R4"])
            other.execute("DROP TRIGGER full")
        rig.press("ok")
        rig.table.wait(7000)
        rig.tap("female-3")
        assert rig.rulings == stored_rulings(rig.path) == ["R4", "R8"]


def test_the_journal_keeps_the_evidence_of_a_held_try(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        rig.begin()
        rig.hands.choose("roll-3")
        rig.tap("female-5")
        rig.hands.choose("roll-1")
        rig.tap("female-7")
        rig.put("female-5", "yellow-5")
    with open_store(rig.path) as store:
        last = [entry for entry in store.load().journal.entries if isinstance(entry, Acted)][-1]
    assert (last.fields, last.evidence) == ({"female": 7}, Evidence("arrived", ("female-7", "pad")))


def test_nothing_is_written_or_published_while_the_table_is_idle(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        rig.begin()
        rig.table.wait(10_000)
        before = len(rig.seen), (tmp_path / "store.db-wal").read_bytes()
        rig.put("female-1", "yellow-1")  # read again and again where she already lies
        rig.table.wait(3_600_000)
        assert (len(rig.seen), (tmp_path / "store.db-wal").read_bytes()) == before


def test_pulling_the_plug_buys_no_other_roll(tmp_path):
    def rolls(folder, restart):
        with rig_in(tmp_path / folder, seed=99) as rig:
            rig.begin(real_dice=False)
            for _ in range(12):
                if restart:
                    rig.restart()
                rig.press("ok")
                yield rig.text[0]
                rig.hands.choose("unseen-miss")

    steady = list(rolls("steady", restart=False))
    assert list(rolls("cut", restart=True)) == steady
    assert len({text[-1] for text in steady}) > 3


@pytest.mark.parametrize(("old", "new"), [('"R8"', '"R9"'), ('"Try"', '"Peek"')])
def test_a_game_that_replays_differently_is_kept_but_not_resumed(tmp_path, old, new):
    with rig_in(tmp_path) as rig:
        rig.begin()
        rig.hands.choose("roll-3")
        rig.tap("female-3")
        rig.table.power_off()
        store_as_by_other_rules(rig.path, old, new)
        kept = stored_rulings(rig.path)
        rig.hands.switch_on()
        assert rig.text[0] == "Cannot go on"
        rig.begin()
        assert (rig.text[0], stored_rulings(rig.path)) == ("Red: Your roll", kept)
