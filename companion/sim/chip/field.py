"""The space over one antenna: which tags lie there, their power, and how their answers mix."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from random import Random

from companion.sim.chip.air import Antenna
from companion.sim.chip.frames import Frame, Signal
from companion.sim.chip.noise import garbled
from companion.sim.chip.reception import Reception
from companion.sim.chip.tag import POWER_UP_US, TagModel

MANGLED_SHARE = 0.3  # of the answers heard beside a neighbour's field. Assumed: the report says only "sometimes".


class Field:
    def __init__(self, seed: int) -> None:
        self.on = False
        self.garble = False
        self.antenna: Antenna | None = None
        self._noise = Random(seed)
        self.reception = Reception(self._noise)
        self._tags: list[TagModel] = []
        self._heard: list[TagModel] = []  # those that this spell of the field powers, which need not lie here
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
        tags = self._heard + [self._stray(uid) for spell in rivals for uid in spell.uids]
        answers = [answer for tag in tags if (answer := tag.hear(frame, started_us)) is not None]
        if not answers or self.reception.is_too_faint(gain_db):
            return None
        signal = Signal(answers[0]) if len(answers) == 1 else _superpose(answers)
        noisy = self.garble or self.reception.is_too_noisy(gain_db)
        mangled = noisy or (rivals and self._noise.random() < MANGLED_SHARE)
        return garbled(signal, self._noise) if mangled else signal

    def _stray(self, uid: bytes) -> TagModel:
        """A neighbour's tag, awake in that reader's field. It is a copy, as the two readers keep separate clocks."""
        if uid not in self._strays:
            self._strays[uid] = TagModel(uid)
            self._strays[uid].power_up(self, -POWER_UP_US)
        return self._strays[uid]


def _superpose(answers: Sequence[Frame]) -> Signal:
    """Tags answer in step, so only the bits on which they differ collide. Assumed: those read as 1."""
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
