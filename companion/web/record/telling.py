"""The moments of an open record, in words."""

from collections.abc import Iterator
from typing import Any

from companion.contract.game import Reason
from companion.contract.journal import Acted, Evidence, Fouled, Heard, Opened, Replaced, Undone, Vouched
from companion.contract.layout import place_name
from companion.contract.names import PAD, Card
from companion.contract.prompt import Message, message, verbatim
from companion.contract.record import Chronicle
from companion.referee.record import Moment, Record
from companion.screens.words import Words


class Teller:
    def __init__(self, record: Record, chronicle: Chronicle | None, words: Words) -> None:
        """With no chronicle, it tells only what was stored."""
        self._record, self._chronicle, self._words = record, chronicle, words
        faces = record.box.title.faces(record.journal.header.pack) if record.box and chronicle else ()
        self._names = {face.card: face.name for face in faces}

    def moments(self) -> Iterator[dict[str, Any]]:
        say = self._words.say
        for moment in self._record.moments:
            entry = moment.entry
            yield {
                "kind": _kind(moment),
                "undone": moment.undone,
                "text": say(self._text(moment)),
                "evidence": say(self._sensed(entry.evidence)) if isinstance(entry, Acted | Fouled) else None,
                "rules": [
                    {
                        "id": rule,
                        "text": say(reason.text) if reason else "",
                        "whose": reason and say(message(f"page.whose.{reason.source}")),
                    }
                    for rule, reason in self._rules(moment)
                ],
            }

    def _text(self, moment: Moment) -> Message:
        match moment.entry:
            case Acted():
                return self._move(moment, moment.entry)
            case Undone() if moment.undoes and isinstance(moment.undoes.entry, Acted):
                return _word("undone", move=self._move(moment.undoes, moment.undoes.entry))
            case Undone():
                return _word("undone-stored")
            case Fouled(_, card):
                return _word("foul", card=self._name(card))
            case Vouched(place):
                return _word("vouched", place=place_name(place))
            case Heard(place):
                return _word("heard", place=place_name(place))
            case Replaced(card):
                return _word("replaced", card=self._name(card))
            case Opened():
                return _word("opened")
        return _word("closed")

    def _move(self, moment: Moment, acted: Acted) -> Message:
        if self._chronicle is None:
            fields = ", ".join(f"{name} {value}" for name, value in acted.fields.items())
            return _word("stored", action=acted.action, fields=fields)
        if moment.action is None:
            return _word("begun")
        return self._chronicle.tell(moment.before, moment.action, acted.rulings)

    def _rules(self, moment: Moment) -> list[tuple[str, Reason | None]]:
        game, box = self._record.game, self._record.box
        match moment.entry:
            case Acted(rulings=rulings) if game:
                return [(ruling.rule, game.explain(moment.before, moment.action, ruling)) for ruling in rulings]
            case Acted(rulings=rulings):
                return [(ruling.rule, None) for ruling in rulings]
            case Fouled(rule):
                return [(rule, box.title.explain_foul(rule) if box and game else None)]
        return []

    def _sensed(self, evidence: Evidence) -> Message:
        match evidence.kind, evidence.details:
            case ("arrived" | "left") as kind, (card, place):
                how = "tapped" if (kind, place) == ("arrived", PAD) else kind
                return message(f"page.sensed.{how}", card=self._name(card), place=place_name(place))
            case "chose", (choice,):
                return message("page.sensed.chose", choice=choice.replace("-", " "))
            case "answered", (question, answer):
                return message("page.sensed.answered", question=question.replace("-", " "), answer=answer)
        return message("page.sensed.waited")

    def _name(self, card: Card) -> Message:
        return message("page.card", name=self._names.get(card) or verbatim(card))


def _kind(moment: Moment) -> str:
    match moment.entry:
        case Fouled():
            return "foul"
        case Undone():
            return "undo"
        case Acted(rulings=()) if moment.action:  # only the table's own word gets no ruling
            return "correction"
        case Vouched() | Replaced() | Opened():
            return "correction"
    return "move"


def _word(name: str, **values: str | Message) -> Message:
    return message(f"page.moment.{name}", **values)
