"""The parts that cues are made of, for one seat at one moment."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.names import PAD, Card, Place, Seat
from companion.contract.prompt import Message
from companion.engine.demo import Carry, Choose, Click, HandStep, Tabletop
from companion.games.endangered import places
from companion.games.endangered.mat import DISCARD_SLOTS, SEAT_SLOTS
from companion.games.endangered.notices import word
from companion.games.endangered.sight import Sight
from companion.games.endangered.view import View

NOWHERE: Place = "nowhere"  # for a cue that only gives a hint, and a way on for a simulated player


def choose(choice: str) -> Choose:
    return Choose((choice,))


def card_tile(index: int) -> Place:
    return f"card-{index}"


def discard_tile(kind: str) -> Place:
    return f"dig-{kind}"


@dataclass(frozen=True)
class Mover:
    view: View
    top: Tabletop
    offered: Sequence[str]
    sight: Sight

    @property
    def seat(self) -> Seat:
        return self.sight.seat

    @property
    def hand(self) -> Place:
        return places.hand(self.seat, self.sight.deck)

    def count(self, place: Place) -> int:
        return len(self.top.piles.get(place, ()))

    def reader(self, slot: Place) -> Place:
        return slot if self.view.slots else PAD

    def gain(self, source: Place, card: Card | None = None, seat: Seat | None = None) -> Carry:
        seat = seat or self.seat
        return Carry(source, places.hand(seat, self.sight.deck), card, self.reader(SEAT_SLOTS[seat]))

    def discard(self, card: Card) -> Carry:
        return Carry(self.hand, places.discards(self.sight.deck), card, self.reader(DISCARD_SLOTS[self.sight.deck]))

    def cue(
        self, site: Place, hint: Message, *deeds: HandStep, lit: bool = True, label: Message | None = None
    ) -> Click:
        """An onlooker needs time to see a turn begin, and to read what came of the roll."""
        return Click(site, self.seat, hint, deeds, lit, label=label, brisk=not self.view.news and not self._rolls)

    def button(self, name: str, hint: Message, *deeds: HandStep, lit: bool = True) -> Click:
        return self.cue(f"key-{name}", hint, *deeds, lit=lit, label=word(f"button.{name}"))

    @property
    def _rolls(self) -> bool:
        return any(choice.startswith("roll") for choice in self.offered)
