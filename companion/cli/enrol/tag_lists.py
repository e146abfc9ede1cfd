"""Exports the store's tags as a tag list, and imports one. Neither needs the readers."""

import os
import sys
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from companion.cli.boxes import stored_shelf
from companion.config.tag_list.merge import Merge, merge
from companion.config.tag_list.table import TagList, read_tag_list, write_tag_list
from companion.contract.errors import CompanionError
from companion.contract.journal import Saved, Tagged
from companion.contract.pack import Problem
from companion.disk import write_whole
from companion.engine.box import Box
from companion.modes.random_uids import is_changeable
from companion.packs.report import report_lines
from companion.station import words_for
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.store.errors import DamagedError

UNCHANGED = "Nothing was imported."


def export_tags(file: Path, store: Path, fitted: Sequence[Box], overwrite: bool) -> None:
    saved = Archive(store).shelf()
    if not saved.tags and not saved.boxes:
        raise CompanionError(f"There are no tags in {store}. Enrol a box first, or name another store with --store.")
    if os.path.realpath(file) in {os.path.realpath(store) + part for part in ("", "-wal", "-shm", ".lock")}:
        raise CompanionError(f"{file} is the store itself. Export to another file, such as tags.csv.")
    if os.path.lexists(file) and not os.path.isfile(file):  # noqa: PTH113 (Path's raises if it may not look)
        raise CompanionError(f"{file} is not an ordinary file. Name one, such as tags.csv.")
    if os.path.lexists(file) and not overwrite:
        raise CompanionError(f"{file} is there already. Choose another name, or add --overwrite.")
    # Without the byte-order mark, Excel would garble every name that is not in English.
    _write(file, write_tag_list(fitted, saved, words_for(fitted).say).encode("utf-8-sig"))
    boxes = {tag.box for tag in saved.tags} | {box.id for box in saved.boxes}
    print(f"Wrote {_counted(len(saved.tags), len(boxes))} to {file}.")
    if folders := sorted(boxes - {box.id for box in saved.boxes} - {box.kind.id for box in fitted}):
        print(f"Packs are not in it. Copy the folders of these too: {', '.join(folders)}.")
    try:
        _planned(file, fitted, Saved((), None), overwrite=False)
    except CompanionError as error:  # better known now than when the old card has been wiped
        problems = str(error).removesuffix(UNCHANGED).rstrip()
        print(f"As things stand here, --import would refuse it:\n{problems}", file=sys.stderr)


def import_tags(file: Path, store: Path, fitted: Sequence[Box], overwrite: bool) -> None:
    with suppress(DamagedError):  # opening the store sets a damaged one aside, which is when a list is most needed
        _planned(file, fitted, stored_shelf(store), overwrite)  # a bad list must not even create a store
    with open_store(store) as opened:
        listed, plan = _planned(file, fitted, opened.load(), overwrite)
        opened.commit(plan.writes)
    for warning in report_lines(listed.problems):
        print(warning, file=sys.stderr)
    counted = _counted(len(listed.tags), len({box for box, _ in listed.tags} | listed.boxes.keys()))
    written = {(write.box, write.card) for write in plan.writes if isinstance(write, Tagged)}
    known = len(listed.tags.keys() - written)
    print(f"Imported {counted} into {store}." + (f" It had {known} of the tags already." if known else ""))


def _planned(file: Path, fitted: Sequence[Box], saved: Saved, overwrite: bool) -> tuple[TagList, Merge]:
    """Read a tag list, and return it with the writes that would merge it. Raise if it cannot be imported."""
    listed = read_tag_list(file, fitted, saved.boxes, is_changeable)
    plan = merge(listed, fitted, saved)
    if plan.gaps or not all(problem.warning for problem in listed.problems):
        raise _refusal([*listed.problems, *plan.gaps], UNCHANGED)
    if plan.clashes and not overwrite:
        raise _refusal(plan.clashes, f"{UNCHANGED} Add --overwrite to let the list replace what the store has.")
    return listed, plan


def _refusal(problems: Sequence[Problem], last_word: str) -> CompanionError:
    return CompanionError("\n".join([*report_lines(sorted(problems, key=lambda problem: problem.row or 0)), last_word]))


def _write(file: Path, data: bytes) -> None:
    try:
        write_whole(Path(os.path.realpath(file)), data)
    except OSError as error:
        raise CompanionError(
            f"Cannot write {file}: {error.strerror}. Check its folder, and that it has room."
        ) from error


def _counted(tags: int, boxes: int) -> str:
    return f"{tags} tag{'s' * (tags != 1)} of {boxes} box{'es' * (boxes != 1)}"
