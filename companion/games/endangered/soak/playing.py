"""A whole game as people play it, written from the rules page: the deal, turns, dice and squares."""

from companion.games.endangered.soak import claiming, swapping
from companion.games.endangered.soak.account import Account
from companion.games.endangered.soak.box import EQUIPMENT, SIX, WILDS, Square
from companion.games.endangered.soak.table import Table

MOST_TURNS = 2000  # several times what the longest game takes
IN_COMPANY = ("join", "pass", "switch", "take")
SWAPS = {
    "discards": swapping.rummage,
    "join": swapping.join_forces,
    "pass": swapping.pass_left,
    "take": swapping.take_a_card,
    "trade": swapping.trade,
    "lose-wild": swapping.lose_a_wild,
}
NOTHING = Square("nothing")


def play(table: Table) -> None:
    """It gives up on a game that will not end."""
    account, onlooker = table.account, table.onlooker
    for player in account.players:
        table.draw(player, SIX, "", "deal")
    onlooker.ruled(None, "E1", "E3")
    while not account.is_over and account.turns < MOST_TURNS:
        onlooker.turn_begins()
        _turn(table)
        if not account.winner:
            _pass_the_dice(account, onlooker.time_is_up)
        onlooker.ruled(None, *["E23"] * account.out_of_time)
        onlooker.turn_ends()
    if account.out_of_time:
        onlooker.round_ends()


def _turn(table: Table) -> None:
    account = table.account
    if not account.mover.hand:
        claiming.between_moves(table, drawing=True)
        table.draw(account.mover, 0 if account.winner else SIX, "E19")
    while account.rolls and not account.winner:
        claiming.between_moves(table)
        if account.rolls and not account.winner:
            _move(table)
            assert all(len(player.hand) == SIX for player in account.players), "E3"


def _pass_the_dice(account: Account, time_is_up: bool) -> None:
    if time_is_up and account.is_last_of_the_round:
        account.out_of_time = True
        return
    account.turn = account.turn % len(account.players) + 1
    skipped = []
    while account.mover.misses:
        account.mover.misses -= 1
        skipped.append(account.turn)
        account.turn = account.turn % len(account.players) + 1
    account.skipped = tuple(seat for seat in skipped if seat != account.turn)
    account.turns, account.rolls, account.may_take = account.turns + 1, 1, True
    if account.mover.stage == "waiting":
        claiming.go_in(account)


def _move(table: Table) -> None:
    account, onlooker = table.account, table.onlooker
    onlooker.due("turn" if account.may_take else "roll", account.turn)
    takes = account.may_take and swapping.wants_the_top(table)
    account.rolls, account.may_take, account.last_mover = account.rolls - 1, False, account.turn
    account.newsmaker = account.turn
    if takes:
        swapping.take_the_top(table)
        return
    total = onlooker.throw(2)
    if not table.free_board:
        onlooker.ruled(account.turn, "E5")
    if total == 12:
        account.rolls += 1
        onlooker.ruled(account.turn, "E6")
        if table.free_board:
            onlooker.said("double-six")
            onlooker.due("square", account.turn)
    _advance(table, total)


def _advance(table: Table, steps: int, switched: bool = False, sent: bool = False) -> None:
    account, mover = table.account, table.account.mover
    passed = [account.box.ahead(mover.deck, mover.square, step) for step in range(1, steps)]
    end = account.box.ahead(mover.deck, mover.square, steps)
    if table.pass_enter and mover.stage == "outer" and end not in account.box.enters:
        enter = next((square for square in passed if square in account.box.enters), None)
        if enter and _stops_at(table, enter):
            return
    _land(table, end, switched, sent)


def _stops_at(table: Table, enter: int) -> bool:
    """On a free board, one who only means to pass it says nothing."""
    claims = claiming.would_enter(table)
    if table.free_board and not claims:
        return False
    table.account.mover.square = enter
    _announce(table, Square("enter"))
    return _enters(table, claims)


def _enters(table: Table, claims: bool) -> bool:
    entered = claiming.at_enter(table, claims)
    if table.free_board and table.pass_enter and not entered:
        table.onlooker.due("square", table.account.turn)
    return entered


def _land(table: Table, number: int, switched: bool = False, sent: bool = False) -> None:
    mover = table.account.mover
    mover.square = number
    square = table.account.box.tracks[mover.deck][number - 1]
    if square.does not in ("move", "go-to"):
        _obey(table, square, switched)
    elif sent:
        _obey(table, NOTHING, switched)
    else:
        table.onlooker.ruled(mover.seat, *["E7"] * (not table.free_board))
        if square.does == "move":
            _advance(table, int(square.value), switched, sent=True)
        else:
            _land(table, int(square.value), switched, sent=True)


def _announce(table: Table, square: Square) -> None:
    table.onlooker.landed(square)
    table.onlooker.ruled(table.account.turn, *["E5"] * table.free_board)


def _obey(table: Table, square: Square, switched: bool) -> None:
    account, onlooker, mover = table.account, table.onlooker, table.account.mover
    if square.does == "start":
        square = Square("other") if table.free_board else NOTHING  # it is not among the squares on offer
    _announce(table, square)
    match square.does:
        case "switch" if switched:
            pass
        case does if does in IN_COMPANY and len(account.company()) == 1:
            onlooker.ruled(mover.seat, "E17")
        case does if does in SWAPS:
            SWAPS[does](table)
        case "draw":
            table.discard_for(table.draw(mover, int(square.value), "E7"), "E7")
        case "miss" | "again":
            mover.misses += square.does == "miss"
            account.rolls += square.does == "again"
            onlooker.ruled(mover.seat, "E7")
        case "other":
            onlooker.due("other", mover.seat)
            onlooker.said("done")
        case "switch":
            _switch(table)
        case "enter" if not _enters(table, claiming.would_enter(table)) and table.free_board and table.pass_enter:
            _announce(table, NOTHING)
        case "lose":
            _lose(table, square.value)


def _switch(table: Table) -> None:
    account = table.account
    mover, *others = account.company()
    on_enter = [other for other in others if other.deck == EQUIPMENT and other.square in account.box.enters]
    other = table.chance.choice(on_enter if on_enter and account.has_six(mover, EQUIPMENT) else others)
    table.onlooker.due("switch", mover.seat)
    table.onlooker.said(f"seat-{other.seat}")
    table.onlooker.ruled(mover.seat, "E13")
    there, other.square = other.square, mover.square
    if table.free_board:
        table.onlooker.due("square", mover.seat)
    _land(table, there, switched=True)


def _lose(table: Table, kind: str) -> None:
    account, mover = table.account, table.account.mover
    owns = kind in mover.wants[EQUIPMENT]
    if owns:
        table.onlooker.due("risk", mover.seat)
    is_lost = owns and table.onlooker.throw(1) % 2 == 1
    table.onlooker.ruled(mover.seat, "E20")
    if is_lost:
        mover.stage, mover.square, account.rolls = "sent-back", account.box.start, 0
        lost = account.of_kind(mover.hand, kind) or account.of_kind(mover.hand, WILDS[EQUIPMENT])
        table.discard(lost[:1], "E20")
        table.draw(mover, 1, "E20")
