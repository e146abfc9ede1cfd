"""An owner's own box: twelve pairs, each named or not. Also what stands in for a name or a picture that is blank."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.own_box import CardKind, NameSuggestion, OwnDeck, parse_suggestions, with_stand_ins
from companion.contract.pack import Pack, Row
from companion.contract.prompt import message
from companion.games.rare_species import board
from companion.games.rare_species.pack import Animal, read_animals
from companion.games.rare_species.rules import SPECIES, Species

PAW_PRINTS = "1F43E"
WILDLIFE = parse_suggestions(
    """Badger 1F9A1, Bat 1F987, Bear 1F43B, Beaver 1F9AB, Bee 1F41D, Beetle 1FAB2, Bison 1F9AC, Boar 1F417,
    Buffalo 1F403, Butterfly 1F98B, Camel 1F42B, Crab 1F980, Crocodile 1F40A, Deer 1F98C, Dodo 1F9A4-GREY,
    Dolphin 1F42C, Dove 1F54A, Duck 1F986, Eagle 1F985, Elephant 1F418, Fish 1F41F, Flamingo 1F9A9, Fox 1F98A,
    Frog 1F438, Goat 1F410, Hedgehog 1F994, Hippo 1F99B, Horse 1F40E, Jaguar 1F406, Kangaroo 1F998, Leopard 1F406,
    Lion 1F981, Lizard 1F98E, Llama 1F999, Monkey 1F412, Mouse 1F401, Octopus 1F419, Orangutan 1F9A7, Otter 1F9A6,
    Owl 1F989, Parrot 1F99C, Peacock 1F99A, Penguin 1F427, Rabbit 1F407, Raccoon 1F99D, Rhino 1F98F, Seal 1F9AD,
    Shark 1F988, Sloth 1F9A5, Snake 1F40D, Squirrel 1F43F, Swan 1F9A2, Turtle 1F422, Whale 1F40B, Wolf 1F43A,
    Zebra 1F993"""
)


@dataclass(frozen=True)
class Unnamed(Animal):
    """Its number is on no card, so the OLED points at the board instead."""


def filled(pack: Pack) -> Pack:
    return with_stand_ins(pack, "species", "name", "Pair {}", PAW_PRINTS)


def shown_animals(pack: Pack) -> dict[Species, Animal]:
    given = read_animals(pack)
    return {
        species: animal if given[species].name or given[species].picture else Unnamed(**vars(animal))
        for species, animal in read_animals(filled(pack)).items()
    }


class RareSpeciesEditor:
    decks: Sequence[OwnDeck] = ()
    question = message("rare-species.own.which")

    def blank(self) -> Sequence[CardKind]:
        return [CardKind(str(species)) for species in SPECIES]

    def card_kinds(self, pack: Pack) -> Sequence[CardKind]:
        shown = shown_animals(pack)
        return [_lot(species, animal, shown[species]) for species, animal in sorted(read_animals(pack).items())]

    def pack(self, lots: Sequence[CardKind]) -> Pack:
        cells = [{"number": lot.id, "name": lot.name, "picture": lot.picture, "fact": lot.note} for lot in lots]
        return Pack("My own box", {"species": tuple(Row("species.csv", n, row) for n, row in enumerate(cells, 2))})

    def suggestions(self, ours: Pack, deck: str) -> Sequence[NameSuggestion]:
        shipped = [NameSuggestion(animal.name, animal.picture, animal.fact) for animal in read_animals(ours).values()]
        by_id = {idea.id: idea for idea in (*WILDLIFE, *shipped) if idea.name}
        return [by_id[key] for key in sorted(by_id)]


def _lot(species: Species, given: Animal, shown: Animal) -> CardKind:
    cards = (
        (board.male(species), message("rare-species.own.male")),
        (board.female(species), message("rare-species.own.female")),
    )
    return CardKind(
        str(species), given.name, given.picture, given.fact, shown=shown.name, art=shown.picture, cards=cards
    )
