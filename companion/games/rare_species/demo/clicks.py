"""What a click does at the virtual table. A turn is three: the die, a card, and where she goes.

Clicks come from the legal moves, the view and how many cards lie where. Of a card they use only the colour of its back.
"""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.names import PAD, Place, Seat
from companion.engine.demo import DIE, HAND, Carry, Click, Situation, Tabletop, clicks_for
from companion.engine.moves import LegalMove, TapFrom
from companion.games.rare_species.board import FEMALES, GREENS, MALES, MIDDLE, PAWNS, SLOTS, cages, park, word
from companion.games.rare_species.rules import Step
from companion.games.rare_species.screens.view import View


def clicks(view: View, top: Tabletop, now: Situation) -> list[Click]:
    """Return what a click at each site would do. Putting cards away comes before the next move."""
    if now.question:
        return []
    if view.step is Step.DEAL:
        return [] if view.males else [Click(DIE, None, word("hint.deal"), deals=True)]
    if view.correction or view.pawn_move:
        return []
    if view.step is Step.OVER and not top.piles.get(PAD):
        return [Click(DIE, None, word("hint.again"), starts_over=True)]
    fixing = _follow_a_fix(view, top, now.fixes)
    if view.spill:
        return _fetch(view, top, HAND, PAD) or fixing
    awaits_verdict = view.step is Step.TRY and not view.verdict  # which the mess is holding up
    tidying = _fetch(view, top) or (fixing if awaits_verdict else []) or _put_away(view, top) or fixing
    if any(choice.startswith("roll") for choice in now.offered):
        rolling = (click for move in now.moves for click in clicks_for(move, top, now))
        return [*tidying, *(replace(click, lit=not tidying) for click in rolling)]
    return tidying if tidying or top.piles.get(HAND) else _take_a_card(now.moves, top)


def _take_a_card(moves: Sequence[LegalMove], top: Tabletop) -> list[Click]:
    """Return the clicks that carry a female to the pad. One from the middle works even as a foul, but is not lit."""
    allowed = [place for move in moves if isinstance(move.gesture, TapFrom) for place in move.gesture.zone.places]
    if not allowed:
        return []
    seat, hint = moves[0].seat, moves[0].hint
    females = [place for place in dict.fromkeys((*MIDDLE.places, *allowed)) if _holds_a_female(top, place)]
    return [Click(place, seat, hint, (Carry(place, PAD),), lit=place in allowed) for place in females]


def _put_away(view: View, top: Tabletop) -> list[Click]:
    """Return the clicks that take the female in the hand or on the pad to where she goes next."""
    source = HAND if top.piles.get(HAND) else PAD
    if not _holds_a_female(top, source):
        return []
    if source == HAND and view.step in (Step.TRY, Step.RELEASE) and not view.verdict:
        return [Click(PAD, view.turn, word("hint.tap"), (Carry(HAND, PAD),))]
    seat = view.verdict.seat if view.verdict else view.turn
    if owner := _short_of_a_pair(view, top):
        males = [green for green, male in zip(GREENS, view.males, strict=False) if not male and top.piles.get(green)]
        carries = tuple(Carry(place, park(owner)) for place in (source, *males))
        return [Click(park(owner), owner, word("hint.park"), carries)]
    origin = top.came_from.get(top.piles[source][-1])
    zone = next((cages(owner) for owner in _short_of_a_female(view, top)), MIDDLE)
    if origin in zone.places:
        return [Click(origin, seat, word("hint.back"), (Carry(source, origin),))]
    hint = word("hint.free" if zone == MIDDLE else "hint.cage")
    return [Click(place, seat, hint, (Carry(source, place),)) for place in zone.places if not top.piles.get(place)]


def _fetch(view: View, top: Tabletop, *also: Place) -> list[Click]:
    """Return the click that takes back a card which lies where no reader can tell of it."""
    pairs = {park(seat): len(player.pairs) for seat, player in enumerate(view.seats, 1)}
    live = [green for green, male in zip(GREENS, view.males, strict=False) if male]
    for place, pile in sorted(top.piles.items()):
        card, origin = pile[-1], top.came_from.get(pile[-1])
        room = 1 if place in SLOTS else 2 * pairs.get(place, 0)
        if place in (HAND, PAD):
            astray = place in also or (card in MALES and origin in live)
        else:
            astray = card not in PAWNS and len(pile) > room
        if astray and origin in SLOTS and not top.piles.get(origin):
            return [Click(origin, None, word("hint.mend"), (Carry(place, origin),))]
    return []


def _follow_a_fix(view: View, top: Tabletop, fixes: Sequence[str]) -> list[Click]:
    """Return the clicks for the first fix that can be followed. They are no seat's, so a robot leaves them."""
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
            return [Click(place, None, word("hint.mend"), (Carry(source, place),)) for place in room]
    return []


def _short_of_a_pair(view: View, top: Tabletop) -> Seat | None:
    """Return the seat whose park has fewer cards than it has won."""
    seats = enumerate(view.seats, 1)
    return next((seat for seat, player in seats if len(top.piles.get(park(seat), ())) < 2 * len(player.pairs)), None)


def _short_of_a_female(view: View, top: Tabletop) -> list[Seat]:
    """Return the seats whose cages have fewer cards than they should."""

    def caged(seat: Seat) -> int:
        return sum(len(top.piles.get(place, ())) for place in cages(seat).places)

    return [seat for seat, player in enumerate(view.seats, 1) if caged(seat) < player.caged]


def _holds_a_female(top: Tabletop, place: Place) -> bool:
    return bool(top.piles.get(place)) and top.piles[place][-1] in FEMALES
