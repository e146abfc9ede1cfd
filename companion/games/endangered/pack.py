"""What an Endangered pack must hold: its cards and, if somebody has typed them in, its squares and pamphlets."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property

from companion.contract.names import Card, Place, pile_of
from companion.contract.pack import Pack, Row
from companion.contract.pack_form import Findings, picture_in

HAND = 6
MOST_COPIES = 200
MOST_SQUARES = 999
PARAGRAPHS = ("about", "trip", "threats", "help")


class Deck(StrEnum):
    """One of the two decks. Each has its own track, so it names that too."""

    EQUIPMENT = "equipment"
    REMEDY = "remedy"

    @property
    def wild(self) -> str:
        return f"wild-{self}"


TRACKS = {"outer": Deck.EQUIPMENT, "inner": Deck.REMEDY}


class Does(StrEnum):
    """The kinds of square."""

    START = "start"
    NOTHING = "nothing"
    DRAW = "draw"
    MISS = "miss"
    AGAIN = "again"
    MOVE = "move"
    GO_TO = "go-to"
    OTHER = "other"
    DISCARDS = "discards"
    JOIN = "join"
    PASS = "pass"
    SWITCH = "switch"
    TAKE = "take"
    TRADE = "trade"
    LOSE_WILD = "lose-wild"
    ENTER = "enter"
    LOSE = "lose"


NUMBERED = (Does.DRAW, Does.MOVE, Does.GO_TO, Does.ENTER)  # their value is a number


@dataclass(frozen=True)
class Kind:
    """A kind of card, of which a deck has several copies."""

    id: str
    deck: Deck
    name: str
    copies: int
    picture: str

    @property
    def cards(self) -> list[Card]:
        return [f"{self.id}-{copy}" for copy in range(1, self.copies + 1)]


@dataclass(frozen=True)
class Square:
    does: Does
    number: int = 0  # of cards to draw or squares to move, or the square to go to; for ENTER, on the inner track
    text: str = ""  # the kind that is lost, or what `other` says
    reader: Place | None = None


@dataclass(frozen=True)
class Pamphlet:
    id: str
    animal: str
    country: str
    picture: str
    kinds: tuple[str, ...]  # of both decks
    paragraphs: tuple[str, ...]
    fact: str = ""  # short enough for the OLED


@dataclass(frozen=True, eq=False)
class Contents:
    """A pack, once it has been read."""

    kinds: Mapping[str, Kind]
    tracks: Mapping[Deck, Sequence[Square]]  # from square 1, clockwise; both are empty, or neither
    pamphlets: Mapping[str, Pamphlet]

    def kind(self, card: Card) -> Kind | None:
        return self.kinds.get(pile_of(card))

    def cards(self, deck: Deck) -> Sequence[Card]:
        return self._decks[deck]

    def allowed(self, pamphlet: str | None, deck: Deck) -> list[str]:
        """Return the kinds that may be ticked. With no pamphlet, any may."""
        listed = self.pamphlets[pamphlet].kinds if pamphlet else self.kinds
        return [kind for kind in listed if self.kinds[kind].deck is deck and kind != deck.wild]

    def numbers(self, deck: Deck, does: Does) -> list[int]:
        """Return the numbers of a track's squares of one kind."""
        return [number for number, square in enumerate(self.tracks[deck], 1) if square.does is does]

    @cached_property
    def _decks(self) -> Mapping[Deck, Sequence[Card]]:
        kinds = self.kinds.values()
        return {deck: tuple(card for kind in kinds if kind.deck is deck for card in kind.cards) for deck in Deck}


def read_pack(pack: Pack) -> Contents:
    findings = Findings()
    contents = survey(pack, findings)
    findings.raise_any()
    return contents


def survey(pack: Pack, findings: Findings) -> Contents:
    """Read a pack, going on past each mistake. A square that cannot be read is `nothing`, and a bad number 0."""
    cards = pack.tables.get("cards", ())
    kinds = _kinds(cards, findings)
    # A card's own mistake is not reported again wherever the card is named.
    doubtful = {row.cells.get("id", "") for row in cards} - kinds.keys()
    plain = {deck: _Plain(_plain(kinds, deck), doubtful) for deck in Deck}
    tracks = _tracks(pack.tables.get("squares", ()), plain[Deck.EQUIPMENT], findings)
    return Contents(kinds, tracks, _pamphlets(pack.tables.get("pamphlets", ()), plain, findings))


@dataclass(frozen=True)
class _Plain:
    """A deck's kinds, less its WILD."""

    ids: Sequence[str]
    doubtful: Collection[str]

    def lacks(self, kind: str) -> bool:
        return bool(self.ids) and kind not in self.ids and kind not in self.doubtful


def _kinds(rows: Sequence[Row], findings: Findings) -> dict[str, Kind]:
    kinds: dict[str, Kind] = {}
    for row in rows:
        kind, deck = findings.attempt("", _new_id, row, kinds), findings.attempt("", _one_of, row, "deck", list(Deck))
        if deck and kind.startswith("wild-") and kind != Deck(deck).wild:
            findings.in_row(row, f"{kind!r} is no WILD of this deck. Call it {Deck(deck).wild}.")
        copies = findings.attempt(0, _number, row, "copies", 1, MOST_COPIES)
        picture = findings.attempt("", picture_in, row)
        if kind and deck:
            kinds[kind] = Kind(kind, Deck(deck), row.cells.get("name", ""), copies, picture)
    for each in Deck:
        if len(_plain(kinds, each)) + len(rows) - len(kinds) < HAND:
            findings.in_file("cards.csv", f"it has too few kinds in the {each} deck. Give it {HAND} or more.")
    return kinds


def _tracks(rows: Sequence[Row], equipment: _Plain, findings: Findings) -> dict[Deck, list[Square]]:
    on: dict[Deck | None, list[Row]] = {None: []} | {deck: [] for deck in Deck}
    for row in rows:
        on[TRACKS.get(findings.attempt("", _one_of, row, "track", TRACKS))].append(row)
    astray = len(on[None])  # each of them may belong to either track
    lengths = {deck: len(on[deck]) + astray for deck in Deck}
    tracks = {
        deck: [
            findings.attempt(Square(Does.NOTHING), _square, row, deck, lengths, equipment)
            for row in _in_order(on[deck], astray, findings)
        ]
        for deck in Deck
    }
    outer = [row.cells.get("square") for row in on[Deck.EQUIPMENT] + on[None]]
    if rows and (outer.count(Does.START) != 1 or Does.ENTER not in outer):
        findings.in_file("squares.csv", "the outer track needs one start and at least one enter. Add or remove them.")
    if rows and not lengths[Deck.REMEDY]:
        findings.in_file("squares.csv", "the inner track has no squares. Add a row for each.")
    return tracks


def _in_order(rows: Sequence[Row], astray: int, findings: Findings) -> list[Row]:
    """Sort a track's rows by their numbers, since a spreadsheet may have sorted them by anything."""
    numbered: dict[int, Row] = {}
    unnumbered = []
    for row in rows:
        if (number := findings.attempt(0, _number, row, "number", 1, MOST_SQUARES)) in numbered:
            findings.in_row(row, f"row {numbered[number].line} is also square {number}. Give each its own number.")
        if not number or numbered.setdefault(number, row) is not row:
            unnumbered.append(row)
    missing = [str(number) for number in range(1, max(numbered, default=0)) if number not in numbered]
    if len(missing) > len(unnumbered) + astray:
        gap = f"the {rows[0].cells['track']} track has no square {', '.join(missing[:10])}"
        findings.in_file("squares.csv", f"{gap}. Number its squares from 1, leaving none out.")
    return [numbered[number] for number in sorted(numbered)] + unnumbered


def _square(row: Row, deck: Deck, lengths: Mapping[Deck, int], equipment: _Plain) -> Square:
    elsewhere = (Does.LOSE,) if deck is Deck.EQUIPMENT else (Does.START, Does.ENTER)
    does = Does(_one_of(row, "square", [does for does in Does if does not in elsewhere]))
    ranges = {
        Does.DRAW: (1, HAND),
        Does.MOVE: (-lengths[deck], lengths[deck]),
        Does.GO_TO: (1, lengths[deck]),
        Does.ENTER: (1, lengths[Deck.REMEDY] or MOST_SQUARES),
    }
    text = row.need("value") if does in (Does.OTHER, Does.LOSE) else ""
    if does is Does.LOSE and equipment.lacks(text):
        _one_of(row, "value", equipment.ids)
    number = _number(row, "value", *ranges[does]) if does in NUMBERED else 0
    return Square(does, number, text, row.cells.get("reader") or None)


def _pamphlets(rows: Sequence[Row], plain: Mapping[Deck, _Plain], findings: Findings) -> dict[str, Pamphlet]:
    pamphlets: dict[str, Pamphlet] = {}
    for row in rows:
        pamphlet, country = findings.attempt("", _new_id, row, pamphlets), findings.attempt("", row.need, "country")
        picture = findings.attempt("", picture_in, row)
        listed = _listed(row, "equipment", plain[Deck.EQUIPMENT], findings)
        listed += _listed(row, "remedies", plain[Deck.REMEDY], findings)
        paragraphs = tuple(text for column in PARAGRAPHS if (text := row.cells.get(column)))
        if pamphlet:
            animal, fact = row.cells.get("animal", ""), row.cells.get("fact", "")
            pamphlets[pamphlet] = Pamphlet(pamphlet, animal, country, picture, listed, paragraphs, fact)
    return pamphlets


def _plain(kinds: Mapping[str, Kind], deck: Deck) -> list[str]:
    return [kind.id for kind in kinds.values() if kind.deck is deck and kind.id != deck.wild]


def _listed(row: Row, column: str, plain: _Plain, findings: Findings) -> tuple[str, ...]:
    listed = tuple(dict.fromkeys(findings.attempt("", row.need, column).split()))
    for kind in filter(plain.lacks, listed):
        findings.in_row(row, f"{kind!r} cannot be among the {column}. Choose from: {', '.join(plain.ids)}.")
    if 0 < len(listed) < HAND:
        findings.in_row(row, f"a player could not tick {HAND} of these {column}. List {HAND} or more.")
    return listed


def _new_id(row: Row, taken: Collection[str]) -> str:
    if not re.fullmatch("[a-z0-9]+(-[a-z0-9]+)*", new := row.need("id")) or new in taken:
        raise row.error(f"the id {new!r} will not do. Give each row its own, in small letters, digits and hyphens.")
    return new


def _one_of(row: Row, column: str, known: Collection[str]) -> str:
    if (cell := row.need(column)) not in known:
        raise row.error(f"the {column} {cell!r} will not do here. Use one of: {', '.join(known)}.")
    return cell


def _number(row: Row, column: str, least: int, most: int) -> int:
    if not re.fullmatch("-?[0-9]{1,4}", cell := row.need(column)) or not least <= int(cell) <= most:
        raise row.error(f"the {column} {cell!r} will not do. Give a whole number from {least} to {most}.")
    return int(cell)
