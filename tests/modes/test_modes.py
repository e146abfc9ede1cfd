import random

import pytest

from companion.contract.game import Setup
from companion.store.database import open_store
from tests.harness import rig_in

CARDS = [f"{sex}-{n}" for n in range(1, 13) for sex in ("male", "female")]


def test_first_use_leads_through_every_card_and_survives_a_restart(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.press("ok")
        assert rig.text[:2] == ["Tap card 1 of 24", "Tiger, male"]
        rig.tap("male-1", "male-2")
        rig.press("back")
        rig.tap("male-1")
        assert rig.text[0] == "I know that tag"
        rig.restart()
        rig.press("ok")
        assert rig.text[:2] == ["Tap card 2 of 24", "Tiger, female"]
        rig.tap(*CARDS[1:])
        assert rig.text[0] == "All learned!"
        rig.restart()
        rig.tap("male-2")
        assert rig.text[0] == "Gorilla, male"


def test_a_phone_is_not_taken_for_a_card(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.press("ok")
        rig.table.readers.lay("pad", ["08123456"], rig.table.now_ms)
        rig.table.wait(200)
        assert rig.text[0] == "That tag will not do"
        rig.table.wait(4000)
        assert rig.text[0] == "Tap card 1 of 24"


@pytest.mark.parametrize(
    ("presses", "setup"),
    [
        ("ok ok ok ok", Setup(2, (), real_dice=False)),
        (
            "ok next next ok next ok next ok next ok next next next ok",
            Setup(4, ("skip-occupied", "steal-pairs-at-once"), True),
        ),
        ("ok next ok ok next ok ok prev back back ok ok ok", Setup(3, (), real_dice=False)),
    ],
)
def test_players_dice_and_house_rules_are_set_by_buttons(tmp_path, presses, setup):
    with rig_in(tmp_path) as rig:
        rig.press(*presses.split())
    with open_store(rig.path) as store:
        assert store.load().journal.header.setup == setup


def test_tags_are_forgotten_only_after_a_yes(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.press("back", "ok", "ok", "ok", "prev", "ok")
        rig.restart()
        assert rig.text[0] == "Rare Species"
        rig.press("back", "ok", "next", "ok")
        assert rig.text[0] == "Tap card 1 of 24"


@pytest.mark.slow
@pytest.mark.parametrize("build", ["pad", "tray", "tray+track"])
@pytest.mark.parametrize("seed", range(4))
def test_after_any_mess_every_screen_fits_the_game_resumes_and_buttons_get_out(tmp_path, build, seed):
    chance = random.Random(seed)
    with rig_in(tmp_path, build, seed=seed) as rig:
        rig.begin(players=2 + seed % 3, real_dice=seed % 2 == 0)
        laid_out, places = dict(rig.table.lying), [*rig.config.layout.wired, "park"]
        for _ in range(400):
            card = chance.choice([*CARDS, "stranger-1"])
            match chance.randrange(8):
                case 0 | 1 | 2:
                    rig.press(chance.choice(["ok", "ok", "next", "prev"]))
                case 3 | 4:
                    rig.hands.tap(card, 200)
                case 5:
                    rig.table.put(card, chance.choice(sorted(places)))
                case _:
                    for card, place in laid_out.items():
                        rig.table.put(card, place)
            rig.table.wait(chance.choice([50, 400, 1200]))
        assert rig.rulings
        assert all(rig.painter.paint(screen).fits for screen in {snapshot.screen for snapshot in rig.seen})
        rig.table.lying.clear()
        truth = rig.hands.truth()
        rig.restart()
        assert rig.hands.truth() == truth
        if truth["step"] != "over":
            rig.hands.choose("stop")
        rig.hands.choose("leave")
        assert rig.text[0] == "Rare Species"
