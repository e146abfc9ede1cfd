"""The columns of an Endangered pack, and what to tell its owner about it."""

from collections.abc import Iterator, Mapping, Sequence

from companion.contract.names import pile_of
from companion.contract.pack import Pack, Problem, Row
from companion.contract.pack_form import Cell, CellScreens, Findings, PackForm, Table, duplicate_names
from companion.contract.prompt import Art, Icon, Prompt, message, seat_name, verbatim
from companion.games.endangered.mat import PAWN_READERS, PAWNS, SEAT_SLOTS
from companion.games.endangered.pack import HAND, NUMBERED, PARAGRAPHS, TRACKS, Contents, Deck, Does, survey
from companion.games.endangered.words import word

MOST_PLAYERS = len(SEAT_SLOTS)
MOST_CARDS = 2000  # ten times a real box; each needs a tag, and a place in a small computer's memory
BRING_CARDS = (Does.DRAW, Does.TRADE, Does.TAKE)  # only these turn over the draw pile, which feeds the discards
WORDED = (Does.OTHER, Does.LOSE)


def _value(cells: Mapping[str, str]) -> dict[str, Cell]:
    does = cells["square"]
    return {"value": Cell.NUMBER if does in NUMBERED else Cell.WORD if does == Does.LOSE else Cell.TEXT}


CARDS = Table(
    "cards",
    {"id": Cell.WORD, "deck": Cell.WORD, "name": Cell.TEXT, "copies": Cell.NUMBER, "picture": Cell.PICTURE},
    required=("id", "deck", "copies"),
)
SQUARES = Table(
    "squares",
    {"track": Cell.WORD, "number": Cell.NUMBER, "square": Cell.WORD, "value": Cell.TEXT, "reader": Cell.WORD},
    required=("track", "square", "value"),
    optional=True,
    varying=_value,
    numbered=True,
    numbered_within="track",
)
PAMPHLETS = Table(
    "pamphlets",
    {"id": Cell.WORD, "animal": Cell.TEXT, "country": Cell.TEXT, "picture": Cell.PICTURE}
    | {"equipment": Cell.WORDS, "remedies": Cell.WORDS}
    | dict.fromkeys(PARAGRAPHS, Cell.PROSE)
    | {"fact": Cell.TEXT},
    required=("id", "country", "equipment", "remedies"),
    optional=True,
)


def check(pack: Pack) -> Iterator[Problem]:
    """Yield the pack's mistakes and warnings."""
    findings = Findings()
    contents = survey(pack, findings)
    cards, squares = pack.tables.get("cards", ()), pack.tables.get("squares", ())
    yield from findings.problems
    yield from _unusable(contents, cards)
    yield from _locked_out(contents, cards)
    yield from _barren_tracks(squares)
    yield from _readers(squares)
    yield from _idle_values(squares)
    for deck in Deck:
        yield from duplicate_names((row for row in cards if row.cells["deck"] == deck), "name")
        if not any(problem.file == "cards.csv" for problem in findings.problems):  # or the counts mean little
            yield from _thin_deck(contents, deck)


def _unusable(contents: Contents, cards: Sequence[Row]) -> Iterator[Problem]:
    for row in cards:
        if row.cells["id"] == pile_of(PAWNS[1]):
            yield from row.error(f"the id {row.cells['id']!r} is the pawns' own. Choose another.").problems
    if sum(kind.copies for kind in contents.kinds.values()) > MOST_CARDS:
        yield Problem("cards.csv", None, f"it comes to more than {MOST_CARDS} cards. Lower the copies.")


def _locked_out(contents: Contents, cards: Sequence[Row]) -> Iterator[Problem]:
    """Warn of kinds with too few copies. With more players than pamphlets, any one may go to all the rest."""
    sharers = max(0, MOST_PLAYERS - len(contents.pamphlets))
    for row in cards:
        kind = contents.kinds.get(row.cells["id"])
        if kind is None or kind.id == kind.deck.wild:
            continue
        listing = sum(kind.id in pamphlet.kinds for pamphlet in contents.pamphlets.values())
        players = min(MOST_PLAYERS, listing + sharers) if listing or not contents.pamphlets else 0
        if 0 < kind.copies < players:
            yield row.warning(
                f"{players} players could tick {kind.id!r}, but its copies come to {kind.copies}, so one may be unable "
                f"to win. Give it {players} copies, list it in fewer pamphlets, or seat fewer players."
            )


def _thin_deck(contents: Contents, deck: Deck) -> Iterator[Problem]:
    copies = {kind.id: kind.copies for kind in contents.kinds.values() if kind.deck is deck}
    to_draw = max((square.number for square in contents.tracks[deck] if square.does is Does.DRAW), default=1)
    total, needed = sum(copies.values()), MOST_PLAYERS * HAND + to_draw
    if total < needed:
        players = (total - to_draw) // HAND
        enough = f"only {players} players" if players > 1 else "no game at all"
        cause = f"the {deck} deck's {total} cards are enough to deal and draw for {enough}"
        yield Problem("cards.csv", None, f"{cause}. Give it {needed} for {MOST_PLAYERS} players.", warning=True)
    if deck.wild not in copies and min(copies.values()) < MOST_PLAYERS:
        cause = f"the {deck} deck has no WILDs and few copies of some kinds, so a game may stall"
        yield Problem("cards.csv", None, f"{cause}. Add a row with the id {deck.wild}.", warning=True)


def _barren_tracks(squares: Sequence[Row]) -> Iterator[Problem]:
    for track in TRACKS:
        kinds = {row.cells["square"] for row in squares if row.cells["track"] == track}
        if kinds and kinds.isdisjoint(BRING_CARDS):
            cause = f"no square of the {track} track brings new cards, so a hand can hardly be completed"
            yield Problem("squares.csv", None, f"{cause}. Add some of: {', '.join(BRING_CARDS)}.", warning=True)


def _readers(squares: Sequence[Row]) -> Iterator[Problem]:
    first: dict[str, Row] = {}
    for row in squares:
        if not (reader := row.cells["reader"]):
            continue
        if reader not in PAWN_READERS:
            yield row.warning(f"{reader!r} is no pawn reader. Use track-1 to track-{len(PAWN_READERS)}, or none.")
        elif row.cells["track"] == "inner":
            yield row.warning("pawns are not sensed on the inner track. Leave the reader empty.")
        elif (other := first.setdefault(reader, row)) is not row:
            yield row.warning(f"{reader} is also under the square in row {other.line}. Give each its own reader.")


def _idle_values(squares: Sequence[Row]) -> Iterator[Problem]:
    plain = [does for does in Does if does not in NUMBERED + WORDED]
    for row in squares:
        if row.cells["value"] and row.cells["square"] in plain:
            yield row.warning(f"a {row.cells['square']!r} square has no use for a value. Leave it empty.")


def cell_screens(pack: Pack) -> Iterator[CellScreens]:
    untitled, squares = verbatim(""), pack.tables.get("squares", ())
    at_risk = {row.cells["value"] for row in squares if row.cells["square"] == Does.LOSE}
    for row in pack.tables.get("cards", ()):
        name, art = verbatim(row.cells["name"]), _art(row)
        texts = [word("read.held", name=name), message("enrol.pile-text", name=name)]
        texts += [word("risk.how", lost=name)] * (row.cells["id"] in at_risk)
        prompts = [Prompt(name), *(Prompt(untitled, (art, text)) for text in texts)]
        if row.cells["id"] in at_risk:
            loses = word("news.loses", die=word("news.die", rolled=5), name=seat_name(1), lost=name)
            prompts.append(Prompt(untitled, (loses,)))
        yield CellScreens(row, "name", tuple(prompts))
    for row in squares:
        if row.cells["square"] == Does.OTHER:
            yield CellScreens(row, "value", (Prompt(untitled, (Icon.WARNING, verbatim(row.cells["value"]))),))
    for row in pack.tables.get("pamphlets", ()):
        animal, country = verbatim(row.cells["animal"]), verbatim(row.cells["country"])
        both = Prompt(untitled, (_art(row), word("animal.how", name=animal, country=country)))
        yield CellScreens(row, "animal", (both,))
        yield CellScreens(row, "country", (Prompt(untitled, (_art(row), country)),))
        if fact := row.cells.get("fact"):
            yield CellScreens(row, "fact", (Prompt(animal, (_art(row), verbatim(fact))),))


def _art(row: Row) -> Art:
    return Art(row.cells["picture"] or "1F43E")


FORM = PackForm((CARDS, SQUARES, PAMPHLETS), check, cell_screens)
