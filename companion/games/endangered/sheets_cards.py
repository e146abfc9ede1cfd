"""The printed cards."""

from math import sin, tau

from companion.contract.drawing import Ink, Line, Picture, Point, Rect
from companion.contract.paper import Cutouts, Group, Mark, Print, caption
from companion.contract.prompt import verbatim
from companion.engine.printables import back_colour, card_back, write_in
from companion.games.endangered.artwork import CARD_MM, DECK_COLOURS
from companion.games.endangered.notices import word
from companion.games.endangered.own import LABEL
from companion.games.endangered.pack import Contents, Deck, Kind

WILD_FILL = "#fff6cf"


def deck_of_cards(contents: Contents, deck: Deck) -> Cutouts:
    """Blank cards fill the last sheet, to replace any that are lost.

    The kinds are spread over the sheets. Each sheet's back lands a little differently, and must not give a kind away.
    """
    kinds = [kind for kind in contents.kinds.values() if kind.deck is deck]
    spread = sorted(((copy + 0.5) / kind.copies, at) for at, kind in enumerate(kinds) for copy in range(kind.copies))
    fronts, back = [_front(contents, kinds[at]) for _, at in spread], _back(deck)
    spare = (*_frame(deck), write_in((0, 19), 30))
    return Cutouts(CARD_MM, fronts, [back] * len(fronts), (spare, back), back_colour(DECK_COLOURS[deck]))


def picture_of(contents: Contents, kind: Kind, middle: Point, size_mm: float) -> Mark:
    """The screen's stand-in is the same for every kind, so a number does better for those who cannot read yet."""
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
    """A compass for the equipment, and a wreath for the remedies. Both are the same either way up."""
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
