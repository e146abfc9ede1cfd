"""E9, E18, E19, E21 and E22, as people play them."""

from companion.games.endangered.soak.account import Account, Player
from companion.games.endangered.soak.box import DECKS, EQUIPMENT, REMEDY
from companion.games.endangered.soak.table import Table

BOLDER_AT_ENTER = 8  # times, since they are asked


def would_enter(table: Table) -> bool:
    false_claims = BOLDER_AT_ENTER * table.habits.false_claims
    return table.account.has_six(table.account.mover, EQUIPMENT) or table.happens(false_claims)


def at_enter(table: Table, claims: bool) -> bool:
    """Whether the mover now waits there."""
    table.onlooker.due("enter", table.account.turn)
    if not claims:
        table.onlooker.said("no")
    return claims and _claim(table, table.account.mover, EQUIPMENT, at_enter=True)


def between_moves(table: Table, drawing: bool = False) -> None:
    """Whoever moved last speaks first. `drawing`: the mover is about to draw six to go in with."""
    account = table.account
    for player in account.round_from(account.last_mover):
        if account.winner or not account.rolls or not (deck := _to_claim(table, player)):
            continue
        table.onlooker.due("draw" if drawing else "turn" if account.may_take else "roll", account.turn)
        if not drawing or table.onlooker.offers("claim"):
            _claim(table, player, deck, at_enter=False)


def go_in(account: Account) -> None:
    mover = account.mover
    mover.stage, mover.square, account.may_take = "inner", account.box.enters[mover.square], False


def _to_claim(table: Table, player: Player) -> str | None:
    if not player.cards[REMEDY]:
        return None
    deck = EQUIPMENT if player.stage == "sent-back" else REMEDY
    if table.account.has_six(player, deck):
        return None if table.happens(table.habits.overlooks) else deck
    return deck if table.happens(table.habits.false_claims) else None


def _claim(table: Table, player: Player, deck: str, at_enter: bool) -> bool:
    account = table.account
    account.newsmaker = player.seat
    if not account.has_six(player, deck):
        table.onlooker.claimed(player, deck, at_enter, ["E22"])
        return False
    if deck == REMEDY:
        by_a_wild = any(account.lacking(player, each) for each in DECKS)
        table.onlooker.claimed(player, deck, at_enter, ["E9"] * by_a_wild + ["E22"])
        account.winner = player.seat
        return True
    table.onlooker.claimed(player, deck, at_enter, ["E21" if player.stage == "sent-back" else "E18"])
    player.stage, player.square = "waiting", account.box.nearest_enter(player.square)
    if player is account.mover and account.may_take:  # their turn has yet to begin
        go_in(account)
    elif player is account.mover:
        account.rolls = 0
    return True
