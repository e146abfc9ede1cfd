"""Limits on connections. Uvicorn's own limit leaves them open, and it waits for ever for a request to end."""

import asyncio
from collections import Counter
from time import monotonic
from typing import cast

import h11
from uvicorn.protocols.http.h11_impl import H11Protocol

MAX_CONNECTIONS = 256  # thirty pages and eight seats, loading at once on six each; a quarter of a process's files
TIMEOUT_S = 10.0  # to send a whole request, or to read an answer, on poor Wi-Fi
MAX_UNANSWERED_BYTES = 128 * 1024  # the guard refuses far less in words; this is for a sender that will not stop


class LimitedConnection(H11Protocol):
    """A connection that is closed if it is too slow, sends too much, or is one too many."""

    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        self._timer: asyncio.TimerHandle | None = None
        self._restart_timer()
        self._make_room()

    def data_received(self, data: bytes) -> None:
        self._unanswered_bytes += len(data)
        if self._unanswered_bytes > MAX_UNANSWERED_BYTES:
            self._hang_up()
        else:
            super().data_received(data)

    def on_response_complete(self) -> None:
        if self in self.connections:
            self._restart_timer()
        super().on_response_complete()

    def resume_writing(self) -> None:
        """Give more time to a client that is still reading, since a backup may take minutes to fetch."""
        if self in self.connections:
            self._restart_timer()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        if self._timer:
            self._timer.cancel()
        super().connection_lost(exc)

    @property
    def _host(self) -> str | None:
        return self.client[0] if self.client else None

    def _restart_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        self._timer = self.loop.call_later(TIMEOUT_S, self._time_out)
        self._since_s, self._unanswered_bytes = monotonic(), 0

    def _time_out(self) -> None:
        """Hang up, unless a long answer, such as a stream of events, is still being read."""
        asked = self.conn.their_state in (h11.DONE, h11.MUST_CLOSE)
        if asked and not self.transport.get_write_buffer_size():
            self._timer = self.loop.call_later(TIMEOUT_S, self._time_out)
        else:
            self._hang_up()

    def _make_room(self) -> None:
        """Close the stalest connection of the host that has most, so that one phone cannot lock the others out."""
        if len(self.connections) > MAX_CONNECTIONS:
            everyone = cast("set[LimitedConnection]", self.connections)
            held = Counter(each._host for each in everyone)
            min(everyone, key=lambda each: (-held[each._host], each._since_s))._hang_up()

    def _hang_up(self) -> None:
        self.connections.discard(self)
        self.transport.abort()
