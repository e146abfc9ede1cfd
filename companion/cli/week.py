"""`companion week`: a simulated school week at a kiosk, with plug pulls and children who press everything."""

import json
from argparse import ArgumentParser, Namespace

from companion.catalog import shipped_boxes
from companion.contract.errors import CompanionError
from companion.sim.week.run import FAILURES, run_week

MOST_GAMES = 100_000
MOST_FIDGETS = 10_000_000


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--games", type=int, default=200, metavar="N", help="how many to play (%(default)s)")
    parser.add_argument(
        "--fidgets", type=int, default=10_000, metavar="N", help="random presses and taps (%(default)s)"
    )
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same week (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")


def main(args: Namespace) -> int:

    if not (1 <= args.games <= MOST_GAMES and 0 <= args.fidgets <= MOST_FIDGETS):
        raise CompanionError(
            f"That is no week. Give --games from 1 to {MOST_GAMES:,}, and --fidgets from 0 to {MOST_FIDGETS:,}."
        )
    report = run_week(shipped_boxes(), args.games, args.fidgets, args.seed)
    lines = (f"{key.replace('_', ' '):14} {value}" for key, value in report.items() if value is not None)
    print(json.dumps(report) if args.json else "\n".join(lines))
    return 1 if any(report[key] for key in FAILURES) else 0
