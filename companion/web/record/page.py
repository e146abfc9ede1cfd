"""What the page is sent. The live part is made from a snapshot; the rest only from a record that is open."""

from functools import lru_cache
from typing import Any

from companion.contract.drawing import SEAT_COLOURS, seat_mark
from companion.contract.errors import CompanionError
from companion.contract.game import Setup
from companion.contract.journal import Closed, Fouled, Replaced
from companion.contract.names import Card
from companion.contract.prompt import Message, Screen, message, seat_name
from companion.engine.box import Box, by_game
from companion.engine.record_view import CardRow, RecordView, Sketch
from companion.engine.referee.latest import Latest
from companion.engine.referee.record import Moment, Record, Status
from companion.screens.painter import Painter
from companion.screens.words import Words
from companion.station import Snapshot, words_for
from companion.store.archive import GameVersion
from companion.web.assets import as_data_url
from companion.web.pages import words_now
from companion.web.record.source import Source
from companion.web.record.telling import Teller
from companion.web.svg import to_svg

Json = dict[str, Any]


class SealedError(CompanionError):
    pass


class NoSuchMoveError(CompanionError):
    pass


class Page:
    def __init__(self, source: Source, for_teacher: bool = False) -> None:
        self._source, self._words, self._for_teacher = source, words_for(source.boxes), for_teacher
        self._painter = Painter(self._words, source.layout)
        self._edition: Latest[GameVersion | None] = Latest()
        self._stamp: object = None
        # Every phone at the table asks the same things, several times a second.
        self._live, self._timeline = lru_cache(1)(self._make_live), lru_cache(1)(self._make_timeline)
        self._teller, self._setting = lru_cache(1)(self._read_record), lru_cache(1)(self._make_setting)

    def words(self) -> Words:
        """In the table's language. What was made in another is forgotten."""
        words = words_now(self._words, self._source.snapshot)
        if words is not self._words:
            self._words, self._painter = words, Painter(words, self._source.layout)
            for made in (self._live, self._timeline, self._teller, self._setting):
                made.cache_clear()
        return words

    def live(self) -> Json:
        words, snapshot = self.words(), self._source.snapshot
        if snapshot is None:
            raise CompanionError(words.say(message("record-page.starting")))
        return self._live(self._recent_edition(snapshot), snapshot.screen, snapshot.view, snapshot.record_open)

    def timeline(self) -> Json:
        return self._timeline(self._open_edition())

    def picture(self, index: int) -> Json:
        teller = self._teller(self._open_edition())
        if index >= len(teller.moments):
            raise NoSuchMoveError(self._words.say(message("record-page.no-such-move", number=index + 1)))
        moment, chronicle = teller.moments[index], teller.chronicle
        if chronicle is None:
            return self._drawn(None)
        return self._drawn(chronicle.reveal(moment.state, moment.homes, _subject(chronicle, moment)))

    def _recent_edition(self, snapshot: Snapshot) -> GameVersion | None:
        """Thirty pages would each open the store twice a second. A stamp can miss a write, so none is trusted long."""
        archive = self._source.archive
        if (stamp := (archive.stamp(), self._source.now_ms() // 1000)) != self._stamp or not stamp[0]:
            self._stamp = stamp
        return self._edition.of(archive.latest_version, snapshot, self._stamp)

    def _make_live(self, edition: GameVersion | None, screen: Screen, view: Any, record_open: bool) -> Json:
        say = self._words.say
        box, chronicle, board = self._setting(edition and edition.game, edition.number if edition and view else None)
        sketch = chronicle.sketch(view) if view else None
        # An export opens the record behind the station's back, and between games the station has none.
        is_open = edition is not None and ((record_open or edition.opened) if view else self._is_open(edition))
        if self._is_withheld(edition):
            is_open = False
        frame = self._painter.paint(screen)
        return {
            "language": self._words.language,
            "title": say(box.game.info.name),
            "headline": say(sketch.headline if sketch else message("page.idle")),
            "note": say(message("page.open") if is_open else self._why_sealed()),
            "oled": {"image": as_data_url(frame.image), "text": frame.text},
            "board": board,
            **self._drawn(sketch),
            "open": is_open,
            "edition": [edition.number, edition.entries] if edition and is_open else None,
        }

    def _make_setting(self, game: str | None, number: int | None) -> tuple[Box, RecordView, str]:
        """What stays the same for a whole game. Drawing the board costs more than all the rest."""
        boxes = self._source.boxes
        box = by_game(boxes).get(game or "", boxes[0])
        header = self._source.archive.header(number) if number else None
        rules = box.game(header.pack, header.setup) if header else box.game(box.pack, Setup(box.game.info.players[0]))
        chronicle = rules.record_view(self._source.layout)
        return box, chronicle, to_svg(chronicle.board, self._words)

    def _make_timeline(self, edition: GameVersion) -> Json:
        teller = self._teller(edition)
        caveat = teller.caveat()
        return {
            "number": edition.number,
            "caveat": self._words.say(caveat) if caveat else "",
            "moments": [*teller.told()],
        }

    def _open_edition(self) -> GameVersion:
        words, edition = self.words(), self._source.archive.latest_version()
        if edition is None or self._is_withheld(edition) or not self._is_open(edition):
            raise SealedError(words.say(self._why_sealed()))
        return edition

    @property
    def _is_for_pupils(self) -> bool:
        snapshot = self._source.snapshot
        return not self._for_teacher and snapshot is not None and snapshot.private.teacher is not None

    def _is_withheld(self, edition: GameVersion | None) -> bool:
        """On a kiosk a game's end opens nothing to pupils, since the next group may not shuffle.

        Nor does it to the teacher's page while it can be undone: whoever has the PIN could end a game to read it.
        """
        snapshot = self._source.snapshot
        if self._for_teacher and edition and not edition.opened:
            if snapshot and snapshot.view:  # it is on the table, which spares a replay
                return True
            record = self._teller(edition).record
            return record.status is Status.OVER and Closed() not in record.journal.entries
        return self._is_for_pupils and not (edition and edition.opened and snapshot and snapshot.view)

    def _why_sealed(self) -> Message:
        if self._for_teacher:
            return message("teacher.sealed-yet")
        return message("teacher.sealed" if self._is_for_pupils else "page.sealed")

    def _is_open(self, edition: GameVersion) -> bool:
        return self._teller(edition).record.is_open

    def _read_record(self, edition: GameVersion) -> Teller:
        record = Record(self._source.boxes, self._source.archive.journal(edition.number))
        if record.box is None or record.game is None:
            return Teller(record, None, self._words)
        return Teller(record, record.game.record_view(self._source.layout), self._words)

    def _drawn(self, sketch: Sketch | None) -> Json:
        say = self._words.say
        seats = [
            {
                "name": say(seat_name(standing.seat)),
                "mark": to_svg((seat_mark(standing.seat, (0, 0), 8, SEAT_COLOURS[standing.seat - 1]),), self._words),
                "note": say(standing.note),
                "points": standing.points,
                "moving": standing.moving,
                "spreads": [self._spread(spread) for spread in standing.spreads],
            }
            for standing in (sketch.standings if sketch else ())
        ]
        return {
            "pieces": to_svg(sketch.pieces, self._words) if sketch else "",
            "seats": seats,
            "spreads": [self._spread(spread) for spread in (sketch.spreads if sketch else ())],
        }

    def _spread(self, spread: CardRow) -> Json:
        say = self._words.say
        return {"title": say(spread.title), "cards": [{**vars(card), "name": say(card.name)} for card in spread.cards]}


def _subject(chronicle: RecordView, moment: Moment) -> Card | None:
    if isinstance(moment.entry, Fouled | Replaced):
        return moment.entry.card
    move = moment.undoes or moment
    return chronicle.subject(move.before, move.action) if move.action else None
