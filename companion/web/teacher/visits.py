"""Which devices have used the teacher's page under the present PIN, and what each has changed."""

import logging
from collections import Counter

from starlette.requests import Request

from companion.screens.words import Words
from companion.web.teacher.client import TeacherClient, word

log = logging.getLogger(__name__)

MOST_DEVICES = 16  # any more are counted as one, so that new addresses cannot push the earlier ones out
THE_REST = "…"


def address_of(request: Request) -> str:
    return request.client.host if request.client else ""


class Visits:
    """Counts the changes that each address has made."""

    def __init__(self, station: TeacherClient) -> None:
        self._station, self._pin = station, ""
        self._changes: dict[str, Counter[str]] = {}  # by address

    def note(self, request: Request, change: str | None = None) -> None:
        """Note a visit, and any change that it made, which is named by the id of its button's words."""
        if self._pin != (pin := self._station.view.pin.hashed):
            self._pin, self._changes = pin, {}
        address = address_of(request)
        has_room = address in self._changes or len(self._changes) < MOST_DEVICES
        changes = self._changes.setdefault(address if has_room else THE_REST, Counter())
        if change:
            changes[change] += 1
            log.info("The teacher's page was used from %s: %s.", address, change)

    def of_others(self, request: Request) -> list[str]:
        """Return a line for each device but the one that asks."""
        others = (each for each in self._changes.items() if each[0] != address_of(request))
        return [_line(address, changes, self._station.words) for address, changes in others]


def _line(address: str, changes: Counter[str], words: Words) -> str:
    made = ", ".join(f"{words.say(word(change))} ({count})" for change, count in changes.items())
    return words.say(word("other", address=address, changes=made or word("other-looked")))
