"""Takes the record of each step."""

import json
from pathlib import Path
from typing import Any

from companion.contract.layout import Layout
from companion.contract.teacher import TeacherView
from companion.modes.mode import DeviceConfig
from companion.screens.painter import Frame
from companion.sim.readers import Depth
from companion.sim.scripts.lines import Line
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.stage import Stage
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot, painter_for
from companion.store.archive import Archive


class Recorder:
    def __init__(self, opening: Opening, layout: Layout, store_path: Path, depth: Depth) -> None:
        box = opening.box
        kit = DeviceConfig(
            [box], layout, lambda: opening.seed or 0, language=opening.language, kiosk=bool(opening.kiosk)
        )
        if opening.kiosk != "new":
            stick_tags(store_path, kit.boxes, opening.extras, teacher=kit.kiosk)
        self._archive = Archive(store_path)
        self._seen: list[Snapshot] = []
        self.table = VirtualTable(kit, store_path, self._seen.append, depth(layout))
        self._stage, self._painter = Stage(opening, self.table), painter_for(kit)

    def step(self, line: Line, pace_ms: int) -> tuple[dict[str, Any], Frame | None]:
        self._seen.clear()
        self._stage.act(line, pace_ms)
        snapshot, station = self.table.snapshot, self.table.station
        if snapshot is None or station is None:
            return {}, None
        frame = self._painter.in_language(snapshot.language).paint(snapshot.panel)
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
        if teacher := snapshot.private.teacher:
            fields["kiosk"] = _kiosk(teacher, self._archive, self.table.now_ms)
        return json.loads(json.dumps(fields)), frame


def _kiosk(teacher: TeacherView, archive: Archive, now_ms: int) -> dict[str, Any]:
    left_ms, latest = teacher.left_ms(now_ms), archive.classroom().latest
    return {
        "stage": teacher.stage,
        "lesson": vars(teacher.lesson),
        "day": teacher.day.number,
        "minutes_left": None if left_ms is None else -(-left_ms // 60_000),
        "lost": len(teacher.lost),
        "result": latest and vars(latest),
    }
