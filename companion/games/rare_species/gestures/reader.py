"""Reads each event: it takes the buttons and the referee's replies itself, and hands on the rest."""

from dataclasses import replace

from companion.contract.events import (
    Act,
    Answered,
    Arrived,
    Ask,
    Chose,
    Cleared,
    Event,
    Foul,
    Lapsed,
    Left,
    Question,
    Refused,
    Resumed,
    Rolled,
    Ruled,
    TakenBack,
    Throw,
    Unanswered,
)
from companion.contract.names import PAD, Card
from companion.games.rare_species.board import FEMALES, PAWNS, female, species_of
from companion.games.rare_species.gestures import corrections, notices, pieces, set_up, verdicts
from companion.games.rare_species.gestures.notices import notice
from companion.games.rare_species.gestures.state import Context, GestureState, Reaction
from companion.games.rare_species.rules import (
    DIE,
    Land,
    PutPawn,
    PutRight,
    Roll,
    State,
    Step,
    Try,
    UnseenMiss,
    may_steal,
)

ROLL_CHOICES = {f"roll-{number}": number for number in DIE}


def read(now: Context, recent: GestureState, event: Event) -> Reaction:
    """Return the gesture state after an event, and what the referee is to do about it."""
    if now.state.step is Step.DEAL:
        return set_up.read(now, recent, event)
    recent, first = corrections.track_spill(now, pieces.drop_unsensed(now, verdicts.end_verdict(recent, now.scene)))
    recent, intents = _react(now, recent, event)
    if any(isinstance(intent, Act) for intent in intents):
        return recent, [*first, *intents]
    recent, claims = pieces.claim_pair(now, recent)
    recent, releases = pieces.release_once_steady(now, recent)
    return recent, [*first, *intents, *claims, *releases]


def _react(now: Context, recent: GestureState, event: Event) -> Reaction:
    match event:
        case Arrived() | Left():
            return _moved(now, recent, event)
        case Chose(choice):
            return _chose(now.state, recent, choice)
        case Rolled((number,)):
            return recent, [Act(Roll(number))]
        case Ruled(action, rulings):
            return verdicts.ruled(now, recent, action, rulings)
        case Resumed(action, rulings):
            return verdicts.resumed(now, recent, action, rulings)
        case TakenBack(action, rulings):
            return recent, [] if now.scene.fixes else [notices.taken_back(action, rulings)]
        case Refused(action, rule):
            return _refused(now.state, recent, action, rule)
        case Answered(question, yes):
            return _answered(now.state, recent, question, yes)
        case Unanswered(_, card, place) if not recent.spilled:
            seat = now.state.turn
            return recent, [
                Ask(notices.was_that_your_try(seat, card, place) if card else notices.was_it_a_rivals(seat))
            ]
        case Lapsed(question):
            return _overtaken(recent, question.about, "R16" if question.place else None)
        case Cleared(card):
            return _cleared(now.state, replace(recent, declared=recent.declared - {card}), card)
    return recent, []


def _moved(now: Context, recent: GestureState, move: Arrived | Left) -> Reaction:
    if (species := species_of(move.card)) and species not in now.state.males:
        return recent, [notice("not-in-game")] if isinstance(move, Arrived) else []
    if recent.pawn_move:
        return corrections.moved_during_pawn_move(now, recent, move)
    if recent.correcting or recent.spilled:
        return corrections.moved_while_tidying(now, recent, move)
    if move.card in PAWNS:
        return pieces.pawn_moved(now, recent, move)
    return pieces.moved_on_pad(now, recent, move) if move.place == PAD else pieces.moved_on_tray(now, recent, move)


def _chose(state: State, recent: GestureState, choice: str) -> Reaction:
    match choice:
        case "roll":
            return recent, [Throw(dice=1)]
        case _ if choice in ROLL_CHOICES:
            return recent, [Act(Roll(ROLL_CHOICES[choice]))]
        case "unseen-miss" if state.mover.caged and may_steal(state):
            return recent, [Ask(notices.was_it_a_rivals(state.turn))]
        case "unseen-miss":
            return recent, [Act(UnseenMiss(rivals=False))]
        case "go-on":
            return replace(recent, verdict=None), []
    return corrections.chose_correction(recent, choice)


def _answered(state: State, recent: GestureState, question: Question, yes: bool) -> Reaction:
    card = question.about
    if card is None:
        return recent, [Act(UnseenMiss(rivals=yes))]
    if yes:
        return recent, [Act(Try(FEMALES[card]))]
    if question.place is None:  # a wobble on the pad breaks no rule
        return recent, []
    return recent, [Foul("R16", card), notice("no-peeking", state.turn)]


def _refused(state: State, recent: GestureState, action: object, rule: str) -> Reaction:
    match action:
        case Land():
            return recent, [notice("count-again", state.turn)]
        case Try(species):
            return recent, [Foul(rule, female(species)), notice("own-cages-only", state.turn)]
        case PutPawn():
            return recent, [notice("space-taken" if rule == "R5" else "needs-a-male")]
        case PutRight():
            return recent, [notice("no-room")]
    return recent, [notice("cannot-miss", state.turn)]


def _cleared(state: State, recent: GestureState, card: Card) -> Reaction:
    """Make the try that was being held, now that the table is in order, unless it has been overtaken."""
    if state.step is Step.TRY and not recent.correcting:
        return recent, [Act(Try(FEMALES[card]))]
    return _overtaken(recent, card, "R7")


def _overtaken(recent: GestureState, card: Card | None, rule: str | None) -> Reaction:
    """Call a foul on a card whose try went to another. There is no notice, which would cover the other's verdict."""
    spent = recent.verdict is not None and card != recent.last_ruled
    return recent, [Foul(rule, card)] if rule and card and spent else []
