"""Showing the companion a hand's six: for a claim, a recount, LOSE A WILD or the count when time is up."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Ruling
from companion.contract.names import Card
from companion.contract.prompt import Scores
from companion.games.endangered.soak.account import Player
from companion.games.endangered.soak.box import DECKS, REMEDY
from companion.games.endangered.soak.party import Party

MOST_ROUNDS = 8  # of all six, when some taps are missed


def claim(party: Party, player: Player, deck: str, at_enter: bool) -> list[Ruling]:
    """Returns the rulings that come before the claim's own."""
    opening = ["yes"] if at_enter and party.seating.way != "claims" else ["claim", f"seat-{player.seat}"]
    party.step_up(player.seat)
    party.choose(*opening)
    rulings = _copy_paper(party, player, deck)
    if party.goes_wrong(2):
        _tap_each(party, player, player.cards[deck][:3])
        party.cut_the_power() if party.happens(0.5) else party.press("press back")
        party.choose(*opening)
    six(party, player, deck)
    party.tally["false_claims"] += not party.account.has_six(player, deck)
    return rulings


def all_hands(party: Party) -> list[Ruling]:
    """E23: every hand but equipment that a claim has proved. Returns the rulings."""
    account, rulings = party.account, []
    party.tally["games_out_of_time"] += 1
    party.secrecy.show_only(())
    for player in account.players:
        for deck in (REMEDY,) if player.stage in ("waiting", "inner") else DECKS:
            if player.cards[deck]:
                _await_the_call(party, player)
                party.choose("count")
                rulings += [*_copy_paper(party, player, deck), Ruling("E23", player.seat)]
                six(party, player, deck)
            elif party.seating.way == "claims" and player.stage != "outer":
                _await_the_call(party, player)
                party.choose("not-drawn")
                rulings.append(Ruling("E23", player.seat))
    _read_the_scores(party)
    return rulings


def six(party: Party, player: Player, deck: str) -> None:
    """They cannot tell which tap was missed, so they go through them all again."""
    cards = party.chance.sample(player.cards[deck], len(player.cards[deck]))
    if party.goes_wrong(2):
        _slip(party, player, deck, cards)
    for _ in range(MOST_ROUNDS):
        _tap_each(party, player, cards)
        if party.question:
            if party.question != "six" or not party.blurred:
                party.room.dispute(f"Seat {player.seat} showed its own six, and was asked {party.question}.")
            party.choose("yes")
        if party.offered:
            return
    party.room.dispute(f"Seat {player.seat} has shown its six, and the count goes on.")


def _await_the_call(party: Party, player: Player) -> None:
    if party.addressed() != player.seat:
        party.room.dispute(f"Seat {player.seat}'s hand is the next to count, and is not asked for.")
    newsmaker = party.account.newsmaker
    party.expect_seats(replace(party.seats, actor=player.seat, caller=player.seat, newsmaker=newsmaker))


def _copy_paper(party: Party, player: Player, deck: str) -> list[Ruling]:
    if deck not in player.on_paper:
        return []
    party.choose("ready")
    ticks = [tick for tick in party.offered if tick.removeprefix("tick-") in player.wants[deck]]
    party.choose(*ticks, "done")
    player.on_paper = tuple(other for other in player.on_paper if other != deck)
    party.tally["papers_copied"] += 1
    return [Ruling("E2", player.seat)]


def _read_the_scores(party: Party) -> None:
    """With many players the screen has room for only the best."""
    party.let_a_notice_pass()
    scores = [party.account.collected(player) for player in party.account.players]
    each = [list(part.points) for part in party.room.screen.prompt.body if isinstance(part, Scores)]
    best = [count for message in party.messages() for name, count in message.values if name == "count"]
    if (each != [scores]) if each else (best != [max(scores)]):
        party.room.dispute(f"The scores are {scores}, and the screen gives {each or best}.")


def _tap_each(party: Party, player: Player, cards: Sequence[Card]) -> None:
    for card in cards:
        if not party.offered and not party.is_missed(card):
            party.tap(card, party.where_to_tap(f"seat-{player.seat}"))


def _slip(party: Party, player: Player, deck: str, cards: Sequence[Card]) -> None:
    """A card of the other deck or, where the referee can know, one that is borrowed to make up the six."""
    account, slot = party.account, party.where_to_tap(f"seat-{player.seat}")
    party.tally["wrong_cards"] += 1
    if party.blurred or party.seating.way == "claims" or party.happens(0.5):
        party.tap(party.chance.choice(account.box.decks[DECKS[1 - DECKS.index(deck)]]), slot)
        if not party.has_a_notice():
            party.room.dispute("A card of the other deck was counted with no complaint.")
        return
    borrowed = party.chance.choice([card for card in account.box.decks[deck] if card not in cards])
    for card in (*cards[1:], borrowed):
        party.tap(card, slot)
    if party.question != "six":
        party.room.dispute(f"Seat {player.seat} showed {borrowed}, which is not its own, and was not asked.")
    party.choose("no")
