"""This game on the record's page."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from companion.contract.drawing import Drawing, Ink, Label, Rect, Shape, placed
from companion.contract.events import Ruling
from companion.contract.layout import Layout, place_name
from companion.contract.names import Card, Place, Seat
from companion.contract.paper import INK
from companion.contract.prompt import Message, message, seat_name, verbatim
from companion.engine.game import AnyGame
from companion.engine.moves import place_cards
from companion.engine.record_view import RecordView, SeatSummary, Sketch
from companion.games.rare_species import artwork, board
from companion.games.rare_species.board import word
from companion.games.rare_species.pack import Animal, shown_animals
from companion.games.rare_species.rules import Action, Land, PutPawn, PutRight, Release, State, Step, Try, UnseenMiss
from companion.games.rare_species.screens.view import SeatView, View

FAN_STEP_MM = 14


class RareSpeciesRecord(RecordView):
    """Draws the board at each moment of a game, and tells each action in words."""

    def __init__(self, game: AnyGame, layout: Layout) -> None:
        super().__init__(game, layout)
        self._animals, self._layout = shown_animals(game.pack), layout

    def sketch(self, view: View) -> Sketch:
        """Return the game as the table sees it. A view only counts the females, so the middle is drawn as a fan."""
        back = artwork.card_back(is_male=False)
        seats = enumerate(view.seats, 1)
        caged = [cage for seat, player in seats for cage in board.cages(seat).places[: player.caged]]
        fan = _fan(back, view.in_middle) if view.step is not Step.DEAL and view.in_middle else ()
        return self._with_females(view, (*(shape for cage in caged for shape in self._at(cage, back)), *fan))

    def reveal(self, state: State, homes: Mapping[Card, Place], marked: Card | None) -> Sketch:
        zones = board.zones(state)
        females = {card: zones[card] for card in board.FEMALES if card in zones and zones[card].places}
        return self._with_females(self._game.view(state, None), tuple(self._draw(place_cards(females, homes), marked)))

    def tell(self, before: State, action: Action, rulings: Sequence[Ruling]) -> Message:
        name = seat_name(before.turn)
        match action:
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
        return super().tell(before, action, rulings)

    def corrects(self, action: Action) -> bool:
        return isinstance(action, PutRight | PutPawn)

    def subject(self, before: State, action: Action) -> Card | None:
        return board.female(action.female) if isinstance(action, Try | Release | PutRight) else None

    def _with_females(self, view: View, females: Drawing) -> Sketch:
        """Return all that lies in the open, with the unpaired females as they are given."""
        movers = view.winners or (view.turn,)
        standings = tuple(
            SeatSummary(seat, len(player.pairs), _note(player), seat in movers and view.step is not Step.DEAL)
            for seat, player in enumerate(view.seats, 1)
        )
        headline = word("winners") if len(movers) > 1 else word(f"page.{view.step}", name=seat_name(movers[0]))
        if view.step is Step.OVER and not view.winners:  # all have left
            headline, standings = message("play.over"), tuple(replace(each, moving=False) for each in standings)
        if view.won_by_cages:
            headline = word("page.by-cages", won=headline)
        outlines = (artwork.seat_highlight(self._layout, seat) for seat in movers)
        return Sketch((*outlines, *self._in_the_open(view), *females), headline, standings)

    def _in_the_open(self, view: View) -> Iterator[Shape]:
        for green, male in zip(board.GREENS, view.males, strict=False):  # fewer, while they are being dealt
            yield from self._at(green, artwork.card_front(male, is_male=True)) if male else ()
        places = [player.pawn_place for player in view.seats]
        for seat, (player, place) in enumerate(zip(view.seats, places, strict=True), 1):
            height = places[: seat - 1].count(place)
            yield from placed(artwork.pawn_figure(seat), self._art.sites[place].middle_of(height))
            yield from self._pairs(seat, player.pairs)

    def _pairs(self, seat: Seat, pairs: Sequence[Animal]) -> Iterator[Shape]:
        park = self._art.sites[board.park(seat)]
        cards = (artwork.card_front(animal, is_male) for animal in pairs for is_male in (False, True))
        for height, card in enumerate(cards):
            yield from placed(card, park.middle_of(height), park.scale)

    def _at(self, place: Place, drawing: Drawing) -> Drawing:
        return placed(drawing, artwork.middle_of(self._layout, place))

    def _name(self, species: int) -> Message:
        return verbatim(self._animals[species].name)


def _fan(back: Drawing, count: int) -> Iterator[Shape]:
    """Yield the females of the middle as a fan of backs, with their number."""
    yield Rect((0, 0), (250, 190), Ink("#f7d154", "#d9ae2b", 1), 10)
    for index in range(count):
        across = index - (count - 1) / 2
        yield from placed(back, (across * FAN_STEP_MM, across**2 * 0.6 - 26), 1.4)
    yield Label((0, 62), word("page.middle", count=count), 19, INK, 225)


def _note(player: SeatView) -> Message:
    """Return the line that says where a seat's pawn stands and how many females it has caged."""
    pawn = word("page.beside", place=place_name(board.GREENS[player.pawn - 1])) if player.pawn else word("page.corner")
    return word("page.seat", pawn=pawn, caged=player.caged)
