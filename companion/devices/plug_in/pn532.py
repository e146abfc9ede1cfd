"""A PN532 on a USB serial port, through nfcpy's commands for the chip.

nfcpy's own `init` is not used: it puts the port's name in a shell command, and leaves the chip at a speed at which a
restarted daemon could not reach it.
"""

import logging
import termios
import time
from contextlib import closing, suppress
from functools import partial

from companion.contract.inputs import Empty, Tag
from companion.devices.plug_in.found import Found, Readings

WAKE_UP = b"\x55\x55" + bytes(14)
FIRST_ANSWER_S = 2.0  # a Pi can hold back a serial adapter's first bytes for a second
FIELD, RETRIES = 0x01, 0x05  # items of RFConfiguration
TYPE_A, UID_AT = 0, 4
FIELD_OFF_S = 0.02  # a tag that has been read is silent at the next poll, unless it loses power in between

log = logging.getLogger("nfc")
log.setLevel(logging.CRITICAL)  # a failure is reported once, and not at each attempt


def find() -> list[Found]:
    """Return each USB serial port but the hubs'. Most PN532 boards have the same adapter as an Arduino or a printer."""
    from serial.tools.list_ports import comports

    from companion.devices.hubs.ports import MICROPYTHON_PICO

    return [
        Found(port.device, name, partial(read, port.device), is_reader="pn532" in name.lower())
        for port in comports()
        if port.vid is not None and (port.vid, port.pid) != MICROPYTHON_PICO
        for name in [port.product or port.device]
    ]


def read(port: str) -> Readings:
    from nfc.clf.pn532 import Chipset
    from nfc.clf.transport import TTY

    try:
        with closing(TTY(port)) as serial:
            chip = Chipset(serial, log)
            for _ in range(round(FIRST_ANSWER_S / 0.1)):
                with suppress(OSError):
                    serial.write(WAKE_UP)
                    chip.sam_configuration("normal")
                    break
            chip.rf_configuration(RETRIES, b"\x01\x00\x01")  # or it would wait for a tag for ever
            while True:
                target = chip.in_list_passive_target(1, TYPE_A, b"")
                yield Tag(bytes(target[UID_AT : UID_AT + target[UID_AT - 1]]).hex()) if target else Empty()
                chip.rf_configuration(FIELD, b"\x00")
                time.sleep(FIELD_OFF_S)
    except (Chipset.Error, IndexError, termios.error) as error:  # a frame that is cut short, or a port that has gone
        raise OSError(str(error)) from error
