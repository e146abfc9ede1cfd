"""Tries that are made badly, and cards that are put away badly."""

from collections.abc import Callable

from companion.contract.names import PAD, Card
from companion.games.rare_species.soak import meddling, rolling, trying
from companion.games.rare_species.soak.account import CAGES, FEMALES, PARK, YELLOWS, mate
from companion.games.rare_species.soak.mending import mend
from companion.games.rare_species.soak.party import PLAINLY_MS, SLOTS, Party

Fumble = Callable[[Party, Card], None]


def ways_to_try(party: Party, card: Card) -> list[Fumble]:
    ways: list[Fumble] = [_lay_on_pad]
    if FEMALES[card] != party.account.sought:
        ways.append(_miss_unseen)
    if party.all_is_sensed:
        ways += [_turn_back_unshown, _lift_two, _slide_to_pad, trying.claim]
    return ways


def ways_to_put_away(party: Party, card: Card) -> list[Fumble]:
    ways: list[Fumble] = [_hold_through_a_cut, _take_back_at_once]
    if party.last_ruled == card:
        ways.append(_tap_again)
    if party.all_is_sensed:
        ways += [_slide_home, _set_down_wrongly]
    if card not in party.lying and (party.all_is_sensed or not party.has_tray):
        if party.account.step == "release":
            ways.append(_release_first)
        elif len(party.account.females()) > 1:
            ways.append(_hurry)
    return ways


def _lay_on_pad(party: Party, card: Card) -> None:
    """She may lie there through the next player's roll."""
    rulings = trying.turn_over(party, card)
    party.put(card, PAD)
    trying.hear_verdict(party, card, rulings)
    if party.account.step != "roll":
        return
    rolling.roll(party)
    party.room.wait(party.chance.choice((500, 3000)))
    party.expect()
    trying.put_away(party, card)
    party.room.wait(PLAINLY_MS)
    following = trying.pick(party)
    trying.make_try(party, following)
    trying.put_away(party, following)


def _miss_unseen(party: Party, card: Card) -> None:
    account = party.account
    a_rivals = account.owner(card) not in (None, account.turn)
    rule = "R13" if a_rivals else "R11" if account.owner(card) else "R9"
    could_be_the_middle = not account.is_full() and len(account.free(YELLOWS)) < len(YELLOWS)
    if could_be_the_middle and not (a_rivals and account.own()):
        rule = "R9"  # no release hangs on it, so nobody is asked
    party.lift(card)
    if not party.senses(account.homes[card]):
        party.put_home(card)
    party.begin_move()
    rulings = account.miss(rule)
    party.seen.add(card)
    party.do("choose unseen-miss")
    if party.room.screen.question:
        party.do("choose yes" if a_rivals else "choose no")
    party.expect(rulings)


def _turn_back_unshown(party: Party, card: Card) -> None:
    party.lift(card, PLAINLY_MS)
    party.put_home(card, PLAINLY_MS)
    party.expect()
    rulings = trying.turn_over(party, card)
    party.do("choose yes")
    trying.hear_verdict(party, card, rulings)


def _lift_two(party: Party, card: Card) -> None:
    """The show waits for the other card, and for the question about her."""
    others = [other for other in party.account.females() if other != card]
    if not others:
        trying.show(party, card)
        return
    other = party.chance.choice(others)
    for lifted in party.chance.sample([card, other], 2):
        party.lift(lifted, PLAINLY_MS)
    party.tap(card)
    party.put_home(other, PLAINLY_MS)
    party.expect()
    party.certain_fouls.append("R16")
    rulings = trying.turn_over(party, card)
    party.do("choose no")
    trying.hear_verdict(party, card, rulings)


def _slide_to_pad(party: Party, card: Card) -> None:
    _slide(party, card)
    party.lift(card, 0)
    trying.show(party, card)


def _slide_home(party: Party, card: Card) -> None:
    _slide(party, card)
    trying.put_away(party, card)


def _slide(party: Party, card: Card) -> None:
    on_the_way = [place for place in SLOTS if place not in (party.account.homes[card], party.lying.get(card))]
    for place in party.chance.sample(on_the_way, party.chance.choice((1, 2, 3))):
        party.pass_over(card, place, party.chance.choice((50, 150, 250)))


def _set_down_wrongly(party: Party, card: Card) -> None:
    """On any square, taken or not, but one that she could rightly make her home."""
    account = party.account
    home = account.homes[card]
    zone = next((places for places in (YELLOWS, *CAGES.values()) if home in places), ())
    rightly = [home] if home == party.history[-1].homes[card] else [home, *account.free(zone)]
    if party.lying.get(card) != home:
        party.put(card, party.chance.choice([place for place in SLOTS if place not in rightly]), PLAINLY_MS)
        party.room.wait(PLAINLY_MS)
        mend(party)


def _tap_again(party: Party, card: Card) -> None:
    if party.lying.get(card) == party.account.homes[card]:
        party.possible_fouls.append("R16")  # the tap is nothing, but she was lifted for it
    party.lift(card, PLAINLY_MS)
    party.tap(card)
    trying.put_away(party, card)
    party.expect()


def _hold_through_a_cut(party: Party, card: Card) -> None:
    meddling.cut_power(party, ())


def _take_back_at_once(party: Party, card: Card) -> None:
    meddling.undo(party)


def _release_first(party: Party, card: Card) -> None:
    released = trying.release(party)
    trying.put_away(party, card)
    trying.put_away(party, released)


def _hurry(party: Party, card: Card) -> None:
    """The next player rolls and shows while this card is still in a hand."""
    rolling.roll(party)
    following = trying.pick(party)
    if following == card:
        trying.put_away(party, card)
        return
    if not party.has_tray or party.lying.get(mate(card)) == PARK:  # no reader awaits her, so nothing is held
        trying.show(party, following)
        trying.put_away(party, card)
        trying.put_away(party, following)
        return
    cages = party.account.free(CAGES[party.account.turn])
    if cages and party.account.homes[card] not in (PARK, *CAGES[party.account.turn]) and party.happens(0.3):
        party.put(card, cages[0], PLAINLY_MS)  # which is no claim
    party.tap(following, PLAINLY_MS)
    party.expect()
    if party.account.homes[card] != PARK and party.lying.get(card) in cages:
        party.lift(card)
    rulings = trying.turn_over(party, following)
    trying.put_away(party, card)
    trying.hear_verdict(party, following, rulings)
    trying.put_away(party, following)
