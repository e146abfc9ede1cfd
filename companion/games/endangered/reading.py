"""A private screen that is left on the OLED, or one press from it, is hidden by itself."""

from dataclasses import replace

from companion.contract.events import Forget, WakeAt, WithdrawLink
from companion.contract.game import Scene
from companion.contract.names import Sound
from companion.games.endangered.memory import Activity, Doing, GestureState, Reaction

LEFT_OPEN_MS = 30_000  # with no press: long enough to look through a hand for one card
SLOW_JOB_MS = 120_000  # long enough to read a pamphlet between ticks, or to get a phone onto the Wi-Fi
GLANCE_MS = 3000  # a game is not told of ◀ and ▶, so it looks at the count of presses this often


def begin(recent: GestureState, scene: Scene, activity: Activity) -> Reaction:
    limit_ms = SLOW_JOB_MS if activity.doing in (Doing.TICKING, Doing.LINKING) else LEFT_OPEN_MS
    watched = replace(activity, presses=scene.presses, closes_ms=scene.now_ms + limit_ms)
    return recent.doing(watched), [_next_glance(scene)]


def woke(recent: GestureState, scene: Scene) -> Reaction:
    activity = recent.activity
    if not activity or activity.closes_ms is None:
        return recent, []
    if activity.presses != scene.presses:
        return begin(recent, scene, activity)
    if scene.now_ms < activity.closes_ms:
        return recent, [_next_glance(scene)]
    if activity.doing is Doing.TICKING:  # the ticks are kept
        return recent.doing(replace(activity, doing=Doing.COVERED, closes_ms=None)), [Forget(), Sound.TICK]
    return recent.doing(None), [WithdrawLink(), Forget(), Sound.TICK]


def _next_glance(scene: Scene) -> WakeAt:
    """Glances fall on a grid, so that one which is asked for twice comes once."""
    return WakeAt(scene.now_ms - scene.now_ms % GLANCE_MS + GLANCE_MS)
