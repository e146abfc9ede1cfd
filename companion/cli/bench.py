"""`companion bench`: how soon the referee answers on 49 model readers, and what the idle daemon costs."""

import json
from argparse import ArgumentParser, Namespace

from companion.catalog import shipped_boxes
from companion.contract.errors import CompanionError
from companion.sim.bench.report import measure, table

LONGEST_IDLE_S = 3600
MOST_TURNS = 10_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--turns", type=int, default=60, help="how many turns to time (%(default)s)")
    parser.add_argument("--idle", type=float, default=10, metavar="SECONDS", help="how long to watch it (%(default)s)")


def main(args: Namespace) -> int:

    if not 1 <= args.turns <= MOST_TURNS or not 0 < args.idle <= LONGEST_IDLE_S:
        raise CompanionError(
            f"That cannot be measured. Give --turns from 1 to {MOST_TURNS:,}, and --idle up to {LONGEST_IDLE_S} s."
        )
    figures = measure(shipped_boxes(), args.turns, args.idle)
    print(json.dumps(figures) if args.json else "\n".join(table(figures)))
    return 0
