"""Shares a soak's games among processes, adds up their outcomes, and saves those that failed."""

import os
import signal
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from multiprocessing import Pool
from pathlib import Path
from typing import Any

from companion.contract.errors import CompanionError
from companion.engine.box import Box
from companion.sim.soak.game import Outcome, play_game
from companion.sim.soak.room import FailureKind

GAMES_A_BATCH = 5
COUNTS = ("games", "finished", "turns", *FailureKind, "questions", "proper_games")


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def outcomes(box: Box, games: int, seed: int, processes: int) -> Iterator[Outcome]:
    """Play the games, and yield their outcomes in order of number, whichever process played them."""
    play = partial(_outcome, box, seed)
    if min(processes, games) == 1:
        yield from map(play, range(games))
        return
    # Ctrl-C is left to this process, which ends the others.
    with Pool(min(processes, games), signal.signal, (signal.SIGINT, signal.SIG_IGN)) as pool:
        yield from pool.imap(play, range(games), GAMES_A_BATCH)


def _outcome(box: Box, seed: int, number: int) -> Outcome:
    return play_game(box, seed, number)[0]


def add_up(outcomes: Iterable[Outcome], folder: Path, stem: str) -> dict[str, Any]:
    """Return the soak's report, and save the script of each failed game in the folder."""
    counts: Counter[str] = Counter()
    rules: Counter[str] = Counter()
    fouls: Counter[str] = Counter()
    tally: Counter[str] = Counter()
    failures = []
    for outcome in outcomes:
        counts.update(games=1, turns=outcome.turns, questions=outcome.questions, proper_games=int(outcome.proper))
        counts[outcome.failure.kind if outcome.failure else "finished"] += 1
        rules += outcome.rules
        fouls += outcome.fouls
        tally.update(outcome.tally)
        if failure := outcome.failure:
            path = _save(folder, f"{stem}-{outcome.number}", failure.script)
            failures.append({"script": str(path), "complaint": failure.complaint})
    totals = {str(key): counts[key] for key in COUNTS}
    people = {"people": dict(sorted(tally.items()))} if tally else {}
    return {**totals, "rules": _by_id(rules), "fouls": _by_id(fouls), **people, "failures": failures}


def readable(report: Mapping[str, Any]) -> list[str]:
    lines = [f"{key.replace('_', ' '):26}{report[key]:>9,}" for key in COUNTS]
    lines += [f"{key.replace('_', ' '):26}{count:>9,}" for key, count in report.get("people", {}).items()]
    for key in ("rules", "fouls"):
        lines.append(f"{key}: " + (", ".join(f"{rule} {count:,}" for rule, count in report[key].items()) or "none"))
    return lines + [f"{failure['script']}: {failure['complaint']}" for failure in report["failures"]]


def _by_id(counts: Counter[str]) -> dict[str, int]:
    """Return the counts in order of rule id, with R9 before R10."""
    return {rule: counts[rule] for rule in sorted(counts, key=lambda rule: (rule[0], len(rule), rule))}


def _save(folder: Path, stem: str, script: str) -> Path:
    """Write the script and return its path. One from an earlier soak may have been edited, so it is never replaced."""
    path, data, copy = folder / f"{stem}.table", script.encode(), 1
    try:
        folder.mkdir(parents=True, exist_ok=True)
        while os.path.lexists(path) and not (path.is_file() and path.read_bytes() == data):
            copy += 1
            path = folder / f"{stem}.{copy}.table"
        path.write_bytes(data)
    except OSError as error:
        raise CompanionError(f"Cannot save {path}: {error.strerror}. Name another folder with --save.") from error
    return path
