"""Each way of making a roll, a try and a release that the manual allows."""

from companion.contract.events import Ruling
from companion.contract.names import PAD, Card
from companion.contract.prompt import Die
from companion.games.rare_species.soak.expectations import NOTICED_MS
from companion.games.rare_species.soak.model import CAGES, FEMALES, PARK, TWELVE, YELLOWS, mate
from companion.games.rare_species.soak.table import PLAINLY_MS, SoakTable

DIE = (1, 2, 3, 4, 5, 6)
BY_BUTTONS = 0.25  # of the real rolls that could do without them
MISCOUNTED = 0.05
SLID = 0.1
PASSING_MS = 150
RECALLED = 0.9
CLAIMED = 0.4  # of the matches and releases that a tray could take with no tap
LIFTED_FIRST = 0.3
PAIR_CLAIM_MS = 1000


def roll(table: SoakTable) -> None:
    table.begin_move()
    if table.seating.real_dice:
        _roll_real_die(table, table.chance.choice(DIE))
    else:
        _have_it_rolled(table)
    table.secrets.close()
    table.last_ruled = None


def _have_it_rolled(table: SoakTable) -> None:
    model = table.model
    table.secrets.may_seek(model.males[model.landing(number)[0] - 1] for number in DIE)
    table.do("choose roll")
    number = next((part.number for part in table.room.screen.prompt.body if isinstance(part, Die)), None)
    if number not in DIE or number is None:
        table.room.dispute("The screen does not show what was rolled.")
    if table.thrown.setdefault(model.rolls, number) != number:
        table.room.dispute(f"A roll of {table.thrown[model.rolls]} was taken back, and came again as {number}.")
    pawn = model.pawn
    table.expect(model.roll(number))
    table.put_home(pawn)


def _roll_real_die(table: SoakTable, number: int) -> None:
    pad_will_do = not table.has_tray and not table.cards_at("pad")
    track_will_do = table.has_track and not any(place.startswith("track") for place in table.blind)
    if not (pad_will_do or track_will_do) or table.happens(BY_BUTTONS):
        rulings = table.model.roll(number)
        table.secrets.foresee(table.model)
        table.do(f"choose roll-{number}")
        table.expect(rulings)
        table.put_home(table.model.pawn)
        return
    if not table.seating.proper and table.happens(MISCOUNTED):
        _miscount(table, number)
    _land(table, number)


def _miscount(table: SoakTable, number: int) -> None:
    """Land on a wrong space first. That landing stands if some roll reaches it, and is open to change."""
    before = table.model.copy()
    reached = {before.landing(other)[0]: other for other in DIE}
    live = [space for space, male in enumerate(before.males, 1) if male not in before.parked]
    spaces = [space for space in live if space not in before.pawns and space != before.landing(number)[0]]
    if not spaces:
        return
    space = table.chance.choice(spaces)
    if space in reached:
        _land(table, reached[space])
    else:
        _point_out(table, space)
        table.expect()
    table.model = before


def _land(table: SoakTable, number: int) -> None:
    space = table.model.landing(number)[0]
    rulings = table.model.roll(number)
    table.secrets.foresee(table.model)
    _point_out(table, space)
    table.expect(rulings[:1])  # where a pawn ends does not tell that it was blocked


def _point_out(table: SoakTable, space: int) -> None:
    """Show the referee where the pawn has landed: on the track or, with none, by tapping the male."""
    pawn, place = table.model.pawn, f"track-{space}"
    if not table.has_track:
        male = f"male-{table.model.males[space - 1]}"
        table.tap(male)
        table.put_home(male)
    elif table.lying.get(pawn) == place:
        table.lift(pawn, PLAINLY_MS)
    elif not table.seating.proper and table.happens(SLID):
        for before in (2, 1):
            table.pass_over(pawn, f"track-{(space - before - 1) % len(TWELVE) + 1}", PASSING_MS)
    table.put(pawn, place)


def pick(table: SoakTable) -> Card:
    """Pick a female to try: mostly the right one if they have seen her, or else one that they have not seen."""
    model = table.model
    allowed = model.own() if model.is_full() else model.females()
    at_hand = [card for card in allowed if table.lying.get(card) == model.homes[card]] or allowed
    wanted = f"female-{model.sought}"
    if not table.happens(RECALLED):
        return table.chance.choice(at_hand)
    if wanted in at_hand and wanted in table.seen:
        return wanted
    return table.chance.choice([card for card in at_hand if card not in table.seen] or at_hand)


def make_try(table: SoakTable, card: Card) -> None:
    matches = FEMALES[card] == table.model.sought
    if PAD in table.blind or (matches and table.all_is_sensed and table.happens(CLAIMED)):
        claim(table, card)
    else:
        show(table, card)


def turn_over(table: SoakTable, card: Card) -> list[Ruling]:
    """Enter a try in the model, just before the gesture that lets the referee rule on it."""
    model = table.model
    table.begin_move()
    cages = model.free(CAGES[model.turn])
    rulings = model.turn_over(card, table.chance.choice(cages) if cages else None)
    table.seen.add(card)
    table.last_ruled = card
    table.secrets.turned_over(FEMALES[card])
    table.secrets.foresee(model)
    return rulings


def hear_verdict(table: SoakTable, card: Card, rulings: list[Ruling], patience_ms: int = NOTICED_MS) -> None:
    table.expect(rulings, patience_ms)
    table.secrets.verdict_given(table.room.now_ms)
    table.note_if_seen(card)


def show(table: SoakTable, card: Card) -> None:
    """Make a try by tapping her on the pad."""
    if table.happens(LIFTED_FIRST):
        table.lift(card)
    rulings = turn_over(table, card)
    table.tap(card)
    if table.room.screen.question:
        table.do("choose yes")
    hear_verdict(table, card, rulings)


def claim(table: SoakTable, card: Card) -> None:
    """Make a try with no tap, by taking her to a cage or by lifting the pair."""
    model = table.model
    if model.owner(card) == model.turn:
        _claim_pair(table, card, f"male-{model.sought}")
        return
    cages = model.free(CAGES[model.turn])
    if table.happens(LIFTED_FIRST):
        table.lift(card)
    rulings = turn_over(table, card)
    table.pass_over(card, model.homes[card] if model.homes[card] in cages else cages[0], PLAINLY_MS)
    hear_verdict(table, card, rulings)


def _claim_pair(table: SoakTable, card: Card, male: Card) -> None:
    first, second = table.chance.sample([card, male], 2)
    table.lift(first)
    rulings = turn_over(table, card)
    table.lift(second)
    hear_verdict(table, card, rulings, PAIR_CLAIM_MS + NOTICED_MS)
    table.put_home(male)


def put_away(table: SoakTable, card: Card) -> None:
    table.put_home(card)
    if table.model.homes[card] == PARK:
        table.put_home(mate(card))


def release(table: SoakTable) -> Card:
    """Let one of the mover's females go, and return her. She may still be in a hand."""
    model = table.model
    card = table.chance.choice(model.own())
    table.begin_move()
    rulings = model.release(card, table.chance.choice(model.free(YELLOWS)))
    table.last_ruled = card
    if PAD in table.blind or (table.all_is_sensed and table.happens(CLAIMED)):
        table.put_home(card)
    else:
        table.tap(card)
    table.expect(rulings)
    return card
