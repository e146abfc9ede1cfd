"""The moments of an open record, in words."""

from collections.abc import Iterator
from typing import Any

from companion.contract.game import Reason, Source
from companion.contract.journal import (
    BY_TEACHER,
    BY_TIMER,
    Accessed,
    Acted,
    CarriedOn,
    Damaged,
    Entry,
    Evidence,
    Fouled,
    Heard,
    Opened,
    Paired,
    PutAway,
    Replaced,
    StartedSorting,
    Timed,
    Undone,
    Unpaired,
    Vouched,
)
from companion.contract.mat import Mat
from companion.contract.names import PAD, Card, pile_of
from companion.contract.prompt import Message, message, seat_name, verbatim
from companion.engine.record_view import RecordView
from companion.engine.referee.consent import described
from companion.engine.referee.record import Moment, Record
from companion.engine.seats import SeatChange
from companion.engine.turns import LastRound
from companion.screens.words import Words


class Narrator:
    """Puts each moment of one record into words."""

    def __init__(self, record: Record, record_view: RecordView | None, words: Words) -> None:
        """Narrate one game. With no view, as for one that cannot be replayed, tell only what was stored."""
        self.record, self.record_view, self._words = record, record_view, words
        self.moments = [*filter(self._is_listed, record.set_up), *record.moments]
        self._mat = record.box.game.info.mat if record.box else Mat()
        faces = record.box.kind.faces(record.journal.header.pack) if record.box and record_view else ()
        self._names = {face.card: face.name for face in faces}
        self._piles = {face.pile: face.name for face in faces}  # a pile may have more cards than the pack lists

    def caveat(self) -> Message | None:
        """Return what the timeline cannot show of this game, if anything."""
        if self.record_view is None:
            return message("page.read-only")
        played_on = self.record.journal.header.layout
        return self.record_view.caveat(self.moments[0].state, played_on) if self.moments else None

    def lines(self) -> Iterator[dict[str, Any]]:
        """Yield each moment as JSON, with its evidence and rules."""
        say = self._words.say
        for moment in self.moments:
            entry = moment.entry
            yield {
                "kind": self._kind(moment),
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

    def _is_listed(self, in_set_up: Moment) -> bool:
        if not isinstance(in_set_up.entry, Acted):
            return True
        return bool(self.record_view and self.record_view.tell_set_up(in_set_up.before, in_set_up.state))

    def _kind(self, moment: Moment) -> str:
        match moment.entry:
            case Fouled():
                return "foul"
            case Undone():
                return "undo"
            case Acted() if moment.action and self.record_view and self.record_view.corrects(moment.action):
                return "correction"
            case Vouched() | Replaced() | Opened() | Damaged() | Accessed():
                return "correction"
        return "move"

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
                return _word("vouched", place=self._mat.name(place))
            case Heard(place):
                return _word("heard", place=self._mat.name(place))
            case Replaced(card):
                return _word("replaced", card=self._name(card))
            case Opened():
                return _word("opened")
            case Damaged():
                return _word("damaged")
            case Accessed():
                return described(moment.entry)
            case Paired(seat):
                return _word("paired", name=seat_name(seat))
            case Unpaired(seat):
                return _word("unpaired", name=seat_name(seat))
        return _about_the_table(moment.entry)

    def _move(self, moment: Moment, acted: Acted) -> Message:
        if isinstance(change := moment.action, SeatChange):
            return _word(change.choice, name=seat_name(change.seat))
        if acted.action == LastRound.__name__ and acted.evidence not in (BY_TEACHER, BY_TIMER):
            return _word("table-last-round")
        if acted.evidence == BY_TEACHER:
            return _word("teacher-last-round" if acted.action == LastRound.__name__ else "teacher-ended")
        if self.record_view is None:
            fields = ", ".join(f"{name} {value}" for name, value in acted.fields.items())
            return _word("stored", action=acted.action, fields=fields)
        if moment.action is None:
            return self.record_view.tell_set_up(moment.before, moment.state) or _word("begun")
        return self.record_view.tell(moment.before, moment.action, acted.rulings)

    def _rules(self, moment: Moment) -> list[tuple[str, Reason | None]]:
        game = self.record.game
        match moment.entry:
            case Acted(rulings=rulings) if game:
                return [(ruling.rule, game.reason(moment.before, moment.action, ruling)) for ruling in rulings]
            case Acted(rulings=rulings):
                return [(ruling.rule, None) for ruling in rulings]
            case PutAway() | CarriedOn():
                return [(moment.entry.rule, Reason(message(f"page.why.{moment.entry.rule}"), Source.OURS))]
            case Fouled(rule):
                return [(rule, game.explain_foul(rule) if game else None)]
        return []

    def _sensed(self, evidence: Evidence) -> Message:
        match evidence.kind, evidence.details:
            case ("arrived" | "left") as kind, (card, place):
                how = "tapped" if (kind, place) == ("arrived", PAD) else kind
                return message(f"page.sensed.{how}", card=self._name(card), place=self._mat.name(place))
            case "chose", (choice,):
                return message("page.sensed.chose", choice=self._label(choice))
            case "answered", (question, answer):
                said = message(f"record-page.{answer}") if answer in ("yes", "no") else answer
                return message("page.sensed.answered", question=self._label(question), answer=said)
            case "phoned", (seat,):
                return message("page.sensed.phoned", name=seat_name(int(seat)))
            case ("time-up" | "teacher") as kind, _:
                return message(f"page.sensed.{kind}")
        return message("page.sensed.waited")

    def _label(self, name: str) -> Message:
        name = name.partition(":")[0]  # the line itself says what was picked from a submenu
        if label := self.record_view and self.record_view.label(name):
            return label
        stem, _, number = name.rpartition("-")
        message_id = f"page.choice.{stem}-n" if number.isdecimal() else f"page.choice.{name}"
        if self._words.knows(message_id):
            return message(message_id, number=number)
        return verbatim(name.replace("-", " "))

    def _name(self, card: Card) -> Message:
        return message("page.card", name=self._names.get(card) or self._piles.get(pile_of(card)) or verbatim(card))


def _word(name: str, /, **values: int | str | Message) -> Message:
    return message(f"page.moment.{name}", **values)


def _about_the_table(entry: Entry) -> Message:
    """Return the words for an entry that is about the game as a whole."""
    match entry:
        case PutAway(date, by):
            return _on(date, _word(f"put-away.{by}"))
        case CarriedOn(date):
            return _on(date, _word("carried-on"))
        case StartedSorting():
            return _word("sorting")
        case Timed(minutes):
            return _word("timed" if minutes else "untimed", count=minutes)
    return _word("closed")


def _on(date: str, what: Message) -> Message:
    return _word("dated", what=what, date=date) if date else what
