"""An ISO 14443-3 type A tag, as far as selecting and halting it."""

from enum import Enum, auto
from functools import lru_cache, reduce
from operator import xor
from random import Random
from typing import Self

from companion.sim.chip.frames import REMEMBERED, Frame, with_crc

POWER_UP_US = 5_000  # the longest that the standard lets a tag take

REQA = Frame(0x26, 7)
WUPA = Frame(0x52, 7)
HLTA = with_crc(b"\x50\x00")
SEL_BY_LEVEL = (0x93, 0x95, 0x97)
NVB_SELECT = 0x70
HEADER_BITS = 16  # SEL and NVB
CASCADE_TAG = b"\x88"
SAK_UID_INCOMPLETE = 0x04

# A MIFARE Classic 1K, an NTAG, and a card that speaks ISO 14443-4.
ATQA_BY_UID_SIZE = {4: b"\x04\x00", 7: b"\x44\x00", 10: b"\x84\x00"}
SAK_BY_UID_SIZE = {4: 0x08, 7: 0x00, 10: 0x20}
SAK_PHONE = 0x20


class State(Enum):
    OFF = auto()
    IDLE = auto()
    READY = auto()
    ACTIVE = auto()
    HALT = auto()


@lru_cache(REMEMBERED)
def cascade_levels(uid: bytes) -> list[bytes]:
    """Return the five bytes that a tag offers at each level, the last being their check byte."""
    if len(uid) == 4:
        return [uid + bytes([reduce(xor, uid)])]
    return cascade_levels(CASCADE_TAG + uid[:3]) + cascade_levels(uid[3:])


class TagModel:
    def __init__(self, uid: bytes) -> None:
        if len(uid) not in ATQA_BY_UID_SIZE:
            raise ValueError(f"UID {uid.hex()!r} has {len(uid)} bytes. Give 4, 7 or 10.")
        self.uid = bytes(uid)
        self._sak = SAK_BY_UID_SIZE[len(uid)]
        self._uid_source: Random | None = None
        self._state = State.OFF
        self._resting_state = State.IDLE
        self._level = 0
        self._field: object = None
        self._awake_at_us = 0

    @classmethod
    def random_uid(cls, seed: int) -> Self:
        """Return a tag that draws a new UID at each power-up, as a phone does."""
        tag = cls(b"\x08\x00\x00\x00")
        tag._sak = SAK_PHONE
        tag._uid_source = Random(seed)
        return tag

    def __repr__(self) -> str:
        return f"<TagModel {self.uid.hex()} {self._state.name.lower()}>"

    def power_up(self, field: object, now_us: int) -> None:
        self._field = field
        self._awake_at_us = now_us + POWER_UP_US
        self._state = self._resting_state = State.IDLE
        if self._uid_source is not None:
            self.uid = b"\x08" + self._uid_source.randbytes(3)

    def power_down(self, field: object) -> None:
        # A tag may be put on its next reader before it is taken off the last.
        if field is self._field:
            self._field = None
            self._state = State.OFF

    def hear(self, frame: Frame, started_us: int) -> Frame | None:
        """Return the answer to a frame, or None for silence."""
        if started_us < self._awake_at_us:
            return None
        match self._state:
            case State.IDLE if frame in (REQA, WUPA):
                return self._wake()
            case State.HALT if frame == WUPA:
                return self._wake()
            case State.READY:
                return self._hear_when_ready(frame)
            case State.ACTIVE:
                self._state = State.HALT if frame == HLTA else self._resting_state
        return None

    def _wake(self) -> Frame:
        # A tag woken from halt falls back to halt, not to idle.
        self._resting_state, self._state = self._state, State.READY
        self._level = 0
        return Frame.of(ATQA_BY_UID_SIZE[len(self.uid)])

    def _hear_when_ready(self, frame: Frame) -> Frame | None:
        sel, part = SEL_BY_LEVEL[self._level], cascade_levels(self.uid)[self._level]
        if frame == with_crc(bytes([sel, NVB_SELECT]) + part):
            return self._select()
        answer = _rest_of_uid(frame, sel, Frame.of(part))
        if answer is None:
            # Assumed: anticollision with another tag's bits is unexpected too, though some tags stay ready.
            self._state = self._resting_state
        return answer

    def _select(self) -> Frame:
        self._level += 1
        if self._level < len(cascade_levels(self.uid)):
            return with_crc(bytes([SAK_UID_INCOMPLETE]))
        self._state = State.ACTIVE
        return with_crc(bytes([self._sak]))


@lru_cache(REMEMBERED)
def _rest_of_uid(frame: Frame, sel: int, part: Frame) -> Frame | None:
    """Return the answer to a well-formed anticollision frame whose bits begin `part`, or None to any other."""
    known_bits = frame.bits - HEADER_BITS
    if not 0 <= known_bits < part.bits:
        return None
    nvb = (frame.bits // 8) << 4 | frame.bits % 8
    if frame.data[:2] != bytes([sel, nvb]) or frame.after(HEADER_BITS) != part.first(known_bits):
        return None
    return part.after(known_bits)
