"""The least that each answer could take: one poll that starts at just the right moment, and no waiting."""

from companion.devices.pad import ByteBus
from companion.sim.bench.stopwatch import COMMIT_MS, FRAME_MS
from companion.sim.chip import ModelClock, Rc522Model, TagModel
from companion.sim.hubs.pico import INTERPRETER_US
from companion.sim.hubs.usb import FRAME_US
from companion.table.settling import DROPOUT_MS
from nfchub.rc522 import Rc522
from nfchub.reader import Reader

STICKER = bytes(7)
HUB_MS = (INTERPRETER_US + FRAME_US) / 1000


def tap_ms() -> float:
    return _poll_ms(on_pad=True, tagged=True) + COMMIT_MS + FRAME_MS


def arrive_ms() -> float:
    return _poll_ms(on_pad=False, tagged=True) + HUB_MS + COMMIT_MS


def lift_ms() -> float:
    return _poll_ms(on_pad=False, tagged=False) + DROPOUT_MS + HUB_MS + COMMIT_MS


def _poll_ms(on_pad: bool, tagged: bool) -> float:
    clock = ModelClock()
    chip = Rc522Model(clock)
    if tagged:
        chip.place(TagModel(STICKER))
    reader = Reader(Rc522(ByteBus(chip.read, chip.write) if on_pad else chip, clock.sleep_us))
    reader.poll()  # which sets the chip up
    start_us = clock.now_us
    reader.poll()
    return (clock.now_us - start_us) / 1000
