"""How a page reads the station's latest snapshot, and sends it a request."""

import asyncio
from collections.abc import Callable
from typing import Generic, TypeVar

from companion.screens.words import Words
from companion.station import Snapshot
from companion.web.pages import RefusalError, current_words

ANSWER_WITHIN_S = 3.0  # longer than an SD card stalls
LOOK_EVERY_S = 0.02

StationRequest = TypeVar("StationRequest", contravariant=True)
Outcome = TypeVar("Outcome")


class StationClient(Generic[StationRequest]):
    """A page's side of the station. Both callables run on the web server's loop, and must not block it."""

    no_answer = "web.no-answer"  # the message for a request that has timed out

    def __init__(
        self, words: Words, latest: Callable[[], Snapshot | None], post: Callable[[StationRequest], None]
    ) -> None:
        self._words, self._latest, self._post = words, latest, post

    @property
    def snapshot(self) -> Snapshot | None:
        return self._latest()

    @property
    def words(self) -> Words:
        """The words in the table's present language."""
        return current_words(self._words, self.snapshot)

    async def ask(
        self, request: StationRequest, outcome: Callable[[], Outcome | None], within_s: float | None = None
    ) -> Outcome:
        """Send a request, and return its outcome as soon as `outcome` finds one in the latest snapshot."""
        self._post(request)
        for _ in range(round((within_s or ANSWER_WITHIN_S) / LOOK_EVERY_S)):
            if (found := outcome()) is not None:
                return found
            await asyncio.sleep(LOOK_EVERY_S)
        raise RefusalError(503, self.no_answer)
