"""A seat's own page: the pamphlet to read, the checklist to tick, and what of it the seat holds."""

from companion.contract.phones import Item, SeatContent, Section
from companion.contract.prompt import Message, verbatim
from companion.games.endangered.pack import HAND
from companion.games.endangered.rules.state import Stage, Step, Way
from companion.games.endangered.view import Half, Secret, View
from companion.games.endangered.words import word

GLOBE = "1F30D"


def seat_page(view: View) -> SeatContent | None:
    """Return a seat's page, from that seat's view."""
    if (secret := view.secret) is None:
        return None
    animal, ticking = view.seats[secret.seat - 1].animal, secret.seat in view.newcomers and not secret.halves[0].ticked
    title = word("sheet.title", name=verbatim(animal.name), country=verbatim(animal.country)) if animal else None
    # A phone has room for one half at a glance, so the one being collected comes first.
    halves = secret.halves[::-1] if view.seats[secret.seat - 1].stage is Stage.INNER else secret.halves
    sections = [_to_tick(half) if ticking else _to_collect(half, view.way) for half in halves]
    return SeatContent(
        title or word("name"),
        animal.picture if animal else GLOBE,
        _status(view, secret, ticking),
        tuple(map(verbatim, secret.paragraphs)),
        tuple(sections),
        word("sheet.credit") if secret.paragraphs else None,
    )


def _status(view: View, secret: Secret, ticking: bool) -> Message:
    if ticking:
        return word("sheet.misticked" if secret.misticked else "sheet.tick")
    if view.step is Step.OVER:
        return word("sheet.won" if secret.seat in (view.winner, *view.lesson.leaders) else "sheet.over")
    if secret.seat in view.newcomers:
        return word("sheet.sealed")
    if secret.seat not in view.playing:
        return word("sheet.gone" if secret.seat in view.gone else "sheet.sitting-out")
    mine = view.way is not Way.CLAIMS and secret.seat in (view.actor, *view.awaited)
    return word("sheet.your-move" if mine else f"sheet.{view.seats[secret.seat - 1].stage}")


def _to_tick(half: Half) -> Section:
    items = tuple(Item(kind.id, verbatim(kind.name), kind.picture) for kind in half.allowed)
    return Section(word(f"deck.{half.deck}"), items, HAND)


def _to_collect(half: Half, way: Way) -> Section:
    title = word(f"deck.{half.deck}")
    if not half.ticked:
        return Section(title, (), note=word("sheet.on-paper"))
    held = () if way is Way.CLAIMS else half.held
    items = tuple(Item(kind.id, verbatim(kind.name), kind.picture, kind in held) for kind in half.ticked)
    if not held:
        return Section(title, items)
    wilds = sum(kind is not None and kind.id == half.deck.wild for kind in held)
    count = word("sheet.held", count=sum(item.marked for item in items), wilds=wilds)
    return Section(
        title, items, note=word("sheet.unseen", held=count, count=held.count(None)) if None in held else count
    )
