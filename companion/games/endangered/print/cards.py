"""The printed cards, pamphlets and checklists."""

from collections.abc import Iterator
from math import ceil, sin, tau

from companion.contract.drawing import Ink, Line, Picture, Point, Rect
from companion.contract.paper import INK, QUARTER_MM, WHITE, Cutouts, Group, Mark, Paragraph, Print, Text, caption, tint
from companion.contract.prompt import verbatim
from companion.engine.printables import back_colour, card_back, write_in
from companion.games.endangered.art.artwork import CARD_MM, DECK_COLOURS
from companion.games.endangered.box import LABEL
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.pack import PARAGRAPHS, Contents, Deck, Kind, Pamphlet
from companion.games.endangered.words import word

WILD_FILL = "#fff6cf"
WHOLE_MM = (2 * QUARTER_MM[0], 2 * QUARTER_MM[1])
MOST_ON_A_QUARTER = 12  # kinds of one deck, with boxes that a child can tick
MOST_IN_A_COLUMN = 26
MOST_PICTURED = 10
LONGEST_PICTURED = 22  # letters: two short lines under a picture


def deck_of_cards(contents: Contents, deck: Deck) -> Cutouts:
    """Return a deck, with blank cards on the last sheet to replace any that are lost.

    The kinds are spread over the sheets. Each sheet's back lands a little differently, and must not give a kind away.
    """
    kinds = [kind for kind in contents.kinds.values() if kind.deck is deck]
    spread = sorted(((copy + 0.5) / kind.copies, at) for at, kind in enumerate(kinds) for copy in range(kind.copies))
    fronts, back = [_front(contents, kinds[at]) for _, at in spread], _back(deck)
    spare = (*_frame(deck), write_in((0, 19), 30))
    return Cutouts(CARD_MM, fronts, [back] * len(fronts), (spare, back), back_colour(DECK_COLOURS[deck]))


def picture_of(contents: Contents, kind: Kind, middle: Point, size_mm: float) -> Mark:
    """Return a kind's picture or, if it has none, its number, which helps those who cannot read yet."""
    if kind.picture != LABEL:
        return Picture(middle, kind.picture, size_mm)
    sign = str(list(contents.kinds).index(kind.id) + 1)
    return caption(middle, (size_mm, size_mm), verbatim(sign), size_mm * 0.65, DECK_COLOURS[kind.deck])


def _front(contents: Contents, kind: Kind) -> Print:
    return (
        *_frame(kind.deck, WILD_FILL if kind.id == kind.deck.wild else None),
        picture_of(contents, kind, (0, -3), 33),
        caption((0, 17.5), (36, 12), verbatim(kind.name), 5.4),
    )


def _frame(deck: Deck, fill: str | None = None) -> Print:
    colour, (width, height) = DECK_COLOURS[deck], CARD_MM
    return (
        Rect((0, 0), (width - 4.4, height - 4.4), Ink(fill, colour, 1), 3.5),
        caption((0, -21.2), (34, 4), word(f"deck.{deck}"), 2.7, colour),
    )


def _back(deck: Deck) -> Print:
    """Draw a compass for the equipment, or a wreath for the remedies. Both are the same either way up."""
    ink = Ink(DECK_COLOURS[deck])
    if deck is Deck.EQUIPMENT:
        points = ((0, 22.3), (40, 22), (90, 17.4), (140, 22))
        half = [
            Group((0, 0), (Line(((-2.6, -13.5), (0, -reach), (2.6, -13.5)), ink),), degrees=turn)
            for turn, reach in points
        ]
    else:
        edge = [(2.1 * sin(tau * step / 16), -14.4 - step) for step in range(9)]
        leaf = (Line((*edge, *((-x, y) for x, y in reversed(edge))), ink),)
        half = [Group((0, 0), leaf, degrees=turn) for turn in (-42, -21, 0, 21, 42)]
    return card_back(DECK_COLOURS[deck], tuple(Group((0, 0), tuple(half), degrees=turn) for turn in (0, 180)))


def pamphlets(contents: Contents) -> Cutouts:
    """Return the pamphlets. The front of each is for the outer track, and the back for the inner."""
    fronts, backs = ([_side(contents, one, deck) for one in contents.pamphlets.values()] for deck in Deck)
    return Cutouts(QUARTER_MM, fronts, backs)


def _side(contents: Contents, pamphlet: Pamphlet, deck: Deck) -> Print:
    colour, front = DECK_COLOURS[deck], deck is Deck.EQUIPMENT
    head_mm = 26 if front else 15
    y, text_top = head_mm / 2 - 55, head_mm - 53
    title = (
        Paragraph(verbatim(pamphlet.animal), 6.6 if front else 5, INK, bold=True),
        Paragraph(verbatim(pamphlet.country), 4.2 if front else 3.2, colour, bold=True),
    )
    story = _story(pamphlet, front, colour)
    return (
        Rect((0, y), (83, head_mm), Ink(tint(colour, 0.13)), 4),
        Picture((head_mm / 2 - 41, y), pamphlet.picture, head_mm),
        Text((head_mm / 2, y), (80 - head_mm, head_mm - 2), title, centred=False),
        Text((0, (text_top + 22) / 2), (81, 22 - text_top), story, centred=False, from_top=True),
        Rect((0, 39), (82.6, 32), Ink(None, colour, 0.4), 4),
        caption((0, 26), (78, 5), word(f"print.choose-{deck}"), 3.2, colour),
        *_choices(contents, contents.allowed(pamphlet.id, deck), (0, 41.5), (80, 25.5)),
    )


def _story(pamphlet: Pamphlet, front: bool, colour: str) -> tuple[Paragraph, ...]:
    """Return one side's paragraphs. If a column was blank, it is not known which is which, and they get no headings."""
    told = list(zip(PARAGRAPHS, pamphlet.paragraphs, strict=False))
    half, story = ceil(len(told) / 2), []
    for column, text in told[:half] if front else told[half:]:
        headed = len(told) == len(PARAGRAPHS) and column != PARAGRAPHS[0]
        if headed:
            story.append(Paragraph(word(f"print.{column}"), 4, colour, bold=True, above_mm=2))
        story.append(Paragraph(verbatim(text), 3.8 if front else 4.1, above_mm=0.3 if headed else 2))
    return tuple(story)


def _choices(contents: Contents, kinds: list[str], middle: Point, box: Point) -> Iterator[Mark]:
    """Draw the kinds as pictures over names or, if they are many or long, as names alone."""
    names = [contents.kinds[kind].name for kind in kinds]
    if len(names) > MOST_PICTURED or max(map(len, names)) > LONGEST_PICTURED:
        yield Text(middle, box, (Paragraph(verbatim(", ".join(names)), 3.2),))
        return
    columns = ceil(len(kinds) / 2)
    for row, part in enumerate((kinds[:columns], kinds[columns:])):
        for column, kind in enumerate(contents.kinds[kind] for kind in part):
            x = middle[0] + (column - (len(part) - 1) / 2) * box[0] / columns
            y = middle[1] + (row - 0.5) * box[1] / 2
            yield picture_of(contents, kind, (x, y - 2.3), 9)
            yield caption((x, y + 3.6), (box[0] / columns - 0.8, 5.3), verbatim(kind.name), 2.6)


def checklists(contents: Contents) -> Cutouts:
    """Return a checklist for each seat. A pack with many kinds takes a whole sheet for each."""
    most = max(len(contents.allowed(None, deck)) for deck in Deck)
    size = QUARTER_MM if most <= MOST_ON_A_QUARTER else WHOLE_MM
    return Cutouts(size, [tuple(_checklist(contents, size, most))] * len(SEAT_SLOTS))


def _checklist(contents: Contents, size: Point, most: int) -> Iterator[Mark]:
    width, top = size[0] - 8, -size[1] / 2
    yield caption((0, top + 7), (width, 8), word("print.checklist"), 6)
    for side, blank in ((-1, "me"), (1, "animal")):
        x = side * (width / 4 + 0.5)
        yield Text((x, top + 16), (width / 2 - 2, 4), (Paragraph(word(f"print.{blank}"), 3),), centred=False)
        yield write_in((x, top + 18.3), width / 2 - 2)
    columns = ceil(most / MOST_IN_A_COLUMN)
    rows = ceil(most / columns)
    cell = ((width / 2 - 1) / columns, min(12, (size[1] - 33) / rows))
    for side, deck in zip((-1, 1), Deck, strict=True):
        x, colour = side * (width / 4 + 0.5), DECK_COLOURS[deck]
        yield Rect((x, top + 24.6), (width / 2 - 1, 8.4), Ink(tint(colour, 0.15)), 2)
        heading = (Paragraph(word(f"deck.{deck}"), 3.3, colour, bold=True), Paragraph(word("print.tick"), 2.7))
        yield Text((x, top + 24.6), (width / 2 - 3, 7.6), heading)
        for at, kind in enumerate(contents.kinds[kind] for kind in contents.allowed(None, deck)):
            left, y = x + (at // rows - columns / 2) * cell[0], top + 29.5 + (at % rows + 0.5) * cell[1]
            yield Rect((left + 3.6, y), (5.6, 5.6), Ink(WHITE, colour, 0.45), 1)
            yield picture_of(contents, kind, (left + 11.5, y), min(8.4, cell[1]))
            name = (Paragraph(verbatim(kind.name), 3.4),)
            yield Text((left + (cell[0] + 16.5) / 2, y), (cell[0] - 16.5, cell[1] - 0.4), name, centred=False)
