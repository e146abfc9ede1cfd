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
    """The checklist will come later, from a phone or from paper."""

    seat: Seat
    keeping: str


@dataclass(frozen=True)
class Seal:
    seat: Seat
    kinds: tuple[str, ...]
    keeping: str


@dataclass(frozen=True)
class StartOver:
    """Before the deal: this seat chooses again."""

    seat: Seat


@dataclass(frozen=True)
class Undeal:
    """The last card dealt goes back."""


@dataclass(frozen=True)
class Roll:
    total: int
    dice: tuple[int, ...] = ()  # if the companion threw them


@dataclass(frozen=True)
class Land:
    """Free board: the kind of square that the mover is on."""

    does: str
    number: int = 0
    kind: str = ""


@dataclass(frozen=True)
class DoubleSix:
    """Free board: said before the square is."""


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
    """All that was just drawn or taken is discarded, in the order it came."""


@dataclass(frozen=True)
class Retrieve:
    """From the discards: the top one (E4), or any (E10)."""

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
    """Dealt back, after JOIN FORCES."""

    card: Card | None
    seat: Seat  # to whom
    vouched: bool = False


@dataclass(frozen=True)
class Copy:
    """One deck's half of a paper checklist is entered."""

    seat: Seat
    kinds: tuple[str, ...]


@dataclass(frozen=True)
class Correct:
    """One tick of a checklist is changed, in front of the table."""

    seat: Seat
    wrong: str
    right: str


@dataclass(frozen=True)
class Claim:
    """To enter, to come back or to win: the seat's stage says which."""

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
    """Claims only: LOSE A WILD is settled."""

    seat: Seat
    cards: tuple[Card, ...]
    vouched: bool = False


@dataclass(frozen=True)
class Lose:
    """Claims only: this seat has landed where that equipment is lost."""

    seat: Seat
    kind: str


@dataclass(frozen=True)
class PutPawn:
    seat: Seat
    square: int


@dataclass(frozen=True)
class EndRound:
    """Claims only, where turns are not followed: the table says that the last round is complete."""


Preparing = Adopt | Keep | Seal | StartOver | Undeal
Moving = Roll | Land | DoubleSix | Switch | Done | Risk | Lose | PutPawn
Exchanging = Draw | Discard | ThrowBack | Retrieve | Steal | Pass | Receive
Showing = Claim | Recount | ShowHand
Action = Preparing | Moving | Exchanging | Showing | Copy | Correct | EndRound
