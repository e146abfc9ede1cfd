"""E23: when time is up the round is completed, and the most cards collected wins.

Every hand that could count is tapped, as for a claim, whatever the referee believes of it. So a missed tap cannot
decide the game, and who is asked for what follows from the pawns alone, which tells no secret.
"""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Refusal, Ruling
from companion.contract.game import Ending
from companion.contract.names import Card, Seat, pile_of
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.rules.cards import Holder
from companion.games.endangered.rules.state import Outcome, Stage, State, Step, Task, Way

PROVEN = (Stage.WAITING, Stage.INNER)  # a good claim has shown their equipment, which nobody can touch


def is_complete(state: State) -> bool:
    """As a turn ends: those who are left to play would all miss theirs."""
    later = state.players[state.turn :]
    return state.last_round and state.way is not Way.CLAIMS and all(player.misses for player in later)


def begin_tally(state: State) -> State:
    tasks = [Task(Step.TALLY, seat, "E23", kind=deck.value) for seat in state.seats for deck in _owed(state, seat)]
    tallies = tuple(HAND if player.stage in PROVEN else 0 for player in state.players)
    return _settled(replace(state, tasks=(*tasks, Task(Step.OVER, state.turn)), tallies=tallies))


def declared_complete(state: State) -> Outcome:
    if not state.last_round or state.task.step is not Step.PLAY:
        return Refusal("E23")
    return begin_tally(state), [Ruling("E23")]


def tally(state: State, cards: Sequence[Card]) -> Outcome:
    """E9: a WILD counts as any card that is lacking, and a second copy as nothing."""
    seat, deck, kinds = state.task.seat, Deck(state.task.kind), [pile_of(card) for card in cards]
    collected = len(set(kinds).intersection(state.ticked(seat, deck))) + kinds.count(deck.wild)
    tallies = tuple(had + collected * (other == seat) for other, had in enumerate(state.tallies, 1))
    return _settled(replace(state.next(), tallies=tallies)), [Ruling("E23", seat)]


def may_lack_hand(state: State) -> bool:
    """With claims only, nobody tells the referee when a seat that has entered draws its six."""
    task = state.task
    return task.step is Step.TALLY and state.way is Way.CLAIMS and task.kind == Deck.REMEDY


def _owed(state: State, seat: Seat) -> list[Deck]:
    stage = state.player(seat).stage
    has_remedies = stage is not Stage.OUTER if state.way is Way.CLAIMS else bool(state.cards[Holder(Deck.REMEDY, seat)])
    return [*[Deck.EQUIPMENT] * (stage not in PROVEN), *[Deck.REMEDY] * has_remedies]


def _settled(state: State) -> State:
    if state.task.step is not Step.OVER:
        return state
    leaders = tuple(seat for seat, cards in enumerate(state.tallies, 1) if cards == max(state.tallies))
    return replace(state, ending=Ending.TIME_UP, leaders=leaders, winner=leaders[0] if len(leaders) == 1 else None)
