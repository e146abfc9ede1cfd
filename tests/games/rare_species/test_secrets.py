"""Changing what players may not know changes nothing that they can see or hear."""

import random
import re
from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.contract.game import Setup
from companion.games.rare_species import GAME
from tests.games.rare_species.model import TWELVE, ModelGame
from tests.games.rare_species.test_rules import ACTIONS, begun
from tests.harness import records, rig_in

SHOWN = ("screen", "frame", "public", "rulings", "fouls", "question", "fixes", "faults")
PACK = shipped_boxes()[0].pack


def shown(script, build):
    return [[record[key] for key in SHOWN] for record in records(script, build)]


@pytest.mark.parametrize("players", [2, 3, 4])
def test_at_every_point_of_a_game_the_view_is_blind_to_which_female_lies_where(players):
    game = GAME(PACK, Setup(players))
    model, chance = ModelGame(players, seed=3), random.Random(0)
    state, differed = begun(players, males=model.males), 0
    for kind, value, _, _ in model.moves():
        state, _ = game.play(state, ACTIONS[kind](value))
        hidden = sorted(set(TWELVE) - state.paired)
        swap = dict(zip(hidden, chance.sample(hidden, len(hidden)), strict=True))
        others = tuple(replace(player, caged=frozenset(map(swap.get, player.caged))) for player in state.players)
        twin = replace(state, players=others, middle=frozenset(map(swap.get, state.middle)))
        assert game.view(twin, None) == game.view(state, None)
        differed += twin != state
    assert differed > 50


@pytest.mark.slow
@pytest.mark.parametrize("build", ["pad", "tray", "tray+track"])
@pytest.mark.parametrize("players", [2, 3, 4])
def test_females_that_nobody_turned_over_may_lie_in_any_order(build, players):
    model = ModelGame(players, seed=players)
    script = model.script(turns=8, r5=False)
    unturned = [n for n in model.females if not re.search(rf"female-{n}\b", script)]
    swap = dict(zip(unturned, unturned[1:] + unturned[:1], strict=True))
    twin = re.sub("females .*", "females " + " ".join(str(swap.get(n, n)) for n in model.females), script)
    assert twin != script
    assert shown(twin, build) == shown(script, build)


@pytest.mark.parametrize("build", ["pad", "tray", "tray+track"])
def test_fouls_questions_and_fixes_are_the_same_whichever_card_they_are_about(tmp_path, build):
    def outputs(a, b):
        with rig_in(tmp_path / a, build) as rig:
            rig.new_game()
            words = GAME.script_words(PACK)
            words.settings["females"]([a, b, *(str(n) for n in TWELVE if str(n) not in (a, b))])
            words.start(rig.hands, 2, ())
            rig.tap(f"female-{a}")  # before the roll
            rig.put(f"female-{a}", "yellow-1")
            rig.hands.choose("roll-3")
            rig.put(f"female-{a}", "park")
            rig.put(f"female-{b}", "yellow-1")
            rig.put(f"female-{a}", "yellow-2")
            rig.table.wait(9000)
            return rig.seen

    assert outputs("3", "9") == outputs("9", "3")  # female 3 is the one that is sought


@pytest.mark.parametrize("build", ["pad", "tray", "tray+track"])
def test_a_release_looks_the_same_whichever_female_goes(build):
    def script(first, second, released):
        return f"""game rare-species
            start
            roll 1\ntap female-1\nput female-1 cage-1-{first}
            roll 1\ntap female-7\nput female-7 cage-2-1
            roll 1\ntap female-2\nput female-2 cage-1-{second}
            roll 1\nchoose unseen-miss\nchoose no
            roll 1\ntap female-7\nput female-7 cage-2-1
            lift female-{released}\ntap female-{released}\nwait 2\nput female-{released} yellow-7\nwait 6"""

    assert shown(script(1, 2, 1), build)[-5:] == shown(script(2, 1, 2), build)[-5:]


def test_she_is_not_named_again_when_lifted_after_her_verdict():
    played = records(
        "game rare-species\nstart\nroll 3\ntap female-8\npace 0.7\nput female-8 yellow-8\ntap female-8", "tray"
    )
    assert ["Koala" in record["screen"] for record in played[2:]] == [True, False, False]
    assert played[-1]["public"]["game"]["verdict"] is None
