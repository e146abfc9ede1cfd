"""The companion's own dice."""

from hashlib import sha256

SIDES = 6


def throw(seed: int, nth: int, dice: int) -> tuple[int, ...]:
    """The nth throw follows from the seed and n alone, so pulling the plug buys no better number."""
    digests = (sha256(f"{seed}:{nth}:{die}".encode()).digest() for die in range(dice))
    return tuple(int.from_bytes(digest) % SIDES + 1 for digest in digests)
