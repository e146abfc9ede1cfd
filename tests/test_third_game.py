from companion.catalog import shipped_boxes
from tests.harness import rig_in
from tests.third_game import BOX, FROGS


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
