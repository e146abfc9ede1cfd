"""What players at a virtual table do without being asked: they keep their lists, and their hands at six."""

from collections.abc import Iterator, Sequence

from companion.contract.events import Chose, Sent
from companion.contract.names import Card, Place
from companion.engine.demo import Carry, Notes, Tabletop
from companion.games.endangered import places
from companion.games.endangered.memory import Doing
from companion.games.endangered.pack import HAND, Contents, Deck
from companion.games.endangered.rules.state import SET_UP, Step, Way
from companion.games.endangered.sight import deck_of
from companion.games.endangered.view import View

ALL_AT_SIX = (Step.TURN, Step.ROLL, Step.ENTER, Step.SWITCH, Step.RISK, Step.OTHER, Step.LOSE_WILD, Step.OVER)


def jot(contents: Contents, view: View, notes: Notes, entered: Chose | Sent) -> Notes:
    """A player's own copy of what they tick, on the OLED or on their page."""
    if isinstance(entered, Sent):
        return notes if view.seats[entered.seat - 1].sealed else {**notes, entered.seat: entered.ticks}
    busy, kind = view.busy, entered.choice.removeprefix("tick-")
    if busy is None:
        choosing = view.step in SET_UP and entered.choice in ("screen", "paper", "phone")
        return {**notes, view.actor: ()} if choosing else notes
    note = notes.get(busy.seat, ())
    this_deck = [ticked for ticked in note if contents.kinds[ticked].deck is busy.deck]
    if busy.doing is Doing.HUSHING and busy.errand == "claim":
        note = [ticked for ticked in note if ticked not in this_deck]
    elif busy.doing is Doing.AGREEING and entered.choice == "yes":
        wrong, right = (option.id for option in view.options)
        note = [right if ticked == wrong else ticked for ticked in note]
    elif busy.doing is Doing.TICKING and kind in this_deck:
        note = [ticked for ticked in note if ticked != kind]
    elif busy.doing is Doing.TICKING and kind in contents.kinds and len(this_deck) < HAND:
        note = [*note, kind]
    return {**notes, busy.seat: note}


def tidy(view: View, top: Tabletop) -> list[Carry]:
    """Passed cards are picked up. And where a button has said that cards moved untapped, they do."""
    if view.way is not Way.FULL or view.step in (*SET_UP, Step.PASS, Step.JOIN):
        return []
    seats = range(1, len(view.seats) + 1)
    passed = [seat for seat in seats for _ in top.piles.get(places.passed_to(seat), ())]
    if passed:
        return [Carry(places.passed_to(seat), places.hand(seat, deck_of(view, seat))) for seat in passed]
    settled = [seat for seat in seats if view.step in ALL_AT_SIX or (view.step is Step.DRAW and seat != view.actor)]
    for seat in settled:
        for deck in Deck:
            hand = top.piles.get(places.hand(seat, deck), ())
            if len(hand) != HAND and (hand or deck is deck_of(view, seat)):
                return list(_to_six(top, places.hand(seat, deck), hand, deck))
    return [Carry(places.MIX, places.discards(view.deck))] if top.piles.get(places.MIX) else []


def _to_six(top: Tabletop, place: Place, hand: Sequence[Card], deck: Deck) -> Iterator[Carry]:
    """The newest cards are the ones that are thrown back."""
    yield from (Carry(place, places.discards(deck), card) for card in hand[HAND:])
    if sources := list(filter(top.piles.get, (places.MIX, places.draw_pile(deck), places.discards(deck)))):
        yield from [Carry(sources[0], place)] * (HAND - len(hand))
