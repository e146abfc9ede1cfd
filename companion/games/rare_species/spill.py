"""A spill, and any other time when cards are moved only to put them in order: nothing is judged."""

from dataclasses import replace

from companion.contract.events import Arrived, Forget, Left
from companion.contract.names import PAD, Sound
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.memory import Memory, Moment, Reaction, excuse

SPILL = 3  # females off their places. Two can be a hurried turn


def notice(now: Moment, memory: Memory) -> Reaction:
    astray = sum(fix.card in FEMALES for fix in now.scene.fixes)
    if memory.spilled:
        return memory if astray else replace(memory, spilled=False, pointed_out=None), []
    if astray < SPILL:
        return memory, []
    memory = excuse(memory, now.scene, {*memory.lifted_ms, *(fix.card for fix in now.scene.fixes)})
    memory = replace(memory, spilled=True, declared=frozenset(), set_free=None, verdict=None, untouched=False)
    return memory, [Forget(), Sound.OOPS]


def moved(now: Moment, memory: Memory, move: Arrived | Left) -> Reaction:
    memory = excuse(memory, now.scene, {move.card})
    if isinstance(move, Left) or move.card not in FEMALES:
        return memory, []
    if move.place == PAD:
        paired = FEMALES[move.card] in now.state.paired
        return memory if paired else replace(memory, pointed_out=move.card), [Sound.TICK]
    set_down = move.card == memory.pointed_out and not memory.righting
    return replace(memory, pointed_out=None) if set_down else memory, []
