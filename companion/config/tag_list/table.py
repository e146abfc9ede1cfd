"""Writes a tag list, and reads one with all that is wrong with it."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from io import StringIO
from pathlib import Path

from companion.config.tag_list.details import AGAIN, box_in, details_of
from companion.config.tag_list.uids import BadUidError, doubt_about, read_uid, uid_cell
from companion.contract.errors import CompanionError
from companion.contract.game import Face
from companion.contract.journal import Saved, Shelved
from companion.contract.names import Card, Uid, pile_of
from companion.contract.own_box import is_draft
from companion.contract.pack import Problem, ProblemsError, Row
from companion.contract.prompt import Message, verbatim
from companion.engine.box import Box, shelf
from companion.packs.csv_table import read_tables, safe_cell
from companion.packs.typed_toml import folded, nearest

COLUMNS = ("box", "card", "uid", "note", "details")
REQUIRED = COLUMNS[:3]
COPY = re.compile(r".+-([1-9][0-9]{0,3})")

BoxCard = tuple[str, Card]


@dataclass
class TagList:
    """The boxes and tags in a file, each with the row that gives it."""

    boxes: dict[str, tuple[Shelved, Row]] = field(default_factory=dict)
    tags: dict[BoxCard, tuple[Uid, Row]] = field(default_factory=dict)
    piled: dict[BoxCard, Row] = field(default_factory=dict)  # every copy that is listed, even with a bad UID
    problems: list[Problem] = field(default_factory=list)


def faces_of(box: Box) -> Sequence[Face]:
    """Return a box's faces. An own box that is still being made has one for each of its piles so far."""
    if not (box.kind.editor and is_draft(box.pack)):
        return box.kind.faces(box.pack)
    names = {kind.id: verbatim(kind.shown) for kind in box.kind.editor.card_kinds(box.pack)}
    return [Face(f"{pile}-1", name, (), name, pile=pile) for pile, name in names.items()]


def face_of(card: Card, faces: Iterable[Face]) -> Face | None:
    """Return a card's face, or None. Any copy in a pile has one, since a pile may be longer than the pack's."""
    pile = pile_of(card) if COPY.fullmatch(card) else ""
    return next((face for face in faces if card == face.card or pile == face.pile), None)


def write_tag_list(fitted: Sequence[Box], saved: Saved, say: Callable[[Message], str]) -> str:
    """Return the CSV text of every tag and stored box, even of tags whose pack's folder has gone."""
    text = StringIO()
    csv.writer(text).writerows([safe_cell(cell) for cell in row] for row in (COLUMNS, *_rows(fitted, saved, say)))
    return text.getvalue()


def _rows(fitted: Sequence[Box], saved: Saved, say: Callable[[Message], str]) -> Iterator[tuple[str, ...]]:
    faces = {box.id: faces_of(box) for box in shelf(fitted, saved.boxes)}
    for tag in sorted(saved.tags, key=lambda tag: (tag.box, re.sub(r"\d+", lambda n: n[0].zfill(6), tag.card))):
        face = face_of(tag.card, faces.get(tag.box, ()))
        yield tag.box, tag.card, uid_cell(tag.uid or ""), say(face.name) if face else "", ""
    packs = {box.id: box.pack for box in fitted}
    for box in saved.boxes:
        for details in details_of(box, packs.get(box.game)):
            yield box.id, "", "", box.label, details


def read_tag_list(
    file: Path, fitted: Sequence[Box], stored: Sequence[Shelved], is_changeable: Callable[[Uid], bool]
) -> TagList:
    """Read a tag list, going on past every bad row. Gaps in piles depend on the store, and are left to `merge`."""
    opened = read_tables(file)
    sheet = opened.sheet_for("tags", COLUMNS, REQUIRED)
    rows, problems = sheet.read(COLUMNS, REQUIRED)
    unread = f"it is not read. Only {sheet.name} is: put every tag there."
    problems += [Problem(other.name, None, unread, warning=True) for other in opened.sheets if other is not sheet]
    listed = TagList(problems=[*opened.warnings, *problems])
    refused = _read_boxes(rows, fitted, listed)
    added = {box.id: box for box in (*stored, *(box for box, _ in listed.boxes.values()))}
    boxes = {box.id: (box.id, faces_of(box)) for box in shelf(fitted, added.values())}
    names = {_name(box): found for box, found in boxes.items()}
    unknown_boxes: dict[str, list[Row]] = {}
    card_rows: dict[BoxCard, Row] = {}
    uid_rows: dict[Uid, Row] = {}
    for row in rows:
        if row.cells.get("details") and not (row.cells["card"] or row.cells["uid"]):
            continue
        uid = key = None
        with _noting_problems(listed):
            uid = _uid(row, uid_rows, is_changeable, listed)
        if found := boxes.get(row.cells["box"]) or names.get(_name(row.cells["box"])):
            with _noting_problems(listed):
                key = _card(row, *found, card_rows, listed)
        elif _name(row.cells["box"]) not in refused:
            unknown_boxes.setdefault(row.cells["box"], []).append(row)
        if uid and key:
            listed.tags[key] = uid, row
    listed.problems += [_unknown_box(name, its_rows, boxes) for name, its_rows in unknown_boxes.items()]
    if not rows:
        listed.problems.append(Problem(file.name, None, "it lists no tags. Check that it is the right file."))
    return listed


@contextmanager
def _noting_problems(listed: TagList) -> Iterator[None]:
    try:
        yield
    except ProblemsError as error:
        listed.problems += error.problems


def _name(cell: str) -> str:
    return folded(cell).replace("_", "-")


def _read_boxes(rows: Sequence[Row], fitted: Sequence[Box], listed: TagList) -> set[str]:
    """Add the boxes that have details, and return the ids of those refused, whose cards need no complaint too."""
    described: dict[str, list[Row]] = {}
    for row in rows:
        if row.cells.get("details"):
            described.setdefault(_name(row.cells["box"]), []).append(row)
    games = {box.id: box for box in fitted if box.id == box.kind.id}
    for name, its_rows in described.items():
        with _noting_problems(listed):
            box = box_in(name, its_rows, games)
            _check_box(shelf(fitted, [box])[-1], its_rows[0])
            listed.boxes[name] = box, its_rows[0]
    return described.keys() - listed.boxes.keys()


def _check_box(box: Box, row: Row) -> None:
    """Refuse a box that cannot be used. The daemon trusts a stored box, so a bad one would keep it from starting."""
    try:
        faces_of(box)
        if box.own or is_draft(box.pack):
            editor = box.kind.editor
            if not (box.own and editor):
                raise CompanionError("It is marked as what it cannot be.")
            decks = [deck.id for deck in editor.decks] or [""]
            if any(kind.deck not in decks for kind in editor.card_kinds(box.pack)):
                raise CompanionError("One of its piles is in no deck.")
    except (CompanionError, KeyError, ValueError) as error:
        cause = str(error).partition("\n")[0] if isinstance(error, CompanionError) else "A cell is missing or spoilt."
        raise row.error(f"the pack of {box.id} has a mistake. {cause} {AGAIN}") from error


def _uid(row: Row, seen: dict[Uid, Row], is_changeable: Callable[[Uid], bool], listed: TagList) -> Uid:
    try:
        uid = read_uid(row.cells["uid"])
    except BadUidError as error:
        raise row.error(str(error)) from None
    if doubt := doubt_about(row.cells["uid"], uid):
        if row.cells["uid"].lower() != uid_cell(uid):
            raise row.error(f"{doubt} To keep it as it stands, write {uid_cell(uid)}.")
        listed.problems.append(row.warning(doubt))  # an export writes it so, and a reader did report it
    if is_changeable(uid):
        raise row.error(f"the UID {uid} is of a kind that changes at each read, as a phone's does. Use a sticker.")
    if (first := seen.setdefault(uid, row)) is not row:
        raise row.error(f"the UID {uid} is also in row {first.line}. A tag is on one card: remove one of the rows.")
    return uid


def _card(row: Row, box: str, faces: Sequence[Face], seen: dict[BoxCard, Row], listed: TagList) -> BoxCard:
    card = _name(row.need("card"))
    face = face_of(card, faces)
    if face is None:
        raise row.error(f"{box} has no card called {card[:40]!r}. {nearest(card, [face.card for face in faces])}")
    if (first := seen.setdefault((box, card), row)) is not row:
        raise row.error(f"{card} of {box} is also in row {first.line}. A card has one tag: remove one of the rows.")
    if face.pile:
        listed.piled[box, card] = row
    return box, card


def _unknown_box(name: str, rows: Sequence[Row], boxes: Mapping[str, object]) -> Problem:
    """Return one problem for a box that is not known, however many rows name it."""
    more = f" (here and in {len(rows) - 1} more rows)" if len(rows) > 1 else ""
    if not name:
        return Problem(rows[0].file, rows[0].line, f"there is no box{more}. Fill in that column in every row.")
    if _name(name).startswith("pack-"):
        remedy = "Name its pack's folder with --pack, or in the settings."
    elif "." in name:
        remedy = "Keep the rows of details that were exported with it."
    else:
        remedy = nearest(name, boxes)
    return Problem(rows[0].file, rows[0].line, f"there is no box called {name[:40]!r}{more}. {remedy}")
