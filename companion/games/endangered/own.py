"""An owner's own box: sorted piles, and no squares or pamphlets. Also what stands in for a blank name or picture."""

from collections.abc import Sequence

from companion.contract.own_box import CardKind, NameSuggestion, OwnDeck, parse_suggestions, with_stand_ins
from companion.contract.pack import Pack, Row
from companion.games.endangered.notices import word
from companion.games.endangered.pack import HAND, MOST_COPIES, Deck

LABEL, PAW_PRINTS, STAR = "1F3F7", "1F43E", "2B50"
WILDS = {deck.wild for deck in Deck}
MORE = {
    Deck.EQUIPMENT: parse_suggestions(
        """Backpack 1F392, Books 1F4DA, Coat 1F9E5, Compass 1F9ED, Film 1F39E, First aid 1FA79, Food 1F96B,
        Fuel 26FD, Gloves 1F9E4, Hat 1F452, Helicopter 1F681, Jeep 1F699, Knife 1F52A, Lens 1F50D, Medicine 1F48A,
        Money 1F4B0, Plane 1F6E9, Recorder 1F399, Telescope 1F52D, Ticket 1F3AB,
        Tools 1F9F0, Water 1F4A7"""
    ),
    Deck.REMEDY: parse_suggestions(
        """Disease 1F9A0, Drought 1F3DC, Farming 1F69C, Fire 1F525, Fishing 1F3A3, Funds 1F4B0, Fur trade 1F9E5-FUR,
        Logging 1FAB5, Mining 26CF, Oil spills 1F6E2, Pet trade 1F99C-CAGED, Planting 1F331, Poison 2620,
        Predators 1F43A, Research 1F52C, Roads 1F6E3, Tourism 1F9F3, Towns 1F3D8, Treaties 1F91D, Zoos 1F992-PATCHED"""
    ),
}


def filled(pack: Pack) -> Pack:
    pack = with_stand_ins(pack, "cards", "name", "Pile {}", LABEL)
    return with_stand_ins(pack, "pamphlets", "animal", "Animal {}", PAW_PRINTS)


class EndangeredEditor:
    decks = tuple(OwnDeck(deck.value, word(f"own.{deck}"), HAND, word("own.too-few", least=HAND)) for deck in Deck)
    question = word("own.which")

    def blank(self) -> Sequence[CardKind]:
        return ()

    def card_kinds(self, pack: Pack) -> Sequence[CardKind]:
        return list(map(_lot, pack.tables.get("cards", ()), filled(pack).tables.get("cards", ())))

    def pack(self, lots: Sequence[CardKind]) -> Pack:
        return Pack("My own box", {"cards": tuple(_row(line, lot) for line, lot in enumerate(lots, 2))})

    def suggestions(self, ours: Pack, deck: str) -> Sequence[NameSuggestion]:
        shipped = [
            NameSuggestion(lot.name, lot.picture)
            for lot in self.card_kinds(ours)
            if lot.deck == deck and not lot.special
        ]
        by_id = {idea.id: idea for idea in (*MORE[Deck(deck)], *shipped) if idea.name}
        return [NameSuggestion("WILD", STAR, special=Deck(deck).wild), *(by_id[key] for key in sorted(by_id))]


def _lot(given: Row, shown: Row) -> CardKind:
    cells = given.cells
    return CardKind(
        cells["id"],
        cells.get("name", ""),
        cells.get("picture", ""),
        deck=cells["deck"],
        copies=int(cells["copies"]),
        shown=shown.cells["name"],
        art=shown.cells["picture"],
        special=cells["id"] in WILDS,
    )


def _row(line: int, lot: CardKind) -> Row:
    copies = str(min(lot.copies, MOST_COPIES))  # any beyond are played as extra copies
    return Row(
        "cards.csv", line, {"id": lot.id, "deck": lot.deck, "name": lot.name, "copies": copies, "picture": lot.picture}
    )
