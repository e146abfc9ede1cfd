"""A virtual table for tests that need more than a script can say."""

from contextlib import contextmanager
from pathlib import Path

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.game import Setup
from companion.contract.names import Button
from companion.modes.mode import DeviceConfig
from companion.sim.hands import TableHands
from companion.sim.scripts.runner import play
from companion.sim.slot_readers import SlotReaders
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import painter_for

SCRIPTS = Path(__file__).parent / "scripts"


def records(text, build=None, depth=SlotReaders):
    layout = load_layout(build) if build else None
    return [step.record for step in play("test.table", text, shipped_boxes(), layout, depth)]


class Rig:
    def __init__(self, path, build, boxes, seed, **fittings):
        self.path, self.seen = path, []
        self.config = DeviceConfig(boxes, load_layout(build), lambda: seed, **fittings)
        self.table = VirtualTable(self.config, path, self.seen.append)
        self.hands, self.painter = TableHands(self.table), painter_for(self.config)

    @property
    def text(self):
        return self.painter.paint(self.table.snapshot.panel).text

    @property
    def rulings(self):
        return [rule for snapshot in self.seen for rule in snapshot.rulings]

    def press(self, *buttons):
        for button in buttons:
            self.table.press(Button(button))
            self.table.wait(100)

    def tap(self, *cards):
        for card in cards:
            self.hands.tap(card, 200)
            self.table.wait(800)

    def put(self, card, place):
        self.table.put(card, place)
        self.table.wait(1000)

    def restart(self):
        self.table.power_off()
        self.hands.switch_on()

    def new_game(self, players=2, game=None, **setup):
        self.hands.new_game(game or self.config.boxes[0].game.info.id, Setup(players, **setup))

    def begin(self, players=2, **setup):
        self.new_game(players, **setup)
        self.config.boxes[0].game.script_words(self.config.boxes[0].pack).start(
            self.hands, players, setup.get("house", ())
        )


@contextmanager
def rig_in(folder, build="pad", boxes=None, tagged=True, seed=1, **fittings):
    rig = Rig(folder / "store.db", build, boxes or shipped_boxes(), seed, **fittings)
    if tagged:
        stick_tags(rig.path, rig.config.boxes, teacher=rig.config.kiosk)
    rig.hands.switch_on()
    try:
        yield rig
    finally:
        rig.table.power_off()
