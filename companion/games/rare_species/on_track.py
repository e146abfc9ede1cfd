"""Pawns, where the track has readers. With a real die, where the mover's comes to rest is the roll."""

from companion.contract.events import Act, Arrived, Left
from companion.contract.names import PAD, Card
from companion.games.rare_species import notices
from companion.games.rare_species.board import PAWNS, TRACK, pawn
from companion.games.rare_species.memory import GestureState, Moment, Reaction, forget
from companion.games.rare_species.rules import Land, State, Step


def roll_is_open(state: State, recent: GestureState) -> bool:
    return state.step is Step.ROLL or (state.step is Step.TRY and state.counted_from is not None and recent.untouched)


def in_play(state: State, recent: GestureState, real_die: bool) -> set[Card]:
    mover = pawn(state.turn)
    return {mover} if real_die and state.step is Step.ROLL and mover not in recent.excused else set()


def moved(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    """Any other move of a pawn is no foul, and needs only its fix."""
    state, card = now.state, move.card
    if isinstance(move, Left):
        return recent, []
    if move.place == PAD:
        return recent, [notices.a_pawn(PAWNS[card])]
    if now.scene.is_home(card) and (card in recent.excused or state.step is not Step.ROLL):
        return forget(recent, {card}), []  # put back, and not moved on by a whole lap
    recovered = move.since_ms < recent.step_since_ms and now.scene.is_home(card)  # it was there while unreadable
    if (
        now.real_die
        and card == pawn(state.turn)
        and move.place in TRACK
        and roll_is_open(state, recent)
        and not recovered
    ):
        return recent, [Act(Land(TRACK.index(move.place) + 1))]
    return recent, []
