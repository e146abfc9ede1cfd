"""A seat's page as JSON, and the check on the ticks that it sends back."""

from companion.contract.drawing import SEAT_COLOURS
from companion.contract.phones import Item, SeatContent, SeatPage, Section
from companion.contract.prompt import Message, seat_name
from companion.screens.words import Words
from companion.web.pages import Json, RefusalError


def seat_json(page: SeatPage, words: Words) -> Json:
    """Return the page as plain text. Its content is null until the link has been taken."""

    def say(message: Message | None) -> str:
        return words.say(message) if message else ""

    def item(of: Item) -> Json:
        return {"id": of.id, "name": say(of.name), "picture": of.picture, "marked": of.marked, "note": say(of.note)}

    def section(of: Section) -> Json:
        return {"title": say(of.title), "note": say(of.note), "toTick": of.to_tick, "items": list(map(item, of.items))}

    def content(of: SeatContent) -> Json:
        return {
            "title": say(of.title),
            "picture": of.picture,
            "status": say(of.status),
            "paragraphs": list(map(say, of.paragraphs)),
            "sections": list(map(section, of.sections)),
            "credit": say(of.credit),
        }

    return {
        "language": words.language,
        "seat": say(seat_name(page.seat)),
        "colour": SEAT_COLOURS[page.seat - 1],
        "content": content(page.content) if page.content else None,
        "request": {"id": page.request.id, "text": say(page.request.text)} if page.request else None,
        "history": list(map(say, page.history)),
    }


def checked_ticks(content: SeatContent | None, ticks: object) -> tuple[str, ...]:
    """Return the ticks, or refuse any that the page itself rules out. The game checks them again."""
    sections = [section for section in content.sections if section.to_tick] if content else []
    if not sections:
        raise RefusalError(400, "seat-page.nothing-to-tick")
    offered = [item.id for section in sections for item in section.items]
    if not isinstance(ticks, list) or any(tick not in offered for tick in ticks) or len(set(ticks)) != len(ticks):
        raise RefusalError(400, "seat-page.not-on-the-list")
    for section in sections:
        if (count := sum(item.id in ticks for item in section.items)) != section.to_tick:
            raise RefusalError(400, "seat-page.wrong-count", wanted=section.to_tick, title=section.title, count=count)
    return tuple(ticks)
