"""What a browser is sent. A piece is known by where it lies, and a face-down one by its back alone."""

from collections.abc import Iterator
from dataclasses import astuple
from functools import lru_cache
from typing import Any

from companion.contract.drawing import SEAT_COLOURS, Drawing, seat_mark
from companion.contract.layout import place_name
from companion.contract.names import PAD, Place
from companion.contract.prompt import Message, Screen, message, seat_name
from companion.contract.props import DIE, HAND, Site
from companion.contract.tunes import TUNES
from companion.packs.loading import builds
from companion.screens.painter import Painter
from companion.sim.demo.session import Session
from companion.station import words_for
from companion.web.assets import as_data_url
from companion.web.svg import to_svg

Json = dict[str, Any]

BESIDE_PAD_MM = 130
PILE_SHIFT_MM = 4


class Scenery:
    def __init__(self, session: Session) -> None:
        self._session = session
        layout = session.table.kit.layout
        self._words = words_for([session.door.box])
        self._painter = Painter(self._words, layout)
        self._svg, self._oled = lru_cache(256)(self._to_svg), lru_cache(1)(self._paint)
        x, y = layout.spots[PAD].x_mm, layout.spots[PAD].y_mm
        self._sites = {
            DIE: Site((x - BESIDE_PAD_MM, y), (76, 76), message("site.die")),
            PAD: Site((x, y), (104, 104), place_name(PAD), scale=1.7),
            HAND: Site((x + BESIDE_PAD_MM, y), (84, 84), message("site.hand"), scale=1.3),
            **session.props.sites,
        }

    def fixed(self) -> Json:
        """What stays the same for as long as the page is connected."""
        title = self._session.door.box.title
        return {
            "title": self._words.say(title.name),
            "board": self._svg(self._session.props.board),
            "sites": {
                place: {"middle": site.middle, "size": site.size, "name": self._words.say(site.name)}
                for place, site in self._sites.items()
            },
            "players": list(title.players),
            "builds": builds(),
            "tunes": {sound: [astuple(note) for note in notes] for sound, notes in TUNES.items()},
        }

    def now(self) -> Json:
        session = self._session
        view, table = session.view, session.table
        cues = [cue for cue in session.cues() if cue.lit]
        return {
            "build": table.kit.layout.build,
            "oled": self._oled(session.snapshot.screen),
            "public": session.snapshot.public(),
            "marks": self._svg(session.props.draw(view)) if view else "",
            "pieces": list(self._pieces()),
            "readers": {place: type(reading).__name__.lower() for place, reading in sorted(table.readings.items())},
            "die": session.props.die(view) if view else None,
            "cues": [cue.site for cue in cues if not session.is_simulated(cue.seat)],
            "hint": self._words.say(self._hint()),
            "seats": [
                self._seat(seat, any(cue.seat == seat for cue in cues)) for seat in range(1, len(session.pawns) + 1)
            ],
            "sounds": list(session.sounds),
        }

    def _pieces(self) -> Iterator[Json]:
        hands, pieces = self._session.hands, self._session.props.pieces
        piles = hands.top().piles
        for place, site in self._sites.items():
            for height, card in enumerate(piles.get(place, ())):
                side = pieces[card].front if card in hands.face_up else pieces[card].back
                x, y = site.spread[height] if height < len(site.spread) else (height * PILE_SHIFT_MM,) * 2
                yield {
                    "id": f"{place}/{height}",
                    "site": place,
                    "from": self._came_from(place, hands.moved_from.get(card)),
                    "middle": (site.middle[0] + x, site.middle[1] + y),
                    "scale": site.scale,
                    "name": self._words.say(side.name),
                    "svg": self._svg(side.drawing),
                }

    def _came_from(self, place: Place, source: Place | None) -> Place | None:
        return source if source in self._sites and source != place else None

    def _hint(self) -> Message:
        session = self._session
        cue = next((cue for cue in session.cues() if cue.lit), None)
        if session.snapshot.screen.question:
            return message("hint.question")
        if cue is None:
            return message("hint.place" if session.hands.top().piles.get(HAND) else "hint.buttons")
        if cue.seat is None:
            return cue.hint
        return message(
            "hint.theirs" if session.is_simulated(cue.seat) else "hint.yours", name=seat_name(cue.seat), hint=cue.hint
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

    def _paint(self, screen: Screen) -> Json:
        frame = self._painter.paint(screen)
        return {"image": as_data_url(frame.image), "text": frame.text}
