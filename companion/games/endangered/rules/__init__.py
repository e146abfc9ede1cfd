"""Rules E1 to E23. They know no reader, and every ruling carries its rule's id."""

from dataclasses import replace

from companion.contract.events import Refusal, Ruling
from companion.contract.game import Ending
from companion.games.endangered.rules import claims, exchanges, set_up, squares, turns
from companion.games.endangered.rules.actions import Action, Correct, Done, EndRound, Exchanging, Moving, Preparing
from companion.games.endangered.rules.state import SET_UP, Outcome, State, Step, Task


def apply(state: State, action: Action) -> Outcome:
    """Apply one of this game's own actions, and pass the turn on if nothing is left of it."""
    outcome = _apply(replace(state, news=None, skipped=()), action)
    if isinstance(outcome, Refusal):
        return outcome
    after, rulings = outcome
    if after.tasks:
        return after, rulings
    if state.task.step in SET_UP:
        return turns.begin(replace(after, begun=True)), [*rulings, Ruling("E1"), Ruling("E3")]
    if turns.is_complete(after):
        return turns.begin_tally(replace(after, turns=after.turns + 1)), [*rulings, Ruling("E23")]
    return turns.end(after), rulings


def _apply(state: State, action: Action) -> Outcome:
    if isinstance(action, Preparing):
        return set_up.apply(state, action)
    if isinstance(action, Exchanging):
        return exchanges.apply(state, action)
    if state.task.step in SET_UP:
        return Refusal("E3")
    if isinstance(action, EndRound):
        return turns.declared_complete(state)
    if isinstance(action, Done) and turns.may_lack_hand(state):
        return turns.tally(state, ())
    if isinstance(action, Moving):
        return squares.apply(state, action)
    if isinstance(action, Correct):
        return claims.correct(state, action)
    return claims.apply(state, action)


def finish(state: State) -> State:
    """Drop what was left of the turn, if the game was stopped."""
    if state.ending is Ending.STOPPED:
        return replace(state, tasks=(Task(Step.OVER, state.turn),), news=None, skipped=())
    return state
