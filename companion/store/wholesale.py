"""Changes to all of a store at once. Each is one transaction, so a power cut leaves the old store or the new."""

import sqlite3
from contextlib import closing
from pathlib import Path

from companion.store import classroom, rows
from companion.store.backup import read_backup

FITTED = ("tags", "boxes", "classroom")  # what outlasts the erasing of games


def erase(database: sqlite3.Connection, everything: bool) -> None:
    with database:
        for table in rows.TABLES:
            if everything or table not in FITTED:
                database.execute(f"DELETE FROM {table}")
        database.execute("DELETE FROM classroom WHERE id NOT IN ('pin', 'card')")
    # Deleted rows linger in the log until it is emptied.
    database.execute("VACUUM")
    if database.execute("PRAGMA wal_checkpoint(TRUNCATE)").fetchone()[0]:
        raise sqlite3.OperationalError("another program is reading it, so what was erased is still in its files")


def restore(database: sqlite3.Connection, backup: Path) -> None:
    """Replace all but the PIN and the teacher's card with what a backup holds."""
    with closing(read_backup(backup)) as copy:
        present = classroom.load(database)
        with copy.database:
            if present.pin.hashed:
                classroom.write(copy.database, present.pin)
            if present.card.uid:
                classroom.write(copy.database, present.card)
        copy.database.backup(database)
    database.execute("PRAGMA wal_checkpoint(TRUNCATE)")
