"""Mistakes and interruptions, which must change nothing."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from companion.contract.names import Card
from companion.games.endangered.soak.model import DECKS, WILDS, Model
from companion.games.endangered.soak.table import How, Move
from companion.games.endangered.soak.tapping import slot_for
from companion.games.endangered.soak.users import Users


def at_any_time(users: Users) -> None:
    ways: list[Callable[[Users], None]] = [Users.cut_the_power, _ask_why, _read_a_checklist, _tap_for_no_reason]
    users.chance.choice(ways)(users)


def before_a_card(users: Users, move: Move, step: str, kept: Sequence[Card]) -> None:
    """Tap a wrong card, or use a wrong slot. `kept` are cards of the right hand that a rule forbids this time."""
    slots = [f"{_other(move.deck)}-discards"]
    if move.how is not How.DEALT_BACK:  # any seat may have been dealt it
        slots += [f"seat-{player.seat}" for player in users.model.players if player.seat != move.taker]
    if users.has_tray and users.happens(0.3):
        users.tally["wrong_slots"] += 1
        _be_turned_away(users, move.card, users.chance.choice(slots))
        return
    right = {move.card, *_may_move(users.model, move, step)}.difference(kept)
    if users.model.has_shuffled(move.deck):  # which pile a card is in is then not always known
        right.update(users.model.piles[move.deck], users.model.discards[move.deck])
    heaps = [wrong for heap in (*_heaps(users.model), kept) if (wrong := [c for c in heap if c not in right])]
    users.tally["wrong_cards"] += 1
    _be_turned_away(users, users.chance.choice(users.chance.choice(heaps)), users.where_to_tap(slot_for(move)))


def tap_again(users: Users) -> None:
    if users.last_tap:
        users.tally["repeated_taps"] += 1
        users.tap_as_it_comes(*users.last_tap)


def claim_too_soon(users: Users) -> None:
    if early := [player for player in users.model.playing if player.stage == "outer"]:
        users.step_up(seat := users.chance.choice(early).seat)
        users.choose("claim", f"seat-{seat}")
        if not users.has_a_notice() or not users.offered:
            users.room.dispute("A claim was heard from a player who has not been in.")


def _may_move(model: Model, move: Move, step: str) -> list[Card]:
    """Return the cards that would make a proper move in this step."""
    pile, discards, hand = model.piles[move.deck], model.discards[move.deck], model.mover.hand
    match step:
        case "deal" | "draw":
            return pile
        case "discard":
            return hand
        case "lose-wild":
            return model.of_kind(hand, WILDS[move.deck])
        case "rummage":
            return discards + hand
        case "trade":
            return pile + hand
        case "take" | "pass" | "join":
            return [card for player in model.company()[step == "take" :] for card in player.hand]
    return []


def _heaps(model: Model) -> list[list[Card]]:
    held = [cards for player in model.players for cards in player.cards.values()]
    return [*model.piles.values(), *model.discards.values(), *held]


def _other(deck: str) -> str:
    return DECKS[1 - DECKS.index(deck)]


def _be_turned_away(users: Users, card: Card, where: str) -> None:
    users.let_a_notice_pass()
    users.tap(card, where)
    while users.question:
        users.choose("no")
    if not users.has_a_notice():
        users.room.dispute(f"{card} had no business on {where}, and nothing was said.")


def _tap_for_no_reason(users: Users) -> None:
    """Tap a card of the deck that the mover does not play with."""
    if not users.blurred:
        mover = users.model.mover
        users.tally["wrong_cards"] += 1
        card = users.chance.choice(users.model.box.decks[_other(mover.deck)])
        _be_turned_away(users, card, users.where_to_tap(f"seat-{mover.seat}"))


def _ask_why(users: Users) -> None:
    if "why" in users.menu():
        users.choose("why")
        for _ in users.offered[1:]:
            users.press("press next")
        users.press("press back")


def _read_a_checklist(users: Users) -> None:
    player = users.chance.choice(users.model.playing)
    if len(player.on_paper) == len(DECKS) or "checklist" not in users.menu():
        return
    users.tally["checklists_read"] += 1
    users.step_up(player.seat)
    users.expect_seats(replace(users.seats, reader=player.seat))
    users.choose("checklist", f"seat-{player.seat}", "ready")
    if not users.room.screen.private:
        users.room.dispute("A checklist is shown on a screen that is not private.")
    users.press("press next")
    users.press("press back")
    if users.room.screen.prompt.title.id != "accessed.list":
        users.room.dispute("A checklist was read, and the table was not told.")
