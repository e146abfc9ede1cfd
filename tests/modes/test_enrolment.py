from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.contract.journal import Shelved
from companion.contract.own_box import as_draft
from companion.contract.pack import Pack, Row
from companion.engine.box import each_game
from companion.sim.readers import Corrupt
from companion.sim.virtual_table import uid_of
from companion.store.archive import Archive
from companion.store.database import open_store
from tests.harness import rig_in
from tests.modes.own_boxes import CARDS, choose, flicker, tags_of

COPY = "rare-species.copy-2"
EACH_GAME = tuple(f"play:{box.play_id}" for box in each_game(shipped_boxes()))


def second_copy(rig):
    choose(rig, "add-box", "copy:rare-species")
    rig.tap(*(f"other-{card}" for card in CARDS))
    choose(rig, "pause")


def test_the_first_screen_of_a_new_device_offers_our_cards_and_the_owners(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        assert rig.text[:2] == ["Rare Species", "✓ Learn our set ▶ My own box"]
        rig.press("next")
        assert rig.text[:2] == ["My own box", "Rare Species, with my cards"]


def test_stopping_takes_a_yes_and_the_first_screen_says_how_far_it_got(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.press("ok")
        rig.tap(*CARDS[:3])
        rig.press("ok", "ok")
        rig.tap(CARDS[3])
        assert rig.text[0] == "Tap card 5 of 24"
        rig.press("ok", "next", "ok")
        assert rig.text[:2] == ["Rare Species", "Box 1: 4 learned"]
        rig.press("ok")
        assert rig.text[0] == "Tap card 5 of 24"


def test_a_card_picks_its_copy_and_one_from_the_other_is_named_as_such_even_after_a_power_cut(tmp_path):
    with rig_in(tmp_path) as rig:
        second_copy(rig)
        for card, box in (("male-1", "rare-species"), ("tent-1", "endangered"), ("other-female-4", COPY)):
            rig.tap(card)
            assert rig.table.snapshot.screen.keys.picked == f"play:{box}"
        rig.press("ok", "ok", "ok", "ok")
        rig.restart()
        rig.tap("other-male-1", "male-2")
        assert rig.text[:2] == ["From another box", "Rare Species: Box 1"]
        assert [male.name for male in rig.table.snapshot.view.males] == ["Tiger"]


def test_a_box_is_removed_only_after_a_yes_and_its_tags_are_free_again(tmp_path):
    with rig_in(tmp_path) as rig:
        second_copy(rig)
        rig.press("back")
        assert [choice for choice in rig.hands.offered() if choice.startswith("remove")] == [f"remove:{COPY}"]
        rig.press("prev", "ok", "ok", "prev", "ok")
        assert len(tags_of(rig, COPY)) == 24
        choose(rig, f"remove:{COPY}")
        rig.restart()
        assert (rig.hands.offered(), tags_of(rig, COPY)) == (EACH_GAME, {})
        second_copy(rig)
        assert len(tags_of(rig, COPY)) == 24


def test_a_used_tag_says_where_it_is_and_moves_only_after_a_yes(tmp_path):
    with rig_in(tmp_path) as rig:
        choose(rig, "add-box", "copy:rare-species")
        rig.tap("female-2")
        assert rig.text[:2] == ["I know that tag", "It is on Gorilla, female, in Rare Species: Box 1."]
        rig.press("ok", "ok", "back", "back")
        assert (rig.text[0], tags_of(rig, COPY)) == ("Tap card 1 of 24", {})
        for card in ("female-2", "tent-3"):
            rig.tap(card)
            choose(rig, "move")
        assert tags_of(rig, COPY) == {"male-1": uid_of("female-2"), "female-1": uid_of("tent-3")}
        tents = {card: uid for card, uid in tags_of(rig, "endangered").items() if card.startswith("tent")}
        assert tents == {f"tent-{n}": uid_of(f"tent-{8 if n == 3 else n}") for n in range(1, 8)}
        choose(rig, "pause", "play:rare-species")
        assert rig.text[:2] == ["Tap card 4 of 24", "Gorilla, female"]


@pytest.mark.parametrize(("box", "key", "card"), [("rare-species", *["female-3"] * 2), ("endangered", "map", "map-9")])
def test_one_card_is_replaced_between_games_and_no_stored_game_hears_of_it(tmp_path, box, key, card):
    with rig_in(tmp_path) as rig:
        rig.new_game()
        choose(rig, "stop")
        journal, before = Archive(rig.path).journal(1), tags_of(rig, box)
        choose(rig, f"replace:{box}", key)
        rig.tap("spare")
        assert rig.text[0] == "It has its new tag"
        assert (tags_of(rig, box), Archive(rig.path).journal(1)) == (before | {card: uid_of("spare")}, journal)


def test_a_tag_with_a_new_uid_at_every_read_is_explained_and_noise_is_not_taken_for_one(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.press("ok")
        flicker(rig)
        assert (rig.text[0], tags_of(rig, "rare-species")) == ("That tag will not do", {})
        rig.table.wait(4000)
        rig.seen.clear()
        for card in CARDS[:6]:
            rig.table.set_fault("pad", Corrupt())
            rig.hands.tap(card, 300)
        assert list(tags_of(rig, "rare-species")) == CARDS[:6]
        assert "enrol.changeable" not in {seen.screen.prompt.title.id for seen in rig.seen}


def test_a_game_resumes_though_its_pack_folder_has_gone(tmp_path):
    ours = shipped_boxes()[0]
    first, *rest = ours.pack.tables["species"]
    pack = Pack("Zoo", {"species": (replace(first, cells={**first.cells, "name": "Okapi"}), *rest)})
    with rig_in(tmp_path, boxes=[replace(ours, id="zoo", pack=pack)]) as rig:
        rig.new_game(game="zoo")
        rig.table.config = replace(rig.config, boxes=shipped_boxes())
        rig.restart()
        rig.tap("male-1")
        assert rig.text[1] == "Next to Okapi"
        choose(rig, "stop", "play:rare-species")
        rig.tap("male-1")
        assert rig.text[1] == "It is on a card that is in no box now."


def test_a_stored_box_that_cannot_be_read_is_left_off_the_shelf_and_is_not_overwritten(tmp_path):
    spoilt = [
        Shelved("rare-species.own-1", "rare-species", "", Pack("", {}), own=True),
        Shelved("endangered.own-1", "endangered", "", as_draft(Pack("", {"cards": (Row("", 2, {}),)})), own=True),
        Shelved("chess.copy-2", "chess", "", Pack("", {})),
    ]
    with open_store(tmp_path / "store.db") as store:
        store.commit(spoilt)
    with rig_in(tmp_path) as rig:
        assert rig.hands.offered() == EACH_GAME
        choose(rig, "add-box", "own:rare-species")
    assert list(Archive(rig.path).shelf().boxes[:-1]) == spoilt
