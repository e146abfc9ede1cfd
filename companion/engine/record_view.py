"""A game on the record's page: its pictures, and its actions in words."""

from __future__ import annotations

from collections import Counter
from collections.abc import Container, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from companion.contract.drawing import Drawing, Ink, Label, Rect, Shape, placed
from companion.contract.events import Ruling
from companion.contract.layout import Layout
from companion.contract.names import PAD, Card, Place, Seat
from companion.contract.paper import INK, WHITE
from companion.contract.prompt import Message, as_typed, message, seat_name, verbatim
from companion.contract.result import Result
from companion.engine.moves import LegalMove, Press, Value, find_move, place_cards
from companion.engine.turns import LastRound, Stop

if TYPE_CHECKING:
    from companion.engine.game import AnyGame

MARK, MARK_MM = Ink("#ff5a1f", INK, 2), 69  # behind the card that a moment is about
FAN_MM, FAN_PITCH_MM = 180, 24  # the most from the first card of a fan to the last, and from one to the next


@dataclass(frozen=True)
class RowCard:
    """A card in a `CardRow`."""

    name: Message
    picture: str  # an OpenMoji code point
    ticked: bool = False  # on a list: the seat holds it
    marked: bool = False  # the moment is about this card


@dataclass(frozen=True)
class CardRow:
    """Cards or a list that have no place on the board, laid face up beside it."""

    title: Message
    cards: tuple[RowCard, ...]


@dataclass(frozen=True)
class SeatSummary:
    """How one seat stands."""

    seat: Seat
    points: int | None  # None: the game keeps no score
    note: Message
    moving: bool  # it is this seat's turn, or it has won
    card_rows: tuple[CardRow, ...] = ()


@dataclass(frozen=True)
class Sketch:
    """A game at one moment, as the page draws it."""

    pieces: Drawing  # over the board
    headline: Message
    standings: tuple[SeatSummary, ...]
    card_rows: tuple[CardRow, ...] = ()  # that are no seat's


class RecordView:
    """A game on the record's page. The default draws its zones, and tells each action as the move that made it."""

    def __init__(self, game: AnyGame, layout: Layout) -> None:
        self._game, self._art = game, game.info.box.artwork(game.pack, layout)
        self.board = self._art.board

    def sketch(self, view: Any) -> Sketch:
        """Return the game as the whole table may see it. Face-down cards are only counted, and drawn as a fan."""
        shown = dict(view.open_cards)
        fan = self._fan(view.hidden, shown) if view.hidden and view.begun else ()
        return _sketch((*self._draw(shown, None), *fan), view.result, view.turn if view.begun else None)

    def reveal(self, state: Any, homes: Mapping[Card, Place], marked: Card | None) -> Sketch:
        """Return the game with every card face up, for an open record alone. One with no home is drawn in its zone."""
        cards = self._draw(place_cards(self._game.zones(state), homes), marked)
        return _sketch(tuple(cards), self._game.result(state), state.turn)

    def caveat(self, state: Any, played_on: Layout) -> Message | None:
        """Return what `reveal` cannot know of this game."""
        return message("page.unplaced") if played_on.wired == {PAD} else None

    def tell(self, before: Any, action: Any, rulings: Sequence[Ruling]) -> Message:
        """Return an action in words."""
        if isinstance(action, LastRound | Stop):
            return message("page.told.stop" if isinstance(action, Stop) else "page.told.last-round")
        match self._move(before, action):
            case move, str(card):
                return message("page.told.tapped", name=seat_name(move.seat), card=self._art.pieces[card].front.name)
            case move, int(total):
                return message("page.told.rolled", name=seat_name(move.seat), number=total)
            case LegalMove(seat, Press(_, label)), _:
                return message("page.told.pressed", name=seat_name(seat), label=label)
        return verbatim(type(action).__name__)

    def tell_set_up(self, before: Any, after: Any) -> Message | None:
        """Return a step of set-up in words, or None if it needs no moment of its own."""
        return None

    def label(self, name: str) -> Message | None:
        """Return the words for a choice or question that evidence names, or None if its id will do."""
        return None

    def corrects(self, action: Any) -> bool:
        """Return whether an action rests on the table's word, where the referee saw nothing or believed otherwise."""
        return False

    def subject(self, before: Any, action: Any) -> Card | None:
        """Return the card that an action is about."""
        found = self._move(before, action)
        return found[1] if found and isinstance(found[1], str) else None

    def _move(self, before: Any, action: Any) -> tuple[LegalMove, Value] | None:
        return find_move(self._game.legal_moves(before), self._game.zones(before), action)

    def _fan(self, count: int, shown: Container[Card]) -> Iterator[Shape]:
        """Yield the backs of this many cards in the middle of the board, in the box's order, over their number."""
        cards = [card for card in self._game.zones(self._game.start()) if card not in shown][:count]
        pitch_mm = min(FAN_PITCH_MM, FAN_MM / count)
        for index, card in enumerate(cards):
            yield from placed(self._art.pieces[card].back.drawing, ((index - (len(cards) - 1) / 2) * pitch_mm, -20), 1)
        yield Rect((0, 36), (150, 30), Ink(WHITE, INK), 10)
        yield Label((0, 36), message("page.face-down", count=count), 16, INK, 140)

    def _draw(self, places: Mapping[Card, Place], marked: Card | None) -> Iterator[Shape]:
        heights = Counter[Place]()
        for card, place in places.items():
            if site := self._art.sites.get(place):
                ring = (Rect((0, 0), (MARK_MM, MARK_MM), MARK, 10),) if card == marked else ()
                drawing = (*ring, *self._art.pieces[card].front.drawing)
                yield from placed(drawing, site.middle_of(heights[place]), site.scale)
                heights[place] += 1


def _sketch(pieces: Drawing, result: Result, turn: Seat | None) -> Sketch:
    movers = result.winners if result.over else (turn,)
    seats = enumerate(result.points, 1)
    summaries = tuple(SeatSummary(seat, points, as_typed(""), seat in movers) for seat, points in seats)
    if result.over and len(result.winners) != 1:
        return Sketch(pieces, message("page.shared-win" if result.winners else "play.over"), summaries)
    if result.over:
        return Sketch(pieces, message("page.wins", name=seat_name(result.winners[0])), summaries)
    return Sketch(pieces, message("page.to-play", name=seat_name(turn)) if turn else message("page.set-up"), summaries)
