"""One script of proper play suits every build, and means the same down to the SPI register."""

from functools import cache

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import builds
from companion.sim.hubs import ChipReaders
from companion.sim.slot_readers import SlotReaders
from tests.harness import SCRIPTS, Rig, records


@cache
def rulings(script, build, depth):
    """R5 apart: where the pawn is the roll, nobody knows whether it applied."""
    return [
        [rule for rule in record.get("rulings", ()) if rule != "R5"]
        for record in records(script.read_text(), build, depth)
    ]


@pytest.mark.slow
@pytest.mark.parametrize("build", builds())
@pytest.mark.parametrize("script", sorted(SCRIPTS.glob("basic-*.table")), ids=lambda script: script.stem)
def test_a_basic_script_gives_the_same_rulings_on_every_build_at_both_depths(script, build):
    assert (
        rulings(script, "pad", SlotReaders)
        == rulings(script, build, SlotReaders)
        == rulings(script, build, ChipReaders)
    )


CHIP_SCRIPTS = [
    *sorted(SCRIPTS.glob("fault-*.table")),
    SCRIPTS / "messy-stack-on-pad.table",
    SCRIPTS / "track-pawns.table",
]


@pytest.mark.slow
@pytest.mark.parametrize("script", CHIP_SCRIPTS, ids=lambda script: script.stem)
def test_a_script_with_faults_passes_at_chip_depth(script):
    assert any(record.get("state") for record in records(script.read_text(), depth=ChipReaders))


@pytest.mark.slow
@pytest.mark.parametrize("build", ["pad", "tray+track"])
def test_a_whole_game_of_endangered_is_the_same_at_both_depths(build):
    text = (SCRIPTS / "endangered" / "whole-game.table").read_text()
    slot, chip = (
        [(record["rulings"], record["state"], record["faults"]) for record in records(text, build, depth)]
        for depth in (SlotReaders, ChipReaders)
    )
    assert chip == slot
    assert chip[-1][1]["winners"] == [1]


def test_enrolment_misses_no_quick_tap_at_chip_depth(tmp_path):
    rig = Rig(tmp_path / "store.db", "pad", shipped_boxes(), seed=1)
    rig.table.readers = ChipReaders(rig.config.layout)
    rig.hands.switch_on()
    rig.hands.choose("play:rare-species")
    for face in rig.config.boxes[0].kind.faces(rig.config.boxes[0].pack)[:24]:
        rig.hands.tap(face.card, 150)
        rig.hands.wait(300)
    assert rig.text[0] == "All learned!"
    rig.table.power_off()
