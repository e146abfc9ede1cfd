"""The gestures of set-up: males tapped in order on the pad, or all the cards read by a tray."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import StrEnum

from companion.contract.events import Act, Arrived, Chose, Event, Intent, Leave, Ruled
from companion.contract.game import Scene
from companion.contract.inputs import Unreadable
from companion.contract.names import PAD, Card, Place, Sound
from companion.games.rare_species import notices
from companion.games.rare_species.board import FEMALES, GREENS, MALES, MIDDLE, on_tray
from companion.games.rare_species.rules import SPECIES, Begin, Deal, State


class Lack(StrEnum):
    NEXT_MALE = "next-male"
    DOUBLED = "doubled"
    NOT_A_MALE = "not-a-male"
    NOT_A_FEMALE = "not-a-female"
    NOT_EMPTY = "not-empty"
    MALES = "males"
    FEMALES = "females"


@dataclass(frozen=True)
class Need:
    lack: Lack
    places: tuple[Place, ...]


def next_need(state: State, scene: Scene) -> Need | None:
    """What is still wrong with the layout, worst first."""
    if not on_tray(scene):
        waiting = GREENS[len(state.males) :]
        return Need(Lack.NEXT_MALE, waiting[:1]) if waiting else None
    held = _cards_by_place(scene)
    wrong = {
        Lack.DOUBLED: [place for place, fault in scene.faults.items() if fault == Unreadable() and place != PAD],
        Lack.NOT_A_MALE: [place for place in GREENS if place in held and held[place] not in MALES],
        Lack.NOT_A_FEMALE: [place for place in MIDDLE.places if place in held and held[place] not in FEMALES],
        Lack.NOT_EMPTY: [place for place in held if place not in (PAD, *GREENS, *MIDDLE.places)],
        Lack.MALES: [place for place in GREENS if place not in held],
        Lack.FEMALES: [place for place in MIDDLE.places if place not in held],
    }
    return next((Need(lack, tuple(sorted(places))) for lack, places in wrong.items() if places), None)


def read(state: State, scene: Scene, event: Event) -> Sequence[Intent]:
    match event:
        case Arrived(card, place) if place == PAD:
            return [_tapped(state, scene, card)]
        case Ruled():
            return [Sound.TICK]
        case Chose("take-back"):
            return [Act(Deal(state.males[:-1]))]
        case Chose("begin") if on_tray(scene):
            held = _cards_by_place(scene)
            return [Act(Deal(tuple(MALES[held[green]] for green in GREENS))), Act(Begin())]
        case Chose("begin"):
            return [Act(Begin())]
        case Chose("stop"):
            return [Leave()]
    return []


def _tapped(state: State, scene: Scene, card: Card) -> Intent:
    if on_tray(scene) or len(state.males) == len(SPECIES):
        return notices.NO_TAP_NEEDED
    if card not in MALES:
        return notices.MALES_ONLY
    if MALES[card] in state.males:
        return notices.already_dealt(GREENS[state.males.index(MALES[card])])
    return Act(Deal((*state.males, MALES[card])))


def _cards_by_place(scene: Scene) -> dict[Place, Card]:
    return {place: card for card, place in scene.lying.items()}
