"""A second window in place of a phone. The demo listens on this machine alone, so no real one could reach it."""

from collections.abc import Callable, Sequence

from companion.contract.inputs import PageRequest
from companion.contract.phones import digest
from companion.sim.demo.session import Session
from companion.station import LOOK_AWAY, Private, Snapshot
from companion.web.network import SEAT_PATH, new_token


class Loopback:
    """The `Network` whose links lead back to the demo."""

    def __init__(self) -> None:
        self.origin: str | None = None  # as the visitor's browser spells it

    def address(self) -> str | None:
        return self.origin and self.origin + SEAT_PATH

    def new_token(self) -> str:
        return new_token()


class AllTables:
    """All the demo's tables as one station, since a link does not say which it is for."""

    def __init__(self, sessions: Callable[[], Sequence[Session]]) -> None:
        self._sessions = sessions

    def snapshot(self) -> Snapshot:
        pages = {link: page for session in self._sessions() for link, page in session.snapshot.private.pages.items()}
        return Snapshot(LOOK_AWAY, private=Private(pages=pages))

    def post(self, request: PageRequest) -> None:
        for session in self._sessions():
            if digest(request.token) in session.snapshot.private.pages:
                session.hands.phone(request)
                session.advance(0)
