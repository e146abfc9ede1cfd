"""Tries that are made badly, and cards that are put away badly."""

from collections.abc import Callable

from companion.contract.names import PAD, Card
from companion.games.rare_species.soak import meddling, moves
from companion.games.rare_species.soak.meddling import follow_fixes
from companion.games.rare_species.soak.model import CAGES, FEMALES, PARK, YELLOWS, mate
from companion.games.rare_species.soak.table import PLAINLY_MS, SLOTS, SoakTable

Fumble = Callable[[SoakTable, Card], None]


def ways_to_try(table: SoakTable, card: Card) -> list[Fumble]:
    ways: list[Fumble] = [_lay_on_pad]
    if FEMALES[card] != table.model.sought:
        ways.append(_miss_unseen)
    if table.all_is_sensed:
        ways += [_turn_back_unshown, _lift_two, _slide_to_pad, moves.claim]
    return ways


def ways_to_put_away(table: SoakTable, card: Card) -> list[Fumble]:
    ways: list[Fumble] = [_hold_through_a_cut, _take_back_at_once]
    if table.last_ruled == card:
        ways.append(_tap_again)
    if table.all_is_sensed:
        ways += [_slide_home, _set_down_wrongly]
    if card not in table.lying and (table.all_is_sensed or not table.has_tray):
        if table.model.step == "release":
            ways.append(_release_first)
        elif len(table.model.females()) > 1:
            ways.append(_hurry)
    return ways


def _lay_on_pad(table: SoakTable, card: Card) -> None:
    """Lay her on the pad and leave her there, perhaps through the next player's roll."""
    rulings = moves.turn_over(table, card)
    table.put(card, PAD)
    moves.hear_verdict(table, card, rulings)
    if table.model.step != "roll":
        return
    moves.roll(table)
    table.room.wait(table.chance.choice((500, 3000)))
    table.expect()
    moves.put_away(table, card)
    table.room.wait(PLAINLY_MS)
    following = moves.pick(table)
    moves.make_try(table, following)
    moves.put_away(table, following)


def _miss_unseen(table: SoakTable, card: Card) -> None:
    model = table.model
    a_rivals = model.owner(card) not in (None, model.turn)
    rule = "R13" if a_rivals else "R11" if model.owner(card) else "R9"
    could_be_the_middle = not model.is_full() and len(model.free(YELLOWS)) < len(YELLOWS)
    if could_be_the_middle and not (a_rivals and model.own()):
        rule = "R9"  # no release hangs on it, so nobody is asked
    table.lift(card)
    if not table.senses(model.homes[card]):
        table.put_home(card)
    table.begin_move()
    rulings = model.miss(rule)
    table.seen.add(card)
    table.do("choose unseen-miss")
    if table.room.screen.question:
        table.do("choose yes" if a_rivals else "choose no")
    table.expect(rulings)


def _turn_back_unshown(table: SoakTable, card: Card) -> None:
    table.lift(card, PLAINLY_MS)
    table.put_home(card, PLAINLY_MS)
    table.expect()
    rulings = moves.turn_over(table, card)
    table.do("choose yes")
    moves.hear_verdict(table, card, rulings)


def _lift_two(table: SoakTable, card: Card) -> None:
    """Lift another card too. The try then waits for that card, and for the question about her."""
    others = [other for other in table.model.females() if other != card]
    if not others:
        moves.show(table, card)
        return
    other = table.chance.choice(others)
    for lifted in table.chance.sample([card, other], 2):
        table.lift(lifted, PLAINLY_MS)
    table.tap(card)
    table.put_home(other, PLAINLY_MS)
    table.expect()
    table.certain_fouls.append("R16")
    rulings = moves.turn_over(table, card)
    table.do("choose no")
    moves.hear_verdict(table, card, rulings)


def _slide_to_pad(table: SoakTable, card: Card) -> None:
    _slide(table, card)
    table.lift(card, 0)
    moves.show(table, card)


def _slide_home(table: SoakTable, card: Card) -> None:
    _slide(table, card)
    moves.put_away(table, card)


def _slide(table: SoakTable, card: Card) -> None:
    on_the_way = [place for place in SLOTS if place not in (table.model.homes[card], table.lying.get(card))]
    for place in table.chance.sample(on_the_way, table.chance.choice((1, 2, 3))):
        table.pass_over(card, place, table.chance.choice((50, 150, 250)))


def _set_down_wrongly(table: SoakTable, card: Card) -> None:
    """Put her on any square, taken or not, but one that she could rightly make her home."""
    model = table.model
    home = model.homes[card]
    zone = next((places for places in (YELLOWS, *CAGES.values()) if home in places), ())
    rightly = [home] if home == table.history[-1].homes[card] else [home, *model.free(zone)]
    if table.lying.get(card) != home:
        table.put(card, table.chance.choice([place for place in SLOTS if place not in rightly]), PLAINLY_MS)
        table.room.wait(PLAINLY_MS)
        follow_fixes(table)


def _tap_again(table: SoakTable, card: Card) -> None:
    if table.lying.get(card) == table.model.homes[card]:
        table.possible_fouls.append("R16")  # the tap is nothing, but she was lifted for it
    table.lift(card, PLAINLY_MS)
    table.tap(card)
    moves.put_away(table, card)
    table.expect()


def _hold_through_a_cut(table: SoakTable, card: Card) -> None:
    meddling.cut_power(table, ())


def _take_back_at_once(table: SoakTable, card: Card) -> None:
    meddling.undo(table)


def _release_first(table: SoakTable, card: Card) -> None:
    released = moves.release(table)
    moves.put_away(table, card)
    moves.put_away(table, released)


def _hurry(table: SoakTable, card: Card) -> None:
    """Have the next player roll and try while this card is still in a hand."""
    moves.roll(table)
    following = moves.pick(table)
    if following == card:
        moves.put_away(table, card)
        return
    if not table.has_tray or table.lying.get(mate(card)) == PARK:  # no reader awaits her, so nothing is held
        moves.show(table, following)
        moves.put_away(table, card)
        moves.put_away(table, following)
        return
    cages = table.model.free(CAGES[table.model.turn])
    if cages and table.model.homes[card] not in (PARK, *CAGES[table.model.turn]) and table.happens(0.3):
        table.put(card, cages[0], PLAINLY_MS)  # which is no claim
    table.tap(following, PLAINLY_MS)
    table.expect()
    if table.model.homes[card] != PARK and table.lying.get(card) in cages:
        table.lift(card)
    rulings = moves.turn_over(table, following)
    moves.put_away(table, card)
    moves.hear_verdict(table, following, rulings)
    moves.put_away(table, following)
