"""The table's corrections: where a female really is, and where a pawn really stands."""

from dataclasses import replace

from companion.contract.events import Act, Arrived, Forget, Left
from companion.contract.names import PAD, Sound
from companion.games.rare_species import notices
from companion.games.rare_species.board import FEMALES, MIDDLE, SEATS, cages
from companion.games.rare_species.memory import GestureState, Moment, PawnMove, Reaction, excuse
from companion.games.rare_species.rules import SPACES, PutPawn, PutRight, Space

OWNERS = {MIDDLE.name: None} | {cages(seat).name: seat for seat in SEATS}
PAWN_SEATS = {f"seat-{seat}": seat for seat in SEATS}


def pawn_choice(space: Space | None) -> str:
    """Return the id of the choice that puts a pawn on this space or, for None, on its corner."""
    return f"to-{space or 'corner'}"


PAWN_SPACES = {pawn_choice(space): space for space in (None, *SPACES)}


def chose(recent: GestureState, choice: str) -> Reaction:
    if choice in ("put-right", "pawn"):
        idle = GestureState(
            excused=recent.excused.union(recent.lifted_ms), fouled=recent.fouled, spilled=recent.spilled
        )
        return replace(idle, pawn_move=PawnMove()) if choice == "pawn" else replace(idle, righting=True), [Forget()]
    if choice in OWNERS and recent.pointed_out:
        return recent, [Act(PutRight(FEMALES[recent.pointed_out], OWNERS[choice]))]
    if choice in PAWN_SEATS:
        return replace(recent, pawn_move=PawnMove(PAWN_SEATS[choice])), [Sound.TICK]
    if choice in PAWN_SPACES and recent.pawn_move and recent.pawn_move.seat:
        return recent, [Act(PutPawn(recent.pawn_move.seat, PAWN_SPACES[choice]))]
    if choice == "cancel":
        return replace(recent, righting=False, pointed_out=None, pawn_move=None), []
    return recent, []


def moved_meanwhile(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    """While a pawn is being corrected, nothing that moves is a roll, a try or a foul."""
    tapped = isinstance(move, Arrived) and move.place == PAD
    return excuse(recent, now.scene, {move.card}), [notices.BUTTONS_FIRST] if tapped else []
