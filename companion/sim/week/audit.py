"""Holds the stored results to the stored games, by playing each journal again."""

from collections.abc import Iterator, Sequence
from itertools import zip_longest

from companion.contract.classroom import Ending, Result
from companion.engine.box import Box, by_game
from companion.engine.referee.position import Position
from companion.store.archive import Archive

Outcome = tuple[str, int, tuple[int | None, ...], tuple[int, ...], int]


def lost_results(archive: Archive, boxes: Sequence[Box], games: int) -> int:
    """How many games have no result, a wrong one or one that was never closed."""
    results = archive.results()
    pairs = zip_longest(_replayed(archive, boxes), map(_stored, results))
    return max(sum(replayed != stored for replayed, stored in pairs), abs(games - len(results)))


def _stored(result: Result) -> Outcome | None:
    outcome = (result.game, result.players, result.points, result.winners, result.turns)
    return None if result.ending is Ending.UNFINISHED else outcome


def _replayed(archive: Archive, boxes: Sequence[Box]) -> Iterator[Outcome]:
    games = by_game(boxes)
    for number in range(1, archive.latest() + 1):
        journal = archive.journal(number)
        header = journal.header
        game = games[header.game].game(header.pack, header.setup)
        state = Position(game, journal).state
        if state.begun:
            result = game.result(state)
            yield header.game, header.setup.players, result.points, result.winners, result.turns
