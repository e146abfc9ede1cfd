"""The record's page as JSON. The live part is made from a snapshot; the rest only from a record that is open."""

from functools import lru_cache
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.game import Setup
from companion.contract.journal import Closed, Fouled, Replaced
from companion.contract.names import Card, Seat
from companion.contract.prompt import Message, Screen, message
from companion.engine.box import Box, by_game
from companion.engine.record_view import CardRow, RecordView, Sketch
from companion.engine.referee.latest import Latest
from companion.engine.referee.record import Moment, Record, Status
from companion.engine.seats import SeatChange
from companion.screens.painter import Painter
from companion.screens.words import Words
from companion.station import Snapshot, words_for
from companion.store.archive import GameVersion
from companion.web.pages import Json, current_words
from companion.web.record.narration import Narrator
from companion.web.source import Source
from companion.web.svg import oled_json, seat_label, to_svg

Away = tuple[frozenset[Seat], frozenset[Seat]]  # those that are sitting out, and those that have left


class SealedError(CompanionError):
    """The record may not be read yet."""


class NoSuchMoveError(CompanionError):
    """The timeline has no moment with that index."""


class RecordPage:
    """Makes and caches the JSON of one table's record, for the public or for the teacher."""

    def __init__(self, source: Source, for_teacher: bool = False) -> None:
        self.source, self._words, self._for_teacher = source, words_for(source.boxes), for_teacher
        self._painter = Painter(self._words, source.layout)
        self._version: Latest[GameVersion | None] = Latest()
        self._stamp: object = None
        # Every phone at the table asks the same things, several times a second.
        self._live, self._timeline = lru_cache(1)(self._make_live), lru_cache(1)(self._make_timeline)
        self._narrator, self._fixed = lru_cache(1)(self._read_record), lru_cache(1)(self._make_fixed)

    def words(self) -> Words:
        """Return the words in the table's language, and forget whatever was made in another."""
        words = current_words(self._words, self.source.snapshot)
        if words is not self._words:
            self._words, self._painter = words, Painter(words, self.source.layout)
            for made in (self._live, self._timeline, self._narrator, self._fixed):
                made.cache_clear()
        return words

    def live(self) -> Json:
        """Return the game as the whole table may see it now."""
        words, snapshot = self.words(), self.source.snapshot
        if snapshot is None:
            raise CompanionError(words.say(message("record-page.starting")))
        away = snapshot.sitting_out, snapshot.gone
        return self._live(self._recent_version(snapshot), snapshot.screen, snapshot.view, snapshot.record_open, away)

    def timeline(self) -> Json:
        """Return every moment of an open record, in words."""
        return self._timeline(self._open_version())

    def picture(self, index: int) -> Json:
        """Return one moment of an open record, with every card face up."""
        narrator = self._narrator(self._open_version())
        if index >= len(narrator.moments):
            raise NoSuchMoveError(self._words.say(message("record-page.no-such-move", number=index + 1)))
        moment, record_view = narrator.moments[index], narrator.record_view
        if record_view is None:
            return self._drawn(None)
        sketch = record_view.reveal(moment.state, moment.homes, _subject(record_view, moment))
        return self._drawn(sketch, (moment.state.sitting_out, moment.state.gone))

    def _recent_version(self, snapshot: Snapshot) -> GameVersion | None:
        """Return the current game's version, cached, or thirty pages would each open the store twice a second.

        A stamp can miss a write, so none is trusted for more than a second.
        """
        archive = self.source.archive
        if (stamp := (archive.stamp(), self.source.now_ms() // 1000)) != self._stamp or not stamp[0]:
            self._stamp = stamp
        return self._version.of(archive.current_version, snapshot, self._stamp)

    def _make_live(self, version: GameVersion | None, screen: Screen, view: Any, record_open: bool, away: Away) -> Json:
        say = self._words.say
        box, record_view, board = self._fixed(version and version.game, version.number if version and view else None)
        sketch = record_view.sketch(view) if view else None
        # An export opens the record behind the station's back, and between games the station has none.
        is_open = version is not None and ((record_open or version.opened) if view else self._is_open(version))
        if self._is_withheld(version):
            is_open = False
        return {
            "language": self._words.language,
            "title": say(box.game.info.name),
            "headline": say(sketch.headline if sketch else message("page.idle")),
            "note": say(message("page.open") if is_open else self._why_sealed()),
            "oled": oled_json(screen, self._painter),
            "board": board,
            **self._drawn(sketch, away),
            "open": is_open,
            "standings": not self.is_for_pupils,
            "version": [version.number, version.entries] if version and is_open else None,
        }

    def _make_fixed(self, game: str | None, number: int | None) -> tuple[Box, RecordView, str]:
        """Return what stays the same for a whole game. Drawing the board costs more than all the rest."""
        boxes = self.source.boxes
        box = by_game(boxes).get(game or "", boxes[0])
        header = self.source.archive.header(number) if number else None
        rules = box.game(header.pack, header.setup) if header else box.game(box.pack, Setup(box.game.info.players[0]))
        record_view = rules.record_view(self.source.layout)
        return box, record_view, to_svg(record_view.board, self._words)

    def _make_timeline(self, version: GameVersion) -> Json:
        narrator = self._narrator(version)
        caveat = narrator.caveat()
        return {
            "number": version.number,
            "caveat": self._words.say(caveat) if caveat else "",
            "moments": [*narrator.lines()],
        }

    def _open_version(self) -> GameVersion:
        words, version = self.words(), self.source.archive.current_version()
        if version is None or self._is_withheld(version) or not self._is_open(version):
            raise SealedError(words.say(self._why_sealed()))
        return version

    @property
    def is_for_pupils(self) -> bool:
        snapshot = self.source.snapshot
        return not self._for_teacher and snapshot is not None and snapshot.private.teacher is not None

    def _is_withheld(self, version: GameVersion | None) -> bool:
        """Return whether a kiosk keeps this record sealed, even if its game has ended.

        An end opens nothing to pupils, since the next group may not shuffle. Nor does it to the teacher's page while
        it can be undone: whoever has the PIN could end a game to read it.
        """
        snapshot = self.source.snapshot
        if self._for_teacher and version and not version.opened:
            if snapshot and snapshot.view:  # it is on the table, which spares a replay
                return True
            record = self._narrator(version).record
            return record.status is Status.OVER and Closed() not in record.journal.entries
        return self.is_for_pupils and not (version and version.opened and snapshot and snapshot.view)

    def _why_sealed(self) -> Message:
        if self._for_teacher:
            return message("teacher.sealed-yet")
        return message("teacher.sealed" if self.is_for_pupils else "page.sealed")

    def _is_open(self, version: GameVersion) -> bool:
        return self._narrator(version).record.is_open

    def _read_record(self, version: GameVersion) -> Narrator:
        record = Record(self.source.boxes, self.source.archive.journal(version.number))
        record_view = record.game.record_view(self.source.layout) if record.box and record.game else None
        return Narrator(record, record_view, self._words)

    def _drawn(self, sketch: Sketch | None, away: Away = (frozenset(), frozenset())) -> Json:
        say = self._words.say
        notes = dict.fromkeys(away[0], message("page.sitting-out")) | dict.fromkeys(away[1], message("page.gone"))
        seats = [
            {
                **seat_label(summary.seat, self._words),
                "note": say(notes.get(summary.seat, summary.note)),
                "points": summary.points,
                "moving": summary.moving,
                "card_rows": [self._card_row(row) for row in summary.card_rows],
            }
            for summary in (sketch.standings if sketch else ())
        ]
        return {
            "pieces": to_svg(sketch.pieces, self._words) if sketch else "",
            "seats": seats,
            "card_rows": [self._card_row(row) for row in (sketch.card_rows if sketch else ())],
        }

    def _card_row(self, row: CardRow) -> Json:
        say = self._words.say
        return {"title": say(row.title), "cards": [{**vars(card), "name": say(card.name)} for card in row.cards]}


def _subject(record_view: RecordView, moment: Moment) -> Card | None:
    """Return the card that a moment is about."""
    if isinstance(moment.entry, Fouled | Replaced):
        return moment.entry.card
    move = moment.undoes or moment
    is_a_move = move.action and not isinstance(move.action, SeatChange)
    return record_view.subject(move.before, move.action) if is_a_move else None
