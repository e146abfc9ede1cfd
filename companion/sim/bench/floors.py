"""Works out the least time that each answer could take: its polls, each at just the right moment."""

from companion.devices.pad import ByteBus
from companion.engine.settling import DROPOUT_MS
from companion.sim.bench.stopwatch import COMMIT_MS
from companion.sim.chip import ModelClock, Rc522Model, TagModel
from companion.sim.hubs.pico import PicoModel
from companion.sim.hubs.usb import FRAME_US
from nfchub.protocol import FROM_HUB, Greeting, Hello, Poll, decode, encode
from nfchub.rc522 import Rc522
from nfchub.reader import Reader

STICKER = bytes(7)
USB_MS = FRAME_US / 1000
LEASE_MS = 1000


def tap_ms(frame_ms: float) -> float:
    return _pad_poll_ms() + COMMIT_MS + frame_ms


def instant_tap_ms(frame_ms: float) -> float:
    """Return the floor for a tap with no time in the air: the pad reads the card, then its own reader is asked."""
    return tap_ms(frame_ms) + USB_MS + _hub_poll_ms(lifted=True) + USB_MS


def arrive_ms() -> float:
    return _hub_poll_ms(lifted=False) + USB_MS + COMMIT_MS


def lift_ms() -> float:
    return _hub_poll_ms(lifted=True) + USB_MS + DROPOUT_MS + COMMIT_MS


def _pad_poll_ms() -> float:
    clock = ModelClock()
    chip = Rc522Model(clock)
    reader = Reader(Rc522(ByteBus(chip.read, chip.write), clock.sleep_us))
    reader.poll()  # which sets the chip up
    chip.place(TagModel(STICKER))
    start_us = clock.now_us
    reader.poll()
    return (clock.now_us - start_us) / 1000


def _hub_poll_ms(lifted: bool) -> float:
    """Return the length of a hub's first poll after a card is lifted, or after one is set down."""
    pico = PicoModel("1", {1: 0})
    pico.pause_share = 0
    pico.boot(0)
    hub = decode(pico.exchange(encode(Hello(0)), 0).strip(), FROM_HUB)
    assert isinstance(hub, Greeting)
    for seq, covered in enumerate((lifted, not lifted), 1):
        pico.chips[1].clear()
        if covered:
            pico.chips[1].place(TagModel(STICKER))
        start_us = pico.clock.now_us
        pico.exchange(encode(Poll(seq, hub.boot, hub.ticks + LEASE_MS, 1)), start_us)
    return (pico.clock.now_us - start_us) / 1000
