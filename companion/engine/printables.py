"""The printed things that look alike in every game: a card's back, a pawn and the guide, and plain defaults."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import combinations

from companion.contract.drawing import SEAT_COLOURS, Disc, Drawing, Ink, Line, Picture, Point, Rect
from companion.contract.game import Face, HouseRule
from companion.contract.layout import Layout, place_name
from companion.contract.names import Seat
from companion.contract.paper import (
    FAINT,
    PAGE_MM,
    WHITE,
    Board,
    Cutouts,
    Group,
    Mark,
    Page,
    Paragraph,
    Print,
    Printable,
    Text,
    caption,
    tint,
)
from companion.contract.prompt import Art, Message, message, seat_name, verbatim
from companion.engine.artwork import CARD_MM, SQUARE_MM

STICKER_MM = 25
STICKER_ROOM_MM = 29  # a white sticker that lands anywhere on this white disc leaves no trace of where
DRIFT_MM = 4.5  # a back's plain border: a home printer lays the two sides up to 4 mm apart, and a cut strays too
PAWN_MM = (132, 28)
PAWN_SIDE_MM = 38
STOPWATCH = "23F1"  # for a guide's short game
SPEECH_BUBBLE = "1F4AC"
GREEN = "#2f7a45"
FOLD = Ink(None, FAINT, 0.2, dash_mm=1)


def _sticker_mark(colour: str) -> Print:
    """Return the circle that shows where a sticker goes. Its words are small enough for the sticker to hide."""
    return (
        Disc((0, 0), STICKER_ROOM_MM / 2, Ink(WHITE, colour, 0.7)),
        Disc((0, 0), 8, Ink(None, tint(colour, 0.45), 0.25, dash_mm=0.6)),
        caption((0, 0), (13, 8), message("print.sticker"), 2.8, tint(colour, 0.6)),
    )


def back_colour(colour: str) -> str:
    """Return the plain ground of the backs of a deck with this colour."""
    return tint(colour, 0.3)


def card_back(colour: str, ornament: Print) -> Print:
    """Return what is drawn on `back_colour`. It has no frame, which would show a printer's drift at the card's edge.

    The sticker is in the middle, and so over the reader whichever way round the card lies.
    """
    return (*ornament, *_sticker_mark(colour))


def sticker_picture(colour: str) -> Print:
    """Return a picture for the guide: a sticker, with its coil, on a card's back."""
    coil = (Disc((0, 0), radius, Ink(None, FAINT, 0.35)) for radius in (3.2, 4.2, 5.2))
    return (
        Rect((0, 0), (22, 22), Ink(back_colour(colour), colour, 0.6), 2),
        Disc((0, 0), 7.2, Ink(WHITE, colour, 0.6)),
        *coil,
    )


def write_in(middle: Point, width_mm: float) -> Line:
    """Return a line to write on."""
    x, y = middle
    return Line(((x - width_mm / 2, y), (x + width_mm / 2, y)), Ink(None, FAINT, 0.2))


def pawns(figures: Mapping[Seat, Drawing]) -> Cutouts:
    """Return strips that fold into tents, each with a seat's figure. A figure is up to 28 mm by 42."""
    return Cutouts(PAWN_MM, [_pawn(seat, figure) for seat, figure in figures.items()])


def _pawn(seat: Seat, figure: Drawing) -> Print:
    colour, across = SEAT_COLOURS[seat - 1], PAWN_MM[1]
    foot = PAWN_SIDE_MM + across / 2
    side = (
        Rect((0, 0), (across - 3, PAWN_SIDE_MM - 3), Ink(tint(colour, 0.14), colour, 0.6), 3),
        Group((0, -2), figure, 0.58),
        caption((0, 13.2), (22, 6), seat_name(seat), 4.2),
    )
    return (
        *(Line(((x, -across / 2), (x, across / 2)), FOLD) for x in (-PAWN_SIDE_MM, 0, PAWN_SIDE_MM)),
        Group((-PAWN_SIDE_MM / 2, 0), side, degrees=90),
        Group((PAWN_SIDE_MM / 2, 0), side, degrees=-90),
        Disc((foot, 0), STICKER_MM / 2, Ink(None, colour, 0.3, dash_mm=0.8)),
        caption((foot, 0), (18, 12), message("print.pawn-sticker"), 2.8, FAINT),
        caption((-foot, 0), (22, 16), message("print.pawn-glue"), 2.8, FAINT),
    )


def touch(one: Rect, other: Rect) -> bool:
    """Return whether two rectangles overlap."""
    return all(abs(one.middle[axis] - other.middle[axis]) < (one.size[axis] + other.size[axis]) / 2 for axis in (0, 1))


def overlapping(boxes: Mapping[Message, Rect]) -> list[tuple[Message, Message]]:
    """Return the names of each two rectangles that overlap."""
    return [
        (name, other_name) for (name, box), (other_name, other) in combinations(boxes.items(), 2) if touch(box, other)
    ]


def crowding(boxes: Mapping[Message, Rect]) -> tuple[Message, ...]:
    """Return a board's warning, if any of its squares run into each other."""
    pairs = overlapping(boxes)
    return tuple(message("print.crowded", one=one, other=other, count=len(pairs)) for one, other in pairs[:1])


Step = tuple[Print, Message, Message]  # a picture 24 mm square, a heading and a few sentences


def guide(
    name: Message, aim: Message, colour: str, cover: Sequence[str], steps: Sequence[Step], notes: Sequence[Step]
) -> Page:
    """Return a guide of four numbered steps, then seven notes. The first note has the page's whole width."""
    width, top = PAGE_MM[0], -PAGE_MM[1] / 2
    return Page(
        (
            *_banner(name, aim, colour, cover),
            *(mark for at, step in enumerate(steps) for mark in _step(at + 1, step, top + 46 + 23.5 * at, colour)),
            *(_note(note, (0, top + 140.5), (width - 1, 21), colour) for note in notes[:1]),
            *(
                _note(note, (98.5 * (at % 2 - 0.5), top + 168.3 + 32 * (at // 2)), (95, 30), colour)
                for at, note in enumerate(notes[1:])
            ),
        )
    )


def _banner(name: Message, aim: Message, colour: str, cover: Sequence[str]) -> Print:
    """Return the top of a guide: the game's name and aim, and up to three of its pictures."""
    y = 16.5 - PAGE_MM[1] / 2
    shown = [picture for picture in cover if picture][:3]
    title = (Paragraph(name, 12, colour, bold=True), Paragraph(aim, 4.2, above_mm=0.3))
    return (
        Rect((0, y), (PAGE_MM[0] - 1, 32), Ink(tint(colour, 0.1), colour, 0.6), 6),
        Text((-35, y - 0.5), (110, 29), title, centred=False),
        *(Picture((80 - 22 * at, y), picture, 25) for at, picture in enumerate(shown)),
    )


def _step(number: int, step: Step, y: float, colour: str) -> Iterator[Mark]:
    picture, heading, text = step
    yield Disc((-90, y), 5, Ink(colour))
    yield caption((-90, y), (8, 9), verbatim(str(number)), 6, WHITE)
    yield Group((-69, y), picture, 0.86)
    yield Text((21, y), (148, 22.5), (Paragraph(heading, 5, colour, bold=True), Paragraph(text, 4)), centred=False)


def _note(note: Step, middle: Point, size: Point, colour: str) -> Group:
    picture, heading, text = note
    words = (Paragraph(heading, 4.3, colour, bold=True), Paragraph(text, 3.6, above_mm=0.3))
    frame = Rect((0, 0), size, Ink(None, tint(colour, 0.45), 0.4), 4)
    body = Text((9.5, -0.2), (size[0] - 22, size[1] - 2.5), words, centred=False)
    return Group(middle, (frame, Group((10 - size[0] / 2, 0), picture, 0.66), body))


def plain_guide(
    name: Message, aim: Message, cover: Sequence[str], rules: Mapping[str, Message], house_rules: Sequence[HouseRule]
) -> Printable:
    """Return a guide for a game with none of its own: its rules in order, its house rules, and how to begin."""
    paragraphs = [
        Paragraph(message("print.guide.rule", number=rule, text=text), 5.5, above_mm=5) for rule, text in rules.items()
    ]
    for rule in house_rules:
        paragraphs.append(Paragraph(message("print.guide.house", name=rule.name), 5.5, GREEN, bold=True, above_mm=8))
        paragraphs.append(Paragraph(message("print.guide.house-text", text=rule.effect), 5, above_mm=1))
    first: Step = sticker_picture(GREEN), message("print.guide.first"), message("print.guide.first-text")
    help_: Step = (Picture((0, 0), SPEECH_BUBBLE, 26),), message("print.guide.help"), message("print.guide.help-text")
    marks = (
        *_banner(name, aim, GREEN, cover),
        Text((0, 2), (PAGE_MM[0] - 14, 174), tuple(paragraphs), centred=False, from_top=True),
        _note(first, (-49.25, 108), (95, 30), GREEN),
        _note(help_, (49.25, 108), (95, 30), GREEN),
    )
    return Printable("guide", message("print.part.guide"), message("print.stock.guide"), [Page(marks)])


def plain_printables(faces: Sequence[Face], layout: Layout) -> list[Printable]:
    """Return the cards of a box with no artwork of its own and, if the build has a tray, a board of named squares."""
    fronts = [_plain_front(face) for face in faces]
    cutouts = Cutouts(CARD_MM, fronts, [card_back(GREEN, ())] * len(faces), back_colour=back_colour(GREEN))
    cards = Printable("cards", message("print.part.cards"), message("print.stock.card"), [cutouts])
    squares = {
        place_name(place): Rect((spot.x_mm, spot.y_mm), SQUARE_MM, Ink(None, GREEN, 0.6), 6)
        for place, spot in layout.spots.items()
        if spot.slot and place in layout.wired
    }
    if not squares:
        return [cards]
    names = (caption(square.middle, (46, 20), name, 6, FAINT) for name, square in squares.items())
    board = Board((*squares.values(), *names), crowding(squares))
    return [Printable("board", message("print.part.board"), message("print.stock.paper"), [board]), cards]


def _plain_front(face: Face) -> Print:
    """Return a card's picture over its name. With no picture, the name fills the card."""
    if codes := [part.code for part in face.pictures if isinstance(part, Art) and part.code]:
        return Picture((0, -6), codes[0], 34), caption((0, 17), (44, 12), face.name, 6)
    return (caption((0, 0), (44, 44), face.name, 11),)
