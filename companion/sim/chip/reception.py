"""Which tags a reader reaches each time that its field comes on. In a kind world, those that lie on it."""

from collections.abc import Sequence
from enum import Enum, auto
from random import Random

from companion.sim.chip.tag import TagModel

REPORTED_MISS_SHARE = 1 / 16  # the worse end of one report on a resting tag
GHOST_EVERY = 4  # spells of the field, on a reader that has a tag of its own
# Assumed, all three: reports say only that some tags need the top gain, and that some readers get errors from it.
MARGIN_DB = 5  # a tag is still heard now and then at this much less gain than it needs
FAINT_SHARE = 0.2  # of its answers, which are lost there
NOISY_SHARE = 0.2  # of the answers that are spoiled by too much gain


class Stack(Enum):
    """How two or more tags in one place read."""

    COLLISION = auto()
    ONE = auto()
    NOTHING = auto()


class Reception:
    def __init__(self, noise: Random) -> None:
        self.miss_share = 0.0
        self.needs_db = 0  # the gain at which every answer is heard. A small tag under a lid needs more than 33
        self.noisy_from_db: int | None = None  # the gain at which the receiver's own noise spoils answers
        self.blind_until_us = 0
        self.stack = Stack.COLLISION
        self.ghost: bytes | None = None  # the UID of a tag that lies elsewhere
        self.corrupt = False  # the next tag reads, once, as a UID that passes every check and is not its own
        self._noise = noise
        self._spells = 0

    def is_too_faint(self, gain_db: int) -> bool:
        """Whether this answer is lost for want of gain."""
        short_db = self.needs_db - gain_db
        return short_db > MARGIN_DB or (short_db > 0 and self._noise.random() < FAINT_SHARE)

    def is_too_noisy(self, gain_db: int) -> bool:
        """Whether this answer is spoiled by too much gain."""
        return self.noisy_from_db is not None and gain_db >= self.noisy_from_db and self._noise.random() < NOISY_SHARE

    def reached(self, tags: Sequence[TagModel]) -> list[TagModel]:
        self._spells += 1
        if self.ghost and (not tags or self._spells % GHOST_EVERY == 0):
            return [TagModel(self.ghost)]
        if self.corrupt and tags:
            self.corrupt = False
            return [TagModel(tags[0].uid[:-1] + bytes([tags[0].uid[-1] ^ self._noise.randrange(1, 256)]))]
        if self.miss_share and self._noise.random() < self.miss_share:
            return []
        if len(tags) > 1 and self.stack is not Stack.COLLISION:
            return [tags[0]] if self.stack is Stack.ONE else []
        return list(tags)
