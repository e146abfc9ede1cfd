"""A virtual table's ailments, as faults of the chip model."""

from companion.sim.chip import Rc522Model
from companion.sim.hubs.pico import OPEN_BUS
from companion.sim.readers import ReaderFault, Corrupt, Dead, Deaf, Dropout, Garbling, Ghost


def afflict(chip: Rc522Model, ailment: ReaderFault | None, now_ms: int) -> None:
    """Each ailment takes the place of the last."""
    chip.unplugged = OPEN_BUS if isinstance(ailment, Dead) else None
    chip.garble = isinstance(ailment, Garbling)
    chip.deaf = chip.latched = isinstance(ailment, Deaf)
    chip.reception.corrupt = isinstance(ailment, Corrupt)
    chip.reception.ghost = bytes.fromhex(ailment.uid) if isinstance(ailment, Ghost) else None
    chip.reception.blind_until_us = 1000 * (now_ms + ailment.duration_ms) if isinstance(ailment, Dropout) else 0
