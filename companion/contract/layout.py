"""A build: where its places are, and which have readers."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.contract.names import Place
from companion.contract.prompt import Message, message


@dataclass(frozen=True)
class Spot:
    """The middle of a place, from the middle of the board; y grows down the page."""

    x_mm: int
    y_mm: int
    slot: bool  # a card's resting place, as the pad and the pawns' places are not


@dataclass(frozen=True)
class Layout:
    build: str
    spots: Mapping[Place, Spot]
    wired: frozenset[Place]


def kind_of(place: Place) -> str:
    return place.partition("-")[0]


def place_name(place: Place) -> Message:
    kind, _, number = place.partition("-")
    return message(f"place.{kind}", number=number)
