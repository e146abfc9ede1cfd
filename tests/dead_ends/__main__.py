"""The deep search for dead ends: `python -m tests.dead_ends`. It exits with status 1 if it finds any."""

import sys
from argparse import ArgumentParser

from tests.dead_ends import starts
from tests.dead_ends.search import Search


def main():
    parser = ArgumentParser(prog="python -m tests.dead_ends", description="Look for states that buttons cannot leave.")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--states", type=int, default=2000, help="how many to try every move from (default: 2000)")
    options = parser.parse_args()
    search = Search(options.seed)
    for name, text in (starts.tours() | starts.scripts()).items():
        starts.follow(name, text, search.meet)
    search.break_readers()
    search.explore(options.states)
    for mode, kinds in sorted(search.modes.items()):
        print(f"{kinds:7,} {mode}")
    print(f"{search.modes.total():7,} kinds of state were checked, after {search.moves_made:,} moves")
    print(f"Checked, but not explored further: {len(search.unexplored):,}")
    print(f"Choices and presses in the longest way home: {search.longest_way}")
    print(f"Dead ends: {len(search.dead_ends)}", *search.dead_ends, sep="\n")
    return bool(search.dead_ends)


if __name__ == "__main__":
    sys.exit(main())
