"""Gets a sound store into place: a new one, an upgraded one, or the repair of a damaged one."""

import logging
import os
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

from companion.disk import sync
from companion.store import repair, rows, tables
from companion.store.errors import DamagedError, cannot_save
from companion.store.repair import Copy
from companion.store.side_files import (
    DAMAGED,
    DRAFT,
    NEW,
    PARTS,
    REPAIRED,
    SUSPECT,
    beside,
    log_of,
    remove,
    size_of,
    unused_name,
)

log = logging.getLogger(__name__)

PAGE_FORMAT_AT, PAGE_FORMATS = slice(18, 21), (b"\1\1\0", b"\2\2\0")  # SQLite minds some of these only when it writes


def make_ready(path: Path) -> bool:
    """Leave a store at this path that can be loaded. Return whether a damaged one had to be set aside."""
    try:
        was_damaged = _move_in(path)
        if not size_of(path) and not size_of(log_of(path)):
            with closing(sqlite3.connect(":memory:")) as blank:
                tables.create(blank)
                _replace(path, Copy(blank, damaged=False))
        elif (version := _checked_version(path)) != tables.VERSION:
            was_damaged |= _rebuild(path, damaged=version is None)
    except OSError as error:
        raise cannot_save(path, error) from error
    return was_damaged


def repair_in_play(path: Path) -> None:
    """Repair damage that a write has met. If the watchdog stops the daemon first, the next start does it."""
    with suppress(OSError):
        beside(path, SUSPECT).touch()
    _rebuild(path, damaged=True)


def _rebuild(path: Path, damaged: bool) -> bool:
    """Replace a store with a sound copy of it. Return whether it was damaged, and so has been set aside."""
    with closing(repair.sound_copy(path)) as copy:
        return _replace(path, Copy(copy.database, damaged or copy.damaged))


def check(database: sqlite3.Connection, path: Path) -> int:
    """Check all that a station starts from, and return the store's format. Earlier games are left, to start quickly."""
    if (version := tables.version_of(database, path)) == tables.VERSION:
        repair.check_log(path)
        if database.execute("PRAGMA page_count").fetchone()[0] < size_of(path) // tables.PAGE_BYTES:
            tables.check_pages(database)  # if its length is spoilt, new pages would be written over games
        for table in tables.SMALL_TABLES:
            tables.check_pages(database, table)
            list(rows.every(database, table))
        tables.saved(database)
    return version


def _checked_version(path: Path) -> int | None:
    """Return a store's format, or None if it is damaged."""
    if size_of(path) and not beside(path, SUSPECT).exists():
        with path.open("rb") as file:
            page_format = file.read(PAGE_FORMAT_AT.stop)[PAGE_FORMAT_AT]
        with suppress(DamagedError), tables.reading(path) as database:
            version = check(database, path)
            return version if page_format in PAGE_FORMATS else None
    return None


def _replace(path: Path, copy: Copy) -> bool:
    """Write the copy in full before it takes the store's place, so that no power cut or full disk leaves half of it."""
    draft = beside(path, DRAFT)
    try:
        remove(draft)
        with closing(sqlite3.connect(draft)) as database:
            database.executescript("PRAGMA synchronous = OFF; PRAGMA journal_mode = MEMORY")
            copy.database.backup(database)
            database.execute("PRAGMA journal_mode = WAL")
        with suppress(FileNotFoundError, PermissionError):
            was = path.stat()
            draft.chmod(was.st_mode)
            os.chown(draft, was.st_uid, was.st_gid)
        sync(draft)
        draft.rename(beside(path, REPAIRED if copy.damaged else NEW))
        sync(path.parent)
        return _move_in(path)
    except (sqlite3.Error, OSError) as error:
        with suppress(OSError):
            remove(draft)
        raise cannot_save(path, error) from error


def _move_in(path: Path) -> bool:
    """Give a store that is ready its name, and return whether it is a repair. After a power cut this is done again."""
    is_repair = beside(path, REPAIRED).exists()
    if is_repair:
        _set_aside(path)
    elif beside(path, NEW).exists():
        for part in PARTS[1:]:
            beside(path, part).unlink(missing_ok=True)
    else:
        return False
    beside(path, SUSPECT).unlink(missing_ok=True)
    sync(path.parent)  # the old log must be gone before the new store can be taken for its own
    beside(path, REPAIRED if is_repair else NEW).rename(path)
    sync(path.parent)
    return is_repair


def _set_aside(path: Path) -> None:
    aside = unused_name(path, DAMAGED)
    for part in PARTS:
        with suppress(FileNotFoundError):
            beside(path, part).rename(beside(aside, part))
    log.warning("The store %s was damaged, and is kept as %s. All that was sound is in a new one.", path, aside.name)
