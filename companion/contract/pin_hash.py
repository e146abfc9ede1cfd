"""The salted hash that is all that is kept of the teacher's PIN."""

import hashlib
import hmac
import re

SHORTEST, LONGEST = 6, 12  # digits
# 4 MB, which a Zero can spare. The work that more memory would have bought is made up in passes.
COST, BLOCK, PASSES = 2**12, 8, 8
MOST_BYTES = 5 * 2**20  # whatever a stored hash asks for
HASH = re.compile(r"scrypt\$([0-9]{1,6})\$([0-9]{1,2})\$([0-9])\$([0-9a-f]{32})\$([0-9a-f]{64})")
FREE_GUESSES = 3  # anyone may mistype
LONGEST_WAIT_S = 60


def hash_pin(pin: str, salt: str) -> str:
    """Return what is stored of a PIN. `salt` is 32 hexadecimal digits."""
    return f"scrypt${COST}${BLOCK}${PASSES}${salt}${_key(pin, salt, COST, BLOCK, PASSES)}"


def matches(pin: str, stored: str) -> bool:
    """Return whether this is the PIN whose hash is stored. A malformed hash matches nothing."""
    if not (found := HASH.fullmatch(stored)):
        return False
    cost, block, passes, salt, key = found.groups()
    try:
        return hmac.compare_digest(key, _key(pin, salt, int(cost), int(block), int(passes)))
    except ValueError:  # parameters that scrypt refuses
        return False


def wait_after_s(wrong_guesses: int) -> int:
    """Return how long the next guess must wait, after this many wrong ones in a row."""
    return min(LONGEST_WAIT_S, 5 << min(wrong_guesses - FREE_GUESSES, 8)) if wrong_guesses >= FREE_GUESSES else 0


def _key(pin: str, salt: str, cost: int, block: int, passes: int) -> str:
    typed = pin.encode(errors="replace")
    return hashlib.scrypt(typed, salt=bytes.fromhex(salt), n=cost, r=block, p=passes, maxmem=MOST_BYTES, dklen=32).hex()
