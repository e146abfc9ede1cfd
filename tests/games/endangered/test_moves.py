from random import Random

import pytest

from companion.contract.events import Refusal
from companion.contract.game import Setup
from companion.contract.result import Ending
from companion.engine.turns import LastRound
from companion.games.endangered.pack import HAND, Deck, read_pack
from companion.games.endangered.rules import actions
from companion.station import words_for
from tests.games.endangered.boxes import BOX

CONTENTS = read_pack(BOX.pack)
WAYS = ("full", "free", "claims")


def dealt(way, chance):
    """Return a game of three that has been set up. The first seat's list is on paper."""
    game = BOX.game(BOX.pack, Setup(3, ("pass-enter",), way=way))
    steps = []
    for seat, animal in enumerate(list(CONTENTS.pamphlets)[:3], 1):
        kinds = tuple(kind for deck in Deck for kind in CONTENTS.allowed(animal, deck)[:HAND])
        steps += [actions.Adopt(seat, animal), actions.Seal(seat, kinds, "screen")]
    steps[1] = actions.Keep(1, "paper")
    steps += map(actions.Draw, chance.sample(CONTENTS.cards(Deck.EQUIPMENT), 0 if way == "claims" else 3 * HAND))
    state = game.start()
    for step in steps:
        state, _ = game.play(state, step)
    return game, state


def random_game(way, seed, moves_before_time_up):
    """Yield the game with each of its states and the action that is taken there, and then with its last state."""
    chance = Random(seed)
    game, state = dealt(way, chance)
    for count in range(moves_before_time_up + 500):
        if state.over:
            break
        move = chance.choice(game.legal_moves(state))
        action = move.action_with(chance.choice(game.move_values(state, move)))
        action = LastRound() if count == moves_before_time_up else action
        yield game, state, action
        outcome = game.play(state, action)
        assert not isinstance(outcome, Refusal), action
        state = outcome[0]
    yield game, state, None


@pytest.mark.parametrize("way", WAYS)
def test_random_moves_reach_the_count_after_the_last_round(way):
    endings = [list(random_game(way, seed, seed))[-1][1].ending for seed in range(6)]
    assert None not in endings
    assert Ending.TIME in endings


def test_the_moves_give_every_action_but_set_up_and_corrections_and_name_no_card():
    met, say = set(), words_for([BOX]).say
    cards = [card for deck in Deck for card in CONTENTS.cards(deck)]
    for way, seed in [("full", 1), ("free", 1), *(("claims", seed) for seed in range(12))]:
        for game, state, action in random_game(way, seed, 300 if seed < 6 else 1):
            met.add(type(action).__name__)
            moves = game.legal_moves(state)
            text = repr(moves)
            assert not any(card in text for card in cards)
            assert all(say(move.hint) for move in moves)
    others = {"Adopt", "Keep", "Seal", "StartOver", "Undeal", "Recount", "PutPawn", "Correct"}
    assert {action.__name__ for action in BOX.game.info.actions} - met == others
