"""Reads stores of formats 1 and 2 into today's.

Their rows have no checksums, so one is taken to be sound if it can be decoded. Format 1 has only games and tags, and
the earliest stores of format 2 lack the kiosk's tables.
"""

import json
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import Any

from companion.contract.journal import Closed, Damaged, Entry, Shelved, Tagged
from companion.contract.stored_games import Summary
from companion.store import classroom, codec, games, tables
from companion.store.errors import MALFORMED, is_damage

MOST_SKIPPED = 10_000  # rows in a run that cannot be reached, after which the rest of a table is given up


def copy_rows(old: sqlite3.Connection, new: sqlite3.Connection) -> bool:
    """Copy all that can be read into a new store, and return whether anything was spoilt."""
    upgrade = _Upgrade(old, new)
    upgrade.check_pages()
    upgrade.copy_boxes()
    upgrade.copy_games()
    upgrade.copy_classroom()
    return upgrade.damaged


class _Upgrade:
    """Copies an older store one table at a time, and notes in `damaged` whether anything was spoilt."""

    def __init__(self, old: sqlite3.Connection, new: sqlite3.Connection) -> None:
        self.damaged = False
        self._old, self._new = old, new
        self._tables = {name for (name,) in old.execute("SELECT name FROM sqlite_master")}

    def check_pages(self) -> None:
        """Look for damage. If there is any, read the entries from a copy with a new index, in case theirs is spoilt."""
        with self._unless_spoilt():
            tables.check_pages(self._old)
        if self.damaged:
            with self._unless_spoilt():
                self._old.execute("CREATE TEMP TABLE entries AS SELECT * FROM main.entries NOT INDEXED")
                self._old.execute("CREATE INDEX temp.by_game ON entries (game)")

    def copy_boxes(self) -> None:
        for box, game, label, pack, own in self._rows("boxes", "id", "game", "label", "pack", "own"):
            with self._unless_spoilt():
                shelved = Shelved(box.decode(), game.decode(), label.decode(), codec.decode_pack(pack), own != b"0")
                tables.write(self._new, [shelved])
        for box, card, uid in self._rows("tags", "game", "card", "uid"):
            with self._unless_spoilt():
                tables.write(self._new, [Tagged(box.decode(), card.decode(), uid.decode())])

    def copy_games(self) -> None:
        last = self._last_game()
        for number in range(1, last + 1):
            with self._unless_spoilt():
                (text,) = self._old.execute("SELECT CAST(header AS BLOB) FROM games WHERE id = ?", [number]).fetchone()
                fields = json.loads(text)
                games.begin(self._new, codec.header_from(fields, codec.pack_from(fields["pack"])))
            if games.latest(self._new) < number:
                games.mark_lost(self._new, Summary(number))
            else:
                games.append(self._new, number, self._entries(number, is_latest=number == last))

    def copy_classroom(self) -> None:
        for table in ("classroom", "days"):
            for key, body in self._rows(table, "id", "body"):
                with self._unless_spoilt():
                    classroom.write(self._new, classroom.decode(table, key.decode(), json.loads(body)))
        for game, body in self._rows("results", "game", "body"):
            with self._unless_spoilt():
                classroom.write_result(self._new, classroom.result_from(json.loads(body)), int(game or 0))

    def _last_game(self) -> int:
        """Count the games. If a spoilt page stops the count, the highest number is taken, where it is credible."""
        credible = "SELECT max({0}) FROM {1} WHERE {0} < (SELECT 2 * page_count FROM pragma_page_count)".format
        for query in ("SELECT count(*) FROM games", credible("id", "games"), credible("game", "entries")):
            with self._unless_spoilt():
                return int(self._old.execute(query).fetchone()[0])
        return 0

    def _entries(self, number: int, is_latest: bool) -> list[Entry]:
        entries: list[Entry] = []
        is_closed = not is_latest
        with self._unless_spoilt():
            # An export may have added an entry after the one that closed it.
            last = "SELECT CAST(kind AS BLOB) FROM entries WHERE game = ? ORDER BY id DESC LIMIT 2"
            is_closed |= (b"closed",) in self._old.execute(last, [number])
        with self._unless_spoilt():
            query = "SELECT CAST(kind AS BLOB), CAST(body AS BLOB) FROM entries WHERE game = ? ORDER BY id"
            for kind, body in self._old.execute(query, [number]):
                entries.append(codec.decode_entry(kind.decode(), body))
            return entries
        return [*entries, Damaged(), *[Closed()] * is_closed]

    def _rows(self, table: str, *columns: str) -> Sequence[Any]:
        """Return a table's rows as bytes, one by one, so that a spoilt row or page does not hide those after it."""
        cells = ", ".join(f"CAST({column} AS BLOB)" for column in columns)
        query = f"SELECT rowid, {cells} FROM {table} WHERE rowid >= ? ORDER BY rowid LIMIT 1"
        found, last, skipped = [], 0, 0
        while table in self._tables and skipped < MOST_SKIPPED:
            skipped += 1
            with self._unless_spoilt():
                if not (row := self._old.execute(query, [last + skipped]).fetchone()):
                    break
                if row[0] > last:
                    last, skipped = row[0], 0
                    found.append(row[1:])
        return found

    @contextmanager
    def _unless_spoilt(self) -> Iterator[None]:
        """Skip the rest of the block if it meets damage, and note that it did."""
        try:
            yield
        except (sqlite3.Error, *MALFORMED) as error:
            if not (is_damage(error) or isinstance(error, sqlite3.IntegrityError)):
                raise
            self.damaged = True
