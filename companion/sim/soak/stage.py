"""A script's stage without the disk, the pixels or the records."""

from collections.abc import Callable

from companion.modes.mode import Kit
from companion.sim.hands import TableHands
from companion.sim.scripts.lines import Line
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.stage import Stage
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot
from companion.store.database import Store


class BareStage(Stage):
    """Lines are acted out by the code that `companion play` uses, so a saved script does just what the people did."""

    def __init__(self, opening: Opening, kit: Kit, store: Store, watch: Callable[[Snapshot], None]) -> None:
        stick_tags(store, kit.boxes)
        self._opening = opening
        self.table = VirtualTable(kit, store, watch)
        self._hands = TableHands(self.table)
        self._cards = [face.card for face in opening.box.title.faces(opening.box.pack)]

    def act(self, line: Line, pace_ms: int) -> None:
        end_ms = self.table.now_ms + pace_ms
        self._act(line, pace_ms)
        self.table.wait(max(0, end_ms - self.table.now_ms))
