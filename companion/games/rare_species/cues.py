"""What a click does at a virtual table, so that a turn is three: the die, a card, and where she goes.

Cues come from the view and from how many cards lie where. Of a card they use only the colour of its back.
"""

from collections.abc import Sequence

from companion.contract.names import PAD, Place, Seat
from companion.engine.demo import DIE, HAND, Carry, Choose, Click, Situation, Tabletop
from companion.games.rare_species.board import FEMALES, GREENS, MALES, MIDDLE, PAWNS, SLOTS, cages, park
from companion.games.rare_species.notices import word
from companion.games.rare_species.rules import CAGES, Step
from companion.games.rare_species.view import View


def cues(view: View, top: Tabletop, asking: Situation) -> list[Click]:
    if asking.question:
        return []
    if view.step is Step.DEAL:
        return [] if view.males else [Click(DIE, None, word("cue.deal"), deals=True)]
    if view.righting or view.pawn_move:
        return []
    if view.winners and not top.piles.get(PAD):
        return [Click(DIE, None, word("cue.again"), starts_over=True)]
    mending = _mend(view, top, asking.fixes)
    if view.spill:
        return _fetch(view, top, HAND, PAD) or mending
    awaits_verdict = view.step is Step.TRY and not view.verdict  # which the mess is holding up
    tidying = _fetch(view, top) or (mending if awaits_verdict else []) or _put_away(view, top) or mending
    rolls = tuple(choice for choice in asking.offered if choice.startswith("roll"))
    rolling = [Click(DIE, view.turn, word("cue.roll"), (Choose(rolls),), lit=not tidying)] if rolls else []
    return tidying + rolling if tidying or rolling or top.piles.get(HAND) else _take_a_card(view, top)


def _take_a_card(view: View, top: Tabletop) -> list[Click]:
    own = cages(view.turn).places
    if view.step is Step.RELEASE:
        allowed, hint = own, word("cue.release")
    elif view.step is Step.TRY:
        rivals = (place for seat in range(1, len(view.seats) + 1) for place in cages(seat).places)
        allowed, hint = own if view.mover.caged == CAGES else (*MIDDLE.places, *rivals), word("cue.try")
    else:
        return []
    females = [place for place in (*MIDDLE.places, *allowed) if _holds_a_female(top, place)]
    return [
        Click(place, view.turn, hint, (Carry(place, PAD),), lit=place in allowed) for place in dict.fromkeys(females)
    ]


def _put_away(view: View, top: Tabletop) -> list[Click]:
    """For a female in the hand or on the pad."""
    source = HAND if top.piles.get(HAND) else PAD
    if not _holds_a_female(top, source):
        return []
    if source == HAND and view.step in (Step.TRY, Step.RELEASE) and not view.verdict:
        return [Click(PAD, view.turn, word("cue.tap"), (Carry(HAND, PAD),))]
    seat = view.verdict.seat if view.verdict else view.turn
    if owner := _short_of_a_pair(view, top):
        males = [green for green, male in zip(GREENS, view.males, strict=False) if not male and top.piles.get(green)]
        carries = tuple(Carry(place, park(owner)) for place in (source, *males))
        return [Click(park(owner), owner, word("cue.park"), carries)]
    origin = top.came_from.get(top.piles[source][-1])
    zone = next((cages(owner) for owner in _short_of_a_female(view, top)), MIDDLE)
    if origin in zone.places:
        return [Click(origin, seat, word("cue.back"), (Carry(source, origin),))]
    hint = word("cue.free" if zone == MIDDLE else "cue.cage")
    return [Click(place, seat, hint, (Carry(source, place),)) for place in zone.places if not top.piles.get(place)]


def _fetch(view: View, top: Tabletop, *also: Place) -> list[Click]:
    """For a card that lies where no reader can tell of it: it goes back where it came from."""
    pairs = {park(seat): len(owned.pairs) for seat, owned in enumerate(view.seats, 1)}
    live = [green for green, male in zip(GREENS, view.males, strict=False) if male]
    for place, pile in sorted(top.piles.items()):
        card, origin = pile[-1], top.came_from.get(pile[-1])
        room = 1 if place in SLOTS else 2 * pairs.get(place, 0)
        if place in (HAND, PAD):
            astray = place in also or (card in MALES and origin in live)
        else:
            astray = card not in PAWNS and len(pile) > room
        if astray and origin in SLOTS and not top.piles.get(origin):
            return [Click(origin, None, word("cue.mend"), (Carry(place, origin),))]
    return []


def _mend(view: View, top: Tabletop, fixes: Sequence[str]) -> list[Click]:
    """A tray knows better than counting does. Mending is left to the person who is there."""
    for fix in fixes:
        source, target = fix.split(" -> ")
        if target == "corner" or target.startswith("track"):
            continue
        if target == "park":
            target = park(_short_of_a_pair(view, top) or view.turn)
        zones = {zone.name: zone.places for zone in (MIDDLE, *map(cages, range(1, len(view.seats) + 1)))}
        room = [place for place in zones.get(target, [target]) if place.startswith("park") or not top.piles.get(place)]
        in_doubt = source == HAND and (len(top.piles.get(HAND, ())) > 1 or sum(f.startswith(HAND) for f in fixes) > 1)
        if room and top.piles.get(source) and not in_doubt:
            return [Click(place, None, word("cue.mend"), (Carry(source, place),)) for place in room]
    return []


def _short_of_a_pair(view: View, top: Tabletop) -> Seat | None:
    seats = enumerate(view.seats, 1)
    return next((seat for seat, owned in seats if len(top.piles.get(park(seat), ())) < 2 * len(owned.pairs)), None)


def _short_of_a_female(view: View, top: Tabletop) -> list[Seat]:
    def caged(seat: Seat) -> int:
        return sum(len(top.piles.get(place, ())) for place in cages(seat).places)

    return [seat for seat, owned in enumerate(view.seats, 1) if caged(seat) < owned.caged]


def _holds_a_female(top: Tabletop, place: Place) -> bool:
    return bool(top.piles.get(place)) and top.piles[place][-1] in FEMALES
