"""Drives the station in real time, from one bounded queue."""

import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from queue import Empty, Full, Queue
from threading import Thread
from typing import TYPE_CHECKING

from companion.contract.inputs import Attention, Input, PageRequest, Polled, Reading, Tick
from companion.contract.names import PAD
from companion.contract.teacher import WHOLESALE_WITHIN_S, Erase, Restore, TeacherRequest
from companion.devices.checkup import Checkup
from companion.devices.pad import pause_ms
from companion.devices.readings import RepeatFilter
from companion.devices.systemd import Watchdog
from companion.station import Station

if TYPE_CHECKING:
    from companion.devices.hubs.ports import Hubs

QUEUE_LENGTH = 4096  # ten seconds or more of polls on 49 readers, far longer than an SD card stalls
PHONES_SHARE = 32  # no phone's request is queued while this many inputs wait, so the rest of the queue is the table's
LONGEST_WAIT_MS = 200  # how soon a request to stop is noticed


def now_ms() -> int:
    """Return the station's time, which never goes back."""
    return time.monotonic_ns() // 1_000_000


class Daemon:
    """The input queue, the threads that poll readers into it, and the loop that feeds it to the station."""

    def __init__(self, watchdog: Watchdog | None = None) -> None:
        self.checkup = Checkup()
        self.is_restarting = False
        self._watchdog = watchdog or Watchdog({})
        self._inputs: Queue[tuple[Input, int]] = Queue(QUEUE_LENGTH)
        self._stopping = False
        self._attention = Attention(playing=True)
        self._attend: Callable[[Attention], None] = lambda attention: None
        self._failure: Exception | None = None

    def post(self, event: Input) -> None:
        """Queue an input, from any thread. It is stamped now, so that a slow disk never looks like a lifted card."""
        stamped = (event, now_ms())
        while not self._stopping:
            with suppress(Full):
                return self._inputs.put(stamped, timeout=LONGEST_WAIT_MS / 1000)
        return None

    def offer(self, request: PageRequest | TeacherRequest) -> None:
        """Queue a page's request, from any thread, or drop it if the queue is busy. The page then tries again."""
        if self._inputs.qsize() < PHONES_SHARE:
            with suppress(Full):
                self._inputs.put_nowait((request, now_ms()))

    def stop(self) -> None:
        """Ask every loop to end. It takes no lock, so a signal handler may call it."""
        self._stopping = True

    def restart(self) -> None:
        """Stop, so that the caller of `run` can start again with new settings."""
        self.is_restarting = not self._stopping
        self.stop()

    def end(self) -> None:
        """Stop for good, even if a restart has been asked for."""
        self.is_restarting = False
        self.stop()

    @contextmanager
    def polling_pad(self, poll: Callable[[], Reading]) -> Iterator[None]:
        """Poll the pad in a thread, for the length of a `with` block."""

        def sense() -> list[Polled]:
            time.sleep(pause_ms(self._attention) / 1000)
            return [Polled(PAD, poll())]

        with self._sensing("pad", sense, lambda: None):
            yield

    @contextmanager
    def serving_hubs(self, hubs: "Hubs") -> Iterator[None]:
        """Serve the hubs in a thread, for the length of a `with` block."""
        self._attend = hubs.attend
        with self._sensing("hubs", hubs.serve, hubs.wake):
            yield

    @contextmanager
    def _sensing(self, name: str, sense: Callable[[], list[Polled]], wake: Callable[[], None]) -> Iterator[None]:
        heartbeat = self._watchdog.watch(name, wake)

        def keep_sensing() -> None:
            repeats = RepeatFilter()
            try:
                while not self._stopping:
                    heartbeat()
                    for polled in sense():
                        self.checkup.note(polled)
                        if repeats.passes(polled, self._attention):
                            self.post(polled)
            except Exception as error:  # a daemon that has gone blind must end, so that it is started again
                self._failure = error
                self.stop()

        thread = Thread(target=keep_sensing, name=name)
        thread.start()
        try:
            yield
        finally:
            self.stop()
            wake()
            thread.join()

    def run(self, station: Station) -> None:
        """Feed the station until stopped. What was sensed before a deadline is always handled before it."""
        station_ms = 0
        while not self._stopping:
            self._watchdog.feed()
            self.checkup.heartbeat()
            deadline_ms = station.next_deadline_ms()
            wait_ms = LONGEST_WAIT_MS if deadline_ms is None else min(max(deadline_ms - now_ms(), 0), LONGEST_WAIT_MS)
            try:
                event, at_ms = self._inputs.get(timeout=wait_ms / 1000)
            except Empty:
                event, at_ms = Tick(), now_ms()
            station_ms = max(station_ms, at_ms)  # two threads' stamps may reach the queue out of order
            if deadline_ms is not None and deadline_ms <= station_ms:
                station.handle(Tick(), station_ms)
            if isinstance(event, TeacherRequest) and isinstance(event.command, Erase | Restore):
                with self._watchdog.allowing(WHOLESALE_WITHIN_S):
                    station.handle(event, station_ms)
            elif event != Tick():
                station.handle(event, station_ms)
            station.look_for_export(station_ms)
            self._share(station.attention())
        if self._failure:
            raise self._failure

    def _share(self, attention: Attention) -> None:
        """Tell the polling threads which readers matter, since only this thread may ask the station."""
        if attention != self._attention:
            self._attention = attention
            self._attend(attention)
