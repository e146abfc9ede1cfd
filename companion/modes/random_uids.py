"""Tags whose UID keeps changing, as a phone's or a passport's does. No card could be known by one."""

from collections.abc import Callable

from companion.contract.names import Uid

STRANGERS = 3  # in a row, each read only once. Noise makes one now and then, and a card that is tapped is read twice
WITHIN_MS = 700  # of each other


def is_changeable(uid: Uid) -> bool:
    """ISO 14443-3 keeps four-byte UIDs that begin with 08 for those made up anew at each read."""
    return len(uid) == 8 and uid.startswith("08")


class RandomUidDetector:
    """Watches the pad's raw readings, since a UID that is read only once never settles and would go unremarked."""

    def __init__(self, is_known: Callable[[Uid], bool]) -> None:
        self._is_known = is_known
        self._run: list[Uid] = []
        self._last_ms = 0
        self._told = False

    def notices(self, uid: Uid, now_ms: int) -> bool:
        """True once each time that such a tag is held there."""
        steady = uid in self._run or self._is_known(uid)
        if steady or now_ms - self._last_ms > WITHIN_MS:
            self._run, self._told = [], False
        if steady:
            return False
        self._run, self._last_ms = [*self._run[1 - STRANGERS :], uid], now_ms
        if len(self._run) < STRANGERS or self._told:
            return False
        self._told = True
        return True
