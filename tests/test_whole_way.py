"""From an owner's spreadsheet and a tray wired anyhow to a winner, on the chip model."""

from math import inf

import pytest

from companion.catalog import box_from, shipped_boxes
from companion.cli import main
from companion.config.calibrated import wiring_file, write_sockets
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.game import Setup
from companion.contract.journal import Acted
from companion.games.rare_species.script import lay_out
from companion.modes.mode import DeviceConfig
from companion.sim.hands import TableHands
from companion.sim.hubs import ChipReaders
from companion.sim.virtual_table import VirtualTable
from companion.station import painter_for
from companion.store.archive import Archive
from tests.harness import SCRIPTS, records
from tests.workshop.owner import Tray

pytestmark = pytest.mark.slow

GAME = (SCRIPTS / "basic-whole-game.table").read_text()


def test_an_own_pack_with_blank_tags_is_played_to_the_end_on_a_tray_wired_in_any_order(tmp_path):
    assert main(["pack", "new", "rare-species", str(tmp_path / "zoo")]) == 0
    species = tmp_path / "zoo" / "species.csv"
    species.write_bytes(species.read_bytes().replace(b"Sea otter", b"Axolotl"))
    box = box_from(tmp_path / "zoo")

    settings, tray = Settings("tray", tmp_path / "store.db"), Tray(seed=7)
    write_sockets(wiring_file(settings.store), tray.calibrate().sockets, tray.layout)
    assert not list(tray.readers.air.clashes(inf))
    layout, wiring = layout_and_wiring(settings)
    assert wiring == tray.physical != tray.default

    seen, readers = [], ChipReaders(layout, wiring, physical=tray.physical)
    config = DeviceConfig((*shipped_boxes(), box), layout, lambda: 1, wiring=wiring)
    table = VirtualTable(config, settings.store, seen.append, readers)
    hands = TableHands(table)
    hands.switch_on()
    hands.choose(f"play:{box.id}")
    for number in range(1, 13):
        for sex in ("male", "female"):
            hands.tap(f"{sex}-{number}", 200)
            hands.wait(800)
    hands.choose("pause")

    hands.new_game(box.id, Setup(3))
    lines = [words for line in GAME.splitlines() if (words := line.partition("#")[0].split())]
    order = {words[0]: list(map(int, words[1:])) for words in lines if words[0] in ("males", "females")}
    lay_out(hands, order["males"], order["females"])
    for words in lines[lines.index(["start"]) + 1 :]:
        match words:
            case ["roll", number]:
                hands.choose(f"roll-{number}")
            case ["tap", card]:
                hands.tap(card, 200)
            case ["put", card, place]:
                hands.put(card, place)
            case _:
                assert words[0] == "expect"
        hands.wait(1200)
    truth = hands.truth()
    table.power_off()

    expected = records(GAME, "tray")
    entries = Archive(settings.store).journal(1).entries
    rules = [ruling.rule for entry in entries if isinstance(entry, Acted) for ruling in entry.rulings]
    assert rules == [rule for record in expected for rule in record["rulings"]]
    assert truth["winners"] == expected[-1]["state"]["winners"] != []
    painter = painter_for(config)
    assert any("Axolotl" in text for screen in {one.screen for one in seen} for text in painter.paint(screen).text)
    assert not readers.warnings
    assert not list(readers.air.clashes(100))
