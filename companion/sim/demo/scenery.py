"""What a browser is sent. A piece is known by where it lies, and a face-down one by its back alone."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import lru_cache
from typing import Any

from companion.config.builds import builds
from companion.contract.drawing import SEAT_COLOURS, Drawing, seat_mark
from companion.contract.language import Language
from companion.contract.layout import place_name
from companion.contract.names import PAD, Place
from companion.contract.prompt import Message, Qr, Screen, message, seat_name
from companion.contract.tunes import TUNES
from companion.engine.artwork import Site
from companion.engine.demo import DIE, HAND, Click, Tile
from companion.screens.painter import Painter
from companion.sim.demo.session import Session
from companion.station import words_for
from companion.web.assets import as_data_url
from companion.web.svg import to_svg

Json = dict[str, Any]

BESIDE_PAD_MM = 130


class Scenery:
    def __init__(self, session: Session) -> None:
        self._session = session
        layout = session.table.kit.layout
        self._words = words_for([session.door.box])
        self._painter = Painter(self._words, layout)
        self._svg, self._oled = lru_cache(512)(self._to_svg), lru_cache(1)(self._paint)
        x, y = layout.spots[PAD].x_mm, layout.spots[PAD].y_mm
        self._sites = {
            DIE: Site((x - BESIDE_PAD_MM, y), (76, 76), message("site.die")),
            PAD: Site((x, y), (104, 104), place_name(PAD), scale=1.7),
            HAND: Site((x + BESIDE_PAD_MM, y), (84, 84), message("site.hand"), scale=1.3),
            **session.board.art.sites,
        }
        if not session.board.loose:
            del self._sites[HAND]
        if not session.board.dice(None):
            del self._sites[DIE]

    def fixed(self) -> Json:
        """What stays the same for as long as the page is connected."""
        info = self._session.door.box.game.info
        return {
            "title": self._words.say(info.name),
            "loose": self._session.board.loose,
            "board": self._svg(self._session.board.art.board),
            "sites": {
                place: {
                    "middle": site.middle,
                    "size": site.size,
                    "scale": site.scale,
                    "name": self._words.say(site.name),
                }
                for place, site in self._sites.items()
            },
            "players": sorted(info.players),
            "builds": builds(),
            "tunes": {sound: [astuple(note) for note in notes] for sound, notes in TUNES.items()},
        }

    def now(self) -> Json:
        session = self._session
        view, table = session.view, session.table
        clicks = session.clicks()
        lit = [click for click in clicks if click.lit]
        return {
            "build": table.kit.layout.build,
            "oled": self._oled(session.screen, session.snapshot.language),
            "link": self._link(session.screen),
            "public": session.snapshot.public(),
            "marks": self._svg(session.board.draw(view)) if view else "",
            "pieces": list(self._pieces()),
            "readers": {place: type(reading).__name__.lower() for place, reading in sorted(table.readings.items())},
            "journeys": [
                {"number": journey.number, "svg": self._svg(journey.back.drawing), "sites": journey.places}
                for journey in session.hands.journeys
            ],
            "dice": session.board.dice(view),
            "cues": [click.site for click in lit if click.site in self._sites and not session.is_simulated(click.seat)],
            "desk": self._desk(clicks) if view else None,
            "hint": self._words.say(session.advice() or self._hint(lit[0] if lit else None)),
            "errands": {name: self._words.say(message(f"errand.{name}")) for name in session.errands()},
            "seats": [self._seat(seat, any(click.seat == seat for click in lit)) for seat in session.seats],
            "sounds": list(session.sounds),
        }

    def _pieces(self) -> Iterator[Json]:
        hands, pieces, loose = self._session.hands, self._session.board.art.pieces, self._session.board.loose
        piles = hands.top().piles
        for place, site in self._sites.items():
            for height, card in enumerate(piles.get(place, ())[-(site.shows or 0) :]):
                side = pieces[card].front if card in hands.face_up else pieces[card].back
                yield {
                    "id": card if hands.is_pawn(card) else f"{place}/{height}",
                    "site": place,
                    "from": self._came_from(place, hands.moved_from.get(card)) if loose else None,
                    "middle": site.middle_of(height),
                    "scale": site.scale,
                    "name": self._words.say(side.name),
                    "svg": self._svg(side.drawing),
                }

    def _came_from(self, place: Place, source: Place | None) -> Place | None:
        return source if source in self._sites and source != place else None

    def _desk(self, clicks: Sequence[Click]) -> Json | None:
        """Of the visitor's seats, the one that has something to do, or else the first."""
        session, say = self._session, self._words.say
        seats = [*(click.seat for click in clicks if click.lit), *session.seats]
        seat = next((seat for seat in seats if seat in session.people), None)
        if (desk := session.board.seat_panel(session.view, session.hands.top(), seat)) is None:
            return None
        own = {click.site: click for click in clicks if click.seat in (seat, None)}
        return {
            "colour": seat and SEAT_COLOURS[seat - 1],
            "covers": desk.covers,
            "paragraphs": list(map(say, desk.paragraphs)),
            "shelves": [
                {
                    "title": say(shelf.title),
                    "small": shelf.small,
                    "tiles": [self._tile(tile, own.get(tile.site or "")) for tile in shelf.tiles],
                }
                for shelf in desk.shelves
            ],
            "buttons": [
                {"at": click.site, "lit": click.lit, "text": say(click.label)} for click in own.values() if click.label
            ],
        }

    def _tile(self, tile: Tile, click: Click | None) -> Json:
        return {
            "at": click and click.site,
            "lit": bool(click and click.lit),
            "name": self._words.say(tile.side.name),
            "svg": self._svg(tile.side.drawing),
            "size": tile.size,
            "badge": tile.badge and self._words.say(tile.badge),
            "good": tile.good,
        }

    def _link(self, screen: Screen) -> Json | None:
        """What a phone would get from the QR code."""
        code = next((part for part in screen.prompt.body if isinstance(part, Qr)), None)
        if code is None or screen.prompt.seat is None:
            return None
        return {"url": code.url, "text": self._words.say(message("hint.link", name=seat_name(screen.prompt.seat)))}

    def _hint(self, click: Click | None) -> Message:
        session = self._session
        if session.snapshot.screen.question and click is None:
            return message("hint.question")
        if click is None:
            return message("hint.place" if session.hands.top().piles.get(HAND) else "hint.buttons")
        if click.seat is None:
            return click.hint
        return message(
            "hint.theirs" if session.is_simulated(click.seat) else "hint.yours",
            name=seat_name(click.seat),
            hint=click.hint,
        )

    def _seat(self, seat: int, moving: bool) -> Json:
        return {
            "seat": seat,
            "name": self._words.say(seat_name(seat)),
            "mark": self._svg((seat_mark(seat, (0, 0), 8, SEAT_COLOURS[seat - 1]),)),
            "simulated": self._session.is_simulated(seat),
            "moving": moving,
        }

    def _to_svg(self, drawing: Drawing) -> str:
        return to_svg(drawing, self._words)

    def _paint(self, screen: Screen, language: Language) -> Json:
        frame = self._painter.in_language(language).paint(screen)
        return {"image": as_data_url(frame.image), "text": frame.text}
