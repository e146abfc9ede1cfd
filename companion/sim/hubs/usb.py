"""Simulates USB between the host's link and the model Picos, as events in model time."""

from collections.abc import Callable, Mapping
from functools import partial
from itertools import count
from companion.contract.inputs import Polled
from companion.contract.wiring import HubName, Wiring
from companion.devices.hubs.link import Link
from companion.sim.hubs.pico import PicoModel
from collections.abc import Callable
from heapq import heappop, heappush
from itertools import count
from math import inf

FRAME_US = 1000  # full-speed USB moves data once a millisecond, each way


class Agenda:
    def __init__(self) -> None:
        self.now_us = 0
        self._heap: list[tuple[int, int, Callable[[], None]]] = []
        self._order = count()

    @property
    def next_us(self) -> float:
        return self._heap[0][0] if self._heap else inf

    def at(self, at_us: int, happen: Callable[[], None]) -> None:
        heappush(self._heap, (at_us, next(self._order), happen))

    def run_next(self) -> None:
        at_us, _, happen = heappop(self._heap)
        self.reach(at_us)
        happen()

    def reach(self, now_us: int) -> None:
        self.now_us = max(self.now_us, now_us)

    def clear(self) -> None:
        self._heap.clear()


class Usb:
    """Lasts as long as the Pi has power. A hub gets a new port name each time that it appears."""

    def __init__(
        self,
        wiring: Wiring,
        picos: Mapping[HubName, PicoModel],
        agenda: Agenda,
        deliver: Callable[[list[Polled]], None],
        warn: Callable[[str], None],
        gain_db: int,
    ) -> None:
        self.link = Link(wiring, self._send, warn, agenda.now_us // 1000, gain_db)
        self.meddle: Callable[[HubName, bytes], bytes] = lambda hub, data: data  # on the way, in both directions
        self._picos, self._agenda, self._deliver = picos, agenda, deliver
        self._hubs: dict[str, HubName] = {}
        self._numbers = count()

    def attach(self, hub: HubName) -> None:
        path = f"/dev/ttyACM{next(self._numbers)}"
        self._hubs[path] = hub
        self.link.opened(path, self._agenda.now_us // 1000)

    def detach(self, hub: HubName) -> None:
        for path in [path for path, attached in self._hubs.items() if attached == hub]:
            del self._hubs[path]
            self.link.closed(path, self._agenda.now_us // 1000)

    def _send(self, path: str, data: bytes) -> None:
        self._agenda.at(self._agenda.now_us + FRAME_US, partial(self._reach_hub, path, data))

    def _reach_hub(self, path: str, data: bytes) -> None:
        if hub := self._hubs.get(path):
            pico = self._picos[hub]
            if answer := pico.exchange(self.meddle(hub, data), self._agenda.now_us):
                self._agenda.at(pico.clock.now_us + FRAME_US, partial(self._reach_host, path, answer))

    def _reach_host(self, path: str, data: bytes) -> None:
        if hub := self._hubs.get(path):
            self._deliver(self.link.received(path, self.meddle(hub, data), self._agenda.now_us // 1000))

