"""This game on paper: the guide, the board, the cards, the pamphlets, the checklists and the pawns."""

from collections.abc import Sequence

from companion.contract.drawing import Ink, Line, Picture, Rect
from companion.contract.layout import Layout
from companion.contract.pack import Pack
from companion.contract.paper import WHITE, Cutouts, Group, Page, Print, Printable
from companion.contract.prompt import message
from companion.engine.printables import STOPWATCH, Step, guide, pawns, sticker_picture
from companion.games.endangered.art import artwork
from companion.games.endangered.art.artwork import DECK_COLOURS, LOOKS
from companion.games.endangered.box import filled
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.pack import Contents, Deck, Does, read_pack
from companion.games.endangered.print.board import board
from companion.games.endangered.print.cards import checklists, deck_of_cards, pamphlets
from companion.games.endangered.words import word

DIE, TROPHY, TAP = "1F3B2", "1F3C6", "1F446"
WILD, TENT = "2B50", "26FA"


def printables(pack: Pack, layout: Layout) -> Sequence[Printable]:
    contents = read_pack(filled(pack))
    paper, card = message("print.stock.paper"), message("print.stock.card")
    leaflets: list[Cutouts] = [pamphlets(contents)] if contents.pamphlets else []
    figures = pawns({seat: artwork.pawn(seat) for seat in SEAT_SLOTS})
    printables = (
        Printable(
            "guide",
            message("print.part.guide"),
            message("print.stock.guide"),
            [_guide(contents)],
            pack_texts=bool(leaflets),
        ),
        Printable("board", message("print.part.board"), paper, [board(contents, layout)]),
        Printable("cards", message("print.part.cards"), card, [deck_of_cards(contents, deck) for deck in Deck]),
        Printable("pamphlets", word("print.pamphlets"), card, leaflets, pack_texts=True),
        Printable("checklists", word("print.checklists"), word("print.checklists-stock"), [checklists(contents)]),
        Printable("pawns", message("print.part.pawns"), message("print.stock.pawns"), [figures]),
    )
    return [printable for printable in printables if printable.parts]


def _guide(contents: Contents) -> Page:
    colour = DECK_COLOURS[Deck.REMEDY]
    line, tick = Ink(None, colour, 0.5), Line(((-1.3, -0.2), (-0.2, 1.1), (2, -2)), Ink(None, "#d8433b", 0.8))
    row = (Rect((0, 0), (3.6, 3.6), line, 0.6), Line(((4, 0), (10, 0)), line))
    rows = (Group((-4, y), (*row, tick) if y else row) for y in (-6, 0, 6))
    steps: dict[str, Print] = {
        "choose": (Group((0, 0), (Rect((0, 0), (18, 22), Ink(WHITE, colour, 0.6), 2), *rows), degrees=-6),),
        "outer": (Group((-6, 1), artwork.pawn(1), 0.5), Picture((6.5, 4), DIE, 16)),
        "enter": (Picture((0, 0), LOOKS[Does.ENTER][1], 26),),
        "win": (Picture((0, 0), TROPHY, 26),),
    }
    notes = {
        "short": STOPWATCH,
        "wild": WILD,
        "swaps": LOOKS[Does.DISCARDS][1],
        "rivals": LOOKS[Does.JOIN][1],
        "lose": TENT,
        "tap": TAP,
    }
    pictured: dict[str, Print] = {name: (Picture((0, 0), code, 26),) for name, code in notes.items()}
    pictured["first"] = sticker_picture(colour)
    return guide(word("name"), word("guide.aim"), colour, artwork.cover(contents), _told(steps), _told(pictured))


def _told(pictures: dict[str, Print]) -> list[Step]:
    return [(picture, word(f"guide.{name}"), word(f"guide.{name}-text")) for name, picture in pictures.items()]
