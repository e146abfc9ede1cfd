"""Ways in which an answer is spoiled on its way back."""

from dataclasses import replace
from random import Random

from companion.sim.chip.frames import Frame, Signal

SHORTEST_FRAME_BITS = 4  # anything shorter is not an answer to the receiver


def garbled(signal: Signal, noise: Random) -> Signal:
    if signal.frame.bits < 8:
        return _flip_one_bit(signal, noise)
    return noise.choice((_flip_one_bit, _flip_two_bits, _cut_short))(signal, noise)


def _flip_one_bit(signal: Signal, noise: Random) -> Signal:
    return replace(signal, frame=_flipped(signal.frame, 1 << noise.randrange(signal.frame.bits)), parity_wrong=True)


def _flip_two_bits(signal: Signal, noise: Random) -> Signal:
    """Two flips in one byte keep its parity, so only a check byte or a CRC shows them."""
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
