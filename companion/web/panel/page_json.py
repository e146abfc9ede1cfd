"""A screen for the panel's page: the OLED's words, with its pictures in colour."""

from collections import Counter

from companion.contract.drawing import SEAT_COLOURS, Disc, Drawing, Ink, Label, Line, Picture, Rect, Shape, seat_mark
from companion.contract.layout import Layout, kind_of
from companion.contract.names import Place, Seat
from companion.contract.prompt import Art, Die, Icon, Map, Message, Part, Pawns, Qr, Scores, Screen, YesNo, as_typed
from companion.screens.painter import TUMBLING_DIE
from companion.screens.words import Words
from companion.web.pages import Json
from companion.web.svg import seat_label, to_svg

INK, SUN, SAND = "#2b2a26", "#ffb400", "#e4d7b4"
SQUARE_COLOURS = {"green": "#a9cf8b", "yellow": "#f3e39a"}
ICONS = {
    Icon.ARROW: "27A1",
    Icon.CARD: "1F3B4",
    Icon.CROSS: "274C",
    Icon.FEMALE: "2640",
    Icon.HOP: "1F463",
    Icon.MALE: "2642",
    Icon.PAD: "1F6DC",
    Icon.PARK: "1F3DE",
    Icon.TAP: "1F447",
    Icon.TICK: "2705",
    Icon.UNDO: "21A9",
    Icon.WARNING: "26A0",
}
CAGE: Drawing = (
    Rect((0, 0), (70, 70), Ink(None, INK, 5), 10),
    *(Line(((x, -35), (x, 35)), Ink(None, INK, 4)) for x in (-18, 0, 18)),
)
PIPS = (((-22, -22), (22, 22)), ((-22, 22), (22, -22)), ((-22, 0), (22, 0)))
SQUARE_MM = 44


def screen_json(screen: Screen, layout: Layout, words: Words) -> Json:
    def say(text: Message | None) -> str | None:
        return words.say(text) if text else None

    prompt, keys = screen.prompt, screen.keys
    return {
        "seat": seat_label(prompt.seat, words) if prompt.seat else None,
        "title": say(prompt.title),
        "parts": [_part(part, layout, words) for part in prompt.body],
        "bright": prompt.bright,
        "private": screen.private,
        "note": say(screen.note),
        "keys": {"prev": say(keys.pick), "next": say(keys.pick), "ok": say(keys.ok), "back": say(keys.back)},
        "picked": keys.picked,
        "ok_is_next": keys.ok_is_next,
    }


def _part(part: Part, layout: Layout, words: Words) -> Json:
    def drawn(drawing: Drawing, width: float = 100, height: float = 100) -> Json:
        return {"svg": to_svg(drawing, words), "size": [width, height]}

    match part:
        case Message():
            return {"text": words.say(part)}
        case Art(code):
            return drawn((Picture((0, 0), code, 100),))
        case Icon():
            return drawn(CAGE if part is Icon.CAGE else (Picture((0, 0), ICONS[part], 80),))
        case Die(number):
            return drawn(_die(number) if number else (Picture((0, 0), TUMBLING_DIE, 100),))
        case Pawns(seats):
            return drawn(tuple(_marks(seats, 0)), 50 * len(seats), 60)
        case Scores(points):
            marks = _marks(tuple(range(1, len(points) + 1)), -22)
            places = ((50 * at - 25 * (len(points) - 1), 25) for at in range(len(points)))
            counts = [Label(at, as_typed(str(count)), 40, INK, 48) for at, count in zip(places, points, strict=True)]
            return drawn((*marks, *counts), 50 * len(points))
        case Map():
            reach = [
                (abs(spot.x_mm), abs(spot.y_mm)) for place, spot in layout.spots.items() if _is_drawn(place, layout)
            ]
            return drawn(_map(layout, part), *(2 * (max(far) + SQUARE_MM) for far in zip(*reach, strict=True)))
        case YesNo(picked):
            return {"answer": picked}
        case Qr(url):
            import segno

            return {"code": segno.make_qr(url).svg_data_uri(light="#fff"), "url": url if url.startswith("http") else ""}


def _marks(seats: tuple[Seat, ...], y: float) -> list[Shape]:
    left = -25 * (len(seats) - 1)
    return [seat_mark(seat, (left + 50 * at, y), 19, SEAT_COLOURS[seat - 1]) for at, seat in enumerate(seats)]


def _die(number: int) -> Drawing:
    pips = [*(pip for pair in PIPS[: number // 2] for pip in pair), *[(0, 0)] * (number % 2)]
    return Rect((0, 0), (84, 84), Ink("#ffffff", INK, 4), 14), *(Disc(pip, 8, Ink(INK)) for pip in pips)


def _is_drawn(place: Place, layout: Layout) -> bool:
    return layout.spots[place].slot or kind_of(place) == "corner"


def _map(layout: Layout, wanted: Map) -> Drawing:
    """Return the table from above. A marked place is bright with a thick edge, and a line leads to it from a source."""

    def at(place: Place) -> tuple[float, float]:
        return layout.spots[place].x_mm, layout.spots[place].y_mm

    def square(place: Place, ink: Ink) -> Rect:
        return Rect(at(place), (SQUARE_MM, SQUARE_MM), ink, 7)

    corners = [at(place) for place in layout.spots if kind_of(place) == "corner"]
    width, height = (2 * far + SQUARE_MM for far in max(corners))
    shapes: list[Shape] = [Rect((0, 0), (width, height), Ink(None, SAND, 5), 24)]
    slots = [place for place, spot in layout.spots.items() if spot.slot]
    shapes += [square(place, Ink(SQUARE_COLOURS.get(kind_of(place), SAND))) for place in slots]
    if wanted.source:
        shapes.append(Line((at(wanted.source), at(wanted.marked[0])), Ink(None, INK, 7)))
        shapes.append(square(wanted.source, Ink("#ffffff", INK, 4, 5)))
    shapes += [square(place, Ink(SUN, INK, 8)) for place in wanted.marked]
    earlier: Counter[Place] = Counter()
    for seat, place in wanted.seats:
        (x, y), (row, column) = at(place), divmod(earlier[place], 2)  # seats that share a place spread out
        shapes.append(seat_mark(seat, (x + 36 * column, y + 36 * row), 22, SEAT_COLOURS[seat - 1]))
        earlier[place] += 1
    return tuple(shapes)
