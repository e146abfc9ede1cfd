"""The store: one SQLite file, one writer, one transaction an input."""

import fcntl
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

from companion.contract.errors import CompanionError
from companion.contract.journal import Closed, Header, Journal, Saved, Tagged, Write
from companion.store import codec

APPLICATION_ID = int.from_bytes(b"Cmpn")
VERSION = 1
SCHEMA = f"""
BEGIN;
CREATE TABLE games (id INTEGER PRIMARY KEY, header TEXT NOT NULL);
CREATE TABLE entries (id INTEGER PRIMARY KEY, game INTEGER NOT NULL REFERENCES games, kind TEXT NOT NULL, body TEXT NOT NULL);
CREATE INDEX entries_by_game ON entries (game);
CREATE TABLE tags (uid TEXT PRIMARY KEY, game TEXT NOT NULL, card TEXT NOT NULL, UNIQUE (game, card));
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {VERSION};
COMMIT;
"""  # noqa: E501
ELSEWHERE = "name another with --store"


class StoreError(CompanionError):
    pass


class StoreInUseError(StoreError):
    pass


class Store:
    def __init__(self, database: sqlite3.Connection, path: Path) -> None:
        self._database, self._path = database, path

    def load(self) -> Saved:
        try:
            tags = tuple(Tagged(*row) for row in self._database.execute("SELECT game, card, uid FROM tags"))
            return Saved(tags, self._open_journal())
        except (sqlite3.Error, ValueError, KeyError, TypeError, AttributeError) as error:
            raise _unreadable(self._path, error) from error

    def commit(self, writes: Sequence[Write]) -> None:
        """All of them or none, and on the disk when this returns."""
        try:
            with self._database:
                for write in writes:
                    self._write(write)
        except sqlite3.Error as error:
            raise StoreError(f"Cannot save to {self._path}: {error}. Check that the disk has room.") from error

    def _open_journal(self) -> Journal | None:
        latest = self._database.execute("SELECT id, header FROM games ORDER BY id DESC LIMIT 1").fetchone()
        if latest is None:
            return None
        rows = self._database.execute("SELECT kind, body FROM entries WHERE game = ? ORDER BY id", latest[:1])
        entries = tuple(codec.decode_entry(*row) for row in rows)
        return None if Closed() in entries else Journal(codec.decode_header(latest[1]), entries)

    def _write(self, write: Write) -> None:
        execute = self._database.execute
        match write:
            case Header():
                execute("INSERT INTO games (header) VALUES (?)", [codec.encode(write)])
            case Tagged(game, card, uid):
                execute("DELETE FROM tags WHERE game = ? AND card = ?", [game, card])
                if uid:
                    execute("INSERT INTO tags (uid, game, card) VALUES (?, ?, ?)", [uid, game, card])
            case _:
                execute(
                    "INSERT INTO entries (game, kind, body) SELECT max(id), ?, ? FROM games",
                    [codec.kind_of(write), codec.encode(write)],
                )


@contextmanager
def open_store(path: Path) -> Iterator[Store]:
    """Open or create the store. A file that is not a sound store of this version is left as it is."""
    path = path.resolve()
    if path.is_dir():
        raise StoreError(f"The store {path} is a folder. Name a file in it, such as {path / 'companion.db'}.")
    with locked(path), ExitStack() as stack:
        try:
            is_new = not path.exists() or _inspect(path)
            database = stack.enter_context(closing(sqlite3.connect(path)))
            database.execute("PRAGMA journal_mode = WAL")
            database.execute("PRAGMA synchronous = FULL")
            if is_new:
                database.executescript(SCHEMA)
        except sqlite3.Error as error:
            raise _unreadable(path, error) from error
        yield Store(database, path)


@contextmanager
def memory_store() -> Iterator[Store]:
    """A store that touches no disk, and is gone when it is closed."""
    with closing(sqlite3.connect(":memory:")) as database:
        database.executescript(SCHEMA)
        yield Store(database, Path(":memory:"))


@contextmanager
def locked(path: Path) -> Iterator[None]:
    """Keep other processes off this path. The lock ends with the process, however that ends."""
    with ExitStack() as stack:
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            lock = stack.enter_context(path.with_name(f"{path.name}.lock").open("a"))
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise StoreInUseError(f"Another companion is using the store {path}. Stop it, or {ELSEWHERE}.") from None
        except OSError as error:
            raise StoreError(f"Cannot open the store {path}: {error.strerror}. Check who may write there.") from error
        yield


def _inspect(path: Path) -> bool:
    """Whether the file is still blank. It is opened read-only, since opening to write may already change it."""
    with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
        if database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
            return True
        if database.execute("PRAGMA application_id").fetchone() != (APPLICATION_ID,):
            raise StoreError(f"{path} is another program's database, and was left as it is. Please {ELSEWHERE}.")
        if database.execute("PRAGMA user_version").fetchone()[0] > VERSION:
            raise StoreError(f"The store {path} is from a newer companion. Upgrade this one, or {ELSEWHERE}.")
        Store(database, path).load()
        return False


def _unreadable(path: Path, error: Exception) -> StoreError:
    return StoreError(f"Cannot read the store {path}: {error}. It was left as it is: move it aside, or {ELSEWHERE}.")
