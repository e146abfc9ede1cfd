"""Meddling between moves, and following the referee's fixes afterwards. Each begins and ends with a tidy table."""

from collections.abc import Callable, Sequence

from companion.contract.names import Card, Place
from companion.contract.prompt import Map
from companion.games.rare_species.soak.model import CAGES, FEMALES, PARK
from companion.games.rare_species.soak.table import PLAINLY_MS, SLOTS, SoakTable

SPILL = 3
MOST_MOVES_A_PIECE = 2  # out of another's way, then home
SPARE_MOVES = 4  # for questions


def ways_to_meddle(table: SoakTable) -> list[Callable[[SoakTable], None]]:
    model = table.model
    ways: list[Callable[[SoakTable], None]] = [_tap_another_card, _move_cards_in_the_dark]
    if table.history:
        ways += [undo, _ask_why]
    if _not_to_be_shown(table):
        ways += [_show_out_of_turn] * 2
    if table.has_tray and len(_loose_cards(table)) > 1:
        ways += [_peek, _swap, _misplace, _stack]
    if table.all_is_sensed and len(model.females()) >= SPILL:
        ways.append(_knock_the_tray)
    return ways


def undo(table: SoakTable) -> None:
    for _ in range(min(len(table.history), table.chance.choice((1, 1, 2, 3, 6)))):
        table.model = table.history.pop()
        table.secrets.foresee(table.model)
        table.do("choose undo", PLAINLY_MS)
        table.secrets.close()
        table.expect()
    table.last_ruled = None
    for pawn in sorted(table.lying.keys() - table.model.homes.keys()):  # of a seat whose joining was taken back
        table.lift(pawn, PLAINLY_MS)
    follow_fixes(table)


def cut_power(table: SoakTable, moves: Sequence[tuple[Card, Place]]) -> None:
    table.do("power off")
    for card, place in moves:
        table.put(card, place)
    table.do("power on", PLAINLY_MS)
    table.expect()
    for place, card in table.ghosts.items():
        # On waking, two readers see a piece that belongs on neither, and nothing tells which is the ghost.
        is_astray = table.lying.get(card) != table.model.homes[card]
        if is_astray and any(fix.startswith(f"{place} ") for fix in table.room.fixes):
            table.lift(card, PLAINLY_MS)
    follow_fixes(table)


def _move_cards_in_the_dark(table: SoakTable) -> None:
    cards = _sensed_cards(table)
    moved = table.chance.sample(cards, min(len(cards), table.chance.choice((0, 1, 2, 4))))
    cut_power(table, _scatter(table, moved))


def _scatter(table: SoakTable, cards: Sequence[Card]) -> list[tuple[Card, Place]]:
    """Return where each card falls: on another's square, on an empty one, or off the tray."""
    places = [*(table.lying[card] for card in cards), *filter(table.senses, table.empty_slots())]
    landings = zip(cards, table.chance.sample(places, len(cards)), strict=True)
    return [(card, PARK if place == table.lying[card] or table.happens(0.4) else place) for card, place in landings]


def _knock_the_tray(table: SoakTable) -> None:
    females = table.model.females()
    fallen = table.chance.sample(females, min(len(females), table.chance.choice((SPILL, 4, 6))))
    males = [card for card in _sensed_cards(table) if card not in FEMALES]
    for card, place in _scatter(table, fallen + table.chance.sample(males, table.chance.choice((0, 1, 2)))):
        table.put(card, place, 0)
    pawn = f"pawn-{table.chance.choice(range(len(table.model.pawns))) + 1}"
    table.put(pawn, PARK, 0)
    table.possible_fouls += ["R16"] * (SPILL - 1)  # those that are noticed before it is a spill
    table.room.wait(PLAINLY_MS)
    for card in fallen:
        if table.lying[card] == PARK:
            _ask_where_she_goes(table, card)
    follow_fixes(table)


def _ask_where_she_goes(table: SoakTable, card: Card) -> None:
    table.tap(card, PLAINLY_MS)
    home = table.model.homes[card]
    if not any(isinstance(part, Map) and home in part.marked for part in table.room.screen.prompt.body):
        table.room.dispute(f"A female that fell from {home} was tapped, and the screen does not send her there.")
    if not table.cards_at(home):
        table.put_home(card)


def _peek(table: SoakTable) -> None:
    card = table.chance.choice(_loose_cards(table))
    table.lift(card, PLAINLY_MS)
    if card in FEMALES:
        table.seen.add(card)
        table.certain_fouls.append("R16")
    follow_fixes(table)


def _swap(table: SoakTable) -> None:
    first, second = table.chance.sample(_loose_cards(table), 2)
    homes = table.model.homes
    table.lift(first)
    table.put(second, homes[first])
    table.put(first, homes[second], PLAINLY_MS)
    table.certain_fouls += ["R16", "R16"]
    follow_fixes(table)


def _misplace(table: SoakTable) -> None:
    own = CAGES[table.model.turn] if table.model.step == "try" else ()
    places = [place for place in table.empty_slots() if table.senses(place) and place not in own]
    table.put(table.chance.choice(_loose_cards(table)), table.chance.choice(places), PLAINLY_MS)
    table.certain_fouls.append("R16")
    follow_fixes(table)


def _stack(table: SoakTable) -> None:
    top, bottom = table.chance.sample(_loose_cards(table), 2)
    table.put(top, table.lying[bottom], table.chance.choice((PLAINLY_MS, 3000)))
    # No reader can make out a stack, so a male on one has only been lifted, which is no foul.
    (table.certain_fouls if top in FEMALES else table.possible_fouls).append("R16")
    follow_fixes(table)


def _show_out_of_turn(table: SoakTable) -> None:
    """Tap a female before the roll, in place of a release, or when full cages forbid her."""
    card = table.chance.choice(_not_to_be_shown(table))
    table.tap(card, PLAINLY_MS)
    table.seen.add(card)
    table.certain_fouls.append("R15" if table.model.step == "try" else "R7")
    if table.has_tray:
        table.possible_fouls.append("R16")  # she was lifted for it
    table.expect()
    table.put_home(card, PLAINLY_MS)
    follow_fixes(table)


def _not_to_be_shown(table: SoakTable) -> list[Card]:
    model = table.model
    if model.step == "try" and not model.is_full():
        return []
    allowed = [table.last_ruled, *(model.own() if model.step != "roll" else ())]
    return [card for card in model.females() if card not in allowed]


def _tap_another_card(table: SoakTable) -> None:
    """Tap a stranger, a paired card, or a male where he cannot stand for a roll."""
    cards = ["stranger-1", *(card for card, home in table.model.homes.items() if home == PARK)]
    if table.has_tray or not table.seating.real_dice:
        cards += [f"male-{species}" for species in table.model.males]
    card = table.chance.choice(cards)
    if card.startswith("male"):
        table.secrets.male_tapped(int(card.removeprefix("male-")), table.room.now_ms)
    table.tap(card, PLAINLY_MS)
    if card in table.model.homes:
        table.put_home(card, PLAINLY_MS)
    follow_fixes(table)


def _ask_why(table: SoakTable) -> None:
    table.do("choose why")
    for _ in table.room.screen.keys.options[1:]:
        table.do("press next")
    table.do("press ok")
    table.expect()


def _sensed_cards(table: SoakTable) -> list[Card]:
    return [card for card, home in table.model.homes.items() if home in SLOTS and table.senses(home)]


def _loose_cards(table: SoakTable) -> list[Card]:
    """Return the cards that can be moved about without making a claim or a release."""
    model = table.model
    in_play = [] if model.step == "roll" else [*model.own(), f"male-{model.sought}"]
    return [card for card in _sensed_cards(table) if card not in in_play]


def follow_fixes(table: SoakTable) -> None:
    """Do as the referee says until the table is tidy, and check that this leads where it should.

    Nobody makes a try meanwhile, so the true answer to any question is no.
    """
    for _ in range(MOST_MOVES_A_PIECE * len(_astray(table)) + SPARE_MOVES):
        if table.room.screen.question:
            table.do("choose no")
        elif table.room.fixes:
            _follow_a_fix(table)
        elif astray := _astray(table):
            _put_back_unasked(table, astray)
        else:
            table.expect()
            return
    table.room.dispute(f"The fixes do not come to an end: {', '.join(table.room.fixes)}.")


def _astray(table: SoakTable) -> list[Card]:
    return [card for card, home in table.model.homes.items() if table.lying.get(card) != home]


def _follow_a_fix(table: SoakTable) -> None:
    cards = [_card_meant(table, fix) for fix in table.room.fixes]
    card = next((card for card in cards if not _in_the_way(table, card)), None)
    if card:
        table.put_home(card, PLAINLY_MS)
    else:
        table.lift(_in_the_way(table, cards[0])[0], PLAINLY_MS)


def _card_meant(table: SoakTable, fix: str) -> Card:
    source, target = fix.split(" -> ")
    there = (
        [card for card in _astray(table) if not _is_read(table, card)] if source == "hand" else table.cards_at(source)
    )
    meant = [card for card in there if _is_within(table.model.homes[card], target)]
    if not meant:
        table.room.dispute(f"The fix {fix} would not bring any piece to where it belongs.")
    return meant[0]


def _put_back_unasked(table: SoakTable, astray: list[Card]) -> None:
    """Put a card back from memory, and check that no reader could have asked for it."""
    for card in astray:
        if _is_read(table, card) and table.senses(table.model.homes[card]):
            table.room.dispute(f"No fix asks for the piece on {table.lying[card]}, which does not belong there.")
    card = min(astray, key=lambda card: len(_in_the_way(table, card)))
    for other in _in_the_way(table, card):
        table.lift(other, PLAINLY_MS)
    table.put_home(card, PLAINLY_MS)


def _in_the_way(table: SoakTable, card: Card) -> list[Card]:
    homes = table.model.homes
    return [other for other in table.cards_at(homes[card]) if homes[other] != homes[card]]


def _is_read(table: SoakTable, card: Card) -> bool:
    place = table.lying.get(card, "pad")
    return place != "pad" and table.senses(place) and len(table.cards_at(place)) == 1


def _is_within(place: Place, target: str) -> bool:
    return place == target or place.startswith(f"{target}-")
