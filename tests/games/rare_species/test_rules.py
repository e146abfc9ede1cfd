from collections import Counter
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from companion.catalog import shipped_boxes
from companion.contract.events import Refusal, Ruling
from companion.contract.game import Setup
from companion.engine.moves import find_move
from companion.engine.turns import Begin, Stop
from companion.games.rare_species import GAME, board, rules
from companion.games.rare_species.rules import (
    Deal,
    Land,
    Player,
    PutPawn,
    PutRight,
    Release,
    Roll,
    Step,
    Try,
    UnseenMiss,
)
from tests.games.rare_species.model import TWELVE, ModelGame

game = GAME(shipped_boxes()[0].pack, Setup(2))  # the states that it is given have their own players
play = game.play
HOUSES = [(), ("skip-occupied",), ("steal-pairs-at-once",), ("one-corner",), ("skip-occupied", "steal-pairs-at-once")]
ACTIONS = {"roll": Roll, "try": Try, "release": Release, "pawn": lambda where: PutPawn(*where)}


def begun(players=2, house=(), males=TWELVE):
    state, _ = play(rules.start(players, frozenset(house)), Deal(tuple(males)))
    return play(state, Begin())[0]


def trying(*players):
    gone = frozenset().union(*(player.caged | player.pairs for player in players))
    return replace(begun(), players=players, middle=frozenset(TWELVE) - gone, step=Step.TRY)


def ids(outcome):
    return outcome if isinstance(outcome, Refusal) else [ruling.rule for ruling in outcome[1]]


def assert_every_card_is_accounted_for(state):
    females = [*state.middle, *(species for player in state.players for species in (*player.caged, *player.pairs))]
    assert sorted(females) == TWELVE
    assert all(len(player.caged) <= 3 for player in state.players)
    pawns = [player.pawn for player in state.players if player.pawn]
    assert len(pawns) == len(set(pawns))
    if state.step is not Step.OVER:
        zones = board.zones(state)
        assert len(zones) == 24 + len(state.players)
        assert all(count <= len(zone.places) for zone, count in Counter(zones.values()).items() if zone.places)


@pytest.mark.slow
@pytest.mark.parametrize("house", HOUSES)
@pytest.mark.parametrize("players", [2, 3, 4])
def test_random_games_end_as_an_independent_model_says(players, house):
    met = set()
    for seed in range(25):
        model = ModelGame(players, seed, house, recall=0 if seed < 3 else 0.6, slips=0.2 * (seed % 2))
        state = begun(players, house, model.males)
        for count, (kind, value, due, _) in enumerate(model.moves()):
            state, rulings = play(state, ACTIONS[kind](value))
            assert [ruling.rule for ruling in rulings] == due
            assert game.script_state(state) == model.truth()
            assert_every_card_is_accounted_for(state)
            assert count < 20_000
            met.update(due)
        assert state.step is Step.OVER
    assert met == {f"R{n}" for n in (4, 5, 6, 8, 9, 10, 11, 12, 13, 14, 17)} - (
        {"R5"} if "skip-occupied" in house else set()
    )


numbers = st.integers(-1, 13)
any_action = st.one_of(
    *(st.builds(kind, numbers) for kind in (Roll, Land, Try, Release)),
    st.builds(UnseenMiss),
    st.builds(PutRight, numbers, st.none() | numbers),
    st.builds(PutPawn, numbers, st.none() | numbers),
)


@given(st.integers(2, 4), st.lists(any_action, min_size=150, max_size=300))
def test_no_sequence_of_actions_loses_a_card(players, actions):
    state = begun(players)
    for action in actions:
        if not isinstance(outcome := play(state, action), Refusal):
            state = outcome[0]
            assert_every_card_is_accounted_for(state)


@pytest.mark.parametrize("players", [2, 4])
def test_the_legal_moves_are_just_the_rolls_tries_and_releases_that_the_rules_accept(players):
    model = ModelGame(players, seed=1)
    state = begun(players, males=model.males)
    for kind, value, _, _ in model.moves():
        moves, zones = game.legal_moves(state), game.zones(state)
        for action in (each(number) for each in (Roll, Try, Release) for number in TWELVE):
            assert (find_move(moves, zones, action) is None) == isinstance(play(state, action), Refusal)
        state, _ = play(state, ACTIONS[kind](value))


@pytest.mark.parametrize(
    ("action", "rule"),
    [(Try(1), "R7"), (UnseenMiss(False), "R7"), (Release(1), "R14"), (Roll(7), "R4"), (Land(7), "R4"), (Begin(), "R2")],
)
def test_what_is_not_due_is_refused_by_its_rule(action, rule):
    assert play(begun(), action) == Refusal(rule)


def test_set_up_needs_twelve_different_males():
    assert play(rules.start(2), Deal((1, 1))) == Refusal("R2")
    assert play(play(rules.start(2), Deal((1, 2)))[0], Begin()) == Refusal("R2")


def test_nothing_follows_the_end():
    assert play(play(begun(), Stop())[0], Roll(1)) == Refusal("R17")


def test_full_cages_forbid_a_steal_even_when_it_would_pair_at_once():
    state = trying(Player(4, frozenset({1, 2, 3})), Player(7, frozenset({4})))
    assert play(replace(state, house=frozenset({"steal-pairs-at-once"})), Try(4)) == Refusal("R15")


def test_an_unseen_miss_is_never_placed_in_an_empty_zone():
    paired = frozenset(TWELVE[2:])
    assert ids(play(trying(Player(1, frozenset({1, 2}), paired), Player()), UnseenMiss(False))) == ["R11"]
    assert ids(play(trying(Player(1, pairs=paired), Player(2, frozenset({1, 2}))), UnseenMiss(False))) == ["R13"]


def test_a_rival_put_on_the_last_free_space_costs_the_mover_the_turn():
    state = replace(trying(Player(5, pairs=frozenset(TWELVE[1:])), Player(6)), step=Step.ROLL)
    after, rulings = play(state, PutPawn(2, 1))
    assert (after.turn, rulings) == (2, [Ruling("R6", 1)])


def test_the_last_female_cannot_be_missed():
    assert play(trying(Player(1, pairs=frozenset(TWELVE[1:])), Player()), UnseenMiss(False)) == Refusal("R7")
