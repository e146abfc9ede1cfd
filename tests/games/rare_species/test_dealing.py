from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_wiring
from companion.contract.errors import CompanionError
from companion.games.rare_species.pack import read_animals
from companion.sim.readers import Dead
from tests.harness import rig_in


def test_males_are_tapped_in_order_and_back_corrects_one(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.new_game()
        rig.tap("male-5", "male-6")
        rig.press("back")
        rig.restart()
        assert rig.text[:2] == ["Tap male 2 of 12", "Next to Blue whale"]
        rig.tap("male-5")
        assert rig.text[0] == "He has his square"
        rig.tap("female-7")
        assert rig.text[0] == "Only the males"
        rig.tap(*(f"male-{n}" for n in (12, 1, 2, 3, 4, 6, 7, 8, 9, 10, 11)))
        rig.press("ok", "next", "next", "ok")
        assert rig.text[:2] == ["Red: Move 2", "Giraffe"]


@pytest.mark.parametrize(
    ("moves", "title", "marked"),
    [
        ([("male-3", "park")], "Lay out the males", ("green-3",)),
        ([("female-3", "park"), ("female-4", "park")], "Lay out the females", ("yellow-3", "yellow-4")),
        ([("male-3", "park"), ("female-1", "green-3")], "Wrong card here", ("green-3",)),
        ([("female-3", "park"), ("stranger-1", "yellow-3")], "Wrong card here", ("yellow-3",)),
        ([("female-3", "cage-2-1")], "Empty this cage", ("cage-2-1",)),
        ([("female-3", "yellow-4")], "Two cards here?", ("yellow-4",)),
    ],
)
def test_a_tray_points_out_what_is_wrong_and_will_not_begin(tmp_path, moves, title, marked):
    with rig_in(tmp_path, "tray") as rig:
        rig.new_game()
        for n in range(1, 13):
            rig.table.put(f"male-{n}", f"green-{n}")
            rig.table.put(f"female-{n}", f"yellow-{n}")
        rig.table.wait(1000)
        for move in moves:
            rig.put(*move)
        rig.press("ok")
        rig.table.wait(10_000)
        assert (rig.text[0], rig.table.snapshot.screen.prompt.body[0].marked) == (title, marked)
        assert rig.hands.truth()["step"] == "deal"


@pytest.mark.parametrize(
    ("cells", "error"),
    [
        ({"number": "2"}, "row 3: the number '2'"),
        ({"picture": "cat"}, "row 2: the picture"),
    ],
)
def test_a_mistake_in_a_pack_is_named_with_its_line(cells, error):
    pack = shipped_boxes()[0].pack
    first, *rest = pack.tables["species"]
    with pytest.raises(CompanionError, match=error):
        read_animals(replace(pack, tables={"species": (replace(first, cells=first.cells | cells), *rest)}))


def test_with_a_hub_out_of_order_its_males_are_tapped_and_the_game_begins(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        rig.new_game()
        for place in load_wiring(rig.config.layout).places_on("2"):
            rig.table.set_fault(place, Dead())
        for n in range(1, 13):
            rig.table.put(f"male-{13 - n}", f"green-{n}")
            rig.table.put(f"female-{n}", f"yellow-{n}")
        rig.table.wait(3000)
        assert rig.text[0] == "Hub 2: no answer"
        rig.table.wait(8000)
        for n in (3, 4, 5):
            assert rig.table.snapshot.screen.prompt.body[0].marked == (f"green-{n}",)
            rig.tap(f"male-{13 - n}")
        rig.press("ok")
        rig.hands.choose("roll-4")
        rig.tap("female-9")
        assert rig.rulings == ["R4", "R8"]
