"""What can be done to the boxes between games, whether by buttons or from the owner's page."""

from enum import StrEnum

from companion.contract.journal import Effects
from companion.contract.own_box import is_draft
from companion.engine.box import Box
from companion.modes.boxes import Boxes, editor_of
from companion.modes.enrolment.enrol import Enrol
from companion.modes.enrolment.naming import Naming
from companion.modes.enrolment.piles import Piles
from companion.modes.enrolment.replacing import Replacing
from companion.modes.mode import Go, GoHome


class BoxAction(StrEnum):
    """Something to do to a box."""

    LEARN = "learn"
    RELEARN = "relearn"
    REPLACE = "replace"
    NAME = "name"
    PILES = "piles"
    COPY = "copy"
    OWN = "own"
    REMOVE = "remove"

    def on(self, box: Box) -> str:
        """Return the id of the choice that does this to the box."""
        return f"{self}:{box.id}"


def actions_for(boxes: Boxes, box: Box) -> list[BoxAction]:
    """Return what can be done to the box as it is now."""
    whole, count = not is_draft(box.pack), boxes.tag_count(box)
    possible = {
        BoxAction.LEARN: count.done != count.total,
        BoxAction.RELEARN: whole,
        BoxAction.REPLACE: boxes.is_playable(box),
        BoxAction.NAME: box.own and boxes.is_playable(box),
        BoxAction.PILES: box.own and whole and bool(editor_of(box).decks),
        BoxAction.COPY: whole,
        BoxAction.OWN: any(box is other for other in boxes.makeable()),
        BoxAction.REMOVE: boxes.is_added(box),
    }
    return [action for action, can in possible.items() if can]


def run_action(boxes: Boxes, choice: str, effects: Effects) -> Go:
    """Carry out a choice whose id came from `BoxAction.on`, and return where it leads."""
    verb, _, box_id = choice.partition(":")
    box = boxes[box_id]
    match BoxAction(verb):
        case BoxAction.LEARN:
            return _learn(boxes, box)
        case BoxAction.RELEARN:
            boxes.tags.clear(box, effects)
            return Enrol(boxes, box)
        case BoxAction.REPLACE:
            return Replacing(boxes, box)
        case BoxAction.NAME:
            return Naming(boxes, box)
        case BoxAction.PILES:
            return Piles(boxes, box)
        case BoxAction.COPY:
            return Enrol(boxes, boxes.add_copy(box, effects))
        case BoxAction.OWN:
            return _learn(boxes, boxes.add_own(box, effects))
        case BoxAction.REMOVE:
            boxes.remove(box, effects)
            return GoHome()


def _learn(boxes: Boxes, box: Box) -> Go:
    return Piles(boxes, box) if is_draft(box.pack) else Enrol(boxes, box)
