"""What the screen says when seats change, and when cards are led back to a game that is carried on."""

from collections.abc import Iterator

from companion.contract.game import Zone
from companion.contract.names import Card
from companion.contract.prompt import Icon, Message, Part, Pawns, Prompt
from companion.engine.seats import DropOut, Join, SeatChange, SitOut
from companion.games.endangered import mat
from companion.games.endangered.pack import Deck
from companion.games.endangered.rules.cards import DISCARDS, Holder
from companion.games.endangered.rules.state import Stage, State, Way
from companion.games.endangered.words import word


def reseat_advice(state: State, change: SeatChange) -> tuple[Part, ...]:
    """Return what to do with a seat's cards. A newcomer needs no notice, since their set-up begins at once."""
    if isinstance(change, Join):
        return ()
    picture = Icon.CARD if isinstance(change, SitOut | DropOut) else Pawns((change.seat,))
    return picture, word(f"seats.{change.choice}")


def packing_advice(state: State) -> Message:
    return word({Way.CLAIMS: "packing-claims", Way.FREE: "packing-free"}.get(state.way, "packing"))


def held(state: State) -> dict[Card, Zone]:
    """Return each card that is believed to be in a hand or among the discards. The top discard comes last."""
    return {
        card: _zone(state, holder, is_last=card == cards[-1])
        for holder, cards in state.cards.held.items()
        for card in cards
        if card
    }


def _zone(state: State, holder: Holder, is_last: bool) -> Zone:
    deck, seat = holder
    if seat == DISCARDS:
        text = word("sort.top" if is_last else "sort.under")
        return Zone(mat.discards(deck), prompt=Prompt(word("sort.discards"), (Icon.CARD, text)), face_up=True)
    name = "hand" if holder == state.hand(seat) else "aside"
    prompt = Prompt(word(f"sort.{name}"), (Pawns((seat,)), word("sort.face-down")), seat)
    return Zone(mat.hand(seat, deck), prompt=prompt)


def set_out(state: State) -> list[Prompt]:
    """Return the steps that follow the sorting: the piles, the cards that were never seen, and the pawns."""
    piles = Prompt(word("sort.piles"), (Icon.CARD, word("sort.piles-text")))
    return [piles, *_unseen(state), *_pawns(state)]


def _unseen(state: State) -> Iterator[Prompt]:
    """Yield a step for each hand that has cards which cannot be led back, and so are dealt again."""
    if state.way is Way.CLAIMS:
        yield Prompt(word("sort.deal"), (Icon.CARD, word("sort.deal-six")))
        return
    for seat in state.seats:
        for deck in Deck:
            if count := state.cards[Holder(deck, seat)].count(None):
                yield Prompt(word("sort.deal"), (word("sort.deal-text", count=count, deck=word(f"deck.{deck}")),), seat)


def _pawns(state: State) -> Iterator[Prompt]:
    """Yield where each pawn goes or, where squares are not followed, on which track."""
    for seat, player in enumerate(state.players, 1):
        if player.square:
            yield mat.pawn_prompt(seat, player.deck, player.square)
        elif seat not in state.gone:
            track = "enter" if player.stage is Stage.WAITING else player.deck
            yield Prompt(word("pawn.fix"), (Pawns((seat,)), word(f"sort.on-{track}")), seat)
