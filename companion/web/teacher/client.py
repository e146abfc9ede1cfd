"""How the teacher's page reads its view of the station, and sends it a command."""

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
from companion.web.client import StationClient
from companion.web.pages import RefusalError
from companion.web.source import Source

STATUSES = {
    Answer.NOT_NOW: 409,
    Answer.NOT_BEGUN: 409,
    Answer.MENU_OPEN: 409,
    Answer.UNFIT: 400,
    Answer.UNSAVED: 507,
    Answer.REFUSED: 403,
}


def refusal(status: int, why: str, **values: int) -> RefusalError:
    """Return one of the teacher's page's own refusals."""
    return RefusalError(status, f"teacher.refused.{why}", **values)


def word(name: str, **values: Message | str | int) -> Message:
    """Return one of the teacher's page's own messages."""
    return message(f"teacher.{name}", **values)


def require_done(answer: Answer) -> None:
    """Raise a refusal for any answer but DONE."""
    if answer is not Answer.DONE:
        raise refusal(STATUSES[answer], answer)


class TeacherClient(StationClient[TeacherRequest]):
    """Sends the teacher's commands. Each has a ticket, under which its answer comes in a later snapshot."""

    no_answer = "teacher.refused.no-answer"

    def __init__(self, words: Words, source: Source) -> None:
        super().__init__(words, lambda: source.snapshot, source.post)
        self.source = source
        self.rewriting = asyncio.Lock()  # so that a result read before a restore is not written back after it
        self._tickets = count(secrets.randbits(48))  # a station may still hold answers to an earlier server's

    @property
    def view(self) -> TeacherView:
        if (snapshot := self.snapshot) is None:
            raise RefusalError(503, self.no_answer)
        if snapshot.private.teacher is None:
            raise refusal(404, "no-kiosk")
        return snapshot.private.teacher

    async def run(self, command: TeacherCommand) -> None:
        """Send a command, and return once its change is on the disk."""
        ticket = next(self._tickets)
        request = TeacherRequest(command, ticket)
        if isinstance(command, Erase | Restore):
            async with self.rewriting:
                require_done(await self.ask(request, lambda: self.answer(ticket), WHOLESALE_WITHIN_S))
        else:
            require_done(await self.ask(request, lambda: self.answer(ticket)))

    def post(self, command: TeacherCommand) -> int:
        """Send a command without waiting, and return its ticket."""
        ticket = next(self._tickets)
        self._post(TeacherRequest(command, ticket))
        return ticket

    def answer(self, ticket: int) -> Answer | None:
        """Return the station's answer to a ticket, if it has given one."""
        return snapshot.answer(ticket) if (snapshot := self.snapshot) else None
