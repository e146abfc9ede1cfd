"""What can be done. Names and fields are stored in the journal.

A card of None moved without being seen. `vouched` means that the table has said where a card came from, so it is
believed whatever was believed before.
"""

from dataclasses import dataclass

from companion.contract.names import Card, Seat


@dataclass(frozen=True)
class Adopt:
    seat: Seat
    animal: str


@dataclass(frozen=True)
class Keep:
    """Says that the checklist will come later, from a phone or from paper."""

    seat: Seat
    keeping: str


@dataclass(frozen=True)
class Seal:
    seat: Seat
    kinds: tuple[str, ...]
    keeping: str


@dataclass(frozen=True)
class StartOver:
    """Lets a seat choose again, before the deal."""

    seat: Seat


@dataclass(frozen=True)
class Undeal:
    """Puts back the last card that was dealt."""


@dataclass(frozen=True)
class Roll:
    total: int
    dice: tuple[int, ...] = ()  # if the companion threw them


@dataclass(frozen=True)
class Land:
    """Names the kind of square that the mover is on, on a free board."""

    does: str
    number: int = 0
    kind: str = ""


@dataclass(frozen=True)
class DoubleSix:
    """Says, on a free board and before the square is named, that the roll was a double six."""


@dataclass(frozen=True)
class Switch:
    seat: Seat


@dataclass(frozen=True)
class Done:
    """Ends a step that the mover may end: E7's `other`, E10, E15, E16 with no WILD, and "no" to E18."""


@dataclass(frozen=True)
class Risk:
    odd: bool
    number: int | None = None  # if the companion threw it


@dataclass(frozen=True)
class Draw:
    card: Card | None
    vouched: bool = False
    shuffled: bool = False


@dataclass(frozen=True)
class Discard:
    card: Card | None
    vouched: bool = False


@dataclass(frozen=True)
class ThrowBack:
    """Discards all that was just drawn or taken, in the order it came."""


@dataclass(frozen=True)
class Retrieve:
    """Takes a discard: the top one (E4), or any (E10)."""

    card: Card | None
    vouched: bool = False


@dataclass(frozen=True)
class Steal:
    card: Card | None
    seat: Seat  # from whom
    vouched: bool = False


@dataclass(frozen=True)
class Pass:
    card: Card | None
    seat: Seat  # from whom
    vouched: bool = False


@dataclass(frozen=True)
class Receive:
    """Takes a card that is dealt back after JOIN FORCES."""

    card: Card | None
    seat: Seat  # to whom
    vouched: bool = False


@dataclass(frozen=True)
class Copy:
    """Enters one deck's half of a paper checklist."""

    seat: Seat
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class Correct:
    """Changes one tick of a checklist, in front of the table."""

    seat: Seat
    wrong: str
    right: str


@dataclass(frozen=True)
class Claim:
    """Shows six cards, to enter, to come back or to win. The seat's stage says which."""

    seat: Seat
    cards: tuple[Card, ...]
    vouched: bool = False


@dataclass(frozen=True)
class Recount:
    seat: Seat
    cards: tuple[Card, ...]
    vouched: bool = False


@dataclass(frozen=True)
class ShowHand:
    """Shows six cards to settle LOSE A WILD, with claims only."""

    seat: Seat
    cards: tuple[Card, ...]
    vouched: bool = False


@dataclass(frozen=True)
class Lose:
    """Says, with claims only, that a seat has landed where this equipment is lost."""

    seat: Seat
    kind: str


@dataclass(frozen=True)
class PutPawn:
    seat: Seat
    square: int


@dataclass(frozen=True)
class EndRound:
    """Says that the last round is complete, with claims only, where turns are not followed."""


Preparing = Adopt | Keep | Seal | StartOver | Undeal
Moving = Roll | Land | DoubleSix | Switch | Done | Risk | Lose | PutPawn
Exchanging = Draw | Discard | ThrowBack | Retrieve | Steal | Pass | Receive
Showing = Claim | Recount | ShowHand
Action = Preparing | Moving | Exchanging | Showing | Copy | Correct | EndRound
