"""Who has been let in, and who has been guessing. Both live only in memory, so pulling the plug forgets them."""

import hmac
from collections.abc import Callable
from dataclasses import dataclass

from companion.contract.phones import digest
from companion.contract.pin_hash import wait_after_s
from companion.web.network import new_token

IDLE_S = 3600  # a lesson. An open page's own polling does not count as use
LONGEST_S = 10 * 3600
MOST_SESSIONS = 8
FORGIVEN_AFTER_S = 900.0
SHARED_GUESSES, SHARED_EVERY_S = 30, 10.0  # so 2,900 in a school day, whatever the number of phones
MOST_GUESSERS = 1024


@dataclass
class _Session:
    pin: str  # the hash that was in force: a new PIN ends the session
    begun_s: float
    used_s: float


class Sessions:
    """The browsers that are logged in."""

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s = now_s
        self._open: dict[str, _Session] = {}  # by the digests of their keys, the oldest first

    def begin(self, pin: str) -> str:
        """Begin a session under a PIN's hash, and return its key."""
        key = new_token()
        self._open[digest(key)] = _Session(pin, self._now_s(), self._now_s())
        if len(self._open) > MOST_SESSIONS:
            del self._open[next(iter(self._open))]
        return key

    def admits(self, key: str, pin: str, is_use: bool) -> bool:
        now_s, session = self._now_s(), self._open.get(digest(key))
        if session is None:
            return False
        if session.pin != pin or now_s - session.used_s >= IDLE_S or now_s - session.begun_s >= LONGEST_S:
            self.end(key)
            return False
        if is_use:
            session.used_s = now_s
        return True

    def end(self, key: str) -> None:
        self._open.pop(digest(key), None)


def new_badge(pin: str) -> str:
    """Return a cookie that marks a browser as having had this PIN. It opens nothing, but has guesses of its own."""
    name = new_token()
    return f"{name}.{_seal(name, pin)}"


def is_badge(text: str, pin: str) -> bool:
    name, _, seal = text.partition(".")
    return text.isascii() and hmac.compare_digest(seal, _seal(name, pin))


def _seal(name: str, pin: str) -> str:
    return hmac.digest(pin.encode(), name.encode(), "sha256").hex()


@dataclass(frozen=True)
class Guesser:
    name: str  # a known browser's badge, or else an address
    is_known: bool = False


class Guesses:
    """Slows down guesses at the PIN. No wait is over a minute, and no stranger can delay a browser that has a badge.

    A pupil can take a new address for every guess, so strangers also share one allowance.
    """

    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s = now_s
        self._missed: dict[Guesser, tuple[int, float]] = {}  # how many, and when last. The stalest is first
        self._refilled_at_s = now_s()  # when the shared allowance will be whole again

    def wait_s(self, who: Guesser) -> float:
        """Return how long it is until a guess of theirs would be looked at."""
        count, at_s = self._misses(who)
        own_s = at_s + wait_after_s(count)
        shared_s = 0 if who.is_known else self._refilled_at_s - (SHARED_GUESSES - 1) * SHARED_EVERY_S
        return max(0.0, max(own_s, shared_s) - self._now_s())

    def count(self, who: Guesser) -> None:
        """Count a guess as wrong. Call it before the check, so that many sent at once cannot all be free."""
        count, _ = self._misses(who)
        self._missed.pop(who, None)
        self._missed[who] = (count + 1, self._now_s())
        if len(self._missed) > MOST_GUESSERS:
            del self._missed[next(iter(self._missed))]
        if not who.is_known:
            self._refilled_at_s = max(self._refilled_at_s, self._now_s()) + SHARED_EVERY_S

    def forgive(self, who: Guesser) -> None:
        self._missed.pop(who, None)

    def _misses(self, who: Guesser) -> tuple[int, float]:
        count, at_s = self._missed.get(who, (0, 0.0))
        return (count, at_s) if self._now_s() - at_s < FORGIVEN_AFTER_S else (0, 0.0)
