"""The limits of a table script. Each is far above what the longest game needs."""

from math import inf

from companion.contract.errors import CompanionError
from companion.contract.names import Place
from companion.packs.text import MEGABYTE
from companion.sim.readers import Dropout, Ghost, ReaderFault

MOST_BYTES = 2 * MEGABYTE
MOST_LINES = 100_000
LONGEST_LINE = 10_000  # characters; an `expect` of Endangered's whole state takes about 4,000
LONGEST_WORD = 200  # so that a message can quote any word
DEEPEST_VALUE = 20  # lists and objects within each other
MOST_ADDED_CARDS = 500  # of `extra` cards, and of strangers
LONGEST_S = 365 * 24 * 60 * 60
MOST_POLLED_HOURS = 24
HOUR_MS = 60 * 60 * 1000


class PollingBudget:
    """Limits the virtual time in which readers are polled without pause. Any other time passes at no cost."""

    def __init__(self, chip_depth: bool) -> None:
        self._chip_depth = chip_depth
        self._polled_until_ms: dict[Place, float] = {}
        self._spent_ms = 0.0

    def set_fault(self, place: Place, fault: ReaderFault | None, now_ms: int) -> None:
        lasts_ms = inf if isinstance(fault, Ghost) else fault.duration_ms if isinstance(fault, Dropout) else 0
        self._polled_until_ms[place] = now_ms + lasts_ms

    def spend(self, duration_ms: int, now_ms: int) -> None:
        """Refuse a step that would go past the limit, before any of it is simulated."""
        if self._chip_depth and duration_ms > HOUR_MS:
            raise CompanionError("At chip depth a step may last an hour. Shorten it, or play with --depth slot.")
        until_ms = inf if self._chip_depth else max(self._polled_until_ms.values(), default=0)
        self._spent_ms += max(0, min(duration_ms, until_ms - now_ms))
        if self._spent_ms > MOST_POLLED_HOURS * HOUR_MS:
            raise CompanionError(
                f"A script may last {MOST_POLLED_HOURS} hours in all with a ghost or a dropout, or at chip depth. "
                "Shorten its waits, or clear the fault first."
            )
