"""Readers at chip depth: the real driver, firmware, protocol and link, on the chip model."""

from companion.sim.hubs.chip_readers import ChipReaders

__all__ = ["ChipReaders"]
