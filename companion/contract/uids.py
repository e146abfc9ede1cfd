"""Matches a tag that one kind of reader learned with the number that another kind gives for it."""

from collections.abc import Iterable
from functools import lru_cache

from companion.contract.names import Uid

SHORT = 4  # bytes
CASCADE = b"\x88"  # stands before the first three bytes of a longer UID, in a tag's first answer


def matching(uid: Uid, known: Iterable[Uid]) -> list[Uid]:
    """Return the known tags that this number could be: the same backwards, or four bytes of a longer one."""
    return [other for other in known if other in _forms(uid) or uid in _forms(other)]


@lru_cache(maxsize=4096)
def _forms(uid: Uid) -> frozenset[Uid]:
    """Return the numbers that a reader might give for a tag with this UID."""
    whole = bytes.fromhex(uid)
    parts = [whole]
    if len(whole) > SHORT:
        parts += [whole[:SHORT], whole[-SHORT:], CASCADE + whole[: SHORT - 1]]
    elif uid.isdecimal():  # eight digits may have been decimal
        parts.append(int(uid).to_bytes(SHORT))
    return frozenset(form.hex() for part in parts for form in (part, part[::-1]))
