"""Shares a soak's games out among processes."""

import os
import signal
from collections.abc import Iterator
from functools import partial
from multiprocessing import Pool

from companion.engine.box import Box
from companion.sim.soak.game import Outcome, play_game

GAMES_A_BATCH = 5


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def outcomes(box: Box, games: int, seed: int, processes: int) -> Iterator[Outcome]:
    """In the order of their numbers, whichever process played them."""
    play = partial(_outcome, box, seed)
    if min(processes, games) == 1:
        yield from map(play, range(games))
        return
    # Ctrl-C is left to this process, which ends the others.
    with Pool(min(processes, games), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(play, range(games), GAMES_A_BATCH)


def _outcome(box: Box, seed: int, number: int) -> Outcome:
    return play_game(box, seed, number)[0]
