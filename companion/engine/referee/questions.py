"""Questions for the table, asked one at a time in the order that they arose."""

from companion.contract.events import Question, Unanswered


class Questions:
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
