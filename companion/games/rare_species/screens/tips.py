"""When the screen teaches: a new pair's fact, and a tip at each step of a beginner's first turn.

Both share the screen that asks for the next move, so that nothing waits for them.
"""

from enum import StrEnum

from companion.contract.events import WakeAt
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.gestures.state import GestureState
from companion.games.rare_species.rules import Player, Species, State, Step

# The last pair has no roll to follow it. The result comes first, gives way to the fact, and comes back.
LAST_FACT_MS = range(7000, 12_000)
# A beginner needs longer than `MOVE_MS` and `PUT_AWAY_MS`. The next gesture ends either at once.
HOP_MS = 7000
LESSON_MS = 10_000


def fact_due(state: State, recent: GestureState, now_ms: int) -> Species | None:
    """Return the pair that the last move made, for as long as its fact is told."""
    species = FEMALES.get(recent.last_ruled or "")
    lasts = state.step is Step.ROLL or (state.step is Step.OVER and now_ms - recent.step_since_ms in LAST_FACT_MS)
    return species if lasts and species in state.paired else None


class Tip(StrEnum):
    """A step of a first turn that is explained."""

    ROLL = "roll"
    HOP = "hop"
    TRY = "try"
    MISSED = "missed"
    CAGED = "caged"


def tip_due(state: State, recent: GestureState, now_ms: int) -> Tip | None:
    """Return the tip to show now, in a seat's first turn or just after it."""
    since_ms, tried, beginner = now_ms - recent.step_since_ms, recent.last_ruled, _beginner(state, recent)
    if state.step is Step.ROLL and since_ms < LESSON_MS and beginner and tried and FEMALES[tried] not in state.paired:
        return Tip.CAGED if FEMALES[tried] in beginner.caged else Tip.MISSED
    if state.mover.turns:
        return None
    if state.step is Step.TRY:
        return Tip.HOP if recent.number and recent.untouched and since_ms < HOP_MS else Tip.TRY
    return Tip.ROLL if state.step is Step.ROLL else None


def _beginner(state: State, recent: GestureState) -> Player | None:
    """Return the player who made the last try, if that was in their first turn."""
    player = state.players[recent.tried_by - 1] if recent.tried_by else None
    return player if player and player.turns == 1 else None


def wakes(state: State, recent: GestureState, teach: bool) -> list[WakeAt]:
    """Return the times at which a fact or a tip comes or goes, so that the screen is drawn again."""
    times_ms = [LAST_FACT_MS.start, LAST_FACT_MS.stop] if state.over and recent.last_ruled else []
    if teach and (not state.mover.turns or _beginner(state, recent)):
        times_ms.append(HOP_MS if state.step is Step.TRY else LESSON_MS)
    return [WakeAt(recent.step_since_ms + after_ms) for after_ms in times_ms]
