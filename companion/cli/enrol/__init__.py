"""`companion enrol`: learns which tag is on which card, from a terminal. It needs only the pad.

It also lists the boxes, and takes their tags to a new SD card.
"""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections import Counter
from pathlib import Path

from companion.cli.boxes import GAME_OPEN, UNFINISHED, fitted_boxes, stored_shelf
from companion.cli.enrol.tag_lists import export_tags, import_tags
from companion.cli.enrol.terminal import enrol, printable
from companion.cli.lock import claim_readers
from companion.cli.options import add_settings, settings_of
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.journal import Saved
from companion.devices.keyboard import Keyboard
from companion.engine.box import Box
from companion.modes.boxes import Boxes, full_name_of
from companion.modes.enrolment.actions import BoxAction, actions_for
from companion.modes.mode import DeviceConfig
from companion.packs.typed_toml import folded, nearest
from companion.station import words_for
from companion.store.database import open_store

FLAGS = {
    BoxAction.OWN: ("--own", "make another box of this kind, with your own cards"),
    BoxAction.COPY: ("--copy", "add a second copy of the box"),
    BoxAction.RELEARN: ("--again", "forget the box's tags, and learn them again"),
    BoxAction.NAME: ("--name", "pick names for an own box's cards"),
    BoxAction.PILES: ("--piles", "add piles to an own box"),
    BoxAction.REMOVE: ("--remove", "forget an own box or a copy, and its tags"),
}
WHY_NOT = {
    BoxAction.OWN: "An own box is made for a game, and {box} is none that can have one. Name the game, as in --list.",
    BoxAction.NAME: "Only an own box that is all learned can be named, and {box} is not one.",
    BoxAction.PILES: "Only a finished own box that is made of piles takes more, and {box} is not one.",
    BoxAction.REMOVE: "{box} is not an own box or a copy, so it stays. To forget its tags, use --again.",
}


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("box", nargs="?", metavar="BOX", help="a box, or a game played with it (it asks)")
    what = parser.add_mutually_exclusive_group()
    what.add_argument("--list", action="store_true", help="list the boxes, and how far each is enrolled")
    what.add_argument("--replace", nargs="?", const="", metavar="CARD", help="give one card a new tag (it asks which)")
    for action, (flag, about) in FLAGS.items():
        what.add_argument(flag, dest="action", action="store_const", const=action, help=about)
    what.add_argument("--export", type=Path, metavar="FILE", help="write every box and tag as CSV")
    what.add_argument("--import", type=Path, metavar="FILE", dest="source", help="take in such a file")
    parser.add_argument("--overwrite", action="store_true", help="let --export replace a file, or --import tags")
    parser.add_argument("--json", action="store_true", help="with --list, print one JSON object a box")
    add_settings(parser, "build", "store", "reader", "reader_port", "gain_db", "sound", "packs")


def main(args: Namespace) -> int:
    _check_flags(args)
    settings = settings_of(args)
    fitted = fitted_boxes(settings)
    if args.export:
        export_tags(args.export, settings.store, fitted, args.overwrite)
    elif args.source:
        import_tags(args.source, settings.store, fitted, args.overwrite)
    else:
        layout, wiring = layout_and_wiring(settings, learnt=False)
        config = DeviceConfig(fitted, layout, lambda: 0, wiring=wiring)
        if args.list:
            _list(config, stored_shelf(settings.store), args.json)
        else:
            _enrol_at_pad(config, settings, args)
    return 0


def _check_flags(args: Namespace) -> None:
    if args.box and (args.list or args.export or args.source):
        raise CompanionError(f"--list, --export and --import take in every box. Leave out {args.box}.")
    if args.overwrite and not (args.export or args.source):
        raise CompanionError("--overwrite goes with --export or --import. To learn a box again, use --again.")
    if args.json and not args.list:
        raise CompanionError("--json goes with --list. Add that, or leave it out.")


def _list(config: DeviceConfig, saved: Saved, as_json: bool = False) -> None:
    boxes, words = Boxes(config, saved), words_for(config.boxes)
    width = max(len(box.id) for box in boxes.all())
    for box in boxes.all():
        name = words.say(box.kind.name if box.id == box.kind.id else full_name_of(box))
        learnt, playable = boxes.tag_count(box), boxes.is_playable(box)
        if as_json:
            about: dict[str, object] = {"box": box.id, "game": box.kind.id, "name": name, "own": box.own}
            about["games"] = [game.info.id for game in box.games]
            print(json.dumps({**about, "tags": learnt.done, "cards": learnt.total, "playable": playable}))
        else:
            state = "ready" if playable else "unfinished" if learnt.done else "not begun"
            others = " and ".join(words.say(game.info.name) for game in box.games[1:])
            name += f" (also for {others})" if others else ""
            print(printable(f"{box.id:{width}}  {learnt.done:3} of {learnt.total or '?':<3}  {state:10}  {name}"))
    here = {box.id for box in boxes.all()}
    for box_id, tags in Counter(tag.box for tag in saved.tags if tag.box not in here and not as_json).items():
        print(printable(f"{box_id:{width}}  {tags:3} tags, kept until its pack is back. Name its folder with --pack."))


def _enrol_at_pad(config: DeviceConfig, settings: Settings, args: Namespace) -> None:
    action = BoxAction.REPLACE if args.replace is not None else args.action or BoxAction.LEARN
    keyboard = Keyboard(sys.stdin, at_end="q")
    with claim_readers(settings), open_store(settings.store) as store:
        saved = store.load()
        boxes = Boxes(config, saved)
        box = _box_called(args.box or _ask(config, saved, keyboard), boxes)
        if action not in actions_for(boxes, box):
            if action is not BoxAction.LEARN:
                raise CompanionError(WHY_NOT.get(action, UNFINISHED).format(box=box.id))
            print(f"{box.id} is all learned. To change it, use --replace or --again. For another, --copy or --own.")
            return
        card = _kind_called(args.replace, boxes, box) if args.replace else ""
        if saved.journal and saved.journal.header.box == box.id and action not in (BoxAction.COPY, BoxAction.OWN):
            if action is BoxAction.REMOVE:
                raise CompanionError(GAME_OPEN.format(box=box.id))
            print("A game with this box is still open. It will go on with the tags as you leave them.")
        try:
            enrol(config, store, keyboard, action, box.id, card, settings)
        except KeyboardInterrupt:
            print(f"\n{_outcome(box, boxes, Boxes(config, store.load()))}")
            raise
        print(_outcome(box, boxes, Boxes(config, store.load())))


def _ask(config: DeviceConfig, saved: Saved, keyboard: Keyboard) -> str:
    _list(config, saved)
    print("Which box? Type its name as on the left, or the start of it.", flush=True)
    answer = (keyboard.line() or "").strip()
    if answer in ("", "q"):
        raise CompanionError("No box was named. Give one, as in `companion enrol BOX`.")
    return answer


def _box_called(name: str, boxes: Boxes) -> Box:
    """Return the box with this id or label, or else the one whose id, or whose game's id, begins so.

    A game means its shipped box. If that is named for another game, say so, since a change to it affects both.
    """
    wanted = folded(name)
    found = [box for box in boxes.all() if wanted == folded(box.id)]
    found = found or [box for box in boxes.all() if box.label and wanted == folded(box.label)]
    begun = [box for box in boxes.all() if folded(box.id).startswith(wanted)]
    found = found or [box for box in begun if box.id == box.kind.id] or begun
    games = {game.info.id: game.info.box.id for box in boxes.all() for game in box.games}
    if not found and len(meant := [game for game in games if folded(game).startswith(wanted)]) == 1:
        print(f"{meant[0]} is played with the {games[meant[0]]} box, and needs no tags of its own.")
        return boxes[games[meant[0]]]
    if len(found) > 1:
        raise CompanionError(f"{name!r} fits several boxes. Name one of: {', '.join(box.id for box in found)}.")
    if not found:
        known = dict.fromkeys([*(box.id for box in boxes.all()), *games])
        raise CompanionError(f"There is no box or game called {name!r}. {nearest(name, known)}")
    return found[0]


def _kind_called(name: str, boxes: Boxes, box: Box) -> str:
    """Return the id of the card, or the pile, that has this id or name."""
    words, faces = words_for([box]), boxes.faces(box)
    found = {
        face.pile or face.card
        for face in faces
        if folded(name) in map(folded, (face.card, face.pile or face.card, words.say(face.name)))
    }
    if len(found) != 1:
        kinds = sorted(found) or list(dict.fromkeys(face.pile or face.card for face in faces))
        raise CompanionError(f"{box.id} has no one card called {name!r}. {nearest(name, kinds)}")
    return found.pop()


def _outcome(box: Box, before: Boxes, after: Boxes) -> str:
    """Return a sentence on how the box, or the one that was added, stands after the action."""
    now = {other.id: other for other in after.all()}
    added = now.keys() - {other.id for other in before.all()}
    if box.id not in now:
        return f"{box.id} and its tags are forgotten."
    box = now[added.pop() if added else box.id]
    kept = f"{box.id} has {after.tag_count(box).done} of its cards learned."
    return (
        f"{kept} It is ready to play." if after.is_playable(box) else f"{kept} Go on with `companion enrol {box.id}`."
    )
