"""`companion pack`: starts a pack of your own, and checks it."""

import json
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from companion.catalog import box_id_for, check_pack, shipped_boxes
from companion.cli.boxes import GAME_OPEN, UNFINISHED, box_for_game, game_ids, stored_shelf
from companion.cli.options import add_settings, settings_of
from companion.contract.errors import CompanionError
from companion.contract.journal import Saved, Tagged
from companion.contract.own_box import is_draft
from companion.contract.pack import Problem
from companion.engine.box import Box, shelf
from companion.packs.about import id_for
from companion.packs.new_pack import start_pack
from companion.packs.own_pack import CheckedPack
from companion.packs.report import report_lines
from companion.store.database import open_store

HAS_MISTAKES = 1


def add_arguments(parser: ArgumentParser) -> None:
    verbs = parser.add_subparsers(title="commands", metavar="COMMAND", required=True)
    new = verbs.add_parser("new", help="copy our pack, or a learned box, into a folder to edit in a spreadsheet")
    new.add_argument("game", metavar="GAME", help=f"one of {game_ids()}. Games that share a box share its packs")
    new.add_argument("folder", type=Path, metavar="DIR", help="the folder to make")
    new.add_argument("--semicolons", action="store_true", help="for an Excel that writes 1,5 for one and a half")
    new.add_argument(
        "--from", dest="box", metavar="BOX", help="start from this learned box, and move its tags to the pack"
    )
    add_settings(new, "store")
    new.set_defaults(verb=_new)
    check = verbs.add_parser("check", help="report every mistake in a pack, and warn of what may spoil a game")
    check.add_argument("folder", type=Path, metavar="DIR")
    check.add_argument("--json", action="store_true", help="print the pack as understood, with its problems")
    check.set_defaults(verb=_check)


def main(args: Namespace) -> int:
    return int(args.verb(args))


def _new(args: Namespace) -> int:
    box = box_for_game(args.game)
    if args.box:
        _new_from_learned(args, box.kind.id, settings_of(args).store)
    else:
        print(*_write(args, box), sep="\n")
    if (game := box.game.info.id) != box.kind.id:
        print(f"{game} is played with the {box.kind.id} box, so this is a pack for both.")
    print(f"Edit the files, then run `companion pack check {args.folder}`.")
    return 0


def _write(args: Namespace, box: Box) -> list[Path]:
    separator = ";" if args.semicolons else ","
    return start_pack(args.folder, box.kind.id, box.kind.pack_form, box.pack, separator, box.label)


def _new_from_learned(args: Namespace, kind: str, store: Path) -> None:
    """Write a learned box as a pack, and move its tags to that, since a tag is on one card of one box."""
    _learned_box(args.box, kind, stored_shelf(store))  # a slip in its name must not create a store
    new_id = box_id_for(id_for(args.folder))
    with open_store(store) as opened:
        saved = opened.load()
        box = _learned_box(args.box, kind, saved)
        if saved.journal and saved.journal.header.box == box.id:
            raise CompanionError(GAME_OPEN.format(box=box.id))
        if any(tag.box == new_id for tag in saved.tags):
            raise CompanionError(f"The store already has tags for {new_id}. Give the folder another name.")
        tags = [tag for tag in saved.tags if tag.box == box.id]
        files = _write(args, box)
        try:
            opened.commit(
                [*(Tagged(box.id, tag.card, None) for tag in tags), *(replace(tag, box=new_id) for tag in tags)]
            )
        except CompanionError:
            for file in files:
                file.unlink()
            raise
    print(*files, sep="\n")
    print(
        f"Moved {_count(len(tags), 'tag')} from {box.id} to {new_id}. They follow the ids in these files: keep those."
    )
    print(f"To play with these cards, add {args.folder.resolve()} to `packs` in the settings.")


def _learned_box(name: str, kind: str, saved: Saved) -> Box:
    tagged = {tag.box for tag in saved.tags}
    boxes = {box.id: box for box in shelf(shipped_boxes(), saved.boxes) if box.kind.id == kind and box.id in tagged}
    its_games = {one.info.id for box in boxes.values() for one in box.games}  # any of which means the shipped box
    if (box := boxes.get(kind if name.lower() in its_games else name.lower())) is None:
        remedy = f"Use one of: {', '.join(boxes)}." if boxes else "Learn one first, or name another store with --store."
        raise CompanionError(f"There is no learned {kind} box called {name!r}. {remedy}")
    if is_draft(box.pack):
        raise CompanionError(UNFINISHED.format(box=box.id))
    return box


def _check(args: Namespace) -> int:
    checked = check_pack(args.folder)
    print(json.dumps(_as_json(checked), indent=2) if args.json else _report(checked))
    return HAS_MISTAKES if checked.mistakes else 0


def _report(checked: CheckedPack) -> str:
    mistakes = len(checked.mistakes)
    counts = f"{_count(mistakes, 'mistake')}, {_count(len(checked.problems) - mistakes, 'warning')}"
    verdict = "The pack cannot be used yet" if mistakes else f"The pack is ready, as {box_id_for(checked.about.id)}"
    return "\n".join([*report_lines(checked.problems), f"{verdict}: {counts}."])


def _count(number: int, thing: str) -> str:
    return f"{number or 'no'} {thing}{'s' * (number != 1)}"


def _as_json(checked: CheckedPack) -> dict[str, object]:
    known = checked.about.game is not None
    return {
        "ok": not checked.mistakes,
        "game": checked.about.game,
        "id": checked.about.id or None,
        "box": box_id_for(checked.about.id) if known else None,
        "name": checked.about.name or None,
        "tables": {name: [dict(row.cells) for row in rows] for name, rows in checked.pack.tables.items()},
        "pictures": dict(checked.picture_files),
        "problems": list(map(_problem, checked.problems)),
    }


def _problem(problem: Problem) -> dict[str, object]:
    level = "warning" if problem.warning else "mistake"
    return {"level": level, "file": problem.file, "row": problem.row, "message": problem.text}
