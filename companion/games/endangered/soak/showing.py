"""Showing the companion a hand's six: for a claim, a recount, LOSE A WILD or the count when time is up."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Ruling
from companion.contract.names import Card
from companion.contract.prompt import Scores
from companion.games.endangered.soak.model import DECKS, REMEDY, Player
from companion.games.endangered.soak.users import Users

MOST_ROUNDS = 8  # of all six, when some taps are missed


def claim(users: Users, player: Player, deck: str, at_enter: bool) -> list[Ruling]:
    """Make a claim, and return the rulings that come before its own."""
    opening = ["yes"] if at_enter and users.seating.way != "claims" else ["claim", f"seat-{player.seat}"]
    users.step_up(player.seat)
    users.choose(*opening)
    rulings = _copy_paper(users, player, deck)
    if users.goes_wrong(2):
        _tap_each(users, player, player.cards[deck][:3])
        users.cut_the_power() if users.happens(0.5) else users.press("press back")
        users.choose(*opening)
    six(users, player, deck)
    users.tally["false_claims"] += not users.model.has_six(player, deck)
    return rulings


def all_hands(users: Users) -> list[Ruling]:
    """Count every hand but equipment that a claim has proved (E23), and return the rulings."""
    model, rulings = users.model, []
    users.tally["games_out_of_time"] += 1
    users.secrecy.show_only(())
    for player in model.in_the_game:
        for deck in (REMEDY,) if player.stage in ("waiting", "inner") else DECKS:
            if player.cards[deck]:
                _await_the_call(users, player)
                users.choose("count")
                rulings += [*_copy_paper(users, player, deck), Ruling("E23", player.seat)]
                six(users, player, deck)
            elif users.seating.way == "claims" and player.stage != "outer":
                _await_the_call(users, player)
                users.choose("not-drawn")
                rulings.append(Ruling("E23", player.seat))
    _read_the_scores(users)
    return rulings


def six(users: Users, player: Player, deck: str) -> None:
    """Tap a hand's six. Players cannot tell which tap was missed, so they go through them all again."""
    cards = users.chance.sample(player.cards[deck], len(player.cards[deck]))
    if users.goes_wrong(2):
        _slip(users, player, deck, cards)
    for _ in range(MOST_ROUNDS):
        _tap_each(users, player, cards)
        if users.question:
            if users.question != "six" or not users.blurred:
                users.room.dispute(f"Seat {player.seat} showed its own six, and was asked {users.question}.")
            users.choose("yes")
        if users.offered:
            return
    users.room.dispute(f"Seat {player.seat} has shown its six, and the count goes on.")


def _await_the_call(users: Users, player: Player) -> None:
    if users.addressed() != player.seat:
        users.room.dispute(f"Seat {player.seat}'s hand is the next to count, and is not asked for.")
    newsmaker = users.model.newsmaker
    users.expect_seats(replace(users.seats, actor=player.seat, caller=player.seat, newsmaker=newsmaker))


def _copy_paper(users: Users, player: Player, deck: str) -> list[Ruling]:
    if deck not in player.on_paper:
        return []
    users.choose("ready")
    ticks = [tick for tick in users.offered if tick.removeprefix("tick-") in player.wants[deck]]
    users.choose(*ticks, "done")
    player.on_paper = tuple(other for other in player.on_paper if other != deck)
    users.tally["papers_copied"] += 1
    return [Ruling("E2", player.seat)]


def _read_the_scores(users: Users) -> None:
    """Check the scores on the screen. With many players it has room for only the best."""
    users.let_a_notice_pass()
    scores = [users.model.collected(player) for player in users.model.players]
    each = [list(part.points) for part in users.room.screen.prompt.body if isinstance(part, Scores)]
    best = [count for message in users.messages() for name, count in message.values if name == "count"]
    if (each != [scores]) if each else (best != [max(scores)]):
        users.room.dispute(f"The scores are {scores}, and the screen gives {each or best}.")


def _tap_each(users: Users, player: Player, cards: Sequence[Card]) -> None:
    for card in cards:
        if not users.offered and not users.is_missed(card):
            users.tap(card, users.where_to_tap(f"seat-{player.seat}"))


def _slip(users: Users, player: Player, deck: str, cards: Sequence[Card]) -> None:
    """Tap a card of the other deck or, where the referee can know, one that is borrowed to make up the six."""
    model, slot = users.model, users.where_to_tap(f"seat-{player.seat}")
    users.tally["wrong_cards"] += 1
    if users.blurred or users.seating.way == "claims" or users.happens(0.5):
        users.tap(users.chance.choice(model.box.decks[DECKS[1 - DECKS.index(deck)]]), slot)
        if not users.has_a_notice():
            users.room.dispute("A card of the other deck was counted with no complaint.")
        return
    borrowed = users.chance.choice([card for card in model.box.decks[deck] if card not in cards])
    for card in (*cards[1:], borrowed):
        users.tap(card, slot)
    if users.question != "six":
        users.room.dispute(f"Seat {player.seat} showed {borrowed}, which is not its own, and was not asked.")
    users.choose("no")
