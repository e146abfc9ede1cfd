"""Explains the last ruling: what was sensed, which rule applied, and whose rule that is."""

from companion.contract.journal import Evidence
from companion.contract.mat import Mat
from companion.contract.names import PAD
from companion.contract.prompt import Choice, Icon, Message, Prompt, message
from companion.engine.game import AnyGame
from companion.engine.referee.position import Position

ABOUT = Prompt(message("why.title"), (Icon.WARNING, message("why.text")))


def why_choices(game: AnyGame, position: Position, mat: Mat) -> list[Choice]:
    last = next((taken for taken in reversed(position.history) if taken.acted.rulings), None)
    if last is None:
        return []
    pages = []
    for ruling in last.acted.rulings:
        reason = game.explain(last.state, last.action, ruling)
        text = message("why.page", sensed=sensed(last.acted.evidence, mat), reason=reason.text)
        pages.append(Prompt(message(f"why.{reason.source}", rule=ruling.rule), (text,)))
    return [Choice("why", message("key.tell"), shows=ABOUT, pages=tuple(pages))]


def sensed(evidence: Evidence, mat: Mat) -> Message:
    """Evidence names its card, and this does not."""
    match evidence.kind, evidence.details:
        case "arrived", (_, place):
            return message("sensed.tapped") if place == PAD else message("sensed.set-down", place=mat.name(place))
        case "chose", _:
            return message("sensed.chose")
        case "teacher", _:
            return message("sensed.teacher")
        case "answered", (_, answer):
            return message(f"sensed.{answer}")
    return message("sensed.lifted")
