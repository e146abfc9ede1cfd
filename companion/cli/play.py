"""`companion play`: acts out table scripts."""

import json
import sys
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

from companion.catalog import shipped_boxes
from companion.contract.errors import CompanionError
from companion.packs.loading import load_layout
from companion.packs.text import read_text
from companion.sim.readers import Depth
from companion.sim.scripts.expect import ExpectationError
from companion.sim.scripts.runner import Step, play
from companion.sim.slot_readers import SlotReaders

LINE_WIDTH = 28


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser("play", help="act out table scripts on a simulated table", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print a JSON record for each step")
    parser.add_argument("--build", help="pad, tray or tray+track, instead of the script's build")
    parser.add_argument(
        "--depth", choices=("slot", "chip"), default="slot", help="chip runs the real driver and firmware"
    )
    parser.set_defaults(main=main)


def main(args: Namespace) -> int:
    """Every file is played, and the worst outcome gives the exit status."""
    depth = _depth(args.depth)
    layout = load_layout(args.build) if args.build is not None else None
    status = 0
    for name in args.files:
        if len(args.files) > 1 and not args.json:
            print(f"== {name}")
        try:
            for step in play(name, read_text(Path(name)), shipped_boxes(), layout, depth):
                print(json.dumps(step.record) if args.json else _transcript(step))
        except CompanionError as error:
            sys.stdout.flush()
            print(error, file=sys.stderr)
            status = max(status, 1 if isinstance(error, ExpectationError) else 2)
    return status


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
    return f"{step.line.number:4}  {step.line.text:{LINE_WIDTH}}  {screen}" + (
        f"   [{', '.join(notes)}]" if notes else ""
    )
