"""Speaks for hubs that give no readings, and says once what has broken or mended."""

from collections.abc import Callable, Iterator
from math import inf

from companion.contract.inputs import Fault, Polled
from companion.contract.names import Place
from companion.contract.wiring import UNKNOWN, HubName, Wiring

STARTING_MS = 2000  # for ports to be found and opened, and a Pico that was plugged in with the Pi to boot
SILENT_MS = 600  # one lost frame is made good well within this
FAULT_EVERY_MS = 250  # the table reports a reader only while its faults keep coming


class Health:
    def __init__(self, wiring: Wiring, warn: Callable[[str], None], now_ms: int) -> None:
        self._wiring, self._warn = wiring, warn
        self._fault_due_ms = dict.fromkeys(wiring.hubs, now_ms + STARTING_MS)
        self._silent: set[HubName] = set()
        self._dead: set[Place] = set()
        if lost := wiring.places_on(UNKNOWN.hub):
            self._fault_due_ms[UNKNOWN.hub] = now_ms
            self._silent.add(UNKNOWN.hub)
            warn(f"No reader is known for {', '.join(lost)}. Run `companion calibrate --missing`.")

    def expect(self, hub: HubName, now_ms: int) -> None:
        """A reading is owed from now, if it was not already."""
        self._fault_due_ms.setdefault(hub, now_ms + SILENT_MS)

    def note(self, polled: Polled) -> None:
        place, socket = polled.place, self._wiring.sockets[polled.place]
        self._fault_due_ms.pop(socket.hub, None)
        if socket.hub in self._silent:
            self._silent.remove(socket.hub)
            self._warn(f"Hub {socket.hub} answers again.")
        if isinstance(polled.reading, Fault) != (place in self._dead):
            self._dead ^= {place}
            news = "does not answer. Check its SDA and MISO wires" if place in self._dead else "answers again"
            self._warn(f"Reader {place} (hub {socket.hub}, port {socket.port}) {news}.")

    def faults(self, now_ms: int) -> Iterator[Polled]:
        for hub in [hub for hub, due_ms in self._fault_due_ms.items() if due_ms <= now_ms]:
            self._fault_due_ms[hub] = now_ms + FAULT_EVERY_MS
            if hub not in self._silent:
                self._silent.add(hub)
                self._warn(f"Hub {hub} gives no readings. Check its USB cable, or set it up: `companion flash {hub}`.")
            yield from (Polled(place, Fault()) for place in self._wiring.places_on(hub))

    def is_silent(self, hub: HubName) -> bool:
        return hub in self._silent

    def next_due_ms(self) -> float:
        return min(self._fault_due_ms.values(), default=inf)
