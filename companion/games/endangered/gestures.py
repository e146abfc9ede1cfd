"""From what hands and phones do, to what the referee is to do."""

from collections.abc import Sequence

from companion.contract.events import (
    Act,
    Allowed,
    Answered,
    Arrived,
    Chose,
    Event,
    Intent,
    Joined,
    Refused,
    Rolled,
    Ruled,
    Ruling,
    Sent,
    TakenBack,
    Unanswered,
    Woke,
)
from companion.contract.game import Scene
from companion.contract.names import Seat, Sound
from companion.engine.turns import Stop
from companion.games.endangered import buttons, counting, notices, privacy, reading, taps, ticking
from companion.games.endangered.memory import Doing, GestureState, Reaction
from companion.games.endangered.rules.actions import Claim, Correct, Risk, Roll, Seal
from companion.games.endangered.rules.state import ChecklistMedium, MoveOutcome, State


def read(state: State, recent: GestureState, scene: Scene, event: Event) -> Reaction:
    match event:
        case Arrived(card, place):
            return taps.arrived(state, recent, scene, card, place)
        case Chose(choice):
            return buttons.chose(state, recent, scene, choice)
        case Answered(question, yes) if question.id == notices.SIX and recent.activity:
            return counting.answered(state, recent, recent.activity, yes)
        case Answered(question, yes):
            return recent, taps.answered(state, question, yes)
        case Allowed(_, Doing.COVERED):
            return privacy.uncover(recent, scene)
        case Allowed(seat, choice):
            return privacy.allowed(state, recent, scene, seat, choice)
        case Joined(seat):
            return ticking.joined(state, recent, seat)
        case Sent(seat, ticks):
            return ticking.sent(state, recent, seat, ticks)
        case Ruled(Stop()):
            return recent.doing(None), [Sound.TICK]
        case Woke():
            return reading.woke(recent, scene)
    return recent, _after(state, event)


def _after(state: State, event: Event) -> Sequence[Intent]:
    match event:
        case Rolled((number,)):
            return [Act(Risk(number % 2 == 1, number))]
        case Rolled(dice):
            return [Act(Roll(sum(dice), dice))]
        case Ruled(action, rulings):
            return _announce(state, action, rulings)
        case Refused():
            return [notices.NOT_NOW]
        case Unanswered(question_id, card, place):
            return taps.ask_again(state, question_id, card, place)
        case TakenBack():
            return [notices.TAKEN_BACK]
    return []


def _announce(state: State, action: object, rulings: Sequence[Ruling]) -> Sequence[Intent]:
    """A sound follows from the ruling, never from the card."""
    if state.winner:
        return [Sound.WIN, *show_list(state, state.winner, Sound.WIN)]
    if isinstance(action, Claim) and rulings[0].rule != "E22":
        return [Sound.MATCH, *show_list(state, action.seat, Sound.MATCH)]
    if isinstance(action, Claim):  # the screen may have a square to tell of instead
        told = state.news and state.news.what is MoveOutcome.REFUSED
        return [Sound.MISS if told else notices.not_yet(action.seat)]
    if isinstance(action, Correct):
        return [notices.corrected(action.seat, *(state.pack.kinds[kind].name for kind in (action.wrong, action.right)))]
    if isinstance(action, Risk):
        return [Sound.MISS if action.odd else Sound.MATCH]
    return [Sound.ROLL if isinstance(action, Roll) else Sound.MATCH if isinstance(action, Seal) else Sound.TICK]


def show_list(state: State, seat: Seat, sound: Sound) -> list[Intent]:
    """Remind the table of a list that does not stand as it was sealed, so that they can judge the claim."""
    player = state.player(seat)
    if player.keeping is ChecklistMedium.PAPER:
        return [notices.show_paper(seat, sound)]
    return [notices.was_corrected(seat, player.corrections, sound)] if player.corrections else []
