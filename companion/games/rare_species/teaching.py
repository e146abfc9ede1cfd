"""Each seat's first turn, a step at a time, for a child who has never played. Only the screens change."""

from enum import StrEnum

from companion.contract.events import WakeAt
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.memory import GestureState
from companion.games.rare_species.rules import State, Step

# A beginner needs longer than `MOVE_MS` and `PUT_AWAY_MS`. The next gesture ends either at once.
HOP_MS = 7000
MORAL_MS = 10_000


class Tip(StrEnum):
    ROLL = "roll"
    HOP = "hop"
    TRY = "try"
    MISSED = "missed"
    CAGED = "caged"


def tip(state: State, recent: GestureState, now_ms: int) -> Tip | None:
    """Nobody can miss a turn in the first round, so it is as many turns as there are seats."""
    seats, since_ms, tried = len(state.players), now_ms - recent.step_since_ms, FEMALES.get(recent.last_ruled or "")
    just_tried = state.step is Step.ROLL and 0 < state.turns <= seats and since_ms < MORAL_MS
    if just_tried and tried and tried not in state.paired:
        return Tip.CAGED if tried in state.players[state.turns - 1].caged else Tip.MISSED
    if state.turns >= seats:
        return None
    if state.step is Step.TRY:
        return Tip.HOP if recent.number and recent.untouched and since_ms < HOP_MS else Tip.TRY
    return Tip.ROLL if state.step is Step.ROLL else None


def wakes(state: State, recent: GestureState) -> list[WakeAt]:
    after_ms = HOP_MS if state.step is Step.TRY else MORAL_MS
    return [WakeAt(recent.step_since_ms + after_ms)] if state.turns <= len(state.players) else []
