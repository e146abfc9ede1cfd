"""Checks of the settings, the packs and the store. None of them writes to the disk."""

import os
import shutil
import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from pathlib import Path
from typing import Any

from companion.catalog import box_from
from companion.config.settings import KEYS, Settings, UnfitError, find_settings, load_settings
from companion.contract.errors import CompanionError
from companion.packs.typed_toml import Mistakes, assignments
from companion.store import games, startup, tables
from companion.store.errors import ELSEWHERE, MALFORMED, DamagedError, cannot_read
from companion.workshop.doctor.findings import Finding, failed, from_error, passed, run_check, warned

LEAST_FREE_MB = 50  # hundreds of games, and room for the system's own logs


def read_settings(named: Path | None) -> tuple[Settings, Finding]:
    """Return the settings, and a finding about them.

    Of a file with mistakes the valid lines are used, so that the right build and store are still checked.
    """
    try:
        settings = load_settings(named)
    except CompanionError as error:
        return _valid_settings(find_settings(named)), from_error("settings", error)
    return settings, passed("settings", f"Read from {settings.file}." if settings.file else "No file: the defaults.")


def check_packs(settings: Settings) -> Iterator[Finding]:
    for number, folder in enumerate(settings.packs, 1):
        yield from _check_pack(f"pack.{number}", folder)


def check_store(store: Path) -> Iterator[Finding]:
    store = Path(os.path.realpath(store))
    folder, is_there = nearest_folder(store), os.access(store, os.F_OK)
    if is_there and not store.is_file():
        yield failed("store", f"The store {store} is not an ordinary file.", f"Please {ELSEWHERE}.")
    elif (
        not folder.is_dir() or not os.access(folder, os.W_OK) or (is_there and not os.access(store, os.R_OK | os.W_OK))
    ):
        remedy = f"Run this as the user who runs `companion run`, or {ELSEWHERE}."
        yield failed("store", f"This user cannot write the store {store}.", remedy)
    elif is_there and (damage := _damage(store, startup.check)):
        remedy = "Start `companion run`, which sets it aside and keeps all that is sound. Or restore a copy."
        yield failed("store", f"{damage.partition('). ')[0]}).", remedy)
    elif is_there and _damage(store, _check_every_game):
        remedy = "`companion games` marks any game that it cost. The card may be wearing out, so keep a backup."
        yield warned("store", f"The store {store} is damaged among its earlier games.", remedy)
    elif (free_mb := shutil.disk_usage(folder).free >> 20) < LEAST_FREE_MB:
        yield (warned if free_mb else failed)("store", f"The store's disk has {free_mb} MB free.", "Make room on it.")
    else:
        yield passed("store", f"{store} is sound." if is_there else f"None yet. `companion run` will make {store}.")


def nearest_folder(file: Path) -> Path:
    """Return the file's nearest parent that exists. Unlike Path.exists, it does not raise for a closed folder."""
    return next(folder for folder in file.absolute().parents if os.access(folder, os.F_OK))


def _check_pack(check: str, folder: Path) -> list[Finding]:
    def find() -> Iterator[Finding]:
        try:
            box = box_from(folder)
            served = " and ".join(game.info.id for game in box.games)
            yield passed(check, f"{folder} holds the pack {box.pack.name!r}, for {served}.")
        except CompanionError as error:
            cause = f"The pack in {folder} cannot be used.\n{str(error).splitlines()[0]}"
            yield failed(check, cause, "Run `companion pack check` on that folder, to see every mistake.")

    return run_check(check, find)


def _check_every_game(database: sqlite3.Connection, store: Path) -> None:
    tables.check_pages(database)
    if tables.version_of(database, store) == tables.VERSION:
        games.summaries(database)


def _damage(store: Path, check: Callable[[sqlite3.Connection, Path], object]) -> str | None:
    """Run a check on the store, read-only, and return a description of any damage that it finds."""
    log = store.with_name(f"{store.name}-wal")
    if not store.stat().st_size and log.exists() and log.stat().st_size:
        return f"The store {store} is damaged (it is empty, though its log is not). "
    # Even a read-only connection would make a log and its index. With no log, there is nothing to miss by ignoring it.
    how = "mode=ro" if log.exists() else "immutable=1"
    try:
        with closing(sqlite3.connect(f"{store.as_uri()}?{how}", uri=True)) as database:
            database.execute("BEGIN")  # as of one moment, or a move made meanwhile would look like damage
            check(database, store)
    except (sqlite3.Error, *MALFORMED) as error:
        trouble = cannot_read(store, error)
        if not isinstance(trouble, DamagedError):
            raise trouble from error
        return str(trouble)
    return None


def _valid_settings(file: Path | None) -> Settings:
    values: dict[str, Any] = {}
    keys = {key.replace("_", ""): key for key in KEYS}
    with suppress(CompanionError):
        for found in assignments(Mistakes(file)) if file else ():
            if file and (key := keys.get(found.key.replace("_", ""))):
                with suppress(UnfitError):
                    values.setdefault(key, KEYS[key].read(found.value, file.absolute().parent))
    return Settings(**values)
