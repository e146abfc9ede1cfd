"""The field over one antenna: which tags lie there, which of them it reaches, and how their answers mix."""

from collections.abc import Sequence
from enum import Enum, auto
from functools import reduce
from itertools import combinations
from operator import or_
from random import Random

from companion.sim.chip.air import Antenna
from companion.sim.chip.frames import Frame, Signal, garbled
from companion.sim.chip.tag import POWER_UP_US, TagModel

REPORTED_MISS_SHARE = 1 / 16  # the worse end of one report on a resting tag
GHOST_EVERY = 4  # bursts of the field, on a reader that has a tag of its own
# Assumed, all three: reports say only that some tags need the top gain, and that some readers get errors from it.
MARGIN_DB = 5  # a tag is still heard now and then at this much less gain than it needs
FAINT_SHARE = 0.2  # of its answers, which are lost there
NOISY_SHARE = 0.2  # of the answers that are spoiled by too much gain
MANGLED_SHARE = 0.3  # of the answers heard beside a neighbour's field. Assumed: the report says only "sometimes".


class Stack(Enum):
    """How two or more tags in one place read."""

    COLLISION = auto()
    ONE = auto()
    NOTHING = auto()


class Reception:
    """Decides which tags a reader reaches each time its field comes on. By default, those that lie on it."""

    def __init__(self, noise: Random) -> None:
        self.miss_share = 0.0
        self.needs_db = 0  # the gain at which every answer is heard. A small tag under a lid needs more than 33
        self.noisy_from_db: int | None = None  # the gain at which the receiver's own noise spoils answers
        self.blind_until_us = 0
        self.stack = Stack.COLLISION
        self.ghost: bytes | None = None  # the UID of a tag that lies elsewhere
        self.corrupt = False  # the next tag reads, once, as a UID that passes every check and is not its own
        self._noise = noise
        self._bursts = 0

    def is_too_faint(self, gain_db: int) -> bool:
        """Return whether this answer is lost for want of gain."""
        short_db = self.needs_db - gain_db
        return short_db > MARGIN_DB or (short_db > 0 and self._noise.random() < FAINT_SHARE)

    def is_too_noisy(self, gain_db: int) -> bool:
        """Return whether this answer is spoiled by too much gain."""
        return self.noisy_from_db is not None and gain_db >= self.noisy_from_db and self._noise.random() < NOISY_SHARE

    def reached(self, tags: Sequence[TagModel]) -> list[TagModel]:
        self._bursts += 1
        if self.ghost and (not tags or self._bursts % GHOST_EVERY == 0):
            return [TagModel(self.ghost)]
        if self.corrupt and tags:
            self.corrupt = False
            return [TagModel(tags[0].uid[:-1] + bytes([tags[0].uid[-1] ^ self._noise.randrange(1, 256)]))]
        if self.miss_share and self._noise.random() < self.miss_share:
            return []
        if len(tags) > 1 and self.stack is not Stack.COLLISION:
            return [tags[0]] if self.stack is Stack.ONE else []
        return list(tags)


class Field:
    def __init__(self, seed: int) -> None:
        self.on = False
        self.garble = False
        self.antenna: Antenna | None = None
        self._noise = Random(seed)
        self.reception = Reception(self._noise)
        self._tags: list[TagModel] = []
        self._heard: list[TagModel] = []  # those that this burst of the field powers, which need not lie here
        self._strays: dict[bytes, TagModel] = {}

    def switch(self, on: bool, now_us: int) -> None:
        if on == self.on:
            return
        self.on = on
        for tag in self._heard:
            tag.power_down(self)
        self._heard = self.reception.reached(self._tags) if on else []
        self._strays.clear()
        for tag in self._heard:
            tag.power_up(self, now_us)
        if self.antenna:
            self.antenna.switch(on, now_us, [tag.uid for tag in self._tags])

    def place(self, tag: TagModel, now_us: int) -> None:
        if tag in self._tags:
            return
        self._tags.append(tag)
        if self.on:
            self._heard.append(tag)
            tag.power_up(self, now_us)

    def remove(self, tag: TagModel) -> None:
        for tags in (self._tags, self._heard):
            if tag in tags:
                tags.remove(tag)
                tag.power_down(self)

    def clear(self) -> None:
        for tag in list(self._tags):
            self.remove(tag)

    def exchange(self, frame: Frame, started_us: int, gain_db: int) -> Signal | None:
        """Let every tag hear a frame, and return what a receiver at this gain gets back."""
        if started_us < self.reception.blind_until_us:
            return None
        rivals = self.antenna.rivals(started_us) if self.antenna else []
        tags = self._heard + [self._stray(uid) for burst in rivals for uid in burst.uids]
        answers = [answer for tag in tags if (answer := tag.hear(frame, started_us)) is not None]
        if not answers or self.reception.is_too_faint(gain_db):
            return None
        signal = Signal(answers[0]) if len(answers) == 1 else _superpose(answers)
        noisy = self.garble or self.reception.is_too_noisy(gain_db)
        mangled = noisy or (rivals and self._noise.random() < MANGLED_SHARE)
        return garbled(signal, self._noise) if mangled else signal

    def _stray(self, uid: bytes) -> TagModel:
        """Return a copy of a neighbour's tag, awake in that reader's field. The two readers keep separate clocks."""
        if uid not in self._strays:
            self._strays[uid] = TagModel(uid)
            self._strays[uid].power_up(self, -POWER_UP_US)
        return self._strays[uid]


def _superpose(answers: Sequence[Frame]) -> Signal:
    """Mix answers. Tags answer in step, so only the bits on which they differ collide. Assumed: those read as 1."""
    frame = Frame(reduce(or_, (answer.value for answer in answers)), max(answer.bits for answer in answers))
    differences = [_difference(one, other) for one, other in combinations(answers, 2)]
    collided = reduce(or_, (difference.value for difference in differences), 0)
    if not collided:
        return Signal(frame)
    first_bit = (collided & -collided).bit_length() - 1
    return Signal(frame, first_bit, parity_collided=any(map(_changes_parity, differences)))


def _difference(one: Frame, other: Frame) -> Frame:
    bits = min(one.bits, other.bits)
    return Frame(one.value ^ other.value, bits).first(bits)


def _changes_parity(difference: Frame) -> bool:
    # An answer may begin in the middle of a byte, and that byte's parity goes unchecked.
    return any(byte.bit_count() % 2 for byte in difference.after(difference.bits % 8).data)
