"""ISO 14443-3 type A, as far as learning the UID of a lone tag."""

from nfchub.rc522 import GarbledError, Rc522

POWER_UP_US = 5000  # the standard gives a tag this long in the field before it must listen

_WUPA, _WUPA_BITS = b"\x52", 7  # unlike REQA, it wakes a halted tag too
_CASCADE_LEVELS = (0x93, 0x95, 0x97)
_ANTICOLLISION, _SELECT = 0x20, 0x70
_CASCADE_TAG = 0x88  # stands in for the first byte of a level that is not the last
_SAK_MORE_LEVELS = 0x04
_ATQA_LENGTH, _LEVEL_LENGTH, _SAK_LENGTH = 2, 5, 3  # with the level's check byte and the SAK's CRC


def crc_a(data: bytes) -> bytes:
    """Return the two CRC bytes that end a frame. The chip could work them out, but only in a dozen transfers."""
    crc = 0x6363
    for byte in data:
        # Eight shifts through x^16 + x^12 + x^5 + 1 at once: a loop over bits is slow in MicroPython.
        mixed = (crc ^ byte) & 0xFF
        mixed ^= mixed << 4 & 0xFF
        crc = crc >> 8 ^ mixed << 8 ^ mixed << 3 ^ mixed >> 4
    return bytes((crc & 0xFF, crc >> 8))


def read_uid(chip: Rc522, known: bytes = b"") -> "bytes | None":
    """Return the whole UID of the tag in the field, or None if nothing answers at all.

    A collision is not resolved: two cards on one place are a GarbledError, like any other doubt. A tag that gives the
    whole of `known`, the UID last read here, is spared the last SELECT, which only checks it.
    """
    if chip.exchange(_WUPA, _ATQA_LENGTH, _WUPA_BITS) is None:
        return None
    uid = b""
    for level in _CASCADE_LEVELS:
        part = _ask_level(chip, level)
        if uid + part[:4] == known and part[0] != _CASCADE_TAG:
            return known
        if not _select(chip, level, part) & _SAK_MORE_LEVELS:
            return uid + part[:4]
        if part[0] != _CASCADE_TAG:
            raise GarbledError("no cascade tag")
        uid += part[1:4]
    raise GarbledError("too many levels")


def _ask_level(chip: Rc522, level: int) -> bytes:
    part = _require_answer(chip, bytes((level, _ANTICOLLISION)), _LEVEL_LENGTH)
    if part[0] ^ part[1] ^ part[2] ^ part[3] != part[4]:
        raise GarbledError("bad check byte")
    return part


def _select(chip: Rc522, level: int, part: bytes) -> int:
    """Return the SAK. A tag answers only to its own bytes, which catches what one check byte lets through."""
    frame = bytes((level, _SELECT)) + part
    sak = _require_answer(chip, frame + crc_a(frame), _SAK_LENGTH)
    if crc_a(sak[:1]) != sak[1:]:
        raise GarbledError("bad CRC")
    return sak[0]


def _require_answer(chip: Rc522, frame: bytes, answer_length: int) -> bytes:
    answer = chip.exchange(frame, answer_length)
    if answer is None:
        raise GarbledError("lost mid-exchange")
    return answer
