"""What a virtual table needs of its readers, at whatever depth they are simulated."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Protocol

from companion.contract.inputs import Attention, Polled
from companion.contract.layout import Layout
from companion.contract.names import Place, Uid


@dataclass(frozen=True)
class Dropout:
    duration_ms: int


@dataclass(frozen=True)
class Dead:
    """It does not answer on SPI."""


@dataclass(frozen=True)
class Garbling:
    """Whatever lies there, every poll is unreadable."""


@dataclass(frozen=True)
class Ghost:
    """It reads this tag, which lies elsewhere: now and then, or always while it is empty."""

    uid: Uid


@dataclass(frozen=True)
class Deaf:
    """It answers on SPI and hears no tag, until it is initialised again."""


@dataclass(frozen=True)
class Corrupt:
    """Its next read gives a wrong UID that passes every check."""


ReaderFault = Dropout | Dead | Garbling | Ghost | Deaf | Corrupt
PLAIN_FAULTS: dict[str, ReaderFault | None] = {
    "dead": Dead(),
    "unreadable": Garbling(),
    "deaf": Deaf(),
    "corrupt": Corrupt(),
    "clear": None,
}


class Readers(Protocol):
    """Tags and ailments outlast a power cut. Time never goes backwards from one call to the next."""

    def power_on(self, now_ms: int) -> None: ...

    def power_off(self) -> None: ...

    def lay(self, place: Place, uids: Sequence[Uid], now_ms: int) -> None:
        """These tags, and no others, now lie on this reader."""

    def set_fault(self, place: Place, ailment: ReaderFault | None, now_ms: int) -> None:
        """None makes the reader well again."""

    def next_poll(self, until_ms: int, attention: Callable[[], Attention]) -> tuple[int, Polled] | None:
        """Run on to the next reading that reaches the host, with its time, unless that is after `until_ms`."""


Depth = Callable[[Layout], Readers]
