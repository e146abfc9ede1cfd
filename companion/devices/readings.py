"""Converts the driver's readings into the station's, and filters out needless repeats."""

from companion.contract.inputs import Attention, Empty, Fault, Polled, Reading, Tag, Unreadable
from companion.contract.names import PAD, Place
from nfchub.reader import EMPTY, FAULT, TAG, UNREADABLE

_WITHOUT_UID: dict[str, Reading] = {EMPTY: Empty(), UNREADABLE: Unreadable(), FAULT: Fault()}


def reading_of(kind: str, uid: bytes) -> Reading:
    return Tag(uid.hex()) if kind == TAG else _WITHOUT_UID[kind]


class RepeatFilter:
    """Drops readings that are not worth waking the station for.

    Those are the repeats of a settled place with no game on, and in a game those of the empty pad.
    """

    def __init__(self) -> None:
        self._last: dict[Place, Reading] = {}

    def passes(self, polled: Polled, attention: Attention) -> bool:
        was, self._last[polled.place] = self._last.get(polled.place), polled.reading
        empty_pad = polled.place == PAD and isinstance(polled.reading, Empty)
        if polled.place in attention.urgent or (attention.playing and not empty_pad):
            return True
        return polled.reading != was or isinstance(was, Fault | Unreadable)
