"""Slows down guesses at the PIN. No wait is longer than a minute, and none falls on a browser that has been let in.

A pupil can take a new address for every guess, so strangers also share one allowance.
"""

from collections.abc import Callable
from dataclasses import dataclass

from companion.contract.pin_hash import wait_after_s

FORGIVEN_AFTER_S = 900.0
SHARED_GUESSES, SHARED_EVERY_S = 30, 10.0  # so 2,900 in a school day, whatever the number of phones
MOST_GUESSERS = 1024


@dataclass(frozen=True)
class Guesser:
    name: str  # a known browser's badge, or else an address
    is_known: bool = False


class Guesses:
    def __init__(self, now_s: Callable[[], float]) -> None:
        self._now_s = now_s
        self._missed: dict[Guesser, tuple[int, float]] = {}  # how many, and when last. The stalest is first
        self._refilled_at_s = now_s()  # when the shared allowance will be whole again

    def wait_s(self, who: Guesser) -> float:
        """How long until a guess of theirs would be looked at."""
        count, at_s = self._standing(who)
        own_s = at_s + wait_after_s(count)
        shared_s = 0 if who.is_known else self._refilled_at_s - (SHARED_GUESSES - 1) * SHARED_EVERY_S
        return max(0.0, max(own_s, shared_s) - self._now_s())

    def count(self, who: Guesser) -> None:
        """Before the guess is checked, so that many sent at once cannot all be free."""
        count, _ = self._standing(who)
        self._missed.pop(who, None)
        self._missed[who] = (count + 1, self._now_s())
        if len(self._missed) > MOST_GUESSERS:
            del self._missed[next(iter(self._missed))]
        if not who.is_known:
            self._refilled_at_s = max(self._refilled_at_s, self._now_s()) + SHARED_EVERY_S

    def forgive(self, who: Guesser) -> None:
        self._missed.pop(who, None)

    def _standing(self, who: Guesser) -> tuple[int, float]:
        count, at_s = self._missed.get(who, (0, 0.0))
        return (count, at_s) if self._now_s() - at_s < FORGIVEN_AFTER_S else (0, 0.0)
