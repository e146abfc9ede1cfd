"""The page's side of the station: what it has been told, and asking it for something."""

import asyncio
import secrets
from itertools import count

from companion.contract.prompt import Message, message
from companion.contract.teacher import (
    WHOLESALE_WITHIN_S,
    Answer,
    Erase,
    Restore,
    TeacherCommand,
    TeacherRequest,
    TeacherView,
)
from companion.screens.words import Words
from companion.station import words_for
from companion.web.pages import RefusalError, words_now
from companion.web.record.source import Source
from companion.web.seat.app import ANSWER_WITHIN_S, LOOK_EVERY_S

STATUSES = {
    Answer.NOT_NOW: 409,
    Answer.NOT_BEGUN: 409,
    Answer.MENU_OPEN: 409,
    Answer.UNFIT: 400,
    Answer.UNSAVED: 507,
    Answer.REFUSED: 403,
}


class RefusedError(RefusalError):
    def __init__(self, status: int, why: str, **values: int) -> None:
        super().__init__(status, f"teacher.refused.{why}", **values)


def word(name: str, **values: Message | str | int) -> Message:
    return message(f"teacher.{name}", **values)


class Desk:
    def __init__(self, source: Source) -> None:
        self.source, self._words = source, words_for(source.boxes)
        self.rewriting = asyncio.Lock()  # so that a result read before a restore is not written back after it
        self._tickets = count(secrets.randbits(48))  # a station may still hold answers to an earlier server's

    @property
    def words(self) -> Words:
        return words_now(self._words, self.source.snapshot)

    @property
    def view(self) -> TeacherView:
        if (snapshot := self.source.snapshot) is None:
            raise RefusedError(503, "no-answer")
        if snapshot.private.teacher is None:
            raise RefusedError(404, "no-kiosk")
        return snapshot.private.teacher

    async def ask(self, command: TeacherCommand) -> None:
        """When this returns, the change is on the disk."""
        if isinstance(command, Erase | Restore):
            async with self.rewriting:
                await self._ask(command, WHOLESALE_WITHIN_S)
        else:
            await self._ask(command, ANSWER_WITHIN_S)

    def post(self, command: TeacherCommand) -> int:
        """Send a request without waiting, and return its ticket."""
        ticket = next(self._tickets)
        self.source.post(TeacherRequest(command, ticket))
        return ticket

    def answer(self, ticket: int) -> Answer | None:
        return self.source.snapshot.answer(ticket) if self.source.snapshot else None

    async def _ask(self, command: TeacherCommand, patience_s: float) -> None:
        ticket = self.post(command)
        for _ in range(round(patience_s / LOOK_EVERY_S)):
            answer = self.answer(ticket)
            if answer is Answer.DONE:
                return
            if answer:
                raise RefusedError(STATUSES[answer], answer)
            await asyncio.sleep(LOOK_EVERY_S)
        raise RefusedError(503, "no-answer")
