"""The space over one antenna: which tags lie there, their power, and how their answers mix."""

from collections.abc import Sequence
from functools import reduce
from itertools import combinations
from operator import or_
from random import Random

from companion.sim.chip.frames import Frame, Signal
from companion.sim.chip.noise import garbled
from companion.sim.chip.tag import TagModel


class Field:
    def __init__(self, seed: int) -> None:
        self.on = False
        self.garble = False
        self._noise = Random(seed)
        self._tags: list[TagModel] = []

    def switch(self, on: bool, now_us: int) -> None:
        if on == self.on:
            return
        self.on = on
        for tag in self._tags:
            if on:
                tag.power_up(self, now_us)
            else:
                tag.power_down(self)

    def place(self, tag: TagModel, now_us: int) -> None:
        if tag in self._tags:
            return
        self._tags.append(tag)
        if self.on:
            tag.power_up(self, now_us)

    def remove(self, tag: TagModel) -> None:
        if tag in self._tags:
            self._tags.remove(tag)
            tag.power_down(self)

    def clear(self) -> None:
        while self._tags:
            self._tags.pop().power_down(self)

    def exchange(self, frame: Frame, started_us: int) -> Signal | None:
        """Let every tag hear a frame, and return what comes back."""
        answers = [answer for tag in self._tags if (answer := tag.hear(frame, started_us)) is not None]
        if not answers:
            return None
        signal = _superpose(answers)
        return garbled(signal, self._noise) if self.garble else signal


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
