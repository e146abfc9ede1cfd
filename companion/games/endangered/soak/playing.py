"""A whole game as people play it, written from the rules page: turns, dice, squares, exchanges and claims."""

from companion.games.endangered.soak.model import (
    DECKS,
    EQUIPMENT,
    REMEDY,
    SIX,
    WILDS,
    Model,
    Player,
    Square,
    spares,
    worth_taking,
)
from companion.games.endangered.soak.seats import change_seats
from companion.games.endangered.soak.table import How, Move, Table

MOST_TURNS = 2000  # several times what the longest game takes
IN_COMPANY = ("join", "pass", "switch", "take")
NOTHING = Square("nothing")
BOLDER_AT_ENTER = 8  # times, since they are asked


def play(table: Table) -> None:
    """Play a whole game, or give up on one that will not end."""
    model, observer = table.model, table.observer
    for player in model.players:
        table.draw(player, SIX, "", "deal")
    observer.ruled(None, "E1", "E3")
    while not model.is_over and model.turns < MOST_TURNS:
        observer.turn_begins()
        while not model.is_over and table.happens(table.habits.seat_changes):
            change_seats(table)
            if model.mover.away and not model.stopped:
                _pass_the_dice(model, observer.time_is_up)
        if not model.is_over:
            _turn(table)
        if not model.is_over:
            _pass_the_dice(model, observer.time_is_up)
        observer.ruled(None, *["E23"] * model.out_of_time)
        observer.turn_ends()
    if model.out_of_time:
        observer.round_ends()


def _turn(table: Table) -> None:
    model = table.model
    if not model.mover.hand:
        between_moves(table, drawing=True)
        table.draw(model.mover, 0 if model.winner else SIX, "E19")
    while model.rolls and not model.winner:
        between_moves(table)
        if model.rolls and not model.winner:
            _move(table)
            assert all(
                len(player.hand) == SIX for player in model.in_the_game if player.hand or player.stage != "inner"
            ), "E3"


def _pass_the_dice(model: Model, time_is_up: bool) -> None:
    if time_is_up and model.is_last_of_the_round:
        model.out_of_time = True
        return
    model.turn = model.turn % len(model.players) + 1
    skipped = []
    while model.mover.misses or model.mover.away:
        if not model.mover.away:
            model.mover.misses -= 1
            skipped.append(model.turn)
        model.turn = model.turn % len(model.players) + 1
    model.skipped = tuple(seat for seat in skipped if seat != model.turn)
    model.turns, model.rolls, model.may_take = model.turns + 1, 1, bool(model.mover.hand)
    if model.mover.stage == "waiting":
        go_in(model)


def _move(table: Table) -> None:
    model, observer = table.model, table.observer
    observer.due("turn" if model.may_take else "roll", model.turn)
    takes = model.may_take and wants_the_top(table)
    model.rolls, model.may_take, model.last_mover = model.rolls - 1, False, model.turn
    model.newsmaker = model.turn
    if takes:
        take_the_top(table)
        return
    total = observer.throw(2)
    if not table.free_board:
        observer.ruled(model.turn, "E5")
    if total == 12:
        model.rolls += 1
        observer.ruled(model.turn, "E6")
        if table.free_board:
            observer.said("double-six")
            observer.due("square", model.turn)
    _advance(table, total)


def _advance(table: Table, steps: int, switched: bool = False, sent: bool = False) -> None:
    model, mover = table.model, table.model.mover
    passed = [model.box.ahead(mover.deck, mover.square, step) for step in range(1, steps)]
    end = model.box.ahead(mover.deck, mover.square, steps)
    if table.pass_enter and mover.stage == "outer" and end not in model.box.enters:
        enter = next((square for square in passed if square in model.box.enters), None)
        if enter and _stops_at(table, enter):
            return
    _land(table, end, switched, sent)


def _stops_at(table: Table, enter: int) -> bool:
    """Return whether the mover goes in at an ENTER on the way. On a free board, one who only passes says nothing."""
    claims = would_enter(table)
    if table.free_board and not claims:
        return False
    table.model.mover.square = enter
    _announce(table, Square("enter"))
    return _enters(table, claims)


def _enters(table: Table, claims: bool) -> bool:
    entered = at_enter(table, claims)
    if table.free_board and table.pass_enter and not entered:
        table.observer.due("square", table.model.turn)
    return entered


def _land(table: Table, number: int, switched: bool = False, sent: bool = False) -> None:
    mover = table.model.mover
    mover.square = number
    square = table.model.box.tracks[mover.deck][number - 1]
    if square.does not in ("move", "go-to"):
        _obey(table, square, switched)
    elif sent:
        _obey(table, NOTHING, switched)
    else:
        table.observer.ruled(mover.seat, *["E7"] * (not table.free_board))
        if square.does == "move":
            _advance(table, int(square.value), switched, sent=True)
        else:
            _land(table, int(square.value), switched, sent=True)


def _announce(table: Table, square: Square) -> None:
    table.observer.landed(square)
    table.observer.ruled(table.model.turn, *["E5"] * table.free_board)


def _obey(table: Table, square: Square, switched: bool) -> None:
    model, observer, mover = table.model, table.observer, table.model.mover
    if square.does == "start":
        square = Square("other") if table.free_board else NOTHING  # it is not among the squares on offer
    _announce(table, square)
    match square.does:
        case "switch" if switched:
            pass
        case does if does in IN_COMPANY and len(model.company()) == 1:
            observer.ruled(mover.seat, "E17")
        case does if does in SWAPS:
            SWAPS[does](table)
        case "draw":
            table.discard_for(table.draw(mover, int(square.value), "E7"), "E7")
        case "miss" | "again":
            mover.misses += square.does == "miss"
            model.rolls += square.does == "again"
            observer.ruled(mover.seat, "E7")
        case "other":
            observer.due("other", mover.seat)
            observer.said("done")
        case "switch":
            _switch(table)
        case "enter" if not _enters(table, would_enter(table)) and table.free_board and table.pass_enter:
            _announce(table, NOTHING)
        case "lose":
            _lose(table, square.value)


def _switch(table: Table) -> None:
    model = table.model
    mover, *others = model.company()
    on_enter = [other for other in others if other.deck == EQUIPMENT and other.square in model.box.enters]
    other = table.chance.choice(on_enter if on_enter and model.has_six(mover, EQUIPMENT) else others)
    table.observer.due("switch", mover.seat)
    table.observer.said(f"seat-{other.seat}")
    table.observer.ruled(mover.seat, "E13")
    there, other.square = other.square, mover.square
    if table.free_board:
        table.observer.due("square", mover.seat)
    _land(table, there, switched=True)


def _lose(table: Table, kind: str) -> None:
    model, mover = table.model, table.model.mover
    owns = kind in mover.wants[EQUIPMENT]
    if owns:
        table.observer.due("risk", mover.seat)
    is_lost = owns and table.observer.throw(1) % 2 == 1
    table.observer.ruled(mover.seat, "E20")
    if is_lost:
        mover.stage, mover.square, model.rolls = "sent-back", model.box.start, 0
        lost = model.of_kind(mover.hand, kind) or model.of_kind(mover.hand, WILDS[EQUIPMENT])
        table.discard(lost[:1], "E20")
        table.draw(mover, 1, "E20")


def wants_the_top(table: Table) -> bool:
    model, mover = table.model, table.model.mover
    if not (top := model.discards[mover.deck][-1:]):
        return False
    if worth_taking(model, mover, top):
        return not table.happens(table.habits.overlooks)
    return table.happens(table.habits.whims)


def take_the_top(table: Table) -> None:
    mover = table.model.mover
    top = table.model.discards[mover.deck][-1]
    table.move(Move(How.TOP, top, mover.deck, taker=mover.seat), "E4")
    table.discard([card for card in table.least_wanted(mover) if card != top][:1], "E4")


def rummage(table: Table) -> None:
    model, mover = table.model, table.model.mover
    found = worth_taking(model, mover, model.discards[mover.deck])
    unwanted = table.least_wanted(mover)[: len(found)]
    moves = [Move(How.DUG, card, mover.deck, taker=mover.seat) for card in found]
    moves += [Move(How.DISCARDED, card, mover.deck, giver=mover.seat) for card in unwanted]
    for move in table.chance.sample(moves, len(moves)):
        table.observer.due("rummage", mover.seat)
        table.move(move, "E10")
    _done(table, "rummage", "E10")


def trade(table: Table) -> None:
    mover = table.model.mover
    count = SIX if table.happens(table.habits.whims) else len(spares(table.model, mover))
    table.discard(table.least_wanted(mover)[:count], "E15", "trade")
    says_done = count == 0 or (count < SIX and table.happens(0.5))
    if says_done:
        _done(table, "trade", "E15")
    table.draw(mover, count, "E15", "draw" if says_done or count == SIX else "trade")


def take_a_card(table: Table) -> None:
    mover, *rivals = table.model.company()
    rival = table.chance.choice(rivals)
    card = table.chance.choice(rival.hand)
    table.observer.due("take", mover.seat)
    table.move(Move(How.STOLEN, card, mover.deck, rival.seat, mover.seat), "E14")
    table.discard_for([card], "E14")
    table.draw(rival, 1, "E14")


def pass_left(table: Table) -> None:
    """Pass cards to the left, in any order. A player who is not the last may think again."""
    company, deck = table.model.company(), table.model.mover.deck
    lefts = {giver.seat: left.seat for giver, left in zip(company, company[1:] + company[:1], strict=True)}
    chosen: dict[int, Move] = {}
    order = table.chance.sample(company, len(company))
    for giver in order:
        choices = 2 if giver is not order[-1] and table.happens(table.habits.whims) else 1
        for card in table.least_wanted(giver)[:choices][::-1]:
            table.observer.due("pass", next(seat for seat in lefts if seat not in chosen))
            chosen[giver.seat] = Move(How.PASSED, card, deck, giver.seat, lefts[giver.seat])
            table.show(chosen[giver.seat], "E12")
    for move in chosen.values():
        table.carry(move)


def join_forces(table: Table) -> None:
    company = table.model.company()
    given = table.chance.sample([(giver.seat, table.least_wanted(giver)[0]) for giver in company], len(company))
    moves = [
        Move(How.DEALT_BACK, card, taker.deck, giver, taker.seat)
        for (giver, card), taker in zip(given, company, strict=True)
    ]
    for move, taker in zip(moves, company, strict=True):
        table.observer.due("join", taker.seat)
        table.show(move, "E11")
    for move in moves:
        table.carry(move)


def lose_a_wild(table: Table) -> None:
    mover = table.model.mover
    if wilds := table.model.of_kind(mover.hand, WILDS[mover.deck]):
        table.discard(wilds[:1], "E16", "lose-wild")
        table.draw(mover, 1, "E16")
    else:
        table.observer.due("lose-wild", mover.seat)
        table.observer.has_no_wild()
        table.observer.ruled(mover.seat, "E16")


def _done(table: Table, step: str, rule: str) -> None:
    table.observer.due(step, table.model.turn)
    table.observer.said("done")
    table.observer.ruled(table.model.turn, rule)


def would_enter(table: Table) -> bool:
    false_claims = BOLDER_AT_ENTER * table.habits.false_claims
    return table.model.has_six(table.model.mover, EQUIPMENT) or table.happens(false_claims)


def at_enter(table: Table, claims: bool) -> bool:
    """Answer at ENTER, and return whether the mover now waits there."""
    table.observer.due("enter", table.model.turn)
    if not claims:
        table.observer.said("no")
    return claims and _claim(table, table.model.mover, EQUIPMENT, at_enter=True)


def between_moves(table: Table, drawing: bool = False) -> None:
    """Let each player claim, from the last mover on. `drawing`: the mover is about to draw six to go in with."""
    model = table.model
    for player in model.round_from(model.last_mover):
        if model.winner or not model.rolls or not (deck := _to_claim(table, player)):
            continue
        table.observer.due("draw" if drawing else "turn" if model.may_take else "roll", model.turn)
        if not drawing or table.observer.offers("claim"):
            _claim(table, player, deck, at_enter=False)


def go_in(model: Model) -> None:
    mover = model.mover
    mover.stage, mover.square, model.may_take = "inner", model.box.enters[mover.square], False


def _to_claim(table: Table, player: Player) -> str | None:
    if not player.cards[REMEDY]:
        return None
    deck = EQUIPMENT if player.stage == "sent-back" else REMEDY
    if table.model.has_six(player, deck):
        return None if table.happens(table.habits.overlooks) else deck
    return deck if table.happens(table.habits.false_claims) else None


def _claim(table: Table, player: Player, deck: str, at_enter: bool) -> bool:
    model = table.model
    model.newsmaker = player.seat
    if not model.has_six(player, deck):
        table.observer.claimed(player, deck, at_enter, ["E22"])
        return False
    if deck == REMEDY:
        by_a_wild = any(model.lacking(player, each) for each in DECKS)
        table.observer.claimed(player, deck, at_enter, ["E9"] * by_a_wild + ["E22"])
        model.winner = player.seat
        return True
    table.observer.claimed(player, deck, at_enter, ["E21" if player.stage == "sent-back" else "E18"])
    player.stage, player.square = "waiting", model.box.nearest_enter(player.square)
    if player is model.mover and model.may_take:  # their turn has yet to begin
        go_in(model)
    elif player is model.mover:
        model.rolls = 0
    return True


SWAPS = {
    "discards": rummage,
    "join": join_forces,
    "pass": pass_left,
    "take": take_a_card,
    "trade": trade,
    "lose-wild": lose_a_wild,
}
