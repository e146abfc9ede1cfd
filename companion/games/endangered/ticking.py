"""Filling in a checklist: on the OLED while the others look away, or on a phone."""

from dataclasses import replace

from companion.contract.events import Act
from companion.contract.names import Seat, Sound
from companion.games.endangered import notices
from companion.games.endangered.meanings import refusal
from companion.games.endangered.memory import Activity, Doing, Errand, GestureState, Reaction
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.rules.actions import Copy, Keep, Seal
from companion.games.endangered.rules.state import SET_UP, ChecklistMedium, State


def allowed(state: State, activity: Activity) -> list[str]:
    return state.pack.allowed(state.player(activity.seat).animal, activity.deck)


def tick(state: State, recent: GestureState, activity: Activity, kind: str) -> Reaction:
    """The pick moves on, so that `ok` alone ticks one after another."""
    kinds = allowed(state, activity)
    if kind in activity.ticks:
        return recent.doing(replace(activity, ticks=tuple(k for k in activity.ticks if k != kind), cursor=kind)), []
    if len(set(kinds).intersection(activity.ticks)) == HAND:
        return recent, [notices.SIX_ONLY]
    onward = kinds[kinds.index(kind) + 1 :] + kinds
    cursor = next((other for other in onward if other not in (*activity.ticks, kind)), None)
    return recent.doing(replace(activity, ticks=(*activity.ticks, kind), cursor=cursor)), []


def done(state: State, recent: GestureState, activity: Activity) -> Reaction:
    kinds = _in_order(state, activity.ticks)
    if activity.errand is Errand.CLAIM:
        return recent.doing(Activity(Doing.COUNTING, activity.seat, Errand.CLAIM, activity.deck)), [
            Act(Copy(activity.seat, kinds))
        ]
    if activity.deck is Deck.EQUIPMENT:
        return recent.doing(replace(activity, deck=Deck.REMEDY, cursor=None)), []
    return recent.doing(None), [Act(Seal(activity.seat, kinds, ChecklistMedium.SCREEN.value))]


def joined(state: State, recent: GestureState, seat: Seat) -> Reaction:
    keep = Keep(seat, ChecklistMedium.PHONE.value)
    choosing = state.task.step in SET_UP and not refusal(state, [keep])
    return recent.doing(None), [Act(keep) if choosing else Sound.TICK]


def sent(state: State, recent: GestureState, seat: Seat, ticks: tuple[str, ...]) -> Reaction:
    """A refusal is for that phone alone: the table sees and hears nothing."""
    kinds = _in_order(state, ticks)
    seal = Seal(seat, kinds, ChecklistMedium.PHONE.value)
    if len(kinds) != len(ticks) or refusal(state, [seal]):
        return replace(recent, misticked=recent.misticked | {seat}), []
    return replace(recent, misticked=recent.misticked - {seat}), [Act(seal)]


def _in_order(state: State, ticks: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(kind for kind in state.pack.kinds if kind in ticks)
