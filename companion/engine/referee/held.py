"""Gestures that wait for the table to be tidy, each with the evidence that its ruling will carry."""

from collections.abc import Iterator

from companion.contract.journal import Evidence
from companion.contract.names import Card


class Held:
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
        """Oldest first. Ruling on one may release the rest, so each is taken out only as its turn comes."""
        while self._evidence:
            card = next(iter(self._evidence))
            yield card, self._evidence.pop(card)
