"""A reader that types each tag's number like a keyboard. Its key codes are read, so the layout does not matter."""

import os
import re
import struct
from collections.abc import Iterator
from contextlib import suppress
from fcntl import ioctl
from functools import partial
from select import select

from companion.contract.inputs import Empty, Reading, Tag, Unreadable
from companion.contract.prompt import message
from companion.devices import diagnosis
from companion.devices.plug_in.found import REPORT_EVERY_S, Found, Readings

# From linux/input.h.
EVENT = struct.Struct("llHHi")
EV_KEY, PRESSED, EVIOCGRAB = 1, 1, 0x40044590
DIGITS = dict(zip((*range(2, 12), 79, 80, 81, 75, 76, 77, 71, 72, 73, 82), "1234567890" * 2, strict=True))
DIGITS |= dict(zip((30, 48, 46, 32, 18, 33), "abcdef", strict=True))
ENDS = (15, 28, 96)  # Tab, and both Enter keys

READER = re.compile(r"rfid|nfc|sycreader|hxgcoltd|\bi[cd] reader", re.IGNORECASE)
LOW_FREQUENCY = re.compile(r"125 ?k|\bem ?4[12]00|(?<!&)\bid reader", re.IGNORECASE)
HEX_LENGTHS = (8, 14)  # a number of any other length with no letter in it is decimal
UID_BYTES = (4, 7, 10)
NXP, RANDOM = 0x04, 0x08  # first bytes of a UID


def find() -> list[Found]:
    """Return each USB keyboard. Only one whose name says so is taken for a reader."""
    found = []
    for event in sorted(diagnosis.ROOT.glob("sys/class/input/event*")):
        with suppress(OSError, ValueError):  # it is being unplugged
            name, bus, keys = (
                (event / "device" / part).read_text("utf-8", "replace").strip()
                for part in ("name", "id/bustype", "capabilities/key")
            )
            if bus == "0003" and int(keys.split()[-1], 16) & 0xFFC == 0xFFC:  # on USB, with all ten digits
                port = str(diagnosis.ROOT / "dev/input" / event.name)
                advice = message("readers.low-frequency" if LOW_FREQUENCY.search(name) else "readers.types")
                found.append(Found(port, name, partial(read, port), bool(READER.search(name)), advice, False))
    return found


def read(port: str) -> Readings:
    """Yield each number as it is typed. Such a reader never says that a tag has gone, so it is gone at once."""
    with open(port, "rb", buffering=0, opener=lambda path, flags: os.open(path, flags | os.O_NONBLOCK)) as device:
        with suppress(OSError):
            ioctl(device, EVIOCGRAB, 1)  # or the numbers would also be typed at a login prompt
        typed = ""
        yield Empty()
        while True:
            is_quiet = not select([device], [], [], REPORT_EVERY_S)[0]
            for code in ENDS[:1] if is_quiet else _keys(device.read(64 * EVENT.size)):  # some type no Enter
                if code in ENDS and typed:
                    yield reading_of(typed)
                typed = "" if code in ENDS else typed + DIGITS.get(code, "")
            yield Empty()


def _keys(events: bytes) -> Iterator[int]:
    if not events:
        raise OSError("It has been unplugged.")
    return (code for _, _, kind, code, value in EVENT.iter_unpack(events) if (kind, value) == (EV_KEY, PRESSED))


def reading_of(typed: str) -> Reading:
    """Return the tag for a typed number. Its bytes are turned round if they look backwards, or like a random UID."""
    if not 6 <= len(typed) <= 2 * UID_BYTES[-1]:
        return Unreadable()
    is_decimal = typed.isdecimal() and len(typed) not in HEX_LENGTHS
    number = int(typed, 10 if is_decimal else 16)
    bits = number.bit_length() if is_decimal else 4 * len(typed)
    uid = number.to_bytes(next(size for size in UID_BYTES if bits <= 8 * size))
    is_backwards = uid[0] == RANDOM or (uid[-1] == NXP != uid[0])
    return Tag((uid[::-1] if is_backwards else uid).hex())
