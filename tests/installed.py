"""`python -m tests.installed FOLDER`: an evening with the real daemon, on the models of the pad's chip and the OLED.

It starts on a released store, finishes the game that is in it, and then plays a whole game of a pack that is given as
a workbook with phone photos. `test_install.py` runs it where `companion` can only be the installed wheel.
"""

import sys
from pathlib import Path

import pillow_heif
import pytest
from openpyxl import Workbook
from PIL import Image, ImageDraw

import companion
from companion.catalog import box_from, shipped_boxes
from companion.contract.game import Setup
from companion.sim.hands import TableHands
from companion.sim.virtual_table import uid_of
from tests.bench import Bench
from tests.cli.test_run import Player, run_daemon
from tests.games.rare_species.model import ModelGame
from tests.harness import Rig
from tests.store.released import played
from tests.stored import stored_rulings

PETS = ["Bélier", "Cat", "Dog", "Duck", "Ferret", "Goat", "Hen", "Mouse", "Newt", "Pony", "Rabbit", "Toad"]


def workbook_pack(folder):
    """As a teacher makes one: no numbers, and photos named by the phone."""
    pillow_heif.register_heif_opener()
    folder.mkdir()
    (folder / "pack.toml").write_text("format = 1\ngame = “rare-species”\nname = “Our pets”\n", "utf-8")
    book = Workbook()
    book.active.append(["Name", "Picture"])
    for number, pet in enumerate(PETS):
        photo, name = Image.new("RGB", (400, 300), "white"), f"IMG_{number:04}.{('HEIC', 'JPG', 'webp')[number % 3]}"
        ImageDraw.Draw(photo).regular_polygon((200, 150, 120), 3 + number, fill="brown")
        photo.save(folder / name)
        book.active.append([pet, name])
    book.save(folder / "species.xlsx")
    return folder


class Hands(TableHands):
    """Whatever they press at the twin, they press at the bench."""

    def __init__(self, player):
        super().__init__(player.twin.table)
        self._player = player

    def _press(self, button):
        self._player.press(button)


def main(folder):
    pack, twin_store, store = workbook_pack(folder / "pets"), folder / "twin.db", folder / "real.db"
    told, _, box = played(store, 2), played(twin_store, 2), box_from(pack)
    twin, model = Rig(twin_store, "pad", (*shipped_boxes(), box), 1), ModelGame(2, seed=1, recall=1)
    due = [ruling["rule"] for entry in told["exports"][0]["entries"] for ruling in entry.get("rulings", ())]

    def play_out(moves, prefix=""):
        for kind, value, rulings, *_ in moves:
            if kind == "roll":
                player.wipe_the_pad()
                hands.choose(f"roll-{value}")
            else:
                player.tap(f"{prefix}female-{value}")
            due.extend(rulings)
        twin.table.wait(3000)
        player.look()
        print(*twin.text, sep=" / ")
        return twin.hands.truth()

    def evening():
        assert play_out(told["rest"]) == {**told["end"], "away": []}
        hands.choose("leave")
        hands.choose(f"play:{box.id}")
        for number in range(1, 13):
            player.tap(f"pets-male-{number}")
            player.tap(f"pets-female-{number}")
        hands.choose("pause")
        hands.new_game(box.id, Setup(2))
        for number in model.males:
            player.tap(f"pets-male-{number}")
        player.press("ok")
        assert play_out(model.moves(), "pets-") == model.truth()

    with pytest.MonkeyPatch.context() as patch:
        player = Player(Bench(patch), twin, lambda card: bytes.fromhex(uid_of(card)))
        hands = Hands(player)
        assert run_daemon(store, player, evening, "--pack", str(pack)) == 0
    assert stored_rulings(store)[-len(due) :] == due
    assert any("Bélier" in text for one in {one.screen for one in twin.seen} for text in twin.painter.paint(one).text)
    print(companion.__file__)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
