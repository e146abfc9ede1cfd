"""What hands get up to between moves. Each begins and ends with a tidy table."""

from collections.abc import Callable, Sequence

from companion.contract.names import Card, Place
from companion.contract.prompt import Map
from companion.games.rare_species.soak.account import CAGES, FEMALES, PARK
from companion.games.rare_species.soak.mending import mend
from companion.games.rare_species.soak.party import PLAINLY_MS, SLOTS, Party

SPILL = 3


def ways_to_meddle(party: Party) -> list[Callable[[Party], None]]:
    account = party.account
    ways: list[Callable[[Party], None]] = [_tap_another_card, _move_cards_in_the_dark]
    if party.history:
        ways += [undo, _ask_why]
    if _not_to_be_shown(party):
        ways += [_show_out_of_turn] * 2
    if party.has_tray and len(_loose_cards(party)) > 1:
        ways += [_peek, _swap, _misplace, _stack]
    if party.all_is_sensed and len(account.females()) >= SPILL:
        ways.append(_knock_the_tray)
    return ways


def undo(party: Party) -> None:
    for _ in range(min(len(party.history), party.chance.choice((1, 1, 2, 3, 6)))):
        party.account = party.history.pop()
        party.secrecy.foresee(party.account)
        party.do("choose undo", PLAINLY_MS)
        party.secrecy.close()
        party.expect()
    party.last_ruled = None
    mend(party)


def cut_power(party: Party, moves: Sequence[tuple[Card, Place]]) -> None:
    party.do("power off")
    for card, place in moves:
        party.put(card, place)
    party.do("power on", PLAINLY_MS)
    party.expect()
    for place, card in party.ghosts.items():
        # On waking, two readers see a piece that belongs on neither, and nothing tells which is the ghost.
        is_astray = party.lying.get(card) != party.account.homes[card]
        if is_astray and any(fix.startswith(f"{place} ") for fix in party.room.fixes):
            party.lift(card, PLAINLY_MS)
    mend(party)


def _move_cards_in_the_dark(party: Party) -> None:
    cards = _sensed_cards(party)
    moved = party.chance.sample(cards, min(len(cards), party.chance.choice((0, 1, 2, 4))))
    cut_power(party, _scatter(party, moved))


def _scatter(party: Party, cards: Sequence[Card]) -> list[tuple[Card, Place]]:
    """Onto each other's squares, onto empty ones, or off the tray."""
    places = [*(party.lying[card] for card in cards), *filter(party.senses, party.empty_slots())]
    landings = zip(cards, party.chance.sample(places, len(cards)), strict=True)
    return [(card, PARK if place == party.lying[card] or party.happens(0.4) else place) for card, place in landings]


def _knock_the_tray(party: Party) -> None:
    females = party.account.females()
    fallen = party.chance.sample(females, min(len(females), party.chance.choice((SPILL, 4, 6))))
    males = [card for card in _sensed_cards(party) if card not in FEMALES]
    for card, place in _scatter(party, fallen + party.chance.sample(males, party.chance.choice((0, 1, 2)))):
        party.put(card, place, 0)
    pawn = f"pawn-{party.chance.choice(range(len(party.account.pawns))) + 1}"
    party.put(pawn, PARK, 0)
    party.possible_fouls += ["R16"] * (SPILL - 1)  # those that are noticed before it is a spill
    party.room.wait(PLAINLY_MS)
    for card in fallen:
        if party.lying[card] == PARK:
            _ask_where_she_goes(party, card)
    mend(party)


def _ask_where_she_goes(party: Party, card: Card) -> None:
    party.tap(card, PLAINLY_MS)
    home = party.account.homes[card]
    if not any(isinstance(part, Map) and home in part.marked for part in party.room.screen.prompt.body):
        party.room.dispute(f"A female that fell from {home} was tapped, and the screen does not send her there.")
    if not party.cards_at(home):
        party.put_home(card)


def _peek(party: Party) -> None:
    card = party.chance.choice(_loose_cards(party))
    party.lift(card, PLAINLY_MS)
    if card in FEMALES:
        party.seen.add(card)
        party.certain_fouls.append("R16")
    mend(party)


def _swap(party: Party) -> None:
    first, second = party.chance.sample(_loose_cards(party), 2)
    homes = party.account.homes
    party.lift(first)
    party.put(second, homes[first])
    party.put(first, homes[second], PLAINLY_MS)
    party.certain_fouls += ["R16", "R16"]
    mend(party)


def _misplace(party: Party) -> None:
    own = CAGES[party.account.turn] if party.account.step == "try" else ()
    places = [place for place in party.empty_slots() if party.senses(place) and place not in own]
    party.put(party.chance.choice(_loose_cards(party)), party.chance.choice(places), PLAINLY_MS)
    party.certain_fouls.append("R16")
    mend(party)


def _stack(party: Party) -> None:
    top, bottom = party.chance.sample(_loose_cards(party), 2)
    party.put(top, party.lying[bottom], party.chance.choice((PLAINLY_MS, 3000)))
    # No reader can make out a stack, so a male on one has only been lifted, which is no foul.
    (party.certain_fouls if top in FEMALES else party.possible_fouls).append("R16")
    mend(party)


def _show_out_of_turn(party: Party) -> None:
    """Before the roll, in place of a release, or a female that full cages forbid."""
    card = party.chance.choice(_not_to_be_shown(party))
    party.tap(card, PLAINLY_MS)
    party.seen.add(card)
    party.certain_fouls.append("R15" if party.account.step == "try" else "R7")
    if party.has_tray:
        party.possible_fouls.append("R16")  # she was lifted for it
    party.expect()
    party.put_home(card, PLAINLY_MS)
    mend(party)


def _not_to_be_shown(party: Party) -> list[Card]:
    account = party.account
    if account.step == "try" and not account.is_full():
        return []
    allowed = [party.last_ruled, *(account.own() if account.step != "roll" else ())]
    return [card for card in account.females() if card not in allowed]


def _tap_another_card(party: Party) -> None:
    """A stranger, a paired card, or a male where he cannot stand for a roll."""
    cards = ["stranger-1", *(card for card, home in party.account.homes.items() if home == PARK)]
    if party.has_tray or not party.seating.real_dice:
        cards += [f"male-{species}" for species in party.account.males]
    card = party.chance.choice(cards)
    if card.startswith("male"):
        party.secrecy.male_tapped(int(card.removeprefix("male-")), party.room.now_ms)
    party.tap(card, PLAINLY_MS)
    if card in party.account.homes:
        party.put_home(card, PLAINLY_MS)
    mend(party)


def _ask_why(party: Party) -> None:
    party.do("choose why")
    for _ in party.room.screen.keys.options[1:]:
        party.do("press next")
    party.do("press ok")
    party.expect()


def _sensed_cards(party: Party) -> list[Card]:
    return [card for card, home in party.account.homes.items() if home in SLOTS and party.senses(home)]


def _loose_cards(party: Party) -> list[Card]:
    """Those that can be moved about without making a claim or a release."""
    account = party.account
    in_play = [] if account.step == "roll" else [*account.own(), f"male-{account.sought}"]
    return [card for card in _sensed_cards(party) if card not in in_play]
