"""Connects the probe that `doctor` and `calibrate` use to model hubs and a model pad, in model time."""

from collections.abc import Mapping

from companion.contract.names import PAD
from companion.devices.pad import Pad
from companion.sim.hubs.chip_readers import ChipReaders
from companion.sim.hubs.usb import FRAME_US


class ModelCables:
    """A probe's cables, for readers that are not powered on. The host's time is the clock of the pad's chip."""

    def __init__(self, readers: ChipReaders) -> None:
        self._readers, self._clock = readers, readers.chips[PAD].clock
        self._hubs = {f"/dev/ttyACM{number}": hub for number, hub in enumerate(readers.picos)}
        self._coming: dict[str, list[tuple[int, bytes]]] = {path: [] for path in self._hubs}
        self.pad = Pad(readers.chips[PAD], self._clock.sleep_us, readers.gain_db)

    def now_us(self) -> int:
        return self._clock.now_us

    def sleep_ms(self, duration_ms: int) -> None:
        self._clock.sleep_us(1000 * duration_ms)

    def connect(self) -> Mapping[str, str | None]:
        plugged = {path: hub for path, hub in self._hubs.items() if hub not in self._readers.unplugged}
        for hub in plugged.values():
            if not self._readers.picos[hub].running:
                self._readers.picos[hub].boot(self.now_us())
        return dict.fromkeys(plugged)

    def send(self, path: str, data: bytes) -> None:
        pico = self._readers.picos[self._hubs[path]]
        if answer := pico.exchange(data, self.now_us() + FRAME_US):
            self._coming[path].append((pico.clock.now_us + FRAME_US, answer))

    def receive(self, path: str, until_ms: int) -> bytes:
        coming = self._coming[path]
        at_us, data = coming.pop(0) if coming and coming[0][0] <= 1000 * until_ms else (1000 * until_ms, b"")
        self._clock.now_us = max(self._clock.now_us, at_us)
        return data
