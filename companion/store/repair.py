"""Makes a sound copy, in today's format, of a store that may be older or damaged. The store itself is not changed."""

import shutil
import sqlite3
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.contract.journal import Damaged
from companion.store import games, rows, salvage, tables, upgrade
from companion.store.errors import ELSEWHERE, DamagedError, StoreError, cannot_read, cannot_save
from companion.store.side_files import log_of, size_of

MAGIC = b"SQLite format 3\0"
OWNER_AT = slice(68, 72)  # the application id, in an SQLite file's header
VERSION_AT = slice(60, 64)
HEADER_BYTES, PAGE_COUNT_AT = 100, slice(28, 32)
SCRATCH = "/var/tmp"  # where SQLite keeps its own temporary files. /tmp may be memory


@dataclass(frozen=True)
class Copy:
    """A temporary copy of a store. It has no file name, and is gone when it is closed."""

    database: sqlite3.Connection
    damaged: bool  # something in the store was spoilt

    def close(self) -> None:
        self.database.close()


def sound_copy(path: Path) -> Copy:
    """Copy every sound row of a store, and mark the games that have lost any."""
    try:
        return _copy(path, _read)
    except DamagedError:
        return _copy(path, _salvage)


def check_log(path: Path) -> None:
    if not salvage.is_log_sound(path):
        raise cannot_read(path, ValueError("its write-ahead log is spoilt"))


def _copy(path: Path, fill: Callable[[Path, sqlite3.Connection], bool]) -> Copy:
    try:
        with ExitStack() as on_failure:
            database = on_failure.enter_context(closing(tables.connect("")))
            tables.create(database)
            damaged = fill(path, database)
            database.commit()
            on_failure.pop_all()
    except (sqlite3.Error, OSError) as error:
        raise cannot_save(path, error) from error
    return Copy(database, damaged)


def _read(path: Path, copy: sqlite3.Connection) -> bool:
    """Copy a store through SQLite. Raises DamagedError unless SQLite can reach every row."""
    if not size_of(path) and size_of(log_of(path)):  # SQLite would delete the log
        raise cannot_read(path, ValueError("it is empty, though its log is not"))
    with tables.reading(path) as store:
        version = tables.version_of(store, path)
        if version < tables.VERSION:
            return bool(version) and _upgrade(path, store, copy)
        check_log(path)
        tables.check_pages(store)
        store.backup(copy)
        try:
            return _repair_rows(copy)
        except sqlite3.OperationalError as error:
            if error.sqlite_errorcode == sqlite3.SQLITE_READONLY:  # the copy is ours, so only its header can say so
                raise ValueError("its header is spoilt") from error
            raise


def _upgrade(path: Path, store: sqlite3.Connection, copy: sqlite3.Connection) -> bool:
    """Copy an older store. SQLite drops the commits after a spoilt part of its log, so the open game is marked."""
    damaged = upgrade.copy_rows(store, copy)
    if salvage.is_log_sound(path):
        return damaged
    if games.in_progress(copy):
        games.append(copy, games.latest(copy), [Damaged()])
    return True


def _salvage(path: Path, copy: sqlite3.Connection) -> bool:
    """Copy a store page by page.

    Closing a file drops every lock that this process has on it, the daemon's too. So if SQLite can still open the
    store, and a daemon may therefore be using it, it is SQLite's copy of the pages that is read.
    """
    with TemporaryDirectory(dir=SCRATCH) as folder:
        pages = Path(folder, "pages")
        if not _copy_pages(path, pages):
            _refuse_unless_ours(path)
            pages = path
        salvage.copy_rows(pages, copy)
        if not copy.total_changes and size_of(pages) >= tables.PAGE_BYTES:
            _salvage_older(pages, Path(folder, "older"), copy)
    _repair_rows(copy)
    return True


def _salvage_older(path: Path, scratch: Path, copy: sqlite3.Connection) -> None:
    """Copy an older store that was cut short or has a spoilt header, by way of a scratch file with a sound header."""
    header = bytearray(copy.serialize()[:HEADER_BYTES])
    header[PAGE_COUNT_AT] = bytes(4)  # so SQLite goes by the file's length
    shutil.copyfile(path, scratch)
    with suppress(FileNotFoundError):
        shutil.copyfile(log_of(path), log_of(scratch))
    with scratch.open("r+b") as file:
        file.write(header)
        file.truncate(size_of(path) - size_of(path) % tables.PAGE_BYTES)
    with suppress(DamagedError), tables.reading(scratch) as store:
        if not store.execute("SELECT 1 FROM sqlite_master WHERE name = 'summaries'").fetchone():
            _upgrade(scratch, store, copy)


def _copy_pages(path: Path, to: Path) -> bool:
    """Have SQLite copy the store's pages to a file, and return whether it copied them all."""
    if not size_of(path) or not salvage.is_log_sound(path):
        return False
    try:
        with tables.reading(path) as store, closing(sqlite3.connect(to)) as pages:
            pages.execute("PRAGMA synchronous = OFF")
            store.backup(pages)
    except DamagedError:
        return False
    # A spoilt header may give too few pages, or pages of another size.
    return size_of(to) >= size_of(path) - size_of(path) % tables.PAGE_BYTES


def _repair_rows(copy: sqlite3.Connection) -> bool:
    """Drop the spoilt rows, mark the games that lost any, and return whether there was damage."""
    return rows.drop_spoilt(copy, *tables.SMALL_TABLES) | games.repair(copy)


def _refuse_unless_ours(path: Path) -> None:
    """Refuse a file that SQLite cannot open, unless its first bytes or its name show that it is a store."""
    if not size_of(path):
        return
    with path.open("rb") as file:
        head = file.read(OWNER_AT.stop)
    owner = int.from_bytes(head[OWNER_AT])
    if owner == tables.APPLICATION_ID or (head.startswith(MAGIC) and len(head) == OWNER_AT.stop):
        tables.check_owner(path, owner, int.from_bytes(head[VERSION_AT]))
    elif path.suffix != ".db":
        raise StoreError(f"{path} is not a database, and was left as it is. Please {ELSEWHERE}.")
