"""Whose turn it is, and how it begins."""

from dataclasses import replace

from companion.engine.turns import go_again
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.rules.state import Stage, State, Step, Task, Way


def end(state: State) -> State:
    """E3: play passes to the left, and E7: past those who miss a turn."""
    state = go_again(state)
    if state.way is Way.CLAIMS:
        return begin(state)
    seat = state.turn % len(state.players) + 1
    while misses := state.player(seat).misses:
        state = replace(state.with_player(seat, misses=misses - 1), skipped=(*state.skipped, seat))
        seat = seat % len(state.players) + 1
    return begin(replace(state, turn=seat, skipped=tuple(other for other in state.skipped if other != seat)))


def begin(state: State) -> State:
    seat = state.turn
    if state.way is Way.CLAIMS:
        return replace(state, tasks=(Task(Step.PLAY, seat),))
    if state.player(seat).stage is not Stage.WAITING:
        return replace(state, tasks=(Task(Step.TURN, seat),))
    # E19; or E21, with the hand that was set aside
    enter = state.player(seat).square
    state = state.with_player(
        seat, stage=Stage.INNER, square=enter and state.pack.tracks[Deck.EQUIPMENT][enter - 1].number
    )
    draw = () if state.cards[state.hand(seat)] else (Task(Step.DRAW, seat, "E19", HAND),)
    return replace(state, tasks=(*draw, Task(Step.ROLL, seat, "E19")))
