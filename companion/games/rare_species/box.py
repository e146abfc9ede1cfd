"""The box of twelve pairs of animals. Another game that is played with it imports this module and no other."""

from collections.abc import Sequence

from companion.contract.game import Face, Zone
from companion.contract.layout import Layout
from companion.contract.names import Card
from companion.contract.pack import Pack
from companion.contract.paper import Printable
from companion.contract.prompt import Art, Icon, Pawns, Prompt, seat_name, verbatim
from companion.engine.artwork import Artwork
from companion.engine.box import BoxKind
from companion.games.rare_species import board, facts
from companion.games.rare_species.board import female, male
from companion.games.rare_species.notices import word
from companion.games.rare_species.own import RareSpeciesEditor, filled, shown_animals
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.pack_check import FORM
from companion.games.rare_species.props import box_artwork
from companion.games.rare_species.sheets import sheets

__all__ = ["BLUE", "BOX", "PINK", "Animal", "female", "male", "pair_number", "shown_animals"]

BLUE = Zone("green", board.GREENS)  # the males' cards are blue, and lie on the green squares
PINK = board.MIDDLE  # the females' are pink, and lie on the yellow ones


def pair_number(card: Card) -> int:
    """Return the number, from 1 to 12, that a male and his mate share."""
    return board.MALES.get(card) or board.FEMALES[card]


class AnimalBox(BoxKind):
    """A male and a female of each of twelve species, and four pawns."""

    id = "rare-species"
    pack_form = FORM
    editor = RareSpeciesEditor()

    def artwork(self, pack: Pack, layout: Layout) -> Artwork:
        return box_artwork(filled(pack), layout)

    def printables(self, pack: Pack, layout: Layout) -> Sequence[Printable]:
        return [printable for printable in sheets(pack, layout) if printable.id in ("board", "cards", "parks")]

    def showcase(self, pack: Pack, card: Card) -> Prompt | None:
        species = board.species_of(card)
        return facts.showcase(shown_animals(pack)[species]) if species else None

    def faces(self, pack: Pack) -> Sequence[Face]:
        sexes = (("male", male, Icon.MALE), ("female", female, Icon.FEMALE))
        pawns = [
            Face(card, word("face.pawn", name=seat_name(seat)), (Pawns((seat,)),), word("notice.pawn"), board.TRACK[0])
            for card, seat in board.PAWNS.items()
        ]
        return [
            Face(
                card(species),
                word(f"face.{sex}", name=verbatim(animal.name)),
                (Art(animal.picture), sign),
                verbatim(animal.fact),
            )
            for species, animal in sorted(shown_animals(pack).items())
            for sex, card, sign in sexes
        ] + pawns


BOX = AnimalBox()
