"""The clock of model time, and conversions to and from cycles of the carrier."""

CARRIER_HZ = 13_560_000


class ModelClock:
    """A clock that moves only when something spends time on it."""

    def __init__(self) -> None:
        self.now_us = 0

    def sleep_us(self, us: int) -> None:
        if us < 0:
            raise ValueError(f"Cannot sleep for {us} µs: model time only moves forward.")
        self.now_us += us


def cycles_to_us(cycles: int) -> int:
    """Convert cycles to microseconds, rounding up so that nothing happens earlier than on the real chip."""
    return -(-cycles * 1_000_000 // CARRIER_HZ)


def us_to_cycles(us: int) -> int:
    return us * CARRIER_HZ // 1_000_000
