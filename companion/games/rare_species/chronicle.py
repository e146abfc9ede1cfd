"""This game on the record's page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from companion.contract.drawing import SEAT_COLOURS, Drawing, Ink, Label, Rect, Shape, placed
from companion.contract.events import Ruling
from companion.contract.layout import Layout, place_name
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Message, seat_name, verbatim
from companion.engine.game import AnyGame
from companion.engine.record_view import RecordView, SeatSummary, Sketch
from companion.engine.turns import LastRound
from companion.games.rare_species import artwork, board
from companion.games.rare_species.notices import word
from companion.games.rare_species.own import filled
from companion.games.rare_species.pack import Animal, read_animals
from companion.games.rare_species.rules import (
    Action,
    Land,
    PutPawn,
    PutRight,
    Release,
    Roll,
    State,
    Step,
    Try,
    UnseenMiss,
    score,
)
from companion.games.rare_species.view import SeatView, View

MARK = Ink("#ff5a1f", artwork.INK, 2)
FAN_STEP_MM = 14


class RareSpeciesRecord(RecordView):
    def __init__(self, game: AnyGame, layout: Layout) -> None:
        super().__init__(game, layout)
        self._animals, self._layout = read_animals(filled(game.pack)), layout

    def sketch(self, view: View) -> Sketch:
        """A view counts the females and does not place them, so those in the middle are drawn as a fan."""
        shapes = list(self._in_the_open(view.seats, view.males, view.winners or (view.turn,)))
        back = artwork.card_back(is_male=False)
        for seat, owned in enumerate(view.seats, 1):
            shapes += [shape for cage in board.cages(seat).places[: owned.caged] for shape in self._at(cage, back)]
        if view.step is not Step.DEAL:
            shapes += _fan(back, sum(male is not None for male in view.males) - sum(s.caged for s in view.seats))
        return _sketch(tuple(shapes), view.seats, view.step, view.winners or (view.turn,))

    def reveal(self, state: State, homes: Mapping[Card, Place], marked: Card | None) -> Sketch:
        seats = [
            SeatView(
                board.corner(seat, len(state.players), state.house),
                player.pawn,
                len(player.caged),
                tuple(self._animals[species] for species in sorted(player.pairs)),
            )
            for seat, player in enumerate(state.players, 1)
        ]
        males = [None if species in state.paired else self._animals[species] for species in state.males]
        movers = score(state).winners if state.over else [state.turn]
        shapes = list(self._in_the_open(seats, males, movers))
        for card, place in female_places(state, homes).items():
            ring = (Rect((0, 0), (artwork.SQUARE_MM + 12,) * 2, MARK, 10),) if card == marked else ()
            shapes += self._at(place, (*ring, *self._art.pieces[card].front.drawing))
        return _sketch(tuple(shapes), seats, state.step, movers)

    def tell(self, before: State, action: Action, rulings: Sequence[Ruling]) -> Message:
        name = seat_name(before.turn)
        match action:
            case Roll(number):
                return word("tell.roll", name=name, number=number)
            case Land(space):
                return word("tell.land", name=name, male=self._name(before.males[space - 1]))
            case Try(female) if before.sought:
                her, him = self._name(female), self._name(before.sought)
                return word(f"tell.{rulings[0].rule}", name=name, female=her, male=him)
            case UnseenMiss():
                return word("tell.unseen-miss", name=name)
            case Release(female):
                return word("tell.release", name=name, female=self._name(female))
            case PutRight(female, seat):
                where = word("tell.cages", name=seat_name(seat)) if seat else word("tell.middle")
                return word("tell.put-right", female=self._name(female), where=where)
            case PutPawn(seat, None):
                return word("tell.pawn-corner", name=seat_name(seat))
            case PutPawn(seat, int(space)):
                return word("tell.pawn", name=seat_name(seat), place=place_name(board.GREENS[space - 1]))
            case LastRound():
                return word("tell.last-round")
        return word("tell.stop")

    def corrects(self, action: Action) -> bool:
        return isinstance(action, PutRight | PutPawn)

    def subject(self, before: State, action: Action) -> Card | None:
        return board.female(action.female) if isinstance(action, Try | Release | PutRight) else None

    def _in_the_open(
        self, seats: Sequence[SeatView], males: Sequence[Animal | None], movers: Sequence[Seat]
    ) -> Iterator[Shape]:
        for seat in movers:
            yield artwork.park_outline(self._layout, seat, Ink(None, SEAT_COLOURS[seat - 1], 6))
        for green, male in zip(board.GREENS, males, strict=False):  # fewer, while they are being dealt
            yield from self._at(green, artwork.card_front(male, is_male=True)) if male else ()
        places = [board.TRACK[owned.pawn - 1] if owned.pawn else owned.corner for owned in seats]
        for seat, (owned, place) in enumerate(zip(seats, places, strict=True), 1):
            yield from self._at(
                place, placed(artwork.pawn(seat), board.CORNER_SPREAD_MM[places[: seat - 1].count(place)])
            )
            yield from self._pairs(seat, owned.pairs)

    def _pairs(self, seat: Seat, pairs: Sequence[Animal]) -> Iterator[Shape]:
        park = self._art.sites[board.park(seat)]
        cards = (artwork.card_front(animal, is_male) for animal in pairs for is_male in (False, True))
        for card, (x, y) in zip(cards, park.spread, strict=False):
            yield from placed(card, (park.middle[0] + x, park.middle[1] + y), park.scale)

    def _at(self, place: Place, drawing: Drawing) -> Drawing:
        return placed(drawing, artwork.middle_of(self._layout, place))

    def _name(self, species: int) -> Message:
        return verbatim(self._animals[species].name)


def female_places(state: State, homes: Mapping[Card, Place]) -> dict[Card, Place]:
    """Where no reader has placed a female, she takes the first free place of her zone."""
    zones = board.zones(replace(state, step=Step.ROLL))  # as they were before the end, if it has come
    females = [card for card in board.FEMALES if card in zones and zones[card].places]
    places = {card: homes[card] for card in females if homes.get(card) in zones[card].places}
    for card in females:
        if card not in places:
            places[card] = next(place for place in zones[card].places if place not in places.values())
    return places


def _fan(back: Drawing, count: int) -> Iterator[Shape]:
    if not count:
        return
    yield Rect((0, 0), (250, 190), Ink("#f7d154", "#d9ae2b", 1), 10)
    for index in range(count):
        across = index - (count - 1) / 2
        yield from placed(back, (across * FAN_STEP_MM, across**2 * 0.6 - 26), 1.4)
    yield Label((0, 62), word("page.middle", count=count), 19, artwork.INK, 225)


def _sketch(pieces: Drawing, seats: Sequence[SeatView], step: Step, movers: Sequence[Seat]) -> Sketch:
    standings = tuple(
        SeatSummary(seat, len(owned.pairs), _note(owned), seat in movers and step is not Step.DEAL)
        for seat, owned in enumerate(seats, 1)
    )
    headline = word("winners") if len(movers) > 1 else word(f"page.{step}", name=seat_name(movers[0]))
    pairs = [len(owned.pairs) for owned in seats]
    if step is Step.OVER and len(movers) < pairs.count(max(pairs)):
        headline = word("page.by-cages", won=headline)
    return Sketch(pieces, headline, standings)


def _note(owned: SeatView) -> Message:
    pawn = word("page.beside", place=place_name(board.GREENS[owned.pawn - 1])) if owned.pawn else word("page.corner")
    return word("page.seat", pawn=pawn, caged=owned.caged)
