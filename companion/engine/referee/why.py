"""The evidence behind a ruling, and the answer to "Why?": what was sensed, which rule applied, and whose it is."""

from companion.contract.events import Answered, Arrived, Chose, Event, Joined, Left, Sent, TimeUp
from companion.contract.journal import BY_TIMER, Evidence
from companion.contract.mat import Mat
from companion.contract.names import PAD
from companion.contract.prompt import Choice, Icon, Message, Prompt, message
from companion.engine.game import AnyGame
from companion.engine.referee.position import Position

ABOUT = Prompt(message("why.title"), (Icon.WARNING, message("why.text")))


def why_choices(game: AnyGame, position: Position, mat: Mat) -> list[Choice]:
    """Return the menu's "Why?", with a page for each of the last rulings, if there are any."""
    last = next((taken for taken in reversed(position.history) if taken.acted.rulings), None)
    if last is None:
        return []
    pages = []
    for ruling in last.acted.rulings:
        reason = game.reason(last.state, last.action, ruling)
        text = message("why.page", sensed=sensed(last.acted.evidence, mat), reason=reason.text)
        pages.append(Prompt(message(f"why.{reason.source}", rule=ruling.rule), (text,)))
    return [Choice("why", message("key.tell"), shows=ABOUT, pages=tuple(pages))]


def sensed(evidence: Evidence, mat: Mat) -> Message:
    """Return the evidence in words, which do not name its card."""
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


def evidence_of(event: Event) -> Evidence:
    """Return what the journal keeps of the event behind a ruling or a foul."""
    match event:
        case Arrived(card, place):
            return Evidence("arrived", (card, place))
        case Left(card, place):
            return Evidence("left", (card, place))
        case Chose(choice):
            return Evidence("chose", (choice,))
        case Answered(question, yes):
            return Evidence("answered", (question.id, "yes" if yes else "no"))
        case Joined(seat) | Sent(seat):
            return Evidence("phoned", (str(seat),))
        case TimeUp():
            return BY_TIMER
        case _:
            return Evidence("waited")
