"""Reads a store without taking its lock, so that it works beside a running daemon."""

import sqlite3
from collections.abc import Callable
from contextlib import closing, suppress
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TypeVar

from companion.contract.classroom import Classroom, Day, Result
from companion.contract.journal import Entry, Header, Journal, Saved, Standing
from companion.store import classroom, games, repair, rows, salvage, tables
from companion.store.database import open_store
from companion.store.errors import ELSEWHERE, MALFORMED, DamagedError, StoreError, cannot_read, cannot_save
from companion.store.games import Summary

Found = TypeVar("Found")


@dataclass(frozen=True)
class GameVersion:
    """Enough of a game's summary to tell whether the game has changed."""

    number: int
    game: str
    checksum: int
    entries: int
    opened: bool


class Archive:
    """A reader of one store. Each call opens it afresh, and sees it as of one moment."""

    def __init__(self, path: Path) -> None:
        self.path = path.resolve()

    def stamp(self) -> tuple[tuple[int, int], ...]:
        """Return a cheap token that changes whenever the store is written."""
        try:
            found = [Path(f"{self.path}{part}").stat() for part in ("", "-wal")]
        except OSError:
            return ()
        return tuple((each.st_size, each.st_mtime_ns) for each in found)

    def latest(self) -> int:
        """Return the latest game's number, which is also how many there are."""
        return self._read(games.latest)

    def latest_version(self) -> GameVersion | None:
        """Return the version of the latest game, or None if there is no game or all of it was lost."""
        game = self._read(lambda database: (number := games.latest(database)) and games.summary(database, number))
        if not (game and game.game and game.pack):
            return None
        return GameVersion(game.number, game.game, game.checksum, game.entries, game.opened)

    def summary(self, number: int) -> Summary:
        return self._read(lambda database: games.checked_summary(database, number))

    def summaries(self, replay: Callable[[Journal], Standing]) -> list[Summary]:
        """Return every game's summary, the oldest first. Only a game whose standing is not stored is replayed."""

        def read(database: sqlite3.Connection) -> list[Summary]:
            found = games.summaries(database)
            for number, standing in games.missing_standings(database, replay):
                found[number - 1] = replace(found[number - 1], standing=standing)
            return found

        return self._read(read, check_log=True)

    def shelf(self) -> Saved:
        """Return the stored boxes and every tag, as of one moment, with no game."""
        return self._read(lambda database: Saved(tables.tags(database), None, boxes=tables.boxes(database)))

    def classroom(self) -> Classroom:
        return self._read(classroom.load)

    def days(self) -> tuple[Day, ...]:
        """Return every day, the oldest first. The last is today."""
        return self._read(classroom.days)

    def results(self, day: int | None = None) -> tuple[Result, ...]:
        """Return the results of that day or of all, in the order that their games were begun."""
        return self._read(lambda database: classroom.results(database, day))

    def header(self, number: int) -> Header:
        return self._read(lambda database: games.header(database, number))

    def journal(self, number: int) -> Journal:
        if journal := self._read(lambda database: games.journal(database, number)):
            return journal
        if 0 < number <= self.latest():
            raise StoreError(f"Game {number} is damaged from its start, so none of it can be read. Look in a backup.")
        raise StoreError(f"There is no game {number} in {self.path}. List them with `companion games`.")

    def note(self, number: int, entry: Entry) -> None:
        """Add an entry to a game's journal. SQLite's own lock keeps this apart from the daemon's commits."""
        if self._read_as_it_is(lambda database: games.checked_summary(database, number), check_log=True) is None:
            with open_store(self.path):  # which upgrades or repairs it
                pass
        try:
            with closing(sqlite3.connect(f"{self.path.as_uri()}?mode=rw", uri=True)) as database:
                database.executescript("PRAGMA synchronous = FULL; PRAGMA secure_delete = ON")
                with database:
                    database.execute("BEGIN IMMEDIATE")
                    games.append(database, number, [entry])
        except sqlite3.Error as error:
            raise cannot_save(self.path, error) from error
        except MALFORMED as error:
            raise cannot_read(self.path, error) from error

    def _read(self, read: Callable[[sqlite3.Connection], Found], check_log: bool = False) -> Found:
        """Read the store or, if it is older or what is wanted is damaged, a sound copy of it."""
        if found := self._read_as_it_is(read, check_log):
            return found[0]
        with closing(repair.sound_copy(self.path)) as copy:
            try:
                if copy.damaged and not rows.has_any(copy.database):
                    raise ValueError("nothing in it can be read")
                return read(copy.database)
            except MALFORMED as error:
                raise cannot_read(self.path, error) from error

    def _read_as_it_is(self, read: Callable[[sqlite3.Connection], Found], check_log: bool) -> tuple[Found] | None:
        """Return what is read, in a tuple, or None if the store is of an older format or is damaged."""
        if not self.path.is_file():
            raise StoreError(
                f"There is no store at {self.path}. Play a game with `companion run` first, or {ELSEWHERE}."
            )
        if check_log and not salvage.is_log_sound(self.path):
            return None
        with suppress(DamagedError), tables.reading(self.path) as database:
            version = tables.version_of(database, self.path)
            if not version:
                raise StoreError(f"{self.path} is empty. Play a game first, or {ELSEWHERE}.")
            if version == tables.VERSION:
                return (read(database),)
        return None
