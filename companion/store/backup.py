"""Backups. One is a sound store in one file, without the PIN, followed by a checksum that SQLite passes over."""

import hashlib
import os
import sqlite3
from contextlib import closing
from pathlib import Path
from typing import BinaryIO

from companion.store import repair, rows, tables
from companion.store.errors import BadBackupError, StoreError, cannot_save
from companion.store.files import beside, remove
from companion.store.repair import MAGIC, OWNER_AT, VERSION_AT, Copy

MOST_BYTES = 500_000_000  # some 15,000 games
SIGNATURE = b"\ncompanion backup, sha256 "
CHECKSUM_BYTES = len(SIGNATURE) + 64


def open_backup(store: Path) -> tuple[BinaryIO, int]:
    """Return a backup of the store as of one moment, and its size. The file has no name left."""
    draft = beside(store, "-backup")
    remove(draft)
    try:
        with closing(repair.sound_copy(store)) as copy:
            with copy.database:
                rows.delete(copy.database, "classroom", ["pin"])  # so few digits would not hold out against a finder
            copy.database.execute("VACUUM INTO ?", [str(draft)])
        with draft.open("r+b") as file:
            file.write(_checksum(file, draft.stat().st_size))
        return draft.open("rb"), draft.stat().st_size
    except (sqlite3.Error, OSError) as error:
        raise cannot_save(draft, error) from error
    finally:
        remove(draft)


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
            if database.execute("SELECT count(*) FROM sqlite_master WHERE type NOT IN ('table', 'index')").fetchone()[
                0
            ]:
                raise StoreError("it holds more than tables")
            tables.check_pages(database)
        return repair.sound_copy(backup.resolve())
    except (StoreError, OSError) as error:
        cause = str(error).rstrip(".")
        raise BadBackupError(f"That backup will not do ({cause}). Nothing was changed. Choose another file.") from None


def fault_in(head: bytes) -> str | None:
    """Return what a file's first bytes show to be wrong with it: it is `foreign`, or `newer`."""
    if not head.startswith(MAGIC) or int.from_bytes(head[OWNER_AT]) != tables.APPLICATION_ID:
        return "foreign"
    return "newer" if int.from_bytes(head[VERSION_AT]) > tables.VERSION else None


def upload_path(store: Path) -> Path:
    """Return where a backup is put as it arrives. /tmp may be memory."""
    return beside(store, "-upload")


def remove_copies(store: Path) -> None:
    """Delete any backup that a pulled plug or a closed page left on its way in or out."""
    remove(upload_path(store))
    remove(beside(store, "-backup"))


def _checksum(file: BinaryIO, size: int) -> bytes:
    """Return the checksum of a file's first bytes, and leave the file just after them."""
    digest = hashlib.sha256()
    file.seek(0)
    while part := file.read(min(size - file.tell(), 1 << 20)):
        digest.update(part)
    return SIGNATURE + digest.hexdigest().encode()
