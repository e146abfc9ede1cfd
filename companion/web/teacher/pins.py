"""Choosing a PIN: which are strong enough, and its hash under a new salt."""

import re
import secrets

from companion.contract.pin_hash import LONGEST, SHORTEST, hash_pin

RUN = "0123456789" * 3


def will_do(pin: str) -> bool:
    """Return whether a PIN is digits, and not what a child would try first: a run, or a short repeat."""
    if not re.fullmatch(f"[0-9]{{{SHORTEST},{LONGEST}}}", pin):
        return False
    return not (pin in RUN or pin in RUN[::-1] or re.fullmatch(r"(.{1,3})\1+", pin))


def hashed(pin: str) -> str:
    """Return the PIN's hash under a new salt. It is slow, but other threads run meanwhile."""
    return hash_pin(pin, secrets.token_hex(16))
