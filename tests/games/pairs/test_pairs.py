import random
import re
from pathlib import Path

import pytest

import companion
from companion.cli import main
from tests.harness import records, rig_in

BUILDS = ["pad", "tray", "tray+track"]


def by_the_book(players, chance):
    """Yield a script for a whole game, with what the written rules say must come of each turn."""
    yield from ("game pairs", f"players {players}", "start")
    left, won, seat = list(range(1, 13)), [[] for _ in range(players)], 0
    while left:
        blue = chance.choice(left)
        pink = blue if chance.random() < 0.4 else chance.choice(left)
        yield from chance.sample([f"tap male-{blue}", f"tap female-{pink}"], 2)
        if blue == pink:
            left.remove(blue)
            won[seat] = sorted([*won[seat], blue])
            yield 'expect rulings ["P3"]' if left else 'expect rulings ["P3", "P5"]'
        else:
            seat = (seat + 1) % players
            yield from ('expect rulings ["P4"]', f"put male-{blue} green-{blue}", f"put female-{pink} yellow-{pink}")
        yield from ("expect fixes []", f"expect state.pairs {won}", f"expect state.turn {seat + 1 if left else 'null'}")
    most = max(map(len, won))
    yield f"expect state.winners {[number for number, pairs in enumerate(won, 1) if len(pairs) == most]}"


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_random_games_go_as_the_written_rules_say(players, build):
    played = records("\n".join(by_the_book(players, random.Random(f"{players}{build}"))), build)
    assert not any(record["question"] or record["fouls"] for record in played)
    assert played[-1]["state"]["winners"]


@pytest.mark.parametrize("build", BUILDS)
def test_an_exported_game_plays_again_with_the_same_rulings(tmp_path, capsys, build):
    with rig_in(tmp_path, build) as rig:
        rig.new_game(game="pairs", house=("six-species",))
        rig.config.boxes[0].games[-1].script_words(rig.config.boxes[0].pack).start(rig.hands, 2, ())
        rig.tap("male-1", "female-2")
        rig.put("male-1", "green-1")
        rig.put("female-2", "yellow-2")
        rig.tap("female-2", "male-3")
        rig.hands.choose("undo")
        rig.put("male-3", "green-3")
        rig.tap("male-2", *(f"{sex}-{number}" for number in (1, 3, 4, 5, 6) for sex in ("male", "female")))
        rulings, truth = rig.rulings, rig.hands.truth()
    assert main(["export", "--format", "table", "--store", str(rig.path)]) == 0
    again = records(capsys.readouterr().out)
    assert [rule for record in again for rule in record["rulings"]] == rulings == ["P4", "P4", *["P3"] * 6, "P5"]
    assert again[-1]["state"]["pairs"] == truth["pairs"] == [[], [1, 2, 3, 4, 5, 6]]


def test_set_up_shows_which_cards_a_short_game_uses(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.new_game(game="pairs", house=("six-species",))
        assert rig.text[0] == "Press ▶ for the cards"
        shown = []
        for _ in range(2):
            rig.press("next")
            shown += [picture.code for picture in rig.table.snapshot.screen.prompt.body]
        assert shown == ["1F405", "1F98D", "1F43C", "1F98F", "1F433", "1F9A6"]
        rig.press("ok", "ok")
        assert rig.text[0] == "Red: Your turn"


def test_a_card_is_shown_only_while_it_is_face_up():
    steps = "game pairs\nbuild tray\nstart\ntap male-1\ntap female-2\nput male-1 green-1\nput female-2 yellow-2\nwait 1"
    shown = ["Tiger" in str((record["screen"], record["public"])) for record in records(steps)]
    assert shown == [False, True, False, False, False, False]


def test_no_other_file_of_the_product_names_the_game():
    product = Path(companion.__file__).parent
    pattern = r"""games[./]pairs|[a-z,(] ?Pairs\b|(game|play:) ?pairs|["']pairs\.|\bP[1-5]\b"""
    files = [*product.rglob("*.py"), *product.rglob("*.js")]
    assert {file.parent for file in files if re.search(pattern, file.read_text())} == {product / "games" / "pairs"}
