"""Hands, checklists and discards laid face up, for an open record alone."""

from collections.abc import Iterator

from companion.contract.names import Card, Seat, pile_of
from companion.contract.prompt import verbatim
from companion.engine.record_view import CardRow, RowCard
from companion.games.endangered.notices import word
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.rules.cards import Held, Holder
from companion.games.endangered.rules.state import ChecklistMedium, State, Way

UNSEEN = RowCard(word("page.unseen"), "2753")


def of_seat(state: State, seat: Seat, marked: Card | None) -> tuple[CardRow, ...]:
    return *_hands(state, seat, marked), *_checklist(state, seat)


def of_discards(state: State, marked: Card | None) -> tuple[CardRow, ...]:
    """As many as make a row, the top one first."""
    piles = {deck: state.cards[Holder(deck)] for deck in Deck}
    return tuple(
        CardRow(word(f"page.discards.{deck}", count=len(pile)), _shown(state, pile[::-1][:HAND], marked))
        for deck, pile in piles.items()
        if pile
    )


def _hands(state: State, seat: Seat, marked: Card | None) -> Iterator[CardRow]:
    """Where only claims are checked, a hand is known only while it is set aside."""
    playing = state.player(seat).deck
    for deck in sorted(Deck, key=lambda deck: deck is not playing):
        held = state.cards[Holder(deck, seat)]
        if any(held) or (held and state.way is not Way.CLAIMS):
            yield CardRow(word("page.hand" if deck is playing else "page.aside"), _shown(state, held, marked))


def _checklist(state: State, seat: Seat) -> Iterator[CardRow]:
    keeping, corrections, kinds = state.player(seat).keeping, state.player(seat).corrections, state.pack.kinds
    for deck in Deck:
        held = {pile_of(card) for card in state.cards[Holder(deck, seat)] if card}
        ticked = [kinds[kind] for kind in state.ticked(seat, deck)]
        if ticked or keeping is ChecklistMedium.PAPER:
            kept = word(f"page.kept.{keeping if ticked else 'unentered'}")
            kept = word("page.corrections", note=kept, count=corrections) if corrections else kept
            title = word(f"page.checklist.{deck}", kept=kept)
            yield CardRow(title, tuple(RowCard(verbatim(kind.name), kind.picture, kind.id in held) for kind in ticked))


def _shown(state: State, held: Held, marked: Card | None) -> tuple[RowCard, ...]:
    def face_up(card: Card) -> RowCard:
        kind = state.pack.kinds[pile_of(card)]
        return RowCard(verbatim(kind.name), kind.picture, marked=card == marked)

    return tuple(face_up(card) if card else UNSEEN for card in held)
