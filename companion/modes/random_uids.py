"""Detects tags whose UID keeps changing, as a phone's or a passport's does. No card could be known by one."""

from collections.abc import Callable

from companion.contract.events import Say
from companion.contract.names import Uid
from companion.contract.prompt import Icon, Prompt, message

RUN_LENGTH = 3  # new UIDs in a row, each read once. Noise makes one now and then, and a tapped card is read twice
WITHIN_MS = 700  # of each other
CHANGEABLE = Say(Prompt(message("enrol.changeable"), (Icon.WARNING, message("enrol.changeable-text"))))


def is_changeable(uid: Uid) -> bool:
    """Return whether a UID says that it is random. ISO 14443-3 keeps four bytes that begin with 08 for those."""
    return len(uid) == 8 and uid.startswith("08")


class RandomUidDetector:
    """Watches the pad's raw readings, since a UID that is read only once never settles and would go unnoticed."""

    def __init__(self, is_known: Callable[[Uid], bool]) -> None:
        self._is_known = is_known
        self._run: list[Uid] = []
        self._last_ms = 0
        self._reported = False

    def notices(self, uid: Uid, now_ms: int) -> bool:
        """Take one reading. Return True once each time that such a tag is held to the pad."""
        steady = uid in self._run or self._is_known(uid)
        if steady or now_ms - self._last_ms > WITHIN_MS:
            self._run, self._reported = [], False
        if steady:
            return False
        self._run, self._last_ms = [*self._run[1 - RUN_LENGTH :], uid], now_ms
        if len(self._run) < RUN_LENGTH or self._reported:
            return False
        self._reported = True
        return True
