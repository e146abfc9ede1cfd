from companion.catalog import shipped_boxes
from companion.store.database import open_store
from tests.harness import rig_in

BOX = shipped_boxes()[1]
PILES = {row.cells["id"]: int(row.cells["copies"]) for row in BOX.pack.tables["cards"]}


def pile(kind, copies):
    return [f"{kind}-{copy}" for copy in range(1, copies + 1)]


def enrol(rig, piles):
    for kind, copies in piles.items():
        rig.tap(*pile(kind, copies))
        rig.press("ok")


def stored(rig):
    with open_store(rig.path) as store:
        return {tag.card for tag in store.load().tags}


def test_a_box_is_learned_pile_by_pile_and_a_power_cut_loses_no_tap(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.hands.choose("play:endangered")
        assert rig.text[:2] == ["Tap each: 0 of 8", "Camera. Then press ✓"]
        enrol(rig, {"camera": 8})
        rig.tap("tent-1", "tent-2", "tent-1")
        assert rig.text[0] == "I know that tag"
        rig.restart()
        assert rig.text[0] == "Endangered"
        rig.press("ok")
        assert rig.text[:2] == ["Tap each: 2 of 8", "Tent. Then press ✓"]
        rig.tap(*pile("tent", 8)[2:])
        rig.hands.choose("pause")
        rig.press("ok")
        assert rig.text[:2] == ["Tap each: 0 of 8", "Boat. Then press ✓"]
        enrol(rig, dict(list(PILES.items())[2:]))
        assert rig.text[:2] == ["All learned!", "I know your 180 cards."]
        rig.press("ok")
        assert rig.text[0] == "2 players"
    assert stored(rig) == {card for kind, copies in PILES.items() for card in pile(kind, copies)}


def test_back_forgets_the_last_tap_even_in_the_pile_before(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.hands.choose("play:endangered")
        enrol(rig, {"camera": 3})
        rig.tap("tent-1")
        rig.press("back", "back")
        assert rig.text[:2] == ["Tap each: 2 of 8", "Camera. Then press ✓"]
    assert stored(rig) == {"camera-1", "camera-2"}


def test_a_deck_is_whatever_was_enrolled_and_a_short_pile_can_be_topped_up(tmp_path):
    with rig_in(tmp_path, tagged=False) as rig:
        rig.hands.choose("play:endangered")
        enrol(rig, PILES | {"camera": 9, "boat": 5, "laws": 7})
        assert rig.text[:2] == ["Some piles are short", "Play with these 177, or add more with ▶"]
        rig.hands.choose("pile:laws")
        rig.tap("laws-8")
        rig.restart()
        rig.press("ok")
        assert rig.hands.offered() == ("play", "pile:boat")
        for choice in ("play", "players:2", "way:free", "start", "animal-tiger", "paper", "animal-koala", "paper"):
            rig.hands.choose(choice)
        rig.tap("camera-9")
        assert rig.hands.truth()["hands"] == [["camera-9"], []]


def test_a_spare_is_one_more_copy_and_only_the_oled_shows_of_what(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.new_game(game="endangered")
        BOX.game.script_words(BOX.pack).start(rig.hands, 2, ())
        for choice in ("replace-card", "ready"):
            rig.hands.choose(choice)
        rig.seen.clear()
        rig.hands.choose("tent")
        assert {(seen.screen.prompt.title.id, seen.sounds) for seen in rig.seen} == {("private.title", ())}
        rig.tap("stranger-1")
        rig.hands.choose("roll-2")
        rig.tap("stranger-1")
        assert "tent-9" in rig.hands.truth()["hands"][0]
