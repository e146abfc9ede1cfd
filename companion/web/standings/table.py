"""Adds up the standings of a span of games."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.contract.avatars import AVATARS
from companion.contract.stored_games import Summary


@dataclass
class Standing:
    """One avatar's totals."""

    avatar: str
    played: int = 0
    won: int = 0
    points: int = 0


def standings(games: Iterable[Summary]) -> list[Standing]:
    """Return the totals of these games, those with most wins first and then those with most points.

    Only games that have ended count. A shared win is a win for each, and a player who left keeps their points.
    """
    totals: dict[str, Standing] = {}
    for game in games:
        if game.result is None or not game.result.over:
            continue
        for seat, (avatar, points) in enumerate(zip(game.avatars, game.result.points, strict=False), 1):
            if avatar in AVATARS:
                total = totals.setdefault(avatar, Standing(avatar))
                total.played += 1
                total.won += seat in game.result.earned_wins
                total.points += points or 0
    return sorted(totals.values(), key=lambda total: (-total.won, -total.points, total.played, total.avatar))
