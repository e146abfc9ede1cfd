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
from companion.sim.scripts.expect import ExpectationError
from companion.sim.scripts.runner import Step, play

LINE_WIDTH = 28


def add_to(add_parser: Callable[..., ArgumentParser]) -> None:
    parser = add_parser("play", help="act out table scripts on a simulated table", description=__doc__)
    parser.add_argument("files", nargs="+", metavar="FILE")
    parser.add_argument("--json", action="store_true", help="print a JSON record for each step")
    parser.add_argument("--build", help="pad or tray, instead of the script's build")
    parser.add_argument("--depth", default="slot", help="slot: feed in what the readers would read")
    parser.set_defaults(main=main)


def main(args: Namespace) -> int:
    """Every file is played, and the worst outcome gives the exit status."""
    if args.depth != "slot":
        raise CompanionError(f"This version cannot play at depth {args.depth!r}. Use --depth slot.")
    layout = load_layout(args.build) if args.build is not None else None
    status = 0
    for name in args.files:
        if len(args.files) > 1 and not args.json:
            print(f"== {name}")
        try:
            for step in play(name, read_text(Path(name)), shipped_boxes(), layout):
                print(json.dumps(step.record) if args.json else _transcript(step))
        except CompanionError as error:
            sys.stdout.flush()
            print(error, file=sys.stderr)
            status = max(status, 1 if isinstance(error, ExpectationError) else 2)
    return status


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
