"""How the shipped Endangered pack plays: the length of a game, and each pamphlet's share of the wins.

Run `python -m benchmarks.endangered_pack [GAMES]`. The soak's players play that many games for each row, with no
referee. They keep what is on their checklist, overlook one chance in ten, and never play to hinder a rival.
"""

import sys
from collections import Counter
from math import sqrt
from random import Random
from statistics import median, quantiles

from companion.catalog import shipped_boxes
from companion.games.endangered.soak.model import Box, Model
from companion.games.endangered.soak.playing import play
from companion.games.endangered.soak.table import Habits, Observer, Table

GAMES = 2000
# Both are assumed, not measured.
TURN_S = 25
SET_UP_MIN = 8
LESSON_MIN = 45


def played(box: Box, players: int, pass_enter: bool, number: int) -> Model:
    chance = Random(f"{players}:{pass_enter}:{number}")
    model = Model(box, players, chance)
    play(Table(model, Observer(chance), chance, Habits(), pass_enter))
    return model


def minutes(turns: float) -> float:
    return SET_UP_MIN + turns * TURN_S / 60


def row(games: list[Model], rule: str) -> str:
    turns = [game.turns + 1 for game in games]
    middle, p90 = median(turns), quantiles(turns, n=10)[-1]
    in_time = sum(minutes(each) <= LESSON_MIN for each in turns) / len(games)
    return (
        f"{len(games[0].players):7}  {rule:10}  {middle:6.0f} {p90:4.0f} {max(turns):7}"
        f"  {minutes(middle):6.0f} {minutes(p90):4.0f}  {in_time:9.0%}  {sum(not game.winner for game in games):7}"
    )


def shares(games: list[Model]) -> list[str]:
    """Return lines that compare each animal's wins with a fair share: one game in as many as there are players."""
    wins = Counter(game.players[game.winner - 1].animal for game in games if game.winner)
    fair: dict[str, float] = {}
    for game in games:
        for player in game.players:
            fair[player.animal] = fair.get(player.animal, 0) + 1 / len(game.players)
    lines = [f"Wins against a fair share, over all {len(games):,} games, with two standard errors:"]
    for animal in sorted(fair, key=lambda animal: wins[animal] / fair[animal]):
        lines.append(f"{animal:14}{wins[animal]:6}  {wins[animal] / fair[animal]:.2f} ± {2 / sqrt(fair[animal]):.2f}")
    return lines


def main(count: int) -> None:
    box = Box(next(box.pack for box in shipped_boxes() if box.kind.id == "endangered"))
    print(f"{count:,} games a row, at {TURN_S} s a turn and {SET_UP_MIN} min to set up.")
    print(f"{'':21}{'turns':21}{'minutes':13}")
    print(f"players  house rule  median  p90 longest  median  p90  in {LESSON_MIN} min  no end")
    everything = []
    for players in (2, 4, 8):
        for pass_enter in (False, True):
            games = [played(box, players, pass_enter, number) for number in range(count)]
            print(row(games, "pass-enter" if pass_enter else "none"))
            everything += games
    print("\n".join(shares(everything)))


if __name__ == "__main__":
    main(int(sys.argv[1]) if sys.argv[1:] else GAMES)
