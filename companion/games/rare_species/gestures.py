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
    LastRound,
    Leave,
    Left,
    Question,
    Refused,
    Resumed,
    Rolled,
    Ruled,
    TakenBack,
    Throw,
    TimeUp,
    Unanswered,
)
from companion.contract.names import PAD, Card, Sound
from companion.games.rare_species import aftermath, dealing, notices, on_pad, on_track, on_tray, righting, spill
from companion.games.rare_species.board import FEMALES, MALES, PAWNS, female, species_of
from companion.games.rare_species.memory import Memory, Moment, Reaction
from companion.games.rare_species.rules import (
    DIE,
    Land,
    PutPawn,
    PutRight,
    Roll,
    State,
    Step,
    Stop,
    Try,
    UnseenMiss,
    may_steal,
)

ENTERED = {f"roll-{number}": number for number in DIE}


def in_play(state: State, memory: Memory, real_die: bool) -> frozenset[Card]:
    """One lifted female may be the move, with the male that she is tried against. A second must go back."""
    females = {card for card in memory.lifted_ms if card in FEMALES}
    moving = memory.declared or frozenset(females if len(females) == 1 else ())
    sought = {card for card in memory.lifted_ms if card in MALES and MALES[card] == state.sought}
    return moving | sought | on_track.in_play(state, memory, real_die)


def read(now: Moment, memory: Memory, event: Event) -> Reaction:
    match event:
        case TimeUp():
            return memory, [] if now.state.last_round or now.state.ending else [Act(LastRound())]
        case Ruled(LastRound()):  # no notice, which could cover a verdict: the next roll's screen says it
            return memory, [Sound.ASK]
    if now.state.step is Step.DEAL:
        return dealing.read(now, memory, event)
    memory, first = spill.notice(now, on_tray.drop_unsensed(now, aftermath.end_verdict(memory, now.scene)))
    memory, intents = _react(now, memory, event)
    if any(isinstance(intent, Act) for intent in intents):
        return memory, [*first, *intents]
    memory, claims = on_tray.claim_pair(now, memory)
    memory, releases = on_tray.release_once_steady(now, memory)
    return memory, [*first, *intents, *claims, *releases]


def _react(now: Moment, memory: Memory, event: Event) -> Reaction:
    match event:
        case Arrived() | Left():
            return _moved(now, memory, event)
        case Chose(choice):
            return _chose(now.state, memory, choice)
        case Rolled((number,)):
            return memory, [Act(Roll(number))]
        case Ruled(action, rulings):
            return aftermath.ruled(now, memory, action, rulings)
        case Resumed(action, rulings):
            return aftermath.resumed(now, memory, action, rulings)
        case TakenBack(action, rulings):
            return memory, [] if now.scene.fixes else [notices.taken_back(action, rulings)]
        case Refused(action, rule):
            return _refused(now.state, memory, action, rule)
        case Answered(question, yes):
            return _answered(now.state, memory, question, yes)
        case Unanswered(_, card, place) if not memory.spilled:
            seat = now.state.turn
            return memory, [
                Ask(notices.was_that_your_try(seat, card, place) if card else notices.was_it_a_rivals(seat))
            ]
        case Lapsed(question):
            return _overtaken(memory, question.about, "R16" if question.place else None)
        case Cleared(card):
            return _cleared(now.state, replace(memory, declared=memory.declared - {card}), card)
    return memory, []


def _moved(now: Moment, memory: Memory, move: Arrived | Left) -> Reaction:
    if (species := species_of(move.card)) and species not in now.state.males:
        return memory, [notices.NOT_IN_GAME] if isinstance(move, Arrived) else []
    if memory.pawn_move:
        return righting.moved_meanwhile(now, memory, move)
    if memory.righting or memory.spilled:
        return spill.moved(now, memory, move)
    if move.card in PAWNS:
        return on_track.moved(now, memory, move)
    return on_pad.moved(now, memory, move) if move.place == PAD else on_tray.moved(now, memory, move)


def _chose(state: State, memory: Memory, choice: str) -> Reaction:
    match choice:
        case "roll":
            return memory, [Throw(dice=1)]
        case _ if choice in ENTERED:
            return memory, [Act(Roll(ENTERED[choice]))]
        case "unseen-miss" if state.mover.caged and may_steal(state):
            return memory, [Ask(notices.was_it_a_rivals(state.turn))]
        case "unseen-miss":
            return memory, [Act(UnseenMiss(rivals=False))]
        case "stop":
            return memory, [Act(Stop())]
        case "go-on":
            return replace(memory, verdict=None), []
        case "leave":
            return memory, [Leave()]
    return righting.chose(memory, choice)


def _answered(state: State, memory: Memory, question: Question, yes: bool) -> Reaction:
    card = question.about
    if card is None:
        return memory, [Act(UnseenMiss(rivals=yes))]
    if yes:
        return memory, [Act(Try(FEMALES[card]))]
    if question.place is None:  # a wobble on the pad breaks no rule
        return memory, []
    return memory, [Foul("R16", card), notices.no_peeking(state.turn)]


def _refused(state: State, memory: Memory, action: object, rule: str) -> Reaction:
    match action:
        case Land():
            return memory, [notices.count_again(state.turn)]
        case Try(species):
            return memory, [Foul(rule, female(species)), notices.own_cages_only(state.turn)]
        case PutPawn():
            return memory, [notices.SPACE_TAKEN if rule == "R5" else notices.NEEDS_A_MALE]
        case PutRight():
            return memory, [notices.NO_ROOM]
    return memory, [notices.cannot_miss(state.turn)]


def _cleared(state: State, memory: Memory, card: Card) -> Reaction:
    if state.step is Step.TRY and not memory.righting:
        return memory, [Act(Try(FEMALES[card]))]
    return _overtaken(memory, card, "R7")


def _overtaken(memory: Memory, card: Card | None, rule: str | None) -> Reaction:
    """The try went to another card. There is no notice, which would cover that card's verdict."""
    spent = memory.verdict is not None and card != memory.last_ruled
    return memory, [Foul(rule, card)] if rule and card and spent else []
