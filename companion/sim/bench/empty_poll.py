"""Times an empty poll of the pad, by our driver and by the stock mfrc522 call, on one chip model."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from companion.contract.errors import CompanionError
from companion.devices import pins
from companion.devices.pad import open_pad
from companion.sim.chip import ModelClock, Rc522Model, standins
from nfchub.reader import POLLS_PER_RESET

STOCK_POLLS = 3  # each is the same as the last


def empty_poll_ms() -> dict[str, float]:
    """Return each driver's mean, in model time. Ours includes its share of the resets."""
    chip = Rc522Model(ModelClock())
    with _wired_to(chip):
        try:
            import mfrc522
        except ImportError:
            raise CompanionError("The benchmark needs mfrc522. Run `pip install --no-deps mfrc522==0.0.7`.") from None
        with open_pad(chip.clock.sleep_us) as pad:
            ours_ms = _mean_ms(chip.clock, pad.poll, 2 * POLLS_PER_RESET)
        stock = mfrc522.MFRC522(pin_mode=11, pin_rst=pins.PAD_RESET)
        stock_ms = _mean_ms(chip.clock, lambda: stock.MFRC522_Request(stock.PICC_REQIDL), STOCK_POLLS)
    return {"ours": round(ours_ms, 2), "stock": round(stock_ms, 2)}


def _mean_ms(clock: ModelClock, poll: Callable[[], object], count: int) -> float:
    start_us = clock.now_us
    for _ in range(count):
        poll()
    return (clock.now_us - start_us) / count / 1000


@contextmanager
def _wired_to(chip: Rc522Model) -> Iterator[None]:
    """Make a fresh import of mfrc522 reach this chip. It keeps the modules that it was first imported with."""
    modules = standins(chip)
    names = [*modules, "mfrc522", "mfrc522.MFRC522", "mfrc522.SimpleMFRC522"]
    before = {name: sys.modules.pop(name) for name in names if name in sys.modules}
    sys.modules.update(modules)
    try:
        yield
    finally:
        for name in names:
            sys.modules.pop(name, None)
        sys.modules.update(before)
