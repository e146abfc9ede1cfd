"""Writes that really fail, in the kernel or in SQLite, in ways that stop root too."""

import os
import resource
from contextlib import contextmanager
from pathlib import Path

import pytest

from companion.contract.journal import Acted
from companion.store.database import open_store
from companion.store.errors import StoreError
from tests.harness import rig_in


@contextmanager
def files_limited_to(size):
    was = resource.getrlimit(resource.RLIMIT_FSIZE)
    resource.setrlimit(resource.RLIMIT_FSIZE, (size, was[1]))
    try:
        yield
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, was)


def full_disk(rig):
    """Leave room for a few commits, and for part of another."""
    return files_limited_to(Path(f"{rig.path}-wal").stat().st_size + 30_000)


@contextmanager
def full_database(rig):
    database = rig.table.station._store._database
    database.execute("PRAGMA max_page_count = 1")  # which SQLite takes as the present size
    yield
    database.execute("PRAGMA max_page_count = 1000000")


@contextmanager
def read_only_disk(rig):
    """Turn the open log read-only under SQLite, as when the kernel remounts a failing card."""
    wal = Path(f"{rig.path}-wal").resolve()
    (held,) = (int(link.name) for link in Path("/proc/self/fd").iterdir() if link.resolve() == wal)
    with wal.open("rb") as reading, wal.open("r+b") as writing:
        os.dup2(reading.fileno(), held)
        yield
        os.dup2(writing.fileno(), held)


def step(rig):
    rig.hands.choose("roll-1" if rig.hands.truth()["step"] == "roll" else "unseen-miss")


@pytest.mark.parametrize("bad_disk", [full_disk, full_database, read_only_disk])
def test_a_bad_disk_is_reported_and_what_was_shown_is_what_was_saved(tmp_path, caplog, bad_disk):
    with rig_in(tmp_path) as rig:
        rig.begin()
        step(rig)
        with bad_disk(rig):
            for _ in range(100):
                if rig.text[0] != "Not saved":
                    step(rig)
            assert rig.text[0] == "Not saved"
            assert "Check that the disk has room and can be written to." in caplog.text
        shown = len(rig.rulings)
        rig.press("ok")
        rig.table.wait(7000)
        step(rig)
        assert len(rig.rulings) > shown
    with open_store(rig.path) as store:
        entries = store.load().journal.entries
    assert [ruling.rule for entry in entries if isinstance(entry, Acted) for ruling in entry.rulings] == rig.rulings


@pytest.mark.parametrize("exists", [False, True])
def test_a_disk_that_is_full_at_the_start_is_not_taken_for_damage(tmp_path, exists):
    path = tmp_path / "a.db"
    if exists:
        with open_store(path):
            pass
    with pytest.raises(StoreError, match="has room"), files_limited_to(1000), open_store(path):
        pass
    with open_store(path) as store:
        assert not store.load().set_aside
    assert not list(tmp_path.glob("*damaged*"))
