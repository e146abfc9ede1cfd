"""Drives the station in real time, from one bounded queue."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue
from threading import Event, Thread

from companion.contract.inputs import Input, Polled, Reading, Tick
from companion.contract.names import PAD
from companion.station import Station

QUEUE_LENGTH = 4096  # over a minute of polls, far longer than an SD card stalls
PAD_PAUSE_S = 0.015  # between polls: keeps a core free, and adds little to a verdict
LONGEST_WAIT_MS = 200  # how soon a request to stop is noticed


def now_ms() -> int:
    return time.monotonic_ns() // 1_000_000


class Daemon:
    def __init__(self) -> None:
        self._inputs: Queue[tuple[Input, int]] = Queue(QUEUE_LENGTH)
        self._stopping = False
        self._failure: Exception | None = None

    def post(self, event: Input) -> None:
        """From any thread. An input is stamped as it is sensed, so a slow disk never looks like a lifted card."""
        stamped = (event, now_ms())
        while not self._stopping:
            with suppress(Full):
                return self._inputs.put(stamped, timeout=LONGEST_WAIT_MS / 1000)
        return None

    def stop(self) -> None:
        """Takes no lock, so a signal handler may call it."""
        self._stopping = True

    @contextmanager
    def polling_pad(self, poll: Callable[[], Reading]) -> Iterator[None]:
        done = Event()

        def keep_polling() -> None:
            try:
                while not done.wait(PAD_PAUSE_S):
                    self.post(Polled(PAD, poll()))
            except Exception as error:  # a daemon that has gone blind must end, so that it is started again
                self._failure = error
                self.stop()

        thread = Thread(target=keep_polling, name="pad")
        thread.start()
        try:
            yield
        finally:
            self.stop()
            done.set()
            thread.join()

    def run(self, station: Station) -> None:
        """Until stopped. What was sensed before a deadline is always handled before it."""
        station_ms = 0
        while not self._stopping:
            deadline_ms = station.next_deadline_ms()
            wait_ms = LONGEST_WAIT_MS if deadline_ms is None else min(max(deadline_ms - now_ms(), 0), LONGEST_WAIT_MS)
            try:
                event, at_ms = self._inputs.get(timeout=wait_ms / 1000)
            except Empty:
                event, at_ms = Tick(), now_ms()
            station_ms = max(station_ms, at_ms)  # two threads' stamps may reach the queue out of order
            if deadline_ms is not None and deadline_ms <= station_ms:
                station.handle(Tick(), station_ms)
            if event != Tick():
                station.handle(event, station_ms)
        if self._failure:
            raise self._failure
