"""A timed, register-level model of the MFRC522 and of ISO 14443-A tags.

It follows descriptions of the parts, never our driver, and has not been compared with a board. Where they are silent
a comment says "Assumed", and the model leans to the reading that is harder on a driver.

Left out: tag memory, MIFARE authentication, the self-test, the IRQ pin, the gated timer, and rates above 106 kbit/s.
"""

from companion.sim.chip.air import Air
from companion.sim.chip.clock import ModelClock
from companion.sim.chip.field import Stack
from companion.sim.chip.libraries import standins
from companion.sim.chip.rc522 import Rc522Model
from companion.sim.chip.tag import TagModel

__all__ = ["Air", "ModelClock", "Rc522Model", "Stack", "TagModel", "standins"]
