"""Plays one game of a soak. All of it follows from the seed and the game's number."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from companion.config.builds import load_layout
from companion.contract.soak import Seating
from companion.engine.box import Box
from companion.modes.mode import DeviceConfig
from companion.sim.scripts.lines import lines_of
from companion.sim.scripts.opening import Opening
from companion.sim.soak.leaks import LeakWatch
from companion.sim.soak.random_players import RandomPlayers
from companion.sim.soak.room import FailureKind, GameFailedError, ScriptLog, SoakRoom
from companion.station import painter_for
from companion.store.database import memory_store

BUILDS = ("pad", "tray", "tray+track")
DRAWN_EVERY = 100
PROPER_SHARE = 0.25
HOUSE_RULE_SHARE = 0.3
RESIZED_SHARE = 0.15
SOLO_SHARE = 0.06
COME_AND_GO_SHARE = 0.3


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    complaint: str
    script: str


@dataclass(frozen=True)
class Outcome:
    """What one game adds to the soak's report."""

    number: int
    proper: bool
    turns: int
    questions: int
    rules: Counter[str]
    fouls: Counter[str]
    tally: Mapping[str, int]
    failure: Failure | None


def play_game(box: Box, seed: int, number: int) -> tuple[Outcome, ScriptLog]:
    chance = Random(f"{seed}:{number}")
    lines = _opening_lines(box, number, chance) + _lesson_lines(box, Random(f"{seed}:{number}:lesson"))
    come_and_go = Random(f"{seed}:{number}:seats").random() < COME_AND_GO_SHARE
    return play_table(box, lines, chance.random() < PROPER_SHARE, chance, (seed, number), come_and_go)


def play_table(
    box: Box, lines: list[str], proper: bool, chance: Random, name: tuple[int, int], come_and_go: bool = False
) -> tuple[Outcome, ScriptLog]:
    """Play a game with these opening lines. `name` is the seed and number that a failure's script cites."""
    (seed, number), opening = name, Opening(box)
    _read(opening, lines)
    config, setup = DeviceConfig([box], load_layout(opening.build), lambda: opening.seed or 0), opening.setup
    seating = Seating(setup.players, setup.house, setup.real_dice, config.layout.wired, proper, setup.way, come_and_go)
    players = box.game.soak_players(box.pack, seating, chance) or RandomPlayers(box, seating, chance)
    _read(opening, list(players.settings))
    script = ScriptLog([*lines, *players.settings])
    leaks = LeakWatch(players.secrets, painter_for(config) if number % DRAWN_EVERY == 0 else None)
    failure = None
    with memory_store() as store:
        room = SoakRoom(opening, config, store, script, leaks, proper)
        try:
            players.play(room)
        except Exception as error:  # a crash is a finding too, and must not cost the other games
            failure = _failure(error, script, f"Game {number} of a soak with seed {seed}.")
    outcome = Outcome(number, proper, players.turns, room.questions, room.rules, room.fouls, players.tally, failure)
    return outcome, script


def _opening_lines(box: Box, number: int, chance: Random) -> list[str]:
    """Return a game's opening lines. Builds, players, ways and dice go round, so a short soak meets them all."""
    info = box.game.info
    rest, build = divmod(number, len(BUILDS))
    ways = box.game.ways(box.pack)
    way = ways[(rest + build) % len(ways)] if ways else None
    counts = [count for count in info.players if count > 1]
    rest, count_index = divmod(rest, len(counts))
    rules = [rule for rule in info.house_rules if not rule.resizes]
    house = [f"house {rule.id}" for rule in rules if chance.random() < HOUSE_RULE_SHARE]
    dice = [f"seed {chance.randrange(10**6)}"] if rest % 2 and info.dice and (way is None or way.dice) else []
    table = [f"game {info.id}", f"build {BUILDS[build]}", f"players {counts[count_index]}"]
    return [*table, *([f"way {way.id}"] if way else []), *house, *dice]


def _lesson_lines(box: Box, chance: Random) -> list[str]:
    """Return any lines for a smaller or solo game. They have their own `chance`, so they disturb no other draw."""
    info = box.game.info
    resized = [f"house {rule.id}" for rule in info.house_rules if rule.resizes and chance.random() < RESIZED_SHARE]
    solo = ["players 1"] if 1 in info.players and chance.random() < SOLO_SHARE else []
    return [*resized, *solo]


def _read(opening: Opening, lines: list[str]) -> None:
    for line in lines_of("\n".join(lines)):
        opening.take(line)


def _failure(error: Exception, script: ScriptLog, heading: str) -> Failure:
    if not isinstance(error, GameFailedError):
        error = GameFailedError(FailureKind.STUCK, repr(error))
    return Failure(error.kind, str(error), script.text(f"{heading}\n{error}"))
