"""What can be done to the boxes between games, whether by buttons or from the owner's page."""

from enum import StrEnum

from companion.contract.journal import Effects
from companion.contract.own_box import is_draft
from companion.engine.box import Box
from companion.modes.boxes import Boxes, maker_of
from companion.modes.mode import Go, GoEnrol, GoHome, GoName, GoPiles, GoReplace


class BoxAction(StrEnum):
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


def actions_for(boxes: Boxes, box: Box) -> list[BoxAction]:
    whole, learnt = not is_draft(box.pack), boxes.tag_count(box)
    possible = {
        BoxAction.LEARN: learnt.done != learnt.total,
        BoxAction.RELEARN: whole,
        BoxAction.REPLACE: boxes.is_playable(box),
        BoxAction.NAME: box.own and boxes.is_playable(box),
        BoxAction.PILES: box.own and whole and bool(maker_of(box).decks),
        BoxAction.COPY: whole,
        BoxAction.OWN: any(box is other for other in boxes.makeable()),
        BoxAction.REMOVE: boxes.is_added(box),
    }
    return [errand for errand, can in possible.items() if can]


def run_action(boxes: Boxes, choice: str, effects: Effects) -> Go:
    verb, _, box_id = choice.partition(":")
    box = boxes[box_id]
    match BoxAction(verb):
        case BoxAction.LEARN:
            return _learn(box)
        case BoxAction.RELEARN:
            boxes.tags.clear(box, effects)
            return GoEnrol(box)
        case BoxAction.REPLACE:
            return GoReplace(box)
        case BoxAction.NAME:
            return GoName(box)
        case BoxAction.PILES:
            return GoPiles(box)
        case BoxAction.COPY:
            return GoEnrol(boxes.add_copy(box, effects))
        case BoxAction.OWN:
            return _learn(boxes.add_own(box.kind.id, effects))
        case BoxAction.REMOVE:
            boxes.remove(box, effects)
            return GoHome()


def _learn(box: Box) -> Go:
    return GoPiles(box) if is_draft(box.pack) else GoEnrol(box)
