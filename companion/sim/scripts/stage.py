"""The table that a script's steps are done at, and the record of each."""

import json
import re
from pathlib import Path
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.layout import Layout
from companion.contract.names import Button, Card, Place
from companion.modes.mode import Kit
from companion.screens.painter import Frame
from companion.sim.hands import TableHands
from companion.sim.readers import PLAIN_AILMENTS, Ailment, Depth, Dropout, Ghost
from companion.sim.scripts.lines import Line, duration_ms, expect_words, one_of
from companion.sim.scripts.opening import Opening
from companion.sim.virtual_table import VirtualTable, stick_tags, uid_of
from companion.station import Snapshot, painter_for

STEPS = ("lift", "put", "tap", "press", "choose", "wait", "fault", "power")
UNSENSED_PLACES = ("park",)


class Stage:
    def __init__(self, opening: Opening, layout: Layout, store_path: Path, depth: Depth) -> None:
        box = opening.box
        kit = Kit([box], layout, lambda: opening.seed or 0)
        stick_tags(store_path, kit.boxes)
        self._opening = opening
        self._seen: list[Snapshot] = []
        self.table = VirtualTable(kit, store_path, self._seen.append, depth(layout))
        self._hands, self._painter = TableHands(self.table), painter_for(kit)
        self._cards = [face.card for face in box.title.faces(box.pack)]

    def step(self, line: Line, pace_ms: int) -> tuple[dict[str, Any], Frame | None]:
        self._seen.clear()
        end_ms = self.table.now_ms + (0 if line.verb == "wait" else pace_ms)
        self._act(line, pace_ms)
        self.table.wait(max(0, end_ms - self.table.now_ms))
        snapshot, station = self.table.snapshot, self.table.station
        if snapshot is None or station is None:
            return {}, None
        frame = self._painter.paint(snapshot.screen)
        fields = {
            "screen": frame.text,
            "frame": frame.digest,
            "public": snapshot.public(),
            "rulings": [rule for seen in self._seen for rule in seen.rulings],
            "fouls": [rule for seen in self._seen for rule in seen.fouls],
            "question": snapshot.screen.question,
            "fixes": snapshot.fixes,
            "faults": snapshot.faults,
            "state": station.truth(),
        }
        return json.loads(json.dumps(fields)), frame

    def _act(self, line: Line, pace_ms: int) -> None:
        table, hands, opening = self.table, self._hands, self._opening
        match line.verb:
            case "start":
                expect_words(line, "")
                hands.switch_on()
                hands.new_game(opening.box.title.id, opening.setup)
                opening.words.start(hands, opening.setup.players, opening.setup.house)
            case "lift":
                table.lift(self._card(expect_words(line, "CARD")[0]))
            case "put":
                card, place = expect_words(line, "CARD PLACE")
                table.put(self._card(card), self._place(place))
            case "tap":
                hands.tap(self._card(expect_words(line, "CARD")[0]), pace_ms // 2)
            case "press":
                table.press(Button(one_of(expect_words(line, "BUTTON")[0], list(Button), "button")))
            case "choose":
                hands.choose(expect_words(line, "ID")[0])
            case "wait":
                table.wait(duration_ms(expect_words(line, "SECONDS")[0]))
            case "fault":
                ailment = self._ailment(line)
                table.afflict(self._place(line.words[0]), ailment)
            case "power":
                self._switch(one_of(expect_words(line, "on|off")[0], ["on", "off"], "power setting"))
            case verb:
                opening.words.steps[verb](hands, line.words)

    def _switch(self, to: str) -> None:
        if (to == "on") == (self.table.station is not None):
            raise CompanionError(f"The power is {to} already. Remove this line.")
        if to == "on":
            self._hands.switch_on()
        else:
            self.table.power_off()

    def _ailment(self, line: Line) -> Ailment | None:
        match line.words:
            case [_, "dropout", seconds]:
                return Dropout(duration_ms(seconds))
            case [_, "ghost", card]:
                return Ghost(uid_of(self._card(card)))
            case [_, kind] if kind in PLAIN_AILMENTS:
                return PLAIN_AILMENTS[kind]
        raise CompanionError(
            f"After `fault PLACE` write `dropout SECONDS`, `ghost CARD` or one of: {', '.join(PLAIN_AILMENTS)}."
        )

    def _place(self, word: str) -> Place:
        return one_of(word, [*self.table.kit.layout.spots, *UNSENSED_PLACES], "place")

    def _card(self, word: str) -> Card:
        return word if re.fullmatch("stranger-[0-9]+", word) else one_of(word, self._cards, "card")
