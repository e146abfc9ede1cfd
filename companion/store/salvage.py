"""Reads a store's rows straight from its pages, for when SQLite cannot find its way to them.

One spoilt byte in the file's header, its list of tables or an inner page hides many sound rows from SQLite, and one in
the write-ahead log hides every later commit. The layout is that of https://www.sqlite.org/fileformat2.html.
"""

import sqlite3
import struct
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from companion.store import rows
from companion.store.side_files import log_of, size_of
from companion.store.tables import PAGE_BYTES

LOG_HEADER_BYTES, FRAME_HEADER_BYTES = 32, 24
WITHOUT_ROWS = (2, 5, 10)  # the kinds of page that hold an index or the way to other pages
MOST_CELLS = (PAGE_BYTES - 8) // 2
MOST_LOCAL, LEAST_LOCAL = PAGE_BYTES - 35, (PAGE_BYTES - 12) * 32 // 255 - 23  # bytes of a row on its own page
FIRST_TEXT_TYPE = 13  # a column's type, which for text also gives its length. An id that is the rowid takes no room
LARGEST_ROW = 100_000_000


@dataclass(frozen=True)
class Frame:
    """A page in the write-ahead log."""

    page: int
    at: int  # where the page begins in the log
    ends_at: int  # the store's length in pages if this frame ends a commit, or else 0
    is_sound: bool


def is_log_sound(store: Path) -> bool:
    """Return False if SQLite would drop commits that were made, taking damage to the log for a power cut."""
    return all(frame.is_sound for frame in _committed_frames(log_of(store)))


def copy_rows(store: Path, database: sqlite3.Connection) -> None:
    """Put every row of the store and its log that passes its checksum into a new store."""
    frames = _committed_frames(log_of(store))
    logged = {frame.page: frame.at for frame in frames if frame.is_sound}
    in_file = size_of(store) // PAGE_BYTES
    length = frames[-1].ends_at if frames and frames[-1].is_sound else max([in_file, *logged])

    def page(number: int) -> bytes:
        path, at = (log_of(store), logged[number]) if number in logged else (store, (number - 1) * PAGE_BYTES)
        with path.open("rb") as file:
            file.seek(at)
            return file.read(PAGE_BYTES)

    # Where a spoilt frame leaves two versions of a row, the later is copied last.
    for number in sorted({*range(2, in_file + 1), *logged} - {1}, key=lambda number: logged.get(number, 0)):
        for rowid, key, body in _cells(page(number), page) if number <= length else ():
            for table in rows.NAMED if isinstance(key, str) else rows.NUMBERED:
                if rows.is_sound(table, key, body):
                    _copy(database, table, rowid, key, body.decode())
                    break


def _copy(database: sqlite3.Connection, table: str, rowid: int, key: rows.Key, body: str) -> None:
    if table == "boxes":  # their order is the one in which they were added
        taken = database.execute("SELECT count(*) FROM boxes WHERE rowid = ?", [rowid]).fetchone()[0]
        database.execute("REPLACE INTO boxes (rowid, id, body) VALUES (?, ?, ?)", [None if taken else rowid, key, body])
    else:
        database.execute(f"REPLACE INTO {table} VALUES (?, ?)", [key, body])


def _cells(content: bytes, page: Callable[[int], bytes]) -> Iterator[tuple[int, rows.Key, bytes]]:
    """Yield the rowid, id and body of whatever on this page has the shape of a row."""
    count = int.from_bytes(content[3:5])
    if len(content) < PAGE_BYTES or content[0] in WITHOUT_ROWS or count > MOST_CELLS:
        return
    for start in struct.unpack_from(f">{count}H", content, 8):
        with suppress(IndexError, ValueError, OSError):
            size, at = _varint(content, start % PAGE_BYTES)  # as SQLite takes it
            rowid, at = _varint(content, at)
            record = _record(content, at, size, page)
            values_at, at = _varint(record, 0)
            key_type, _ = _varint(record, at)
            body_at = values_at + max(key_type - FIRST_TEXT_TYPE, 0) // 2
            yield rowid, record[values_at:body_at].decode() or rowid, record[body_at:]


def _record(content: bytes, at: int, size: int, page: Callable[[int], bytes]) -> bytes:
    """Return a row's bytes. A long one goes on in a chain of pages."""
    if size <= MOST_LOCAL:
        return content[at : at + size]
    local = LEAST_LOCAL + (size - LEAST_LOCAL) % (PAGE_BYTES - 4)
    end = at + (local if local <= MOST_LOCAL else LEAST_LOCAL)
    record, following = bytearray(content[at:end]), int.from_bytes(content[end : end + 4])
    while following and len(record) < min(size, LARGEST_ROW):
        overflow = page(following)
        following = int.from_bytes(overflow[:4])
        record += overflow[4:]
    return bytes(record[:size])


def _varint(data: bytes, at: int) -> tuple[int, int]:
    """Return the number that begins here, and where it ends."""
    value = 0
    for end in range(at, at + 8):
        value = value << 7 | data[end] & 0x7F
        if data[end] < 0x80:
            return value, end + 1
    raise ValueError("no store has so large a number")


def _committed_frames(log: Path) -> Sequence[Frame]:
    """Return the log's frames, up to the last commit that is known to have reached the disk.

    A power cut can tear only the last commit. So a commit did reach the disk if it is sound, or if the next began.
    """
    frames = list(_frames(log))
    end, is_whole = 0, True
    for number, frame in enumerate(frames):
        if frame.is_sound and number and frames[number - 1].ends_at:
            end = number
        is_whole &= frame.is_sound
        if frame.ends_at:
            end, is_whole = number + 1 if is_whole else end, True
    return frames[:end]


def _frames(log: Path) -> Iterator[Frame]:
    with suppress(FileNotFoundError), log.open("rb") as file:
        header = file.read(LOG_HEADER_BYTES)
        if len(header) < LOG_HEADER_BYTES:
            return
        # The salt marks the frames that were written since the log was last begun again.
        salt, before = header[16:24], header[24:]
        is_header_sound = _checksum(bytes(8), header[:24]) == before
        while len(data := file.read(FRAME_HEADER_BYTES + PAGE_BYTES)) == FRAME_HEADER_BYTES + PAGE_BYTES:
            page, ends_at, its_salt, stored = struct.unpack_from(">II8s8s", data)
            salt = salt if is_header_sound else its_salt
            is_sound = is_header_sound and page > 0 and its_salt == salt
            is_sound = is_sound and _checksum(before, data[:8] + data[FRAME_HEADER_BYTES:]) == stored
            yield Frame(page, file.tell() - PAGE_BYTES, ends_at, is_sound)
            before, is_header_sound = stored, True


def _checksum(before: bytes, data: bytes) -> bytes:
    """Return the log's running checksum after these bytes."""
    first, second = struct.unpack(">II", before)
    for one, other in struct.iter_unpack("=II", data):
        first = (first + one + second) & 0xFFFFFFFF
        second = (second + other + first) & 0xFFFFFFFF
    return struct.pack(">II", first, second)
