"""The frames that travel through the air: their bits, their CRC, how long they take, and how noise spoils them."""

from dataclasses import dataclass, replace
from functools import lru_cache
from random import Random
from typing import NamedTuple, Self

from companion.sim.chip.clock import cycles_to_us

CRC_A_PRESET = 0x6363
CRC_POLYNOMIAL = 0x8408  # x^16 + x^12 + x^5 + 1, mirrored because the low bit is sent first
CYCLES_PER_BIT = 128  # 106 kbit/s
REMEMBERED = 1024  # results of each pure function: a table's tags exchange the same few frames all day
SHORTEST_FRAME_BITS = 4  # anything shorter is not an answer to the receiver


class Frame(NamedTuple):
    """Data bits without parity. Bit 0 of `value` is sent first."""

    value: int
    bits: int

    @classmethod
    def of(cls, data: bytes) -> Self:
        return cls(int.from_bytes(data, "little"), 8 * len(data))

    @property
    def data(self) -> bytes:
        return self.value.to_bytes((self.bits + 7) // 8, "little")

    def first(self, bits: int) -> "Frame":
        return Frame(self.value & ((1 << bits) - 1), bits)

    def after(self, bits: int) -> "Frame":
        return Frame(self.value >> bits, self.bits - bits)


@dataclass(frozen=True)
class Signal:
    """What reaches the receiver when one or more tags answer."""

    frame: Frame
    collision_bit: int | None = None  # the first one, counted from 0
    parity_collided: bool = False
    parity_wrong: bool = False


def crc16(data: bytes, preset: int) -> int:
    crc = preset
    for byte in data:
        crc ^= byte
        for _ in range(8):
            crc = (crc >> 1) ^ (CRC_POLYNOMIAL if crc & 1 else 0)
    return crc


@lru_cache(REMEMBERED)
def with_crc(data: bytes) -> Frame:
    return Frame.of(data + crc16(data, CRC_A_PRESET).to_bytes(2, "little"))


def has_good_crc(frame: Frame) -> bool:
    return frame.bits >= 24 and frame == with_crc(frame.data[:-2])


def bit_times_us(bits: int) -> int:
    return cycles_to_us(bits * CYCLES_PER_BIT)


@lru_cache(REMEMBERED)
def air_time_us(frame: Frame) -> int:
    """Return a frame's time in the air: a start bit, the data, a parity bit a whole byte, and an end bit."""
    return bit_times_us(1 + frame.bits + frame.bits // 8 + 1)


def garbled(signal: Signal, noise: Random) -> Signal:
    if signal.frame.bits < 8:
        return _flip_one_bit(signal, noise)
    return noise.choice((_flip_one_bit, _flip_two_bits, _cut_short))(signal, noise)


def _flip_one_bit(signal: Signal, noise: Random) -> Signal:
    return replace(signal, frame=_flipped(signal.frame, 1 << noise.randrange(signal.frame.bits)), parity_wrong=True)


def _flip_two_bits(signal: Signal, noise: Random) -> Signal:
    """Flip two bits of one byte. That keeps its parity, so only a check byte or a CRC shows it."""
    whole_bytes, leading_bits = divmod(signal.frame.bits, 8)
    pattern = sum(1 << bit for bit in noise.sample(range(8), 2))
    return replace(signal, frame=_flipped(signal.frame, pattern << (leading_bits + 8 * noise.randrange(whole_bytes))))


def _cut_short(signal: Signal, noise: Random) -> Signal:
    bits = noise.randrange(SHORTEST_FRAME_BITS, signal.frame.bits)
    if signal.collision_bit is not None and signal.collision_bit >= bits:
        return Signal(signal.frame.first(bits))
    return replace(signal, frame=signal.frame.first(bits))


def _flipped(frame: Frame, mask: int) -> Frame:
    return Frame(frame.value ^ mask, frame.bits)
