"""Cards lifted from a tray's places and set down on them: a claim, a release, a peek or a slip."""

from dataclasses import replace

from companion.contract.events import Act, Arrived, Ask, Hold, Left, WakeAt
from companion.contract.names import Card, Place, Sound
from companion.games.rare_species import notices
from companion.games.rare_species.board import FEMALES, MALES, MIDDLE, cages, female, male
from companion.games.rare_species.memory import GestureState, Moment, Reaction, excuse, forget, foul
from companion.games.rare_species.rules import Release, Step

CLAIM_MS = 1000  # a male picked up for a look is put down sooner than this


def moved(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    if now.state.step is Step.OVER:
        return recent, []
    if isinstance(move, Arrived):
        return _set_down(now, recent, move.card, move.place)
    return _lifted(now, note_lift(now, recent, move.card, move.since_ms), move)


def note_lift(now: Moment, recent: GestureState, card: Card, since_ms: int) -> GestureState:
    accounted_for = card in recent.excused or card in recent.fouled or card in recent.lifted_ms
    if accounted_for or now.scene.homes.get(card) not in now.scene.sensed:
        return recent
    untouched = recent.untouched and card in MALES
    return replace(recent, lifted_ms={**recent.lifted_ms, card: since_ms}, untouched=untouched)


def drop_unsensed(now: Moment, recent: GestureState) -> GestureState:
    """A card whose reader cannot be believed is ruled only by a show."""
    unsensed = {card for card in recent.lifted_ms if now.scene.homes.get(card) not in now.scene.sensed}
    return excuse(recent, now.scene, unsensed) if unsensed else recent


def declare(now: Moment, recent: GestureState, card: Card) -> Reaction:
    return replace(excuse(recent, now.scene, {card}), declared=recent.declared | {card}, untouched=False), [Hold(card)]


def claim_pair(now: Moment, recent: GestureState) -> Reaction:
    """One of the mover's caged females and the male beside the pawn are both off their places."""
    if not recent.lifted_ms or recent.declared or (sought := now.state.sought) is None:
        return recent, []
    off_ms = {card: since_ms for card, since_ms in recent.lifted_ms.items() if not now.scene.is_home(card)}
    off_ms |= {card: recent.step_since_ms for card in recent.fouled if card not in now.scene.lying}  # still in a hand
    own = [card for card in map(female, now.state.mover.caged) if card in off_ms]
    if male(sought) not in off_ms or len(own) != 1:
        return recent, []
    due_ms = max(off_ms[own[0]], off_ms[male(sought)]) + CLAIM_MS
    return declare(now, recent, own[0]) if now.scene.now_ms >= due_ms else (recent, [WakeAt(due_ms)])


def release_once_steady(now: Moment, recent: GestureState) -> Reaction:
    """The other cards that went unread are back, so it was no knock that put her on that square."""
    card = recent.set_free
    if card is None or now.scene.shaken:
        return recent, []
    still_there = _is_release(now, card, now.scene.lying.get(card))
    return replace(recent, set_free=None), [Act(Release(FEMALES[card]))] if still_there else []


def _lifted(now: Moment, recent: GestureState, left: Left) -> Reaction:
    """A lift is noticed half a second late. It is no foul if it was allowed then or is now: that may be a dropout."""
    card, earlier = left.card, left.since_ms < recent.step_since_ms
    if card in MALES or card not in recent.lifted_ms or now.state.step is Step.TRY:
        return recent, []
    was_the_unseen_miss = earlier and recent.verdict and recent.verdict.female is None
    if was_the_unseen_miss or now.scene.shaken:
        return excuse(recent, now.scene, {card}), []
    return (recent, []) if _releasable(now, card) else foul(recent, "R16", card, Sound.OOPS)


def _set_down(now: Moment, recent: GestureState, card: Card, place: Place) -> Reaction:
    state, scene = now.state, now.scene
    if card == recent.left_on_pad:
        recent = replace(recent, left_on_pad=None)
    if scene.is_home(card):
        unshown = card in FEMALES and card in recent.lifted_ms and state.step is Step.TRY
        return forget(recent, {card}), [Ask(notices.was_that_your_try(state.turn, card, place))] if unshown else []
    if scene.shaken and not _is_claim(now, card, place):  # a claim is held, and falls away if this is a spill
        set_free = card if _is_release(now, card, place) else recent.set_free
        return replace(excuse(recent, scene, {card}), set_free=set_free), []
    if card in recent.declared:
        return recent, []
    if scene.homes.get(card) not in scene.sensed:
        doubtful_claim = card not in recent.excused and _is_claim(now, card, place)
        return recent, [notices.show_her(state.turn)] if doubtful_claim else []
    if _is_release(now, card, place):
        return recent, [Act(Release(FEMALES[card]))]
    if card in recent.excused:
        return recent, []
    if _is_claim(now, card, place):
        return declare(now, recent, card)
    return (recent, []) if card in recent.fouled else foul(recent, "R16", card, Sound.OOPS)


def _is_claim(now: Moment, card: Card, place: Place) -> bool:
    state = now.state
    not_theirs = card in FEMALES and FEMALES[card] not in state.mover.caged
    return state.step is Step.TRY and not_theirs and place in cages(state.turn).places


def _is_release(now: Moment, card: Card, place: Place | None) -> bool:
    return _releasable(now, card) and place in MIDDLE.places and place not in now.scene.homes.values()


def _releasable(now: Moment, card: Card) -> bool:
    return now.state.step is Step.RELEASE and FEMALES.get(card) in now.state.mover.caged
