"""What hands have lately done. None of it is stored."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from companion.contract.events import Intent, Ruling
from companion.contract.names import Card, Seat

VERDICT_MS = 2000  # a verdict names her this long, if she is already back in a place
PUT_AWAY_MS = 5000  # where no reader can confirm it, "put her away" is shown until this long after the verdict
MOVE_MS = 3000  # the roll is shown this long, before the prompt for the try


@dataclass(frozen=True)
class Verdict:
    ruling: Ruling
    female: Card | None  # None: a miss that nothing sensed
    at_ms: int
    in_hand: bool  # she was in no place when it was given


@dataclass(frozen=True)
class Memory:
    lifted_ms: Mapping[Card, int] = field(default_factory=dict)  # cards off their places that may be part of a move
    excused: frozenset[Card] = frozenset()  # ruled on or fouled: they make no claim or foul until they are home
    declared: frozenset[Card] = frozenset()  # shown or claimed, and awaiting the verdict
    last_ruled: Card | None = None  # until the next roll
    left_on_pad: Card | None = None  # she lay there through the roll
    rolled_ms: int = 0
    number: int | None = None  # the roll, if it is known
    untouched: bool = False  # since the roll, no female has been lifted or shown
    verdict: Verdict | None = None
    skipped: tuple[Seat, ...] = ()


Reaction = tuple[Memory, Sequence[Intent]]
