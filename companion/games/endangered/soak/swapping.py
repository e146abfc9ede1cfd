"""E4, E10 to E12 and E14 to E16, as people play them: the moves that are all about cards."""

from companion.games.endangered.soak import tactics
from companion.games.endangered.soak.box import SIX, WILDS
from companion.games.endangered.soak.onlooker import How, Move
from companion.games.endangered.soak.table import Table


def wants_the_top(table: Table) -> bool:
    account, mover = table.account, table.account.mover
    if not (top := account.discards[mover.deck][-1:]):
        return False
    if tactics.worth_taking(account, mover, top):
        return not table.happens(table.habits.overlooks)
    return table.happens(table.habits.whims)


def take_the_top(table: Table) -> None:
    mover = table.account.mover
    top = table.account.discards[mover.deck][-1]
    table.move(Move(How.TOP, top, mover.deck, taker=mover.seat), "E4")
    table.discard([card for card in table.least_wanted(mover) if card != top][:1], "E4")


def rummage(table: Table) -> None:
    account, mover = table.account, table.account.mover
    found = tactics.worth_taking(account, mover, account.discards[mover.deck])
    unwanted = table.least_wanted(mover)[: len(found)]
    moves = [Move(How.DUG, card, mover.deck, taker=mover.seat) for card in found]
    moves += [Move(How.DISCARDED, card, mover.deck, giver=mover.seat) for card in unwanted]
    for move in table.chance.sample(moves, len(moves)):
        table.onlooker.due("rummage", mover.seat)
        table.move(move, "E10")
    _done(table, "rummage", "E10")


def trade(table: Table) -> None:
    mover = table.account.mover
    count = SIX if table.happens(table.habits.whims) else len(tactics.spares(table.account, mover))
    table.discard(table.least_wanted(mover)[:count], "E15", "trade")
    says_done = count == 0 or (count < SIX and table.happens(0.5))
    if says_done:
        _done(table, "trade", "E15")
    table.draw(mover, count, "E15", "draw" if says_done or count == SIX else "trade")


def take_a_card(table: Table) -> None:
    mover, *rivals = table.account.company()
    rival = table.chance.choice(rivals)
    card = table.chance.choice(rival.hand)
    table.onlooker.due("take", mover.seat)
    table.move(Move(How.STOLEN, card, mover.deck, rival.seat, mover.seat), "E14")
    table.discard_for([card], "E14")
    table.draw(rival, 1, "E14")


def pass_left(table: Table) -> None:
    """In any order. One who is not the last may think again."""
    company, deck = table.account.company(), table.account.mover.deck
    lefts = {giver.seat: left.seat for giver, left in zip(company, company[1:] + company[:1], strict=True)}
    chosen: dict[int, Move] = {}
    order = table.chance.sample(company, len(company))
    for giver in order:
        choices = 2 if giver is not order[-1] and table.happens(table.habits.whims) else 1
        for card in table.least_wanted(giver)[:choices][::-1]:
            table.onlooker.due("pass", next(seat for seat in lefts if seat not in chosen))
            chosen[giver.seat] = Move(How.PASSED, card, deck, giver.seat, lefts[giver.seat])
            table.show(chosen[giver.seat], "E12")
    for move in chosen.values():
        table.carry(move)


def join_forces(table: Table) -> None:
    company = table.account.company()
    given = table.chance.sample([(giver.seat, table.least_wanted(giver)[0]) for giver in company], len(company))
    moves = [
        Move(How.DEALT_BACK, card, taker.deck, giver, taker.seat)
        for (giver, card), taker in zip(given, company, strict=True)
    ]
    for move, taker in zip(moves, company, strict=True):
        table.onlooker.due("join", taker.seat)
        table.show(move, "E11")
    for move in moves:
        table.carry(move)


def lose_a_wild(table: Table) -> None:
    mover = table.account.mover
    if wilds := table.account.of_kind(mover.hand, WILDS[mover.deck]):
        table.discard(wilds[:1], "E16", "lose-wild")
        table.draw(mover, 1, "E16")
    else:
        table.onlooker.due("lose-wild", mover.seat)
        table.onlooker.has_no_wild()
        table.onlooker.ruled(mover.seat, "E16")


def _done(table: Table, step: str, rule: str) -> None:
    table.onlooker.due(step, table.account.turn)
    table.onlooker.said("done")
    table.onlooker.ruled(table.account.turn, rule)
