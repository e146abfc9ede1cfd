"""What can be done to the boxes between games, whether by buttons or from the owner's page."""

from enum import StrEnum

from companion.contract.journal import Effects
from companion.contract.own_box import is_draft
from companion.engine.box import Box
from companion.modes.boxes import Boxes, maker_of
from companion.modes.mode import Go, GoEnrol, GoHome, GoName, GoPiles, GoReplace


class Errand(StrEnum):
    """A choice's id is one of these, a colon and a box's id."""

    LEARN = "learn"
    RELEARN = "relearn"
    REPLACE = "replace"
    NAME = "name"
    PILES = "piles"
    COPY = "copy"
    OWN = "own"
    REMOVE = "remove"

    def on(self, box: Box) -> str:
        return f"{self}:{box.id}"


def errands_for(boxes: Boxes, box: Box) -> list[Errand]:
    whole, learnt = not is_draft(box.pack), boxes.learnt(box)
    possible = {
        Errand.LEARN: learnt.done != learnt.total,
        Errand.RELEARN: whole,
        Errand.REPLACE: boxes.is_playable(box),
        Errand.NAME: box.own and boxes.is_playable(box),
        Errand.PILES: box.own and whole and bool(maker_of(box).decks),
        Errand.COPY: whole,
        Errand.OWN: any(box is other for other in boxes.makeable()),
        Errand.REMOVE: boxes.is_added(box),
    }
    return [errand for errand, can in possible.items() if can]


def run_errand(boxes: Boxes, choice: str, effects: Effects) -> Go:
    verb, _, box_id = choice.partition(":")
    box = boxes[box_id]
    match Errand(verb):
        case Errand.LEARN:
            return _learn(box)
        case Errand.RELEARN:
            boxes.tags.clear(box, effects)
            return GoEnrol(box)
        case Errand.REPLACE:
            return GoReplace(box)
        case Errand.NAME:
            return GoName(box)
        case Errand.PILES:
            return GoPiles(box)
        case Errand.COPY:
            return GoEnrol(boxes.add_copy(box, effects))
        case Errand.OWN:
            return _learn(boxes.add_own(box.kind.id, effects))
        case Errand.REMOVE:
            boxes.remove(box, effects)
            return GoHome()


def _learn(box: Box) -> Go:
    return GoPiles(box) if is_draft(box.pack) else GoEnrol(box)
