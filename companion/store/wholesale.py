"""Changes to all of a store at once. Each is one transaction, so a power cut leaves the old store or the new."""

import sqlite3
from contextlib import closing
from pathlib import Path

from companion.store import classroom, names, rows
from companion.store.backup import keep_copy, read_backup

FITTED = ("tags", "boxes", "classroom")  # what outlasts the erasing of games


def erase(database: sqlite3.Connection, store: Path, everything: bool) -> None:
    """Erase a store and every copy of it. The copies go first, so that none is left beside a store that looks empty."""
    if store.is_file():
        names.remove_every_copy(store)
    with database:
        for table in rows.TABLES:
            if everything or table not in FITTED:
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
