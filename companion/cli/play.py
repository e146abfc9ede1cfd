"""`companion play`: acts out table scripts."""

import json
import sys
from argparse import ArgumentParser, Namespace
from dataclasses import replace
from pathlib import Path

from companion.catalog import box_from, shipped_boxes
from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.engine.box import Box
from companion.packs.text import read_text
from companion.sim.readers import Depth
from companion.sim.scripts.expect import ExpectationError
from companion.sim.scripts.limits import MOST_BYTES
from companion.sim.scripts.runner import Step, play
from companion.sim.slot_readers import SlotReaders

LINE_WIDTH = 28


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print a JSON record for each step")
    parser.add_argument("--build", help="pad, tray or tray+track, instead of the script's build")
    parser.add_argument(
        "--depth", choices=("slot", "chip"), default="slot", help="chip runs the real driver and firmware"
    )
    parser.add_argument(
        "--pack", type=Path, action="append", default=[], metavar="DIR", help="a pack of your own, in place of ours"
    )


def main(args: Namespace) -> int:
    """Play every file. The worst outcome gives the exit status."""
    depth = _depth(args.depth)
    layout = load_layout(args.build) if args.build is not None else None
    boxes, status = _boxes(args.pack), 0
    for name in args.files:
        if len(args.files) > 1 and not args.json:
            print(f"== {name}")
        try:
            for step in play(name, read_text(Path(name), MOST_BYTES), boxes, layout, depth):
                print(json.dumps(step.record) if args.json else _transcript(step))
        except CompanionError as error:
            sys.stdout.flush()
            print(error, file=sys.stderr)
            status = max(status, 1 if isinstance(error, ExpectationError) else 2)
    return status


def _boxes(folders: list[Path]) -> list[Box]:
    """Return the shipped boxes, with each of these packs in the place, and under the id, of the one of its kind."""
    theirs = {box.kind.id: replace(box, id=box.kind.id) for box in map(box_from, folders)}
    if len(theirs) < len(folders):
        raise CompanionError("Two of those packs are for the same kind of box. Give --pack once for each kind.")
    return [theirs.get(box.kind.id, box) for box in shipped_boxes()]


def _depth(name: str) -> Depth:
    if name == "slot":
        return SlotReaders
    from companion.sim.hubs import ChipReaders  # slow to import

    return ChipReaders


def _transcript(step: Step) -> str:
    record = step.record
    notes = [
        *record.get("rulings", []),
        *(f"foul {rule}" for rule in record.get("fouls", [])),
        *(f"fix {fix}" for fix in record.get("fixes", [])),
    ]
    screen = " | ".join(record.get("screen", ["(the power is off)"]))
    line = f"{step.line.number:4}  {step.line.text:{LINE_WIDTH}}  {screen}"
    return f"{line}   [{', '.join(notes)}]" if notes else line
