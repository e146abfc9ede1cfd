"""This game on a virtual table."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.drawing import SEAT_COLOURS, Disc, Drawing, Ink, Rect, Shape
from companion.contract.game import Chance
from companion.contract.layout import Layout, place_name
from companion.contract.names import PAD, Card, Place, Seat
from companion.contract.pack import Pack
from companion.contract.prompt import seat_name, verbatim
from companion.engine.artwork import Artwork, Piece, Side, Site
from companion.engine.demo import Click, DemoBoard, Situation, Tabletop
from companion.engine.script import Hands
from companion.games.rare_species import artwork, cues
from companion.games.rare_species.artwork import PARK_MM, SPACE_MM, SQUARE_MM, middle_of
from companion.games.rare_species.board import (
    CORNER_SPREAD_MM,
    CORNERS,
    FEMALES,
    GREENS,
    MALES,
    SEATS,
    SLOTS,
    TRACK,
    park,
    pawn,
)
from companion.games.rare_species.notices import word
from companion.games.rare_species.pack import Animal, read_animals
from companion.games.rare_species.people import Company
from companion.games.rare_species.rules import Step
from companion.games.rare_species.script import lay_out
from companion.games.rare_species.view import View

RESTING_DIE = 5


class RareSpeciesBoard(DemoBoard):
    loose = True

    def __init__(self, pack: Pack, layout: Layout) -> None:
        super().__init__(box_artwork(pack, layout))
        self._animals, self._layout = read_animals(pack), layout

    def clicks(self, view: View, top: Tabletop, now: Situation) -> Sequence[Click]:
        return cues.cues(view, top, now)

    def draw(self, view: View) -> Drawing:
        """Marks the mover's park, and the male whose mate is sought."""
        if view.step is Step.DEAL:
            return ()
        shapes: list[Shape] = [
            artwork.park_outline(self._layout, seat, Ink(None, SEAT_COLOURS[seat - 1], 6))
            for seat in view.winners or [(view.verdict and view.verdict.seat) or view.turn]
        ]
        if view.winners and not any(view.males):  # a stopped game still has cards where it would go
            shapes += artwork.rosette(view.winners)
        if view.sought and view.mover.pawn:
            ink, index = Ink(SEAT_COLOURS[view.turn - 1]), view.mover.pawn - 1
            shapes += [
                Rect(middle_of(self._layout, GREENS[index]), (SQUARE_MM + 11, SQUARE_MM + 11), ink, 11),
                Disc(middle_of(self._layout, TRACK[index]), SPACE_MM / 2 + 2, Ink(None, ink.fill, 5)),
            ]
        return tuple(shapes)

    def pawns(self, view: View) -> dict[Card, Place]:
        seats = enumerate(view.seats, 1)
        return {pawn(seat): TRACK[owned.pawn - 1] if owned.pawn else owned.corner for seat, owned in seats}

    def dice(self, view: View | None) -> tuple[int]:
        return ((view and view.rolled) or RESTING_DIE,)

    def tidy(self, view: View, top: Tabletop, now: Situation) -> tuple[()]:
        return ()

    def lies_face_up(self, card: Card, place: Place, view: View | None) -> bool:
        return card not in FEMALES or (place == PAD and view is not None and view.step is Step.TRY)

    def lay_out(self, hands: Hands, chance: Chance, view: View) -> None:
        males = chance.sample(list(self._animals), view.size)
        lay_out(hands, males, chance.sample([species for species in self._animals if species in males], view.size))

    def robot(self, chance: Chance) -> Company:
        return Company(self._animals, chance)


def box_artwork(pack: Pack, layout: Layout) -> Artwork:
    def site(place: Place, size_mm: float) -> Site:
        return Site(middle_of(layout, place), (size_mm, size_mm), place_name(place))

    animals = read_animals(pack)
    sites = {place: site(place, SQUARE_MM) for place in SLOTS}
    sites |= {place: site(place, SPACE_MM + 6) for place in TRACK}
    sites |= {place: replace(site(place, SPACE_MM + 6), spread=CORNER_SPREAD_MM) for place in CORNERS}
    sites |= {park(seat): _park(layout, seat) for seat in SEATS}
    pieces = {card: _card(animals[species], card in MALES) for card, species in (MALES | FEMALES).items()}
    pieces |= {pawn(seat): _pawn(seat) for seat in SEATS}
    return Artwork(artwork.board(layout), sites, pieces, [animal.picture for animal in animals.values()])


def _park(layout: Layout, seat: Seat) -> Site:
    """Return a seat's park. Pairs lie two to a row, each card half over its mate."""
    cells = [(column * 38 - 19, row * 28.5 - 71) for row in range(6) for column in range(2)]
    spread = tuple((x + shift, y + shift / 2) for x, y in cells for shift in (-2.5, 2))
    return Site(artwork.park_middle(layout, seat), PARK_MM, word("park", name=seat_name(seat)), spread, 0.62)


def _card(animal: Animal, is_male: bool) -> Piece:
    sex = "male" if is_male else "female"
    front = Side(artwork.card_front(animal, is_male), word(f"face.{sex}", name=verbatim(animal.name)))
    return Piece(front, Side(artwork.card_back(is_male), word(f"back.{sex}")))


def _pawn(seat: Seat) -> Piece:
    side = Side(artwork.pawn(seat), word("face.pawn", name=seat_name(seat)))
    return Piece(side, side)
