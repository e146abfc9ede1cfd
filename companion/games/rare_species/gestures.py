"""What hands mean by what they do, as docs/reference/rare-species.md has it.

This file takes the buttons and the referee's replies, and sends the rest to a file for each kind of gesture.
"""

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
from companion.games.rare_species import aftermath, dealing, notices, on_pad, on_track, on_tray, righting, spill
from companion.games.rare_species.board import FEMALES, MALES, PAWNS, female, species_of
from companion.games.rare_species.memory import GestureState, Moment, Reaction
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

ENTERED = {f"roll-{number}": number for number in DIE}


def in_play(state: State, recent: GestureState, real_die: bool) -> frozenset[Card]:
    """One lifted female may be the move, with the male that she is tried against. A second must go back."""
    females = {card for card in recent.lifted_ms if card in FEMALES}
    moving = recent.declared or frozenset(females if len(females) == 1 else ())
    sought = {card for card in recent.lifted_ms if card in MALES and MALES[card] == state.sought}
    return moving | sought | on_track.in_play(state, recent, real_die)


def read(now: Moment, recent: GestureState, event: Event) -> Reaction:
    if now.state.step is Step.DEAL:
        return dealing.read(now, recent, event)
    recent, first = spill.notice(now, on_tray.drop_unsensed(now, aftermath.end_verdict(recent, now.scene)))
    recent, intents = _react(now, recent, event)
    if any(isinstance(intent, Act) for intent in intents):
        return recent, [*first, *intents]
    recent, claims = on_tray.claim_pair(now, recent)
    recent, releases = on_tray.release_once_steady(now, recent)
    return recent, [*first, *intents, *claims, *releases]


def _react(now: Moment, recent: GestureState, event: Event) -> Reaction:
    match event:
        case Arrived() | Left():
            return _moved(now, recent, event)
        case Chose(choice):
            return _chose(now.state, recent, choice)
        case Rolled((number,)):
            return recent, [Act(Roll(number))]
        case Ruled(action, rulings):
            return aftermath.ruled(now, recent, action, rulings)
        case Resumed(action, rulings):
            return aftermath.resumed(now, recent, action, rulings)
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


def _moved(now: Moment, recent: GestureState, move: Arrived | Left) -> Reaction:
    if (species := species_of(move.card)) and species not in now.state.males:
        return recent, [notices.NOT_IN_GAME] if isinstance(move, Arrived) else []
    if recent.pawn_move:
        return righting.moved_meanwhile(now, recent, move)
    if recent.righting or recent.spilled:
        return spill.moved(now, recent, move)
    if move.card in PAWNS:
        return on_track.moved(now, recent, move)
    return on_pad.moved(now, recent, move) if move.place == PAD else on_tray.moved(now, recent, move)


def _chose(state: State, recent: GestureState, choice: str) -> Reaction:
    match choice:
        case "roll":
            return recent, [Throw(dice=1)]
        case _ if choice in ENTERED:
            return recent, [Act(Roll(ENTERED[choice]))]
        case "unseen-miss" if state.mover.caged and may_steal(state):
            return recent, [Ask(notices.was_it_a_rivals(state.turn))]
        case "unseen-miss":
            return recent, [Act(UnseenMiss(rivals=False))]
        case "go-on":
            return replace(recent, verdict=None), []
    return righting.chose(recent, choice)


def _answered(state: State, recent: GestureState, question: Question, yes: bool) -> Reaction:
    card = question.about
    if card is None:
        return recent, [Act(UnseenMiss(rivals=yes))]
    if yes:
        return recent, [Act(Try(FEMALES[card]))]
    if question.place is None:  # a wobble on the pad breaks no rule
        return recent, []
    return recent, [Foul("R16", card), notices.no_peeking(state.turn)]


def _refused(state: State, recent: GestureState, action: object, rule: str) -> Reaction:
    match action:
        case Land():
            return recent, [notices.count_again(state.turn)]
        case Try(species):
            return recent, [Foul(rule, female(species)), notices.own_cages_only(state.turn)]
        case PutPawn():
            return recent, [notices.SPACE_TAKEN if rule == "R5" else notices.NEEDS_A_MALE]
        case PutRight():
            return recent, [notices.NO_ROOM]
    return recent, [notices.cannot_miss(state.turn)]


def _cleared(state: State, recent: GestureState, card: Card) -> Reaction:
    if state.step is Step.TRY and not recent.righting:
        return recent, [Act(Try(FEMALES[card]))]
    return _overtaken(recent, card, "R7")


def _overtaken(recent: GestureState, card: Card | None, rule: str | None) -> Reaction:
    """The try went to another card. There is no notice, which would cover that card's verdict."""
    spent = recent.verdict is not None and card != recent.last_ruled
    return recent, [Foul(rule, card)] if rule and card and spent else []
