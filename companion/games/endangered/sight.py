"""What one player at a virtual table can see for themselves: their list, their hand, and the face-up discards."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.names import Card, Seat, pile_of
from companion.engine.demo import Tabletop
from companion.games.endangered import places
from companion.games.endangered.pack import HAND, Contents, Deck
from companion.games.endangered.view import View


@dataclass(frozen=True)
class Sight:
    seat: Seat
    deck: Deck
    allowed: Sequence[str]
    ticked: Sequence[str]
    hand: Sequence[Card]
    discards: Sequence[Card]

    @property
    def wanted(self) -> Sequence[str]:
        """A list that is kept on paper is the pamphlet's first six, until it is copied in."""
        return self.ticked if len(self.ticked) == HAND else self.allowed[:HAND]

    @property
    def is_complete(self) -> bool:
        return not self.short(self.hand)

    def short(self, cards: Sequence[Card]) -> int:
        """How many more cards these would need."""
        kinds = [pile_of(card) for card in cards]
        return max(0, sum(kind not in kinds for kind in self.wanted) - kinds.count(self.deck.wild))

    def helps(self, card: Card) -> bool:
        return self.short([*self.hand, card]) < self.short(self.hand)

    def costs(self, card: Card) -> bool:
        return self.short([other for other in self.hand if other != card]) > self.short(self.hand)


def deck_of(view: View, seat: Seat) -> Deck:
    return Deck.REMEDY if view.seats[seat - 1].stage.value == "inner" else Deck.EQUIPMENT


def sight_of(contents: Contents, view: View, top: Tabletop, seat: Seat, deck: Deck | None = None) -> Sight:
    deck, animal = deck or deck_of(view, seat), view.seats[seat - 1].animal
    allowed = contents.allowed(animal.id if animal else None, deck)
    ticked = [kind for kind in allowed if kind in top.notes.get(seat, ())]
    hand, discards = top.piles.get(places.hand(seat, deck), ()), top.piles.get(places.discards(deck), ())
    return Sight(seat, deck, allowed, ticked, hand, discards)
