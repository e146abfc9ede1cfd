"""Each way of declaring a roll."""

from companion.contract.prompt import Die
from companion.games.rare_species.soak.account import TWELVE
from companion.games.rare_species.soak.party import PLAINLY_MS, Party

DIE = (1, 2, 3, 4, 5, 6)
BY_BUTTONS = 0.25  # of the real rolls that could do without them
MISCOUNTED = 0.05
SLID = 0.1
PASSING_MS = 150


def roll(party: Party) -> None:
    party.begin_move()
    if party.seating.real_dice:
        _roll_real_die(party, party.chance.choice(DIE))
    else:
        _have_it_rolled(party)
    party.secrecy.close()
    party.last_ruled = None


def _have_it_rolled(party: Party) -> None:
    account = party.account
    party.secrecy.may_seek(account.males[account.landing(number)[0] - 1] for number in DIE)
    party.do("choose roll")
    number = next((part.number for part in party.room.screen.prompt.body if isinstance(part, Die)), None)
    if number not in DIE or number is None:
        party.room.dispute("The screen does not show what was rolled.")
    if party.thrown.setdefault(account.rolls, number) != number:
        party.room.dispute(f"A roll of {party.thrown[account.rolls]} was taken back, and came again as {number}.")
    pawn = account.pawn
    party.expect(account.roll(number))
    party.put_home(pawn)


def _roll_real_die(party: Party, number: int) -> None:
    pad_will_do = not party.has_tray and not party.cards_at("pad")
    track_will_do = party.has_track and not any(place.startswith("track") for place in party.blind)
    if not (pad_will_do or track_will_do) or party.happens(BY_BUTTONS):
        rulings = party.account.roll(number)
        party.secrecy.foresee(party.account)
        party.do(f"choose roll-{number}")
        party.expect(rulings)
        party.put_home(party.account.pawn)
        return
    if not party.seating.proper and party.happens(MISCOUNTED):
        _miscount(party, number)
    _land(party, number)


def _miscount(party: Party, number: int) -> None:
    """The first landing stands if some roll reaches it, and is open to change."""
    before = party.account.copy()
    reached = {before.landing(other)[0]: other for other in DIE}
    live = [space for space, male in enumerate(before.males, 1) if male not in before.parked]
    spaces = [space for space in live if space not in before.pawns and space != before.landing(number)[0]]
    if not spaces:
        return
    space = party.chance.choice(spaces)
    if space in reached:
        _land(party, reached[space])
    else:
        _point_out(party, space)
        party.expect()
    party.account = before


def _land(party: Party, number: int) -> None:
    space = party.account.landing(number)[0]
    rulings = party.account.roll(number)
    party.secrecy.foresee(party.account)
    _point_out(party, space)
    party.expect(rulings[:1])  # where a pawn ends does not tell that it was blocked


def _point_out(party: Party, space: int) -> None:
    pawn, place = party.account.pawn, f"track-{space}"
    if not party.has_track:
        male = f"male-{party.account.males[space - 1]}"
        party.tap(male)
        party.put_home(male)
    elif party.lying.get(pawn) == place:
        party.lift(pawn, PLAINLY_MS)
    elif not party.seating.proper and party.happens(SLID):
        for before in (2, 1):
            party.pass_over(pawn, f"track-{(space - before - 1) % len(TWELVE) + 1}", PASSING_MS)
    party.put(pawn, place)
