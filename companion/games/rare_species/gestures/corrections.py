"""Putting the table in order, when nothing is judged: a spill, and the table's word on a female or a pawn."""

from dataclasses import replace

from companion.contract.events import Act, Arrived, Forget, Left
from companion.contract.names import PAD, Sound
from companion.games.rare_species.board import FEMALES, MIDDLE, SEATS, cages
from companion.games.rare_species.gestures import notices
from companion.games.rare_species.gestures.state import Context, GestureState, PawnMove, Reaction, excuse
from companion.games.rare_species.rules import SPACES, PutPawn, PutRight

OWNERS = {MIDDLE.name: None} | {cages(seat).name: seat for seat in SEATS}
PAWN_SEATS = {f"seat-{seat}": seat for seat in SEATS}
PAWN_SPACES = {f"to-{space or 'corner'}": space for space in (None, *SPACES)}
PAWN_CHOICES = {space: choice for choice, space in PAWN_SPACES.items()}
SPILL = 3  # females off their places. Two can be a hurried turn


def chose_correction(recent: GestureState, choice: str) -> Reaction:
    """Take one step of putting a female right or moving a pawn."""
    if choice in ("put-right", "pawn"):
        idle = GestureState(
            excused=recent.excused.union(recent.lifted_ms), fouled=recent.fouled, spilled=recent.spilled
        )
        return replace(idle, pawn_move=PawnMove()) if choice == "pawn" else replace(idle, correcting=True), [Forget()]
    if choice in OWNERS and recent.pointed_out:
        return recent, [Act(PutRight(FEMALES[recent.pointed_out], OWNERS[choice]))]
    if choice in PAWN_SEATS:
        return replace(recent, pawn_move=PawnMove(PAWN_SEATS[choice])), [Sound.TICK]
    if choice in PAWN_SPACES and recent.pawn_move and recent.pawn_move.seat:
        return recent, [Act(PutPawn(recent.pawn_move.seat, PAWN_SPACES[choice]))]
    if choice == "cancel":
        return replace(recent, correcting=False, pointed_out=None, pawn_move=None), []
    return recent, []


def moved_during_pawn_move(now: Context, recent: GestureState, move: Arrived | Left) -> Reaction:
    """Excuse a piece that moves while a pawn is being corrected. It is no roll, try or foul."""
    tapped = isinstance(move, Arrived) and move.place == PAD
    return excuse(recent, now.scene, {move.card}), [notices.BUTTONS_FIRST] if tapped else []


def track_spill(now: Context, recent: GestureState) -> Reaction:
    """Begin a spill when enough females are astray, and end it when all are home."""
    astray = sum(fix.card in FEMALES for fix in now.scene.fixes)
    if recent.spilled:
        return recent if astray else replace(recent, spilled=False, pointed_out=None), []
    if astray < SPILL:
        return recent, []
    recent = excuse(recent, now.scene, {*recent.lifted_ms, *(fix.card for fix in now.scene.fixes)})
    recent = replace(recent, spilled=True, declared=frozenset(), set_free=None, verdict=None, untouched=False)
    return recent, [Forget(), Sound.OOPS]


def moved_while_tidying(now: Context, recent: GestureState, move: Arrived | Left) -> Reaction:
    """Excuse a piece that moves in a spill or while a female is being put right. A tap points her out."""
    recent = excuse(recent, now.scene, {move.card})
    if isinstance(move, Left) or move.card not in FEMALES:
        return recent, []
    if move.place == PAD:
        paired = FEMALES[move.card] in now.state.paired
        return recent if paired else replace(recent, pointed_out=move.card), [Sound.TICK]
    set_down = move.card == recent.pointed_out and not recent.correcting
    return replace(recent, pointed_out=None) if set_down else recent, []
