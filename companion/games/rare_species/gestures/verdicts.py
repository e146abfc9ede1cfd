"""What follows a ruling at the table: a verdict to show, a sound, and cards that have yet to be put away."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Foul, Intent, Ruling, Unhome, WakeAt
from companion.contract.game import Scene
from companion.contract.inputs import Unreadable
from companion.contract.names import PAD, Card, Seat, Sound
from companion.engine.seats import SeatChange
from companion.engine.turns import Stop
from companion.games.rare_species.board import FEMALES, PAWNS, female, pawn
from companion.games.rare_species.gestures.state import (
    MOVE_MS,
    PUT_AWAY_MS,
    VERDICT_MS,
    Context,
    GestureState,
    Reaction,
    Verdict,
    excuse,
    female_on_pad,
    recall,
)
from companion.games.rare_species.rules import Land, PutPawn, PutRight, Release, Roll, State, Step, Try, UnseenMiss

MATCHES = ("R8", "R10", "R12")


def ruled(now: Context, recent: GestureState, action: object, rulings: Sequence[Ruling]) -> Reaction:
    """Return the gesture state after a ruling, with its sound and any fouls."""
    scene = now.scene
    match action:
        case Roll(number):
            return _rolled(recent, scene, number), [Sound.ROLL, WakeAt(scene.now_ms + MOVE_MS)]
        case Land():
            return _rolled(recent, scene, None), [Sound.ROLL]
        case Try(species) | Release(species):
            return _judged(now, recent, female(species), rulings)
        case UnseenMiss():
            return _judged(now, recent, None, rulings)
        case PutRight(species):
            return excuse(recall(scene), scene, {female(species)}), [Unhome(female(species)), Sound.TICK]
        case PutPawn(seat):
            recent = replace(excuse(recall(scene), scene, {pawn(seat)}), skipped=_skipped(rulings))
            return recent, [Sound.WIN if now.state.step is Step.OVER else Sound.TICK]
        case SeatChange():
            return replace(recent, skipped=_skipped(rulings)), []
        case Stop():
            return GestureState(), [Sound.WIN]
    return GestureState(), []


def resumed(now: Context, recent: GestureState, action: object, rulings: Sequence[Ruling]) -> Reaction:
    """Show the last ruling again after a restart. The female may be face down by now, so she is not named."""
    if not isinstance(action, Roll | Land | Try | Release | UnseenMiss):
        return recent, []
    again, intents = ruled(now, recent, action, rulings)
    verdict = replace(again.verdict, named=False, in_hand=False) if again.verdict else None
    return replace(again, verdict=verdict, excused=again.excused | recent.excused), intents


def _rolled(recent: GestureState, scene: Scene, number: int | None) -> GestureState:
    return GestureState(
        lifted_ms=recent.lifted_ms,
        fouled=recent.fouled,
        excused=recent.excused.difference(PAWNS),
        left_on_pad=female_on_pad(scene),
        step_since_ms=scene.now_ms,
        number=number,
        untouched=True,
        spilled=recent.spilled,
    )


def _judged(now: Context, recent: GestureState, card: Card | None, rulings: Sequence[Ruling]) -> Reaction:
    """Begin the verdict on a try or a release."""
    scene = now.scene
    verdict = Verdict(rulings[0], card, scene.now_ms, in_hand=card is not None and not _in_a_place(card, scene))
    # Of the females still in the air, one may be the miss that nothing sensed. The rest were lifted for no move.
    lifted = sorted(
        (other for other in recent.lifted_ms if other in FEMALES and other != card), key=recent.lifted_ms.__getitem__
    )
    fouls: list[Intent] = [Foul("R16", other) for other in (lifted if card else lifted[1:])]
    astray = {*recent.lifted_ms, *recent.excused, *(fix.card for fix in scene.fixes)} - recent.fouled
    recent = replace(
        excuse(recent, scene, astray | ({card} if card else set())),
        verdict=verdict,
        last_ruled=card,
        tried_by=rulings[0].seat,
        left_on_pad=None,
        step_since_ms=scene.now_ms,
        skipped=_skipped(rulings),
    )
    wakes = [WakeAt(scene.now_ms + VERDICT_MS), WakeAt(scene.now_ms + PUT_AWAY_MS)]
    return recent, [*fouls, _sound(now.state, verdict), *wakes]


def _skipped(rulings: Sequence[Ruling]) -> tuple[Seat, ...]:
    return tuple(ruling.seat for ruling in rulings if ruling.rule == "R6" and ruling.seat)


def _sound(state: State, verdict: Verdict) -> Sound:
    if state.step is Step.OVER:
        return Sound.WIN
    if verdict.ruling.rule in MATCHES:
        return Sound.PAIR if is_paired(state, verdict.female) else Sound.MATCH
    return Sound.TICK if verdict.ruling.rule == "R14" else Sound.MISS


def end_verdict(recent: GestureState, scene: Scene) -> GestureState:
    """Drop the verdict once its female is back in a place, so that lifting her again does not name her."""
    verdict = recent.verdict
    if verdict is None or not verdict.in_hand:
        return recent
    maybe_stacked = Unreadable() in scene.faults.values() and verdict.female not in scene.lying
    if _in_a_place(verdict.female, scene) or (maybe_stacked and scene.now_ms >= verdict.at_ms + VERDICT_MS):
        return replace(recent, verdict=None)
    return recent


def is_paired(state: State, card: Card | None) -> bool:
    return card is not None and FEMALES[card] in state.paired


def _in_a_place(card: Card | None, scene: Scene) -> bool:
    return card is not None and scene.lying.get(card, PAD) != PAD
