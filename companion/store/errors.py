"""The store's errors, and which of them mean damage."""

import sqlite3
from pathlib import Path

from companion.contract.errors import CompanionError

ELSEWHERE = "name another with --store"
MALFORMED = (ValueError, KeyError, TypeError, AttributeError, RecursionError)  # what decoding a spoilt row raises
DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB, sqlite3.SQLITE_ERROR, sqlite3.SQLITE_TOOBIG, None)
PRIMARY_CODE = 0xFF


class StoreError(CompanionError):
    """A store cannot be read or written."""


class StoreInUseError(StoreError):
    """Another process holds the store's lock."""


class BadBackupError(StoreError):
    """A backup cannot be restored. Nothing has been changed."""


class DamagedError(StoreError):
    """The file itself is spoilt. A disk that is full, read-only or failing is another matter, and may get better."""


def is_damage(error: Exception) -> bool:
    """Return whether an error means a spoilt store. To a sound query, a plain error means that a table has gone."""
    code: int | None = getattr(error, "sqlite_errorcode", None)
    return (code and code & PRIMARY_CODE) in DAMAGE


def cannot_read(path: Path, error: Exception) -> StoreError:
    if is_damage(error):
        cause = " ".join(str(error).split())[:100]
        return DamagedError(f"The store {path} is damaged ({ascii(cause)[1:-1]}). Restore a copy, or {ELSEWHERE}.")
    return StoreError(f"Cannot open the store {path}: {error}. Check that its disk has room and can be written to.")


def cannot_save(path: Path, error: Exception) -> StoreError:
    cause = error.strerror if isinstance(error, OSError) else error
    return StoreError(f"Cannot save to {path}: {cause}. Check that the disk has room and can be written to.")
