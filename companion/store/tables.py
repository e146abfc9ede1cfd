"""The store's tables, and the queries on them."""

import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from companion.contract.journal import Closed, Entry, Header, Journal, Saved, Tagged, Write
from companion.store import codec
from companion.store.errors import ELSEWHERE, MALFORMED, StoreError, cannot_read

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


@contextmanager
def reading(path: Path) -> Iterator[sqlite3.Connection]:
    """Read-only, since merely opening a file to write may change it."""
    try:
        with closing(sqlite3.connect(f"{path.as_uri()}?mode=ro", uri=True)) as database:
            yield database
    except (sqlite3.Error, *MALFORMED) as error:
        raise cannot_read(path, error) from error


def is_blank(database: sqlite3.Connection, path: Path) -> bool:
    """Refuses what is neither blank nor a store that this version knows."""
    (owner,) = database.execute("PRAGMA application_id").fetchone()
    if not owner and database.execute("SELECT count(*) FROM sqlite_master").fetchone() == (0,):
        return True
    check_owner(path, owner, database.execute("PRAGMA user_version").fetchone()[0])
    return False


def check_owner(path: Path, application_id: int, version: int) -> None:
    if application_id != APPLICATION_ID:
        raise StoreError(f"{path} is another program's database, and was left as it is. Please {ELSEWHERE}.")
    if version > VERSION:
        raise StoreError(f"The store {path} is from a newer companion. Upgrade this one, or {ELSEWHERE}.")


def saved(database: sqlite3.Connection) -> Saved:
    return Saved(tags(database), game_in_progress(database))


def tags(database: sqlite3.Connection) -> tuple[Tagged, ...]:
    return tuple(Tagged(*row) for row in database.execute("SELECT game, card, uid FROM tags"))


def game_in_progress(database: sqlite3.Connection) -> Journal | None:
    latest = journal(database, latest_number(database))
    return None if latest is None or Closed() in latest.entries else latest


def latest_number(database: sqlite3.Connection) -> int:
    """Games are numbered from 1, so 0 means that there is none."""
    return int(database.execute("SELECT max(id) FROM games").fetchone()[0] or 0)


def header(database: sqlite3.Connection, number: int) -> Header:
    return codec.decode_header(database.execute("SELECT header FROM games WHERE id = ?", [number]).fetchone()[0])


def journal(database: sqlite3.Connection, number: int) -> Journal | None:
    if not 0 < number <= latest_number(database):
        return None
    rows = database.execute("SELECT kind, body FROM entries WHERE game = ? ORDER BY id", [number])
    return Journal(header(database, number), tuple(codec.decode_entry(*row) for row in rows))


def write(database: sqlite3.Connection, what: Write) -> None:
    match what:
        case Header():
            database.execute("INSERT INTO games (header) VALUES (?)", [codec.encode(what)])
        case Tagged(game, card, uid):
            database.execute("DELETE FROM tags WHERE game = ? AND card = ?", [game, card])
            if uid:
                database.execute("INSERT INTO tags (uid, game, card) VALUES (?, ?, ?)", [uid, game, card])
        case _:
            append(database, None, what)


def append(database: sqlite3.Connection, number: int | None, entry: Entry) -> None:
    """To the latest game, if none is named."""
    database.execute(
        "INSERT INTO entries (game, kind, body) SELECT coalesce(?, max(id)), ?, ? FROM games",
        [number, codec.kind_of(entry), codec.encode(entry)],
    )
