"""How long the six-species Rare Species lasts, beside the whole game, as the soak's players play them by the book.

python -m benchmarks.short_game [GAMES]
"""

import sys
from random import Random
from statistics import median, quantiles

from companion.catalog import shipped_boxes
from companion.engine.box import Box
from companion.sim.soak.game import play_table

GAMES = 100
TURN_S, SET_UP_S = 20, 60  # assumed: no real table has been timed


def turns_of(box: Box, players: int, house: list[str], number: int) -> int:
    lines = ["game rare-species", f"players {players}", *house, f"seed {number}"]
    outcome, _ = play_table(box, lines, True, Random(number), (0, number))
    if outcome.failure:
        sys.exit(f"Game {number} failed: {outcome.failure.complaint}\n{outcome.failure.script}")
    return outcome.turns


def main(games: int = GAMES) -> None:
    box = shipped_boxes()[0]
    print("species  players  turns: median, 90th centile  minutes")
    for species, house, counts in ((6, ["house six-species"], (1, 2, 3, 4)), (12, [], (2,))):
        for players in counts:
            turns = [turns_of(box, players, house, number) for number in range(1, games + 1)]
            middle, p90 = median(turns), quantiles(turns, n=10)[-1]
            minutes = " ".join(f"{(SET_UP_S + TURN_S * each) / 60:5.1f}" for each in (middle, p90))
            print(f"{species:7}  {players:7}  {middle:13.0f} {p90:13.0f}  {minutes}", flush=True)


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))
