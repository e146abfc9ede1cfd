"""Things that people do which must change nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.contract.names import Card
from companion.games.endangered.soak.account import Account
from companion.games.endangered.soak.box import DECKS, WILDS
from companion.games.endangered.soak.onlooker import How, Move
from companion.games.endangered.soak.party import Party
from companion.games.endangered.soak.tapping import slot_for


def at_any_time(party: Party) -> None:
    ways: list[Callable[[Party], None]] = [Party.cut_the_power, _ask_why, _read_a_checklist, _tap_for_no_reason]
    party.chance.choice(ways)(party)


def before_a_card(party: Party, move: Move, step: str, kept: Sequence[Card]) -> None:
    """`kept`: cards of the right hand that a rule forbids this time."""
    slots = [f"{_other(move.deck)}-discards"]
    if move.how is not How.DEALT_BACK:  # any seat may have been dealt it
        slots += [f"seat-{player.seat}" for player in party.account.players if player.seat != move.taker]
    if party.has_tray and party.happens(0.3):
        party.tally["wrong_slots"] += 1
        _be_turned_away(party, move.card, party.chance.choice(slots))
        return
    right = {move.card, *_may_move(party.account, move, step)}.difference(kept)
    if party.account.has_shuffled(move.deck):  # which pile a card is in is then not always known
        right.update(party.account.piles[move.deck], party.account.discards[move.deck])
    heaps = [wrong for heap in (*_heaps(party.account), kept) if (wrong := [c for c in heap if c not in right])]
    party.tally["wrong_cards"] += 1
    _be_turned_away(party, party.chance.choice(party.chance.choice(heaps)), party.where_to_tap(slot_for(move)))


def tap_again(party: Party) -> None:
    if party.last_tap:
        party.tally["repeated_taps"] += 1
        party.tap_as_it_comes(*party.last_tap)


def claim_too_soon(party: Party) -> None:
    if early := [player for player in party.account.players if player.stage == "outer"]:
        party.step_up(seat := party.chance.choice(early).seat)
        party.choose("claim", f"seat-{seat}")
        if not party.has_a_notice() or not party.offered:
            party.room.dispute("A claim was heard from a player who has not been in.")


def _may_move(account: Account, move: Move, step: str) -> list[Card]:
    """The cards that would make a proper move in this step."""
    pile, discards, hand = account.piles[move.deck], account.discards[move.deck], account.mover.hand
    match step:
        case "deal" | "draw":
            return pile
        case "discard":
            return hand
        case "lose-wild":
            return account.of_kind(hand, WILDS[move.deck])
        case "rummage":
            return discards + hand
        case "trade":
            return pile + hand
        case "take" | "pass" | "join":
            return [card for player in account.company()[step == "take" :] for card in player.hand]
    return []


def _heaps(account: Account) -> list[list[Card]]:
    held = [cards for player in account.players for cards in player.cards.values()]
    return [*account.piles.values(), *account.discards.values(), *held]


def _other(deck: str) -> str:
    return DECKS[1 - DECKS.index(deck)]


def _be_turned_away(party: Party, card: Card, where: str) -> None:
    party.let_a_notice_pass()
    party.tap(card, where)
    while party.question:
        party.choose("no")
    if not party.has_a_notice():
        party.room.dispute(f"{card} had no business on {where}, and nothing was said.")


def _tap_for_no_reason(party: Party) -> None:
    """A card of the deck that the mover does not play with."""
    if not party.blurred:
        mover = party.account.mover
        party.tally["wrong_cards"] += 1
        card = party.chance.choice(party.account.box.decks[_other(mover.deck)])
        _be_turned_away(party, card, party.where_to_tap(f"seat-{mover.seat}"))


def _ask_why(party: Party) -> None:
    if "why" in party.menu():
        party.choose("why")
        for _ in party.offered[1:]:
            party.press("press next")
        party.press("press back")


def _read_a_checklist(party: Party) -> None:
    player = party.chance.choice(party.account.players)
    if len(player.on_paper) == len(DECKS) or "checklist" not in party.menu():
        return
    party.tally["checklists_read"] += 1
    party.step_up(player.seat)
    party.expect_seats(replace(party.seats, reader=player.seat))
    party.choose("checklist", f"seat-{player.seat}", "ready")
    if not party.room.screen.private:
        party.room.dispute("A checklist is shown on a screen that is not private.")
    party.press("press next")
    party.press("press back")
    if party.room.screen.prompt.title.id != "accessed.list":
        party.room.dispute("A checklist was read, and the table was not told.")
