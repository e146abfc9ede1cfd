"""What a ruling leaves behind at the table: a verdict to show, a sound, and cards that have yet to catch up."""

from collections.abc import Sequence, Set
from dataclasses import replace

from companion.contract.events import Ruling, WakeAt
from companion.contract.game import Scene
from companion.contract.names import PAD, Card, Sound
from companion.games.rare_species.board import FEMALES, female
from companion.games.rare_species.memory import MOVE_MS, PUT_AWAY_MS, VERDICT_MS, Memory, Reaction, Verdict
from companion.games.rare_species.rules import Land, Release, Roll, State, Step, Stop, Try, UnseenMiss

MATCHES = ("R8", "R10", "R12")


def ruled(state: State, memory: Memory, scene: Scene, action: object, rulings: Sequence[Ruling]) -> Reaction:
    match action:
        case Roll(number):
            return _rolled(memory, scene, number), [Sound.ROLL, WakeAt(scene.now_ms + MOVE_MS)]
        case Land():
            return _rolled(memory, scene, None), [Sound.ROLL]
        case Try(species) | Release(species):
            return _judged(state, memory, scene, female(species), rulings)
        case UnseenMiss():
            return _judged(state, memory, scene, None, rulings)
        case Stop():
            return Memory(), [Sound.WIN]
    return Memory(), []


def _rolled(memory: Memory, scene: Scene, number: int | None) -> Memory:
    return Memory(
        lifted_ms=memory.lifted_ms,
        excused=memory.excused,
        left_on_pad=female_on_pad(scene),
        rolled_ms=scene.now_ms,
        number=number,
        untouched=True,
    )


def _judged(state: State, memory: Memory, scene: Scene, card: Card | None, rulings: Sequence[Ruling]) -> Reaction:
    verdict = Verdict(rulings[0], card, scene.now_ms, in_hand=card is not None and not _in_a_place(card, scene))
    memory = excuse(memory, scene, {*memory.lifted_ms, *memory.excused, *(fix.card for fix in scene.fixes)})
    skipped = tuple(ruling.seat for ruling in rulings if ruling.rule == "R6" and ruling.seat)
    memory = replace(memory, verdict=verdict, last_ruled=card, left_on_pad=None, skipped=skipped)
    return memory, [_sound(state, verdict), WakeAt(scene.now_ms + VERDICT_MS), WakeAt(scene.now_ms + PUT_AWAY_MS)]


def _sound(state: State, verdict: Verdict) -> Sound:
    if state.step is Step.OVER:
        return Sound.WIN
    if verdict.ruling.rule in MATCHES:
        return Sound.PAIR if is_paired(state, verdict.female) else Sound.MATCH
    return Sound.TICK if verdict.ruling.rule == "R14" else Sound.MISS


def end_verdict(memory: Memory, scene: Scene) -> Memory:
    """She is named until she is back in a place, and lifting her again does not bring her name back."""
    verdict = memory.verdict
    if verdict and verdict.in_hand and _in_a_place(verdict.female, scene):
        return replace(memory, verdict=None)
    return memory


def excuse(memory: Memory, scene: Scene, cards: Set[Card]) -> Memory:
    """Of these cards, one that is home already needs no excuse, and gives up any that it had."""
    home = {card for card in cards if scene.is_home(card)}
    return replace(forget_lift(memory, *cards), excused=memory.excused.union(cards) - home)


def forget_lift(memory: Memory, *cards: Card) -> Memory:
    return replace(memory, lifted_ms={card: at_ms for card, at_ms in memory.lifted_ms.items() if card not in cards})


def female_on_pad(scene: Scene) -> Card | None:
    return next((card for card, place in scene.lying.items() if place == PAD and card in FEMALES), None)


def is_paired(state: State, card: Card | None) -> bool:
    return card is not None and FEMALES[card] in state.paired


def _in_a_place(card: Card | None, scene: Scene) -> bool:
    return card is not None and scene.lying.get(card, PAD) != PAD
