"""Backing up, restoring and erasing a whole store.

A backup is a sound store in one file, without the PIN, followed by a checksum that SQLite passes over. A restore or an
erase is one transaction, so a power cut leaves the old store or the new.
"""

import hashlib
import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import BinaryIO

from companion.disk import sync
from companion.store import classroom, codec, games, repair, rows, tables
from companion.store.errors import BadBackupError, StoreError, cannot_save
from companion.store.repair import MAGIC, OWNER_AT, VERSION_AT, Copy
from companion.store.side_files import (
    BACKUP,
    BEFORE_RESTORE,
    DRAFT,
    UPLOAD,
    beside,
    numbered,
    remove,
    remove_every_copy,
    unused_name,
)

MOST_BYTES = 500_000_000  # some 15,000 games
SIGNATURE = b"\ncompanion backup, sha256 "
CHECKSUM_BYTES = len(SIGNATURE) + 64
KEPT_WITHOUT_GAMES = ("tags", "boxes", "classroom")  # the tables that are left when only the games are erased


@dataclass(frozen=True)
class Counts:
    """A number of each kind of thing in a store."""

    results: int
    games: int
    tags: int
    boxes: int


@dataclass(frozen=True)
class Losses:
    """What a restore would take away, and what it would bring."""

    lost: Counts  # what the store has that the backup lacks, or has otherwise
    held: Counts  # all that the backup has


def open_backup(store: Path) -> tuple[BinaryIO, int]:
    """Return a backup of the store as of one moment, and its size. The file has no name left."""
    with _temporary_backup(store, BACKUP) as draft:
        return draft.open("rb"), draft.stat().st_size


def keep_copy(store: Path) -> None:
    """Keep a backup beside the store, to undo a restore with. No earlier one is overwritten."""
    with _temporary_backup(store, DRAFT) as draft:
        sync(draft)
        draft.rename(unused_name(store, BEFORE_RESTORE))
        sync(store.parent)


def kept_copies(store: Path) -> list[Path]:
    """Return the store as it was before each restore, the oldest first."""
    return numbered(store, BEFORE_RESTORE)


def losses(store: Path, backup: Copy) -> Losses:
    """Return what restoring a backup would take out of the store."""
    with closing(repair.sound_copy(store)) as present:
        now, then = _contents(present.database), _contents(backup.database)
    return Losses(Counts(*(len(ours - its) for ours, its in zip(now, then, strict=True))), Counts(*map(len, then)))


def read_backup(backup: Path) -> Copy:
    """Return a backup in today's format. One that has changed since it was made, or was cut short, is refused.

    A file with no checksum is an older version's backup, or a copy of a store. A game that is damaged in it is marked.
    """
    try:
        with backup.open("rb") as file:
            size = max(file.seek(0, os.SEEK_END) - CHECKSUM_BYTES, 0)
            file.seek(size)
            if (stored := file.read()).startswith(SIGNATURE) and stored != _checksum(file, size):
                raise StoreError("it does not match its checksum")
        with tables.reading(backup.resolve()) as database:
            if not tables.version_of(database, backup):
                raise StoreError("it is empty")
            if database.execute("SELECT 1 FROM sqlite_master WHERE type NOT IN ('table', 'index')").fetchone():
                raise StoreError("it holds more than tables")
            tables.check_pages(database)
        return repair.sound_copy(backup.resolve())
    except (StoreError, OSError) as error:
        cause = str(error).rstrip(".")
        raise BadBackupError(f"That backup will not do ({cause}). Nothing was changed. Choose another file.") from None


def fault_in(head: bytes) -> str | None:
    """Return `foreign` or `newer` if a file's first bytes show that it cannot be restored, or else None."""
    if not head.startswith(MAGIC) or int.from_bytes(head[OWNER_AT]) != tables.APPLICATION_ID:
        return "foreign"
    return "newer" if int.from_bytes(head[VERSION_AT]) > tables.VERSION else None


def upload_path(store: Path) -> Path:
    """Return where a backup is put as it arrives. /tmp may be memory."""
    return beside(store, UPLOAD)


def remove_copies(store: Path) -> None:
    """Delete any backup that a pulled plug or a closed page left on its way in or out."""
    remove(upload_path(store))
    remove(beside(store, BACKUP))


@contextmanager
def _temporary_backup(store: Path, ending: str) -> Iterator[Path]:
    """Write a backup beside the store, under a name that lasts only as long as the block."""
    draft = beside(store, ending)
    try:
        remove(draft)
        with closing(repair.sound_copy(store)) as copy:
            with copy.database:
                rows.delete(copy.database, "classroom", ["pin"])  # so few digits would not hold out against a finder
            copy.database.execute("VACUUM INTO ?", [str(draft)])
        draft.chmod(store.stat().st_mode)
        with draft.open("r+b") as file:
            file.write(_checksum(file, draft.stat().st_size))
        yield draft
    except (sqlite3.Error, OSError) as error:
        raise cannot_save(draft, error) from error
    finally:
        remove(draft)


def _contents(database: sqlite3.Connection) -> tuple[set[object], ...]:
    """Return the store's results, games, tags and boxes, as four sets that can be compared."""
    return (
        set(classroom.results(database, None)),
        {(game.number, game.checksum) for game in games.summaries(database)},
        set(tables.tags(database)),
        set(map(codec.encode, tables.boxes(database))),
    )


def _checksum(file: BinaryIO, size: int) -> bytes:
    """Return the checksum of a file's first bytes, and leave the file just after them."""
    digest = hashlib.sha256()
    file.seek(0)
    while part := file.read(min(size - file.tell(), 1 << 20)):
        digest.update(part)
    return SIGNATURE + digest.hexdigest().encode()


def erase(database: sqlite3.Connection, store: Path, everything: bool) -> None:
    """Erase a store and every copy of it. The copies go first, so that none is left beside a store that looks empty."""
    if store.is_file():
        remove_every_copy(store)
    with database:
        for table in rows.TABLES:
            if everything or table not in KEPT_WITHOUT_GAMES:
                database.execute(f"DELETE FROM {table}")
        database.execute("DELETE FROM classroom WHERE id NOT IN ('pin', 'card')")
    # Deleted rows linger in the log until it is emptied.
    database.execute("VACUUM")
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading it, so what was erased is still in its files")


def restore(database: sqlite3.Connection, store: Path, backup: Path) -> None:
    """Replace all but the PIN and the teacher's card with what a backup holds, having kept a copy to go back to."""
    with closing(read_backup(backup)) as copy:
        keep_copy(store)
        present = classroom.load(database)
        with copy.database:
            if present.pin.hashed:
                classroom.write(copy.database, present.pin)
            if present.card.uid or present.pin.hashed:  # a card that was forgotten must not come back
                classroom.write(copy.database, present.card)
        copy.database.backup(database)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
