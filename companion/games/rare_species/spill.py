"""A spill, and any other time when cards are moved only to put them in order: nothing is judged."""

from dataclasses import replace

from companion.contract.events import Arrived, Forget, Left
from companion.contract.names import PAD, Sound
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.memory import GestureState, Moment, Reaction, excuse

SPILL = 3  # females off their places. Two can be a hurried turn


def notice(now: Moment, recent: GestureState) -> Reaction:
    astray = sum(fix.card in FEMALES for fix in now.scene.fixes)
    if recent.spilled:
        return recent if astray else replace(recent, spilled=False, pointed_out=None), []
    if astray < SPILL:
        return recent, []
    recent = excuse(recent, now.scene, {*recent.lifted_ms, *(fix.card for fix in now.scene.fixes)})
    recent = replace(recent, spilled=True, declared=frozenset(), set_free=None, verdict=None, untouched=False)
    return recent, [Forget(), Sound.OOPS]


def moved(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    recent = excuse(recent, now.scene, {move.card})
    if isinstance(move, Left) or move.card not in FEMALES:
        return recent, []
    if move.place == PAD:
        paired = FEMALES[move.card] in now.state.paired
        return recent if paired else replace(recent, pointed_out=move.card), [Sound.TICK]
    set_down = move.card == recent.pointed_out and not recent.righting
    return replace(recent, pointed_out=None) if set_down else recent, []
