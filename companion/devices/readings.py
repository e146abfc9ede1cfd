"""The driver's four readings, as the station takes them."""

from companion.contract.inputs import Empty, Fault, Reading, Tag, Unreadable
from nfchub.reader import EMPTY, FAULT, TAG, UNREADABLE

_WITHOUT_UID: dict[str, Reading] = {EMPTY: Empty(), UNREADABLE: Unreadable(), FAULT: Fault()}


def reading_of(kind: str, uid: bytes) -> Reading:
    return Tag(uid.hex()) if kind == TAG else _WITHOUT_UID[kind]
