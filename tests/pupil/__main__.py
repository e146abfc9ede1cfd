"""The random pupil's long run: `python -m tests.pupil`. It exits with status 1 if she gains anything."""

import sys
from argparse import ArgumentParser
from collections import Counter
from pathlib import Path
from tempfile import TemporaryDirectory

from tests.pupil.checks import BreachError
from tests.pupil.pupil import STARTS, visit


def main():
    parser = ArgumentParser(prog="python -m tests.pupil", description="Leave a random pupil alone with a kiosk.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--visits", type=int, default=2 * len(STARTS), help="default: two to each kind of kiosk")
    parser.add_argument("--acts", type=int, default=25, help="in each visit (default: 25)")
    options = parser.parse_args()
    tally, breaches = Counter(), []
    with TemporaryDirectory() as folder:
        for number in range(options.visits):
            try:
                tally += visit(STARTS[number % len(STARTS)], f"{options.seed}-{number}", options.acts, Path(folder))
            except BreachError as error:
                breaches.append(error)
    routes = [what for what in tally if "/" in what]
    for what in sorted(tally.keys() - routes):
        print(f"{tally[what]:7,} {what}")
    print(f"{len(routes):7,} routes")
    print(f"Breaches: {len(breaches)}", *breaches, sep="\n")
    return bool(breaches)


if __name__ == "__main__":
    sys.exit(main())
