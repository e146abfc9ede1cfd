"""What waits for the table: its open questions, and the gestures that are held until it is tidy."""

from collections.abc import Iterator

from companion.contract.events import Question, Unanswered
from companion.contract.journal import Evidence
from companion.contract.names import Card


class Questions:
    """Questions for the table, asked one at a time in the order that they arose."""

    def __init__(self) -> None:
        self._waiting: list[Question] = []

    @property
    def current(self) -> Question | None:
        return self._waiting[0] if self._waiting else None

    def as_stored(self) -> tuple[Unanswered, ...]:
        return tuple(Unanswered(question.id, question.about, question.place) for question in self._waiting)

    def ask(self, question: Question) -> None:
        if question not in self._waiting:
            self._waiting.append(question)

    def answered(self) -> None:
        del self._waiting[0]

    def withdraw(self) -> list[Question]:
        withdrawn, self._waiting = self._waiting, []
        return withdrawn


class Held:
    """Gestures that wait for a tidy table, each with the evidence that its ruling will carry."""

    def __init__(self) -> None:
        self._evidence: dict[Card, Evidence] = {}

    @property
    def cards(self) -> frozenset[Card]:
        return frozenset(self._evidence)

    def add(self, card: Card, evidence: Evidence) -> None:
        self._evidence.setdefault(card, evidence)

    def forget(self) -> None:
        self._evidence.clear()

    def release(self) -> Iterator[tuple[Card, Evidence]]:
        """Yield them, oldest first. Ruling on one may release the rest, so each is taken out only as its turn comes."""
        while self._evidence:
            card = next(iter(self._evidence))
            yield card, self._evidence.pop(card)
