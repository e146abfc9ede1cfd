"""The printed board. It is paler than the screen's, to save ink, and follows an owner's layout more closely."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import combinations, pairwise
from math import atan2, degrees

from companion.contract.drawing import SEAT_COLOURS, Disc, Ink, Line, Picture, Point, Rect, seat_mark
from companion.contract.layout import Layout
from companion.contract.names import Seat
from companion.contract.paper import INK, WHITE, Board, Group, Mark, Paragraph, Print, Text, caption, tint
from companion.contract.prompt import Message, seat_name, verbatim
from companion.engine.printables import crowding, overlapping
from companion.games.endangered.art import artwork
from companion.games.endangered.art.artwork import CARD_MM, DECK_COLOURS, FACE_MM, GOLD, LOOKS, SLOT_MM, middle_of
from companion.games.endangered.art.rings import RINGS, square_middles, square_size
from companion.games.endangered.mat import DISCARD_SLOTS, MAT, PAWN_READERS, SEAT_SLOTS
from companion.games.endangered.pack import Contents, Deck, Does, Square
from companion.games.endangered.print.cards import picture_of
from companion.games.endangered.words import word

TRACK_GAP_MM = 10  # between the tracks, for the arrows
SHRINKS = (1, 0.9, 0.8, 0.7)  # how far squares give way, to stay over their readers


@dataclass(frozen=True)
class Track:
    deck: Deck
    middles: Sequence[Point]
    size: Point

    @property
    def boxes(self) -> dict[Message, Rect]:
        return {
            word(f"site.square-{self.deck}", number=number): Rect(middle, self.size, Ink())
            for number, middle in enumerate(self.middles, 1)
        }


def board(contents: Contents, layout: Layout) -> Board:
    stretch = _stretch(layout)
    tracks, astray = _tracks(contents, layout, stretch)
    slots = [*SEAT_SLOTS.values(), *DISCARD_SLOTS.values()]
    pitch_mm = min(_apart_mm(middle_of(layout, one), middle_of(layout, other)) for one, other in combinations(slots, 2))
    scale = min(1, *stretch, pitch_mm / (SLOT_MM + 2))
    boxes = {MAT.name(slot): Rect(middle_of(layout, slot), (SLOT_MM * scale,) * 2, Ink()) for slot in slots}
    for deck, slot in DISCARD_SLOTS.items():
        x, y = middle_of(layout, slot)
        for name, offset_mm in zip(("pile", "discards"), artwork.PILE_OFFSETS_MM, strict=True):
            pile = Rect((x - offset_mm * scale, y), (CARD_MM[0] * scale, CARD_MM[1] * scale), Ink())
            boxes[word(f"site.{name}", deck=word(f"deck.{deck}"))] = pile
    marks = (
        Group((-98 * stretch[0], 0), _emblem(), scale),
        *(Group(middle_of(layout, slot), _piles(deck), scale) for deck, slot in DISCARD_SLOTS.items()),
        *(Group(middle_of(layout, slot), _camp(seat), scale) for seat, slot in SEAT_SLOTS.items()),
        *(mark for track in tracks.values() for mark in _track(contents, track, stretch)),
        *_ways_in(contents, tracks),
    )
    squares = {name: box for track in tracks.values() for name, box in track.boxes.items()}
    return Board(marks, (*astray, *crowding(boxes | squares)))


def _apart_mm(one: Point, other: Point) -> float:
    return max(abs(one[0] - other[0]), abs(one[1] - other[1]))


def _stretch(layout: Layout) -> Point:
    """Return how much wider and taller this layout's ring of readers is than ours."""
    reach = RINGS[Deck.EQUIPMENT].reach
    across, down = (max(abs(middle_of(layout, place)[axis]) for place in PAWN_READERS) / reach[axis] for axis in (0, 1))
    return max(across, 0.25), max(down, 0.25)


def _tracks(contents: Contents, layout: Layout, stretch: Point) -> tuple[dict[Deck, Track], list[Message]]:
    """Stretch the screen's rings to the layout, and move squares exactly over their readers. Also return warnings."""
    across, down = stretch
    spots = {
        place: replace(spot, x_mm=round(spot.x_mm / across), y_mm=round(spot.y_mm / down))
        for place, spot in layout.spots.items()
    }
    between = [outer - inner for outer, inner in zip(*(RINGS[deck].reach for deck in Deck), strict=True)]
    tracks = {}
    for deck, unstretched in square_middles(contents, replace(layout, spots=spots)).items():
        middles = [(x * across, y * down) for x, y in unstretched]
        width, height = square_size(middles)
        size = min(width, between[0] * across - TRACK_GAP_MM), min(height, between[1] * down - TRACK_GAP_MM)
        tracks[deck] = Track(deck, middles, (max(1, size[0]), max(1, size[1])))
    outer, squares = tracks[Deck.EQUIPMENT], contents.tracks[Deck.EQUIPMENT]
    wanted = [
        middle_of(layout, square.reader) if square.reader in layout.spots and square.reader else middle
        for square, middle in zip(squares, outer.middles, strict=True)
    ]
    in_order = all(_apart_mm(*move) <= max(outer.size) for move in zip(outer.middles, wanted, strict=True))
    for shrink in SHRINKS:
        moved = Track(outer.deck, wanted, (outer.size[0] * shrink, outer.size[1] * shrink))
        if in_order and not overlapping(moved.boxes):
            return tracks | {outer.deck: moved}, []
    return tracks, [
        word("print.astray", number=number, reader=str(square.reader))
        for number, (square, middle, reader) in enumerate(zip(squares, outer.middles, wanted, strict=True), 1)
        if _apart_mm(middle, reader) > 1
    ]


def _track(contents: Contents, track: Track, stretch: Point) -> Iterator[Mark]:
    colour, size = DECK_COLOURS[track.deck], track.size
    if not track.middles:
        y = -RINGS[track.deck].reach[1] * stretch[1]
        yield caption((0, y), (300 * stretch[0], 16), word(f"mat.own-{track.deck}"), 10, colour)
        return
    scale = min(size[0] / FACE_MM[0], size[1] / FACE_MM[1], 1)
    loop = (*track.middles, track.middles[0])
    yield Line(loop, Ink(None, tint(colour, 0.45), 9 * scale))
    for number, (square, middle) in enumerate(zip(contents.tracks[track.deck], track.middles, strict=True), 1):
        fill = LOOKS[square.does][0]
        fill = WHITE if fill == artwork.PAPER else tint(fill, 0.6)
        yield Rect(middle, (size[0] - scale, size[1] - scale), Ink(fill, colour, 0.8 * scale), 4.5 * scale)
        yield Group(middle, _face(contents, track.deck, square, number, (size[0] / scale, size[1] / scale)), scale)
    for start, end in pairwise(loop):
        yield _arrow(start, end, 0.42 * scale, Ink(colour, WHITE, 1))


def _face(contents: Contents, deck: Deck, square: Square, number: int, size: Point) -> Print:
    colour, lost = DECK_COLOURS[deck], contents.kinds[square.text] if square.does is Does.LOSE else None
    corner = caption((6 - size[0] / 2, 5.5 - size[1] / 2), (9, 7), verbatim(str(number)), 5.5, colour)
    if square.does is Does.OTHER:
        return corner, caption((0, 3), (size[0] - 6, size[1] - 13), verbatim(square.text), 6)
    lines = artwork.square_lines(square, lost)
    words = [Paragraph(line, 7.2 if len(lines) == 1 else 6, bold=True) for line in lines]
    if square.does is Does.ENTER:
        words.append(Paragraph(word("print.leads-to", number=square.number), 4.2))
    text = Text((0, 14.5), (size[0] - 5, 15), tuple(words))
    if square.does is Does.DRAW:
        card = (
            Rect((0, 0), (14, 18), Ink(tint(colour, 0.3), colour, 0.6), 2),
            Disc((0, 0), 4.2, Ink(WHITE, colour, 0.4)),
        )
        places = (at - (square.number - 1) / 2 for at in range(square.number))
        step = min(6.5, 17 / square.number)
        return corner, text, *(Group((at * step, abs(at) - 4), card, degrees=at * step * 1.5) for at in places)
    middle = (0.5, -5.5)
    return corner, text, picture_of(contents, lost, middle, 25) if lost else Picture(middle, LOOKS[square.does][1], 25)


def _ways_in(contents: Contents, tracks: Mapping[Deck, Track]) -> Iterator[Mark]:
    """Draw an arrow wherever an ENTER lies beside the square that it leads to."""
    outer, inner = tracks[Deck.EQUIPMENT], tracks[Deck.REMEDY]
    for number in contents.numbers(Deck.EQUIPMENT, Does.ENTER):
        start, end = outer.middles[number - 1], inner.middles[contents.tracks[Deck.EQUIPMENT][number - 1].number - 1]
        if _apart_mm(start, end) < 1.6 * max(outer.size):
            yield _arrow(start, end, 1.1, Ink(GOLD, INK, 0.5))


def _arrow(start: Point, end: Point, scale: float, ink: Ink) -> Group:
    across, down = end[0] - start[0], end[1] - start[1]
    head = Line(((-4, -7), (5, 0), (-4, 7)), ink)
    return Group((start[0] + across / 2, start[1] + down / 2), (head,), scale, degrees(atan2(down, across)))


def _emblem() -> Print:
    colour = DECK_COLOURS[Deck.REMEDY]
    ring = (
        Group((0, -69), (Group((0, -34), (Picture((0, 0), animal, 22),), degrees=-45 * at),), degrees=45 * at)
        for at, animal in enumerate(artwork.ANIMALS)
    )
    return (
        Picture((0, -69), artwork.GLOBE, 48),
        *ring,
        caption((0, -14), (88, 19), word("name"), 15, colour),
        Rect((0, 60), (80, 104), Ink(None, tint(colour, 0.5), 0.8, dash_mm=2), 10),
        Picture((0, 54), "1F3B2", 28),
        caption((0, 74), (70, 10), word("print.dice"), 6.5, colour),
    )


def _piles(deck: Deck) -> Print:
    """Draw a deck's piles and slot, from the middle of the slot."""
    colour = DECK_COLOURS[deck]
    marks: list[Mark] = [
        Rect((-50, 0), (168, 104), Ink(None, tint(colour, 0.6), 0.8), 8),
        caption((-50, -41), (160, 14), word(f"deck.{deck}"), 10.5, colour),
        *_slot(colour),
        caption((0, 38), (58, 10), word("mat.touch"), 7),
    ]
    for name, offset_mm in zip(("draw-pile", "discard-pile"), artwork.PILE_OFFSETS_MM, strict=True):
        marks.append(Rect((-offset_mm, 0), CARD_MM, Ink(None, colour, 0.6, dash_mm=2), 4))
        marks.append(caption((-offset_mm, 38), (47, 10), word(f"mat.{name}"), 7))
    return tuple(marks)


def _slot(colour: str) -> Print:
    """Draw a slot, with rings where a card is touched down."""
    frame = Rect((0, 0), (SLOT_MM - 1.4, SLOT_MM - 1.4), Ink(tint(colour, 0.1), colour, 1.4), 7)
    return frame, *(Disc((0, 0), radius, Ink(None, tint(colour, 0.5), 0.8)) for radius in (11, 17))


def _camp(seat: Seat) -> Print:
    colour = SEAT_COLOURS[seat - 1]
    return (
        *_slot(colour),
        seat_mark(seat, (0, 0), 6.5, colour),
        caption((0, -37), (SLOT_MM, 13), seat_name(seat), 10),
        caption((0, 22.3), (44, 6), word("mat.touch"), 4.2),
    )
