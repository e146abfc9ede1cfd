"""Cards on the pad: a show, a release, or a male that stands for the roll."""

from dataclasses import replace

from companion.contract.events import Act, Arrived, Ask, Left
from companion.contract.names import Card
from companion.games.rare_species import notices, on_tray
from companion.games.rare_species.board import FEMALES, MALES, has_tray
from companion.games.rare_species.memory import GestureState, Moment, Reaction, excuse, foul
from companion.games.rare_species.on_track import roll_is_open
from companion.games.rare_species.rules import Land, Release, Species, Step


def moved(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    before_this_step = move.since_ms <= recent.step_since_ms
    if isinstance(move, Left):
        gone = move.card == recent.left_on_pad and before_this_step
        return replace(recent, left_on_pad=None) if gone else recent, []
    if move.since_ms < recent.step_since_ms and move.card in FEMALES and now.state.step is Step.TRY:
        # She lay there through the roll, under or over another card, and has only now been made out.
        return replace(excuse(recent, now.scene, {move.card}), left_on_pad=move.card), []
    return _tapped(now, on_tray.note_lift(now, recent, move.card, move.since_ms), move.card)


def _tapped(now: Moment, recent: GestureState, card: Card) -> Reaction:
    state, species = now.state, MALES.get(card) or FEMALES[card]
    if card == recent.last_ruled:
        return excuse(recent, now.scene, {card}), []
    if species in state.paired:
        return recent, [notices.a_paired_card(now.animals[species])]
    if card in MALES:
        return _male_tapped(now, recent, species)
    match state.step:
        case Step.TRY if card == recent.left_on_pad:
            return recent, [Ask(notices.was_that_your_try(state.turn, card, None))]
        case Step.TRY:
            return on_tray.declare(now, recent, card)
        case Step.RELEASE if species in state.mover.caged:
            return recent, [Act(Release(species))]
        case Step.RELEASE:
            return foul(recent, "R7", card, notices.release_your_own(state.turn))
        case Step.ROLL:
            return foul(recent, "R7", card, notices.roll_first(state.turn))
    return recent, [notices.GAME_OVER]


def _male_tapped(now: Moment, recent: GestureState, species: Species) -> Reaction:
    """With a real die and no tray, the male that the pawn reached stands for the roll."""
    state = now.state
    if now.real_die and not has_tray(now.scene) and roll_is_open(state, recent) and species != state.sought:
        return recent, [Act(Land(state.males.index(species) + 1))]
    return recent, [notices.a_male(now.animals[species])]
