"""The files that stand beside a store. Every copy of a store is named here, so that erasing can reach them all."""

import re
from pathlib import Path

from companion.disk import sync

PARTS = ("", "-wal", "-shm", "-journal")  # a database, and what SQLite keeps with it
DRAFT, NEW, REPAIRED = "-draft", "-new", "-repaired"  # a store that is being written, and one that is ready
BACKUP, UPLOAD = "-backup", "-upload"  # a backup on its way out, and in
SUSPECT = "-suspect"  # an empty file, there while a repair is due
# These go before the store's suffix, as in companion.damaged-1.db. The installer makes the last, with no number.
DAMAGED, BEFORE_RESTORE, BEFORE_UPGRADE = "damaged", "before-restore", "before-upgrade"


def beside(path: Path, ending: str) -> Path:
    return path.with_name(path.name + ending)


def log_of(store: Path) -> Path:
    return beside(store, "-wal")


def size_of(path: Path) -> int:
    """Return a file's size, or 0 if it is missing."""
    return path.stat().st_size if path.exists() else 0


def numbered(store: Path, kind: str) -> list[Path]:
    """Return a store's copies of one kind, the oldest first."""
    return [file for _, file in sorted(_numbers(store, kind, parts=""))]


def unused_name(store: Path, kind: str) -> Path:
    """Return a name for the next copy of one kind."""
    number = max((number for number, _ in _numbers(store, kind, "|".join(PARTS))), default=0) + 1
    return store.with_name(f"{store.stem}.{kind}-{number}{store.suffix}")


def remove(path: Path) -> None:
    """Delete a database with its log."""
    for part in PARTS:
        beside(path, part).unlink(missing_ok=True)


def remove_every_copy(store: Path) -> None:
    for kind in (DAMAGED, BEFORE_RESTORE):
        for _, file in _numbers(store, kind, "|".join(PARTS)):
            file.unlink()
    remove(store.with_name(f"{store.stem}.{BEFORE_UPGRADE}{store.suffix}"))
    for ending in (DRAFT, BACKUP, UPLOAD):
        remove(beside(store, ending))
    sync(store.parent)


def _numbers(store: Path, kind: str, parts: str) -> list[tuple[int, Path]]:
    pattern = re.compile(rf"{re.escape(store.stem)}\.{kind}-([0-9]+){re.escape(store.suffix)}({parts})")
    return [(int(found[1]), file) for file in store.parent.iterdir() if (found := pattern.fullmatch(file.name))]
