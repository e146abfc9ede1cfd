"""One game of a soak. All of it follows from the seed and the game's number."""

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
from companion.sim.soak.room import GameFailedError, FailureKind
from companion.sim.soak.leaks import LeakWatch
from companion.sim.soak.random_players import RandomPlayers
from companion.sim.soak.room import SoakRoom
from companion.sim.soak.room import Transcript
from companion.station import painter_for
from companion.store.database import memory_store

BUILDS = ("pad", "tray", "tray+track")
DRAWN_EVERY = 100
PROPER_SHARE = 0.25
HOUSE_RULE_SHARE = 0.3
RESIZED_SHARE = 0.15
SOLO_SHARE = 0.06


@dataclass(frozen=True)
class Failure:
    kind: FailureKind
    complaint: str
    script: str


@dataclass(frozen=True)
class Outcome:
    number: int
    proper: bool
    turns: int
    questions: int
    rules: Counter[str]
    fouls: Counter[str]
    tally: Mapping[str, int]
    failure: Failure | None


def play_game(box: Box, seed: int, number: int) -> tuple[Outcome, Transcript]:
    chance = Random(f"{seed}:{number}")
    lines = _set_up(box, number, chance) + _for_a_lesson(box, Random(f"{seed}:{number}:lesson"))
    return play_table(box, lines, chance.random() < PROPER_SHARE, chance, (seed, number))


def play_table(
    box: Box, lines: list[str], proper: bool, chance: Random, name: tuple[int, int]
) -> tuple[Outcome, Transcript]:
    """A game with these lines before `start`, named by a seed and a number."""
    (seed, number), opening = name, Opening(box)
    _read(opening, lines)
    kit, setup = DeviceConfig([box], load_layout(opening.build), lambda: opening.seed or 0), opening.setup
    seating = Seating(setup.players, setup.house, setup.real_dice, kit.layout.wired, proper, setup.way)
    people = box.game.soak_players(box.pack, seating, chance) or RandomPlayers(box, seating, chance)
    _read(opening, list(people.settings))
    script = Transcript([*lines, *people.settings])
    leaks = LeakWatch(people.secrets, painter_for(kit) if number % DRAWN_EVERY == 0 else None)
    failure = None
    with memory_store() as store:
        room = SoakRoom(opening, kit, store, script, leaks, proper)
        try:
            people.play(room)
        except Exception as error:  # a crash is a finding too, and must not cost the other games
            failure = _failure(error, script, f"Game {number} of a soak with seed {seed}.")
    return Outcome(number, proper, people.turns, room.questions, room.rules, room.fouls, people.tally, failure), script


def _set_up(box: Box, number: int, chance: Random) -> list[str]:
    """Builds, player counts, ways to play and dice go round in turn, so that a short soak meets them all."""
    info = box.game.info
    rest, build = divmod(number, len(BUILDS))
    ways = box.game.ways(box.pack)
    way = ways[(rest + build) % len(ways)] if ways else None
    counts = [count for count in info.players if count > 1]
    rest, players = divmod(rest, len(counts))
    rules = [rule for rule in info.house_rules if not rule.resizes]
    house = [f"house {rule.id}" for rule in rules if chance.random() < HOUSE_RULE_SHARE]
    dice = [f"seed {chance.randrange(10**6)}"] if rest % 2 and info.dice and (way is None or way.dice) else []
    table = [f"game {info.id}", f"build {BUILDS[build]}", f"players {counts[players]}"]
    return [*table, *([f"way {way.id}"] if way else []), *house, *dice]


def _for_a_lesson(box: Box, chance: Random) -> list[str]:
    """Smaller games and solo ones have a chance of their own, so that they do not disturb any other game's."""
    info = box.game.info
    resized = [f"house {rule.id}" for rule in info.house_rules if rule.resizes and chance.random() < RESIZED_SHARE]
    solo = ["players 1"] if 1 in info.players and chance.random() < SOLO_SHARE else []
    return [*resized, *solo]


def _read(opening: Opening, lines: list[str]) -> None:
    for line in lines_of("\n".join(lines)):
        opening.take(line)


def _failure(error: Exception, script: Transcript, heading: str) -> Failure:
    kind, complaint = (error.kind, str(error)) if isinstance(error, GameFailedError) else (FailureKind.STUCK, repr(error))
    return Failure(kind, complaint, script.text(f"{heading}\n{complaint}"))
