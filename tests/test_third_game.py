import pytest

from companion.catalog import shipped_boxes
from companion.contract.prompt import verbatim
from companion.engine.moves import LegalMove, Press
from tests.harness import rig_in
from tests.third_game import BOX, FROGS, Catch, Pass, Pond


def test_a_third_game_is_enrolled_refereed_resumed_and_drawn_beside_the_shipped_ones(tmp_path):
    with rig_in(tmp_path, "tray", [*shipped_boxes(), BOX], tagged=False) as rig:
        rig.hands.choose("play:pond")
        rig.tap(*FROGS)
        for n, frog in enumerate(FROGS, 1):
            rig.put(frog, f"yellow-{n}")
        rig.press("ok", "ok", "ok", "ok", "ok")
        assert rig.text == ["Red: Throw", "✓ Roll  ↩ Menu"]
        rig.tap("frog-1")
        assert rig.text[0] == "Red: Not that one"
        rig.put("frog-1", "yellow-1")

        throws = []
        for frog, bank in zip(FROGS, ("cage-1-2", "cage-2-1", "cage-1-1"), strict=True):
            rig.press("ok")
            throws.append(rig.hands.truth()["worth"])
            rig.restart()
            assert rig.text[0].endswith(f"Catch for {throws[-1]}")
            rig.tap(frog)
            if frog != "frog-3":  # once the game is over, cards may lie anywhere
                rig.table.wait(3000)
                assert (rig.table.snapshot.fixes, rig.text[0]) == (("hand -> bank",), "Put the card here")
            rig.put(frog, bank)

        assert rig.text[1:2] == [f"Red {throws[0] + throws[2]}, Blue {throws[1]}"]
        assert rig.rulings == ["F1", "F2"] * 3 + ["F3"]
        rig.press("ok")
        assert rig.text[0] == "Pond"


@pytest.fixture
def pond(tmp_path):
    with rig_in(tmp_path, "pad", [BOX]) as rig:
        rig.new_game(real_dice=False)
        rig.hands.choose("begin")
        yield rig


def test_the_companions_roll_is_shown_on_the_screen_and_on_the_virtual_tables_dice(pond):
    pond.press("ok")
    total, board = pond.hands.truth()["worth"], Pond.demo_board(BOX.pack, pond.table.config.layout)
    assert pond.text[0] == f"Red: You rolled {total}"
    assert sum(board.dice(pond.table.snapshot.view)) == total
    pond.table.wait(3000)
    assert pond.text == [f"Red: Catch for {total}", "✓ Pass  ↩ Menu"]


def test_each_of_several_presses_has_a_screen_while_it_is_picked(pond, monkeypatch):
    presses = [LegalMove(1, Press(name, verbatim(name)), Pass, verbatim(f"Or {name}.")) for name in ("hop", "dive")]
    monkeypatch.setattr(Pond, "moves", lambda game, view: presses)
    pond.press("next", "next")
    assert pond.text[:2] == ["Red: dive", "Or dive."]


def test_a_card_tapped_long_ago_is_not_doubted_straight_after_a_press(pond, monkeypatch):
    def throw_it_back(game, state, action):
        return apply(game, state, Pass() if isinstance(action, Catch) else action)

    apply = Pond.apply
    monkeypatch.setattr(Pond, "apply", throw_it_back)
    for turn in (2, 1):
        pond.table.wait(5000)
        pond.press("ok")
        pond.tap("frog-1")
        assert (pond.table.snapshot.screen.question, pond.hands.truth()["turn"]) == (None, turn)
