"""Fixes: the difference between where cards belong and where they lie. They are derived, never stored."""

from collections.abc import Mapping, Sequence

from companion.contract.events import Surface
from companion.contract.game import Fix
from companion.contract.layout import place_name
from companion.contract.names import PAD, Card, Place
from companion.contract.prompt import Icon, Map, Prompt, message
from companion.referee.position import Position


def lying_cards(position: Position, surface: Surface) -> dict[Card, Place]:
    """Cards at rest, and those just glimpsed where they are awaited: there, one read is enough."""
    awaited = {card: place for card, place in surface.glimpsed.items() if place in _targets(position, card)}
    return {**surface.resting, **awaited}


def find_fixes(position: Position, lying: Mapping[Card, Place], sensed: frozenset[Place]) -> tuple[Fix, ...]:
    """The moves that a reader could confirm, in an order that depends on places alone."""
    fixes = []
    for card, zone in position.zones.items():
        place, targets = lying.get(card), _targets(position, card)
        if place in targets:
            continue
        source = place if place in sensed and place != PAD else None
        if source or (targets and sensed.issuperset(targets)):
            fixes.append(Fix(card, source, zone, position.homes.get(card), targets))
    return tuple(sorted(fixes, key=str))


def _targets(position: Position, card: Card) -> tuple[Place, ...]:
    if card in position.homes:
        return (position.homes[card],)
    return position.free_places(card) if card in position.zones else ()


def fix_prompt(fixes: Sequence[Fix], lying: Mapping[Card, Place]) -> Prompt:
    """Ask for one fix: one that has room to be made, and of those a card already in hand."""
    occupied = set(lying.values())

    def room(fix: Fix) -> tuple[Place, ...]:
        return tuple(place for place in fix.targets if place not in occupied)

    def blocked(fix: Fix) -> bool:
        return bool(fix.targets) and not room(fix)

    fix = min(fixes, key=lambda fix: (blocked(fix), (fix.source is None) == blocked(fix)))
    if fix.source is None:
        return Prompt(message("fix.put"), (Icon.CARD, Icon.ARROW, Map(room(fix) or fix.targets)))
    if not fix.targets:
        return Prompt(message("fix.remove"), (Map((fix.source,)), Icon.ARROW, fix.zone.icon))
    if blocked(fix):
        return Prompt(message("fix.lift"), (Map((fix.source,)), place_name(fix.source)))
    route = message("fix.route", source=place_name(fix.source), target=place_name(room(fix)[0]))
    return Prompt(message("fix.move"), (Map(room(fix)[:1], fix.source), route))
