"""`companion soak`: simulated people play many games, and the referee is compared with what they really did."""

import json
from argparse import ArgumentParser, Namespace
from pathlib import Path

from companion.cli.boxes import box_for_game, game_ids
from companion.contract.errors import CompanionError
from companion.sim.soak.run import add_up, cores, outcomes, readable

MOST_GAMES = 1_000_000
MOST_PROCESSES = 256


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument("--game", required=True, help=f"one of {game_ids()}")
    parser.add_argument("--games", type=int, default=100, metavar="N", help="how many to play (%(default)s)")
    parser.add_argument("--seed", type=int, default=1, help="the same seed gives the same games (%(default)s)")
    parser.add_argument("--json", action="store_true", help="print one JSON object")
    parser.add_argument("--processes", type=int, metavar="N", help="how many to use (one for each core)")
    parser.add_argument(
        "--save", type=Path, default="soak-failures", metavar="FOLDER", help="where failing games go (%(default)s)"
    )


def main(args: Namespace) -> int:

    box = box_for_game(args.game)
    processes = min(cores(), MOST_PROCESSES) if args.processes is None else args.processes
    if not (1 <= args.games <= MOST_GAMES and 1 <= processes <= MOST_PROCESSES):
        raise CompanionError(
            f"That cannot be played. Give --games from 1 to {MOST_GAMES:,}, and --processes from 1 to {MOST_PROCESSES}."
        )
    report = add_up(outcomes(box, args.games, args.seed, processes), args.save, f"{box.game.info.id}-{args.seed}")
    print(json.dumps(report) if args.json else "\n".join(readable(report)))
    return 1 if report["failures"] else 0
