"""Fixes: the difference between where cards belong and where they lie. They are derived, never stored."""

from collections.abc import Mapping, Sequence, Set

from companion.contract.events import Surface
from companion.contract.game import Fix
from companion.contract.layout import place_name
from companion.contract.names import PAD, Card, Place
from companion.contract.prompt import Icon, Map, Prompt, message
from companion.engine.referee.position import Position


def lying_cards(position: Position, surface: Surface) -> Mapping[Card, Place]:
    """Return the cards at rest, and those just glimpsed where they are awaited: there, one read is enough."""
    awaited = {card: place for card, place in surface.glimpsed.items() if place in _targets(position, card)}
    return {**surface.resting, **awaited} if awaited else surface.resting


def find_fixes(position: Position, lying: Mapping[Card, Place], sensed: frozenset[Place]) -> tuple[Fix, ...]:
    """Return the fixes that a reader could confirm, in an order that depends on places alone."""
    if sensed <= {PAD}:
        return ()
    fixes = []
    for card, zone in position.zones.items():
        place, home = lying.get(card), position.homes.get(card)
        if place == home and (home or not zone.places):
            continue
        targets = _targets(position, card)
        source = place if place in sensed and place != PAD else None
        if place not in targets and (source or (targets and sensed.issuperset(targets))):
            fixes.append(Fix(card, source, zone, home, targets))
    return tuple(sorted(fixes, key=str))


def asked_for(fixes: Sequence[Fix], in_play: Set[Card]) -> list[Fix]:
    """Return the fixes to ask for. A card in play is left alone, unless it lies where another has to go."""
    needed = {fix.home for fix in fixes if fix.home and fix.card not in in_play}
    return [fix for fix in fixes if fix.card not in in_play or fix.source in needed]


def _targets(position: Position, card: Card) -> tuple[Place, ...]:
    if card in position.homes:
        return (position.homes[card],)
    return position.free_places(card) if card in position.zones else ()


def fix_prompt(fixes: Sequence[Fix], lying: Mapping[Card, Place], last_handled: Card | None) -> Prompt:
    """Return the prompt for one fix: one that has room to be made, and of those the card last in a hand."""
    occupied = set(lying.values())

    def room(fix: Fix) -> tuple[Place, ...]:
        return tuple(place for place in fix.targets if place not in occupied)

    def blocked(fix: Fix) -> bool:
        return bool(fix.targets) and not room(fix)

    def rank(fix: Fix) -> tuple[bool, ...]:
        return blocked(fix), fix.zone.for_pawn, fix.source is not None, fix.card != last_handled

    fix = min(fixes, key=rank)
    if fix.zone.prompt:
        return fix.zone.prompt
    what = "pawn" if fix.zone.for_pawn else "card"
    if blocked(fix):
        return Prompt(message("fix.lift"), (Map(fix.targets[:1]), place_name(fix.targets[0])))
    if fix.source is None:
        picture = Icon.HOP if fix.zone.for_pawn else Icon.CARD
        return Prompt(message(f"fix.put-{what}"), (picture, Icon.ARROW, Map(room(fix))))
    if not fix.targets:
        return Prompt(message(f"fix.remove-{what}"), (Map((fix.source,)), Icon.ARROW, fix.zone.icon))
    route = message("fix.route", source=place_name(fix.source), target=place_name(room(fix)[0]))
    return Prompt(message(f"fix.move-{what}"), (Map(room(fix)[:1], fix.source), route))
