"""How a game lets an owner describe their own box on the device, with no files.

Such a box is a list of kinds of card. With no decks the list is fixed, and no two cards are alike. With decks each
kind is a pile of like cards, and the owner adds as many as the box has.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Protocol

from companion.contract.names import Card
from companion.contract.pack import Pack
from companion.contract.prompt import Message

DRAFT = "unfinished"  # an empty table, which a pack has for as long as piles are being added to it


@dataclass(frozen=True)
class NameSuggestion:
    """A name to pick from a list."""

    name: str
    picture: str
    note: str = ""
    special: str = ""  # the id of a pile that the rules know, such as the jokers. It is no kind, and keeps its name

    @property
    def id(self) -> str:
        return "-".join(self.name.lower().replace("'", "").split())


@dataclass(frozen=True)
class CardKind:
    """The cards that share a name. A blank name or picture is one that the owner has not given."""

    id: str
    name: str = ""
    picture: str = ""
    note: str = ""
    deck: str = ""
    copies: int = 0
    # The rest is worked out by `BoxEditor.card_kinds`, and not stored.
    shown: str = ""  # its name, or a number that stands in for it
    art: str = ""  # its picture, or a neutral one
    cards: tuple[tuple[Card, Message], ...] = ()  # if it is no pile: each, with how to ask for it while it has no name
    special: bool = False

    def named(self, suggestion: NameSuggestion) -> "CardKind":
        return replace(self, name=suggestion.name, picture=suggestion.picture, note=suggestion.note)


@dataclass(frozen=True)
class OwnDeck:
    """A deck that an owner fills with piles."""

    id: str
    name: Message
    least: int  # kinds, without which nobody could win
    too_few: Message  # says why


class BoxEditor(Protocol):
    """Turns one kind of box's packs into lists that an owner can edit, and back."""

    @property
    def decks(self) -> Sequence[OwnDeck]:
        """The decks that piles are added to, or none if the list of kinds is fixed."""

    @property
    def question(self) -> Message:
        """The title over the list of names."""

    def blank(self) -> Sequence[CardKind]:
        """Return the kinds that a new box begins with."""

    def card_kinds(self, pack: Pack) -> Sequence[CardKind]:
        """Return the kinds of card that a pack describes."""

    def pack(self, kinds: Sequence[CardKind], /) -> Pack:
        """Return the pack that describes these kinds of card."""

    def suggestions(self, shipped: Pack, deck: str, /) -> Sequence[NameSuggestion]:
        """Return the names for a deck's cards, in the order they are offered, given the shipped box's pack."""


NO_NAME = NameSuggestion("", "")


def is_draft(pack: Pack) -> bool:
    """Return whether piles are still being added to the pack."""
    return DRAFT in pack.tables


def as_draft(pack: Pack) -> Pack:
    return replace(pack, tables={**pack.tables, DRAFT: ()})


def parse_suggestions(listed: str) -> list[NameSuggestion]:
    """Return the names in a list such as `Tent 26FA, Sleeping bag 1F6CC`."""
    pairs = (entry.strip().rpartition(" ") for entry in listed.split(","))
    return [NameSuggestion(name, picture) for name, _, picture in pairs]


def with_stand_ins(pack: Pack, table: str, column: str, name: str, picture: str) -> Pack:
    """Fill a table's blank pictures, and its blank names with `name`, in which `{}` is the row's own number."""
    rows = []
    for position, row in enumerate(pack.tables.get(table, ()), 1):
        stand_ins = {column: name.format(row.cells.get("number", position)), "picture": picture}
        blanks = {key: value for key, value in stand_ins.items() if not row.cells.get(key)}
        rows.append(replace(row, cells={**row.cells, **blanks}) if blanks else row)
    return replace(pack, tables={**pack.tables, table: tuple(rows)}) if rows else pack
