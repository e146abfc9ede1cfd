"""What the page is sent. The live part is made from a snapshot; the rest only from a record that is open."""

from functools import lru_cache
from typing import Any

from companion.contract.drawing import SEAT_COLOURS, seat_mark
from companion.contract.errors import CompanionError
from companion.contract.journal import Fouled, Replaced
from companion.contract.names import PAD, Card
from companion.contract.prompt import Screen, message, seat_name
from companion.contract.record import Chronicle, Sketch
from companion.referee.record import Moment, Record
from companion.screens.painter import Painter
from companion.station import words_for
from companion.store.archive import Edition
from companion.web.assets import as_data_url
from companion.web.record.source import Source
from companion.web.record.telling import Teller
from companion.web.svg import to_svg

Json = dict[str, Any]


class SealedError(CompanionError):
    pass


class NoSuchMoveError(CompanionError):
    pass


class Page:
    def __init__(self, source: Source) -> None:
        self._source, self._words = source, words_for(source.boxes)
        self._painter = Painter(self._words, source.layout)
        # Every phone at the table asks the same things, several times a second.
        self._live, self._record = lru_cache(1)(self._make_live), lru_cache(1)(self._read_record)

    def live(self) -> Json:
        snapshot = self._source.snapshot
        if snapshot is None:
            raise CompanionError("The companion is starting. This page will catch up.")
        return self._live(self._source.archive.edition(), snapshot.screen, snapshot.view, snapshot.record_open)

    def timeline(self) -> Json:
        edition, record = self._open_record()
        chronicle = self._chronicle(record)
        unplaced = record.journal.header.layout.wired == {PAD}
        caveat = "page.read-only" if chronicle is None else "page.unplaced" if unplaced else None
        return {
            "number": edition.number,
            "caveat": self._words.say(message(caveat)) if caveat else "",
            "moments": list(Teller(record, chronicle, self._words).moments()),
        }

    def picture(self, index: int) -> Json:
        _, record = self._open_record()
        if index >= len(record.moments):
            raise NoSuchMoveError(f"The record has no move {index + 1}. Reload the page.")
        moment, chronicle = record.moments[index], self._chronicle(record)
        if chronicle is None:
            return self._drawn(None)
        return self._drawn(chronicle.reveal(moment.state, moment.homes, _subject(chronicle, moment)))

    def _make_live(self, edition: Edition | None, screen: Screen, view: Any, record_open: bool) -> Json:
        boxes, say = self._source.boxes, self._words.say
        box = next((box for box in boxes if edition and box.title.id == edition.game), boxes[0])
        pack = self._source.archive.header(edition.number).pack if edition and view else box.pack
        chronicle = box.title.chronicle(pack, self._source.layout)
        sketch = chronicle.sketch(view) if view else None
        # An export opens the record behind the station's back, and between games the station has none.
        is_open = edition is not None and ((record_open or edition.opened) if view else self._record(edition).is_open)
        frame = self._painter.paint(screen)
        return {
            "title": say(box.title.name),
            "headline": say(sketch.headline if sketch else message("page.idle")),
            "note": say(message("page.open" if is_open else "page.sealed")),
            "oled": {"image": as_data_url(frame.image), "text": frame.text},
            "board": to_svg(chronicle.board, self._words),
            **self._drawn(sketch),
            "open": is_open,
            "edition": [edition.number, edition.entries] if edition and is_open else None,
        }

    def _open_record(self) -> tuple[Edition, Record]:
        edition = self._source.archive.edition()
        if edition is None or not (record := self._record(edition)).is_open:
            raise SealedError(self._words.say(message("page.sealed")))
        return edition, record

    def _read_record(self, edition: Edition) -> Record:
        return Record(self._source.boxes, self._source.archive.journal(edition.number))

    def _chronicle(self, record: Record) -> Chronicle | None:
        if record.box is None or record.game is None:
            return None
        return record.box.title.chronicle(record.journal.header.pack, self._source.layout)

    def _drawn(self, sketch: Sketch | None) -> Json:
        say = self._words.say
        seats = [
            {
                "name": say(seat_name(standing.seat)),
                "mark": to_svg((seat_mark(standing.seat, (0, 0), 8, SEAT_COLOURS[standing.seat - 1]),), self._words),
                "note": say(standing.note),
                "points": standing.points,
                "moving": standing.moving,
            }
            for standing in (sketch.standings if sketch else ())
        ]
        return {"pieces": to_svg(sketch.pieces, self._words) if sketch else "", "seats": seats}


def _subject(chronicle: Chronicle, moment: Moment) -> Card | None:
    if isinstance(moment.entry, Fouled | Replaced):
        return moment.entry.card
    action = (moment.undoes or moment).action
    return chronicle.subject(action) if action else None
