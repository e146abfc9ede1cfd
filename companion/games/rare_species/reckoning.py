"""Walks a pawn as a player does, a space at a time. Simulated hands use this, and never the rules under test."""

from collections.abc import Collection

SPACES = 12


def corner_behind(seat: int, players: int, house: Collection[str]) -> int:
    """The space before a seat's corner."""
    return 0 if "one-corner" in house else (seat - 1) * (6 if players == 2 else 3)


def walk(start: int, number: int, live: Collection[int], held: Collection[int | None], skip_held: bool) -> int:
    space = start
    while number:
        space = space % SPACES + 1
        number -= space in live and not (skip_held and space in held)
    while space in held or space not in live:
        space = space % SPACES + 1
    return space
