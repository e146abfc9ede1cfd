"""The driver's four readings, as the station takes them."""

from companion.contract.inputs import Attention, Empty, Fault, Polled, Reading, Tag, Unreadable
from companion.contract.names import Place
from nfchub.reader import EMPTY, FAULT, TAG, UNREADABLE

_WITHOUT_UID: dict[str, Reading] = {EMPTY: Empty(), UNREADABLE: Unreadable(), FAULT: Fault()}


def reading_of(kind: str, uid: bytes) -> Reading:
    return Tag(uid.hex()) if kind == TAG else _WITHOUT_UID[kind]


class Thinner:
    """With no game on, a settled place that reads as before is not worth waking the station for."""

    def __init__(self) -> None:
        self._last: dict[Place, Reading] = {}

    def passes(self, polled: Polled, attention: Attention) -> bool:
        was, self._last[polled.place] = self._last.get(polled.place), polled.reading
        if attention.playing or polled.place in attention.urgent:
            return True
        return polled.reading != was or isinstance(was, Fault | Unreadable)
