"""Simulates USB between the host's link and the model Picos, as events in model time."""

from collections.abc import Callable, Mapping
from functools import partial
from heapq import heappop, heappush
from itertools import count
from math import inf

from companion.contract.inputs import Polled
from companion.contract.wiring import HubName, Wiring
from companion.devices.hubs.link import Link
from companion.sim.hubs.pico import PicoModel

FRAME_US = 1000  # full-speed USB moves data once a millisecond, each way


class EventQueue:
    """Callbacks that run in order of model time."""

    def __init__(self) -> None:
        self.now_us = 0
        self._heap: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()

    @property
    def next_us(self) -> float:
        return self._heap[0][0] if self._heap else inf

    def at(self, at_us: int, event: Callable[[], None]) -> None:
        heappush(self._heap, (at_us, next(self._order), event))

    def run_next(self) -> None:
        at_us, _, event = heappop(self._heap)
        self.reach(at_us)
        event()

    def reach(self, now_us: int) -> None:
        self.now_us = max(self.now_us, now_us)

    def clear(self) -> None:
        self._heap.clear()


class Usb:
    """The host's link and its ports, until the Pi loses power. A hub gets a new port name each time it appears."""

    def __init__(
        self,
        wiring: Wiring,
        picos: Mapping[HubName, PicoModel],
        events: EventQueue,
        deliver: Callable[[list[Polled]], None],
        warn: Callable[[str], None],
        gain_db: int,
    ) -> None:
        self.link = Link(wiring, self._send, warn, events.now_us // 1000, gain_db)
        self.meddle: Callable[[HubName, bytes], bytes] = lambda hub, data: data  # on the way, in both directions
        self._picos, self._events, self._deliver = picos, events, deliver
        self._hubs: dict[str, HubName] = {}
        self._numbers = count()

    def attach(self, hub: HubName) -> None:
        path = f"/dev/ttyACM{next(self._numbers)}"
        self._hubs[path] = hub
        self.link.opened(path, self._events.now_us // 1000)

    def detach(self, hub: HubName) -> None:
        for path in [path for path, attached in self._hubs.items() if attached == hub]:
            del self._hubs[path]
            self.link.closed(path, self._events.now_us // 1000)

    def _send(self, path: str, data: bytes) -> None:
        self._events.at(self._events.now_us + FRAME_US, partial(self._reach_hub, path, data))

    def _reach_hub(self, path: str, data: bytes) -> None:
        if hub := self._hubs.get(path):
            pico = self._picos[hub]
            if answer := pico.exchange(self.meddle(hub, data), self._events.now_us):
                self._events.at(pico.clock.now_us + FRAME_US, partial(self._reach_host, path, answer))

    def _reach_host(self, path: str, data: bytes) -> None:
        if hub := self._hubs.get(path):
            self._deliver(self.link.received(path, self.meddle(hub, data), self._events.now_us // 1000))
