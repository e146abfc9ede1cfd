"""What the journal keeps of the event behind a ruling or a foul."""

from companion.contract.events import Answered, Arrived, Chose, Event, Joined, Left, Sent, TimeUp
from companion.contract.journal import Evidence

BY_TEACHER = Evidence("teacher")  # with the card's menu or the teacher's page


def evidence_of(event: Event) -> Evidence:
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
            return Evidence("time-up")
        case _:
            return Evidence("waited")
