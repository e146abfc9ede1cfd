"""The virtual table as JSON. A piece is known by where it lies, and a face-down one by its back alone."""

from collections.abc import Iterator, Sequence
from dataclasses import astuple
from functools import lru_cache, partial

from companion.config.builds import builds
from companion.contract.drawing import SEAT_COLOURS
from companion.contract.language import Language
from companion.contract.layout import place_name
from companion.contract.names import PAD, Seat
from companion.contract.prompt import Message, Qr, Screen, message, seat_name
from companion.contract.tunes import TUNES
from companion.engine.artwork import Site
from companion.engine.demo import DIE, HAND, Click, Tile
from companion.screens.painter import Painter
from companion.sim.demo.hands import Journey
from companion.sim.demo.session import Session
from companion.station import words_for
from companion.web.pages import Json
from companion.web.svg import oled_json, seat_label, to_svg

BESIDE_PAD_MM = 130


class TableJson:
    """Makes what a browser is sent of one session."""

    def __init__(self, session: Session) -> None:
        self._session = session
        layout = session.table.config.layout
        self._words = words_for([session.scenario.box])
        self._painter = Painter(self._words, layout)
        self._svg, self._oled = lru_cache(512)(partial(to_svg, words=self._words)), lru_cache(1)(self._paint)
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
        """Return what stays the same for as long as the page is connected."""
        info = self._session.scenario.box.game.info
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
        """Return everything that may change."""
        session = self._session
        view, table = session.view, session.table
        clicks = session.clicks()
        lit = [click for click in clicks if click.lit]
        return {
            "build": table.config.layout.build,
            "oled": self._oled(session.screen, session.snapshot.language),
            "link": self._link(session.screen),
            "public": session.snapshot.public(),
            "marks": self._svg(session.board.draw(view)) if view else "",
            "pieces": list(self._pieces()),
            "readers": {place: type(reading).__name__.lower() for place, reading in sorted(table.readings.items())},
            "journeys": [self._journey(journey) for journey in session.hands.journeys],
            "dice": session.board.dice(view),
            "lit": [click.site for click in lit if click.site in self._sites and not session.is_simulated(click.seat)],
            "panel": self._panel(clicks) if view else None,
            "hint": self._words.say(session.advice() or self._hint(lit[0] if lit else None)),
            "shortcuts": {name: self._words.say(message(f"shortcut.{name}")) for name in session.shortcuts()},
            "seats": [self._seat(seat, lit) for seat in session.seats],
            "sounds": list(session.sounds),
        }

    def _pieces(self) -> Iterator[Json]:
        hands, pieces, loose = self._session.hands, self._session.board.art.pieces, self._session.board.loose
        piles = hands.top().piles
        for place, site in self._sites.items():
            for height, card in enumerate(piles.get(place, ())[-(site.shows or 0) :]):
                side = pieces[card].front if card in hands.face_up else pieces[card].back
                source = hands.moved_from.get(card)
                yield {
                    "id": card if hands.is_pawn(card) else f"{place}/{height}",
                    "site": place,
                    "from": source if loose and source in self._sites and source != place else None,
                    "middle": site.middle_of(height),
                    "scale": site.scale,
                    "name": self._words.say(side.name),
                    "svg": self._svg(side.drawing),
                }

    def _journey(self, journey: Journey) -> Json:
        svg = self._svg(journey.side.drawing)
        return {"number": journey.number, "svg": svg, "faceUp": journey.is_face_up, "sites": journey.places}

    def _panel(self, clicks: Sequence[Click]) -> Json | None:
        """Return the panel of the visitor's seat that has something to do, or else of their first.

        A game with no secrets has one only for its buttons.
        """
        session, say = self._session, self._words.say
        seats = [*(click.seat for click in clicks if click.lit), *session.seats]
        seat = next((seat for seat in seats if seat in session.human_seats), None)
        own = {click.site: click for click in clicks if click.seat in (seat, None)}
        buttons = [{"at": each.site, "lit": each.lit, "text": say(each.label)} for each in own.values() if each.label]
        if (panel := session.board.seat_panel(session.view, session.hands.top(), seat)) is None:
            return {"buttons": buttons} if buttons else None
        return {
            "colour": seat and SEAT_COLOURS[seat - 1],
            "covers": panel.covers,
            "paragraphs": list(map(say, panel.paragraphs)),
            "rows": [
                {
                    "title": say(row.title),
                    "small": row.small,
                    "tiles": [self._tile(tile, own.get(tile.site or "")) for tile in row.tiles],
                }
                for row in panel.shelves
            ],
            "buttons": buttons,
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
        """Return the link in the screen's QR code, if it shows a seat's."""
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

    def _seat(self, seat: Seat, lit: Sequence[Click]) -> Json:
        simulated, moving = self._session.is_simulated(seat), any(click.seat == seat for click in lit)
        snapshot = self._session.snapshot
        away = "gone" if seat in snapshot.gone else "sitting-out" if seat in snapshot.sitting_out else None
        label = {**seat_label(seat, self._words), "away": away and self._words.say(message(f"page.{away}"))}
        return {**label, "seat": seat, "simulated": simulated, "moving": moving}

    def _paint(self, screen: Screen, language: Language) -> Json:
        return oled_json(screen, self._painter.in_language(language))
