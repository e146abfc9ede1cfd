"""The rows of a store. Each has an id and a body that begins with its own checksum, so it can be checked alone."""

import sqlite3
import zlib
from collections.abc import Iterable, Iterator

Key = int | str

NUMBERED = ("games", "entries", "summaries", "days", "results")
NAMED = ("packs", "tags", "boxes", "classroom")
TABLES = NUMBERED + NAMED
CHECKSUM_BYTES = 9  # eight hexadecimal digits and a space
BODY = "CAST(body AS BLOB)"  # a spoilt row may not decode as text


def signed(table: str, key: Key, data: bytes) -> bytes:
    """Return a row's body. The checksum covers the table and the id too, so a row that has strayed fails it."""
    return b"%08x %s" % (zlib.crc32(data, zlib.crc32(f"{table} {key!r}".encode())), data)


def is_sound(table: str, key: Key, body: bytes | None) -> bool:
    return body is not None and body == signed(table, key, body[CHECKSUM_BYTES:])


def checked(table: str, key: Key, body: bytes) -> bytes:
    """Return a row's data, or raise ValueError if it is spoilt."""
    if not is_sound(table, key, body):
        raise ValueError(f"a row of {table} fails its checksum")
    return body[CHECKSUM_BYTES:]


def body_of(database: sqlite3.Connection, table: str, key: Key) -> bytes | None:
    """Return a row's body unchecked, or None if there is no such row."""
    row = database.execute(f"SELECT {BODY} FROM {table} WHERE id = ?", [key]).fetchone()
    return row[0] if row else None


def get(database: sqlite3.Connection, table: str, key: Key) -> bytes:
    return checked(table, key, body_of(database, table, key) or b"")


def every(database: sqlite3.Connection, table: str) -> Iterator[tuple[Key, bytes]]:
    """Yield each row's id and data: by number, or in the order that names were added."""
    for key, body in database.execute(f"SELECT id, {BODY} FROM {table} ORDER BY rowid"):
        yield key, checked(table, key, body)


def last_number(database: sqlite3.Connection, table: str) -> int:
    return int(database.execute(f"SELECT max(id) FROM {table}").fetchone()[0] or 0)


def has_any(database: sqlite3.Connection) -> bool:
    """Return whether any table has a row."""
    return any(database.execute(f"SELECT 1 FROM {table} LIMIT 1").fetchone() for table in TABLES)


def add(database: sqlite3.Connection, table: str, key: Key, data: bytes) -> None:
    """Add a row. It is an IntegrityError if the id is taken."""
    database.execute(f"INSERT INTO {table} VALUES (?, ?)", [key, signed(table, key, data).decode()])


def put(database: sqlite3.Connection, table: str, key: Key, data: bytes) -> None:
    """Add a row, or replace one where it stands."""
    query = f"INSERT INTO {table} VALUES (?, ?) ON CONFLICT (id) DO UPDATE SET body = excluded.body"
    database.execute(query, [key, signed(table, key, data).decode()])


def delete(database: sqlite3.Connection, table: str, keys: Iterable[Key]) -> None:
    database.executemany(f"DELETE FROM {table} WHERE id = ?", [[key] for key in keys])


def drop_spoilt(database: sqlite3.Connection, *tables: str) -> bool:
    """Delete the rows of these tables that fail their checksums, and return whether there were any."""
    before = database.total_changes
    for table in tables:
        key = "id" if table in NUMBERED else "CAST(id AS BLOB)"
        spoilt = [
            [rowid]
            for rowid, stored, body in database.execute(f"SELECT rowid, {key}, {BODY} FROM {table}")
            if not is_sound(table, stored.decode(errors="replace") if isinstance(stored, bytes) else stored, body)
        ]
        database.executemany(f"DELETE FROM {table} WHERE rowid = ?", spoilt)
    return database.total_changes > before
