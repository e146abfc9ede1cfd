"""Picture codes. Views, prompts and drawings carry a short code, and only an output turns it into pixels.

A code is an OpenMoji code point such as `1F99C`, our variant of one such as `1F99C-BLUE`, or a digest of one of a
pack's own pictures. So it means the same in every pack and stored game, and one table serves them all.
"""

import re
from base64 import b64decode
from collections.abc import Mapping

OWN = "own-"

_copies: dict[str, str] = {}  # only grows, by a few kilobytes for each different picture


def is_code(text: str) -> bool:
    return re.fullmatch(f"1?[0-9A-F]{{4}}(-[A-Z]+)?|{OWN}[0-9a-f]{{16}}", text) is not None


def remember(copies: Mapping[str, str]) -> None:
    """Keep a pack's own pictures, in Base64 by code, for `own_picture`."""
    _copies.update(copies)


def own_picture(code: str) -> bytes | None:
    """Return a pack's own picture as WebP, if any pack that was read or stored has it."""
    return b64decode(_copies[code]) if code in _copies else None
