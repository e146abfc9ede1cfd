"""The table's words."""

from enum import StrEnum

Seat = int  # from 1
Card = str  # a game's name for one of its cards
Place = str  # a layout's name for somewhere a card or pawn can lie
Uid = str  # a tag's whole UID, in lower-case hexadecimal

PAD: Place = "pad"


def pile_of(card: Card) -> str:
    """Return the name that like cards share: `tent`, for `tent-3`."""
    return card.rpartition("-")[0]


class Button(StrEnum):
    PREV = "prev"
    NEXT = "next"
    OK = "ok"
    BACK = "back"


class Sound(StrEnum):
    TICK = "tick"  # a card or a step was taken in
    ROLL = "roll"
    MATCH = "match"
    PAIR = "pair"
    MISS = "miss"
    ASK = "ask"
    OOPS = "oops"
    WIN = "win"
