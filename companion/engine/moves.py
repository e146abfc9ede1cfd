"""Legal moves: what a seat may do now, and the action that each way of doing it gives."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from itertools import combinations, product
from typing import Any

from companion.contract.game import Zone
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Message

DIE_FACES = range(1, 7)


@dataclass(frozen=True)
class TapFrom:
    """Tap any one card of a zone. The action is made from the card."""

    zone: Zone


@dataclass(frozen=True)
class Press:
    """Take a choice with the buttons. The action is made from nothing."""

    choice: str  # its id, as in a script's `choose`
    label: Message  # one word, beside the button
    then: tuple[str, ...] = ()  # the choices that follow it, which only a game's own gestures can ask for


@dataclass(frozen=True)
class Several:
    """Take some choices, then tap several cards of a zone or, with no zone, tick several items on the screen.

    The action is made from a tuple of them. Only a game's own gestures can read it.
    """

    choices: tuple[str, ...]
    count: int
    zone: Zone | None = None


@dataclass(frozen=True)
class RollDice:
    """Roll real dice and enter their total, or have the companion roll. The action is made from the total."""

    dice: int = 1

    @property
    def totals(self) -> list[int]:
        """Every total, once for each way in which the dice can give it."""
        return sorted(map(sum, product(DIE_FACES, repeat=self.dice)))


Gesture = TapFrom | Press | Several | RollDice
Value = Card | tuple[str, ...] | int | None  # what was tapped or ticked, or the total that was rolled


@dataclass(frozen=True)
class LegalMove:
    """Something that a seat may do now. It names zones and choices, and never a hidden card."""

    seat: Seat
    gesture: Gesture
    action: Callable[..., Any]
    hint: Message  # tells a newcomer to do it

    def values(self, zones: Mapping[Card, Zone]) -> list[Value]:
        """Return each card or total that the move can be made with. A press has only None."""
        match self.gesture:
            case TapFrom(zone):
                return [card for card, its_zone in zones.items() if its_zone == zone]
            case Several(_, count, zone):
                return list(combinations((card for card, its_zone in zones.items() if its_zone == zone), count))
            case RollDice():
                return list(self.gesture.totals)
        return [None]

    def action_with(self, value: Value) -> Any:
        return self.action() if value is None else self.action(value)


def find_move(moves: Iterable[LegalMove], zones: Mapping[Card, Zone], action: object) -> tuple[LegalMove, Value] | None:
    """Return the move that gives an action, with its card or total."""
    return next(
        ((move, value) for move in moves for value in move.values(zones) if move.action_with(value) == action), None
    )


def place_cards(zones: Mapping[Card, Zone], homes: Mapping[Card, Place]) -> dict[Card, Place]:
    """Return a place for each card: its home, or else the first free place of its zone, or else its zone's site."""
    places = {card: homes[card] for card, zone in zones.items() if homes.get(card) in zone.places}
    for card, zone in zones.items():
        if card not in places:
            places[card] = next((place for place in zone.places if place not in places.values()), zone.site)
    return places
