"""Games with a lesson's set-up, and the screens that only those have."""

from dataclasses import replace

from companion.contract.journal import Closed, Header
from companion.engine.box import each_game
from companion.store.database import open_store
from tests.harness import rig_in


def open_lesson(rig, game, **changes):
    """As a kiosk would begin it. Returns the set-up."""
    box = next(box for box in rig.config.boxes if box.id == game)
    setup = replace(box.game.lesson(box.pack).setup, **changes)
    rig.table.power_off()
    with open_store(rig.path) as store:
        closing = [Closed()] if store.load().journal else []
        store.commit([*closing, Header(game, setup, 1, box.pack, rig.config.layout)])
    rig.hands.switch_on()
    return setup


def begin_lesson(rig, game, **changes):
    setup = open_lesson(rig, game, **changes)
    box = next(box for box in each_game(rig.config.boxes) if box.play_id == game)
    box.game.script_words(box.pack).start(rig.hands, setup.players, setup.house)


def rare_species(folder):
    with rig_in(folder) as rig:
        rig.press("ok", "prev")
        begin_lesson(rig, "rare-species")
        begin_lesson(rig, "rare-species", real_dice=True)
        for number, card in ((1, "female-1"), (2, "female-3")):
            rig.hands.choose(f"roll-{number}")
            rig.table.wait(8000)
            rig.tap(card)
            rig.table.wait(11_000)


def six_on_a_tray(folder):
    with rig_in(folder, "tray") as rig:
        open_lesson(rig, "rare-species")
        rig.put("male-1", "green-7")
        for number in range(1, 7):
            rig.put(f"male-{number}", f"green-{number}")
        for number in range(1, 7):
            rig.put(f"female-{number + 1}", f"yellow-{number}")


def endangered(folder):
    with rig_in(folder) as rig:
        for changes in ({}, {"way": "free"}, {"way": "claims"}):
            begin_lesson(rig, "endangered", **changes)
        rig.table.time_up()
        begin_lesson(rig, "endangered", real_dice=True)
        rig.hands.choose("roll-2")
        rig.tap("boat-7", "boat-8", "boat-7", "boat-8")
