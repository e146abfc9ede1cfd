"""PC/SC readers, such as the ACR122U, through pcscd and pyscard."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any

from companion.contract.inputs import Empty, Reading, Tag, Unreadable
from companion.contract.prompt import message
from companion.devices.plug_in.found import REPORT_EVERY_S, Found, Readings, SearchError

GET_UID = [0xFF, 0xCA, 0x00, 0x00, 0x00]
DONE = [0x90, 0x00]
CONTACTLESS = re.compile(rb"\x3b[\x80-\x8f]\x80\x01")  # how the ATR that a reader makes up for such a card begins
SLOT = re.compile(r" [\[(].*| \w\w \w\w$")  # what pcscd adds to a reader's name
RETRY_MS = 30


def find() -> list[Found]:
    """Return each slot that pcscd has, but for those that hold a reader's own security module."""
    try:
        from smartcard import scard
    except ImportError:
        raise SearchError(message("readers.no-pyscard")) from None
    try:
        with _context(scard) as context:
            status, slots = scard.SCardListReaders(context, [])
    except OSError:
        raise SearchError(message("readers.no-pcscd")) from None
    slots = slots if status == scard.SCARD_S_SUCCESS else []
    return [Found(slot, SLOT.sub("", slot), partial(_read, scard, slot)) for slot in slots if "SAM" not in slot]


@contextmanager
def _context(scard: Any) -> Iterator[int]:
    status, context = scard.SCardEstablishContext(scard.SCARD_SCOPE_USER)
    if status != scard.SCARD_S_SUCCESS:
        raise OSError(scard.SCardGetErrorMessage(status))
    try:
        yield context
    finally:
        scard.SCardReleaseContext(context)


def _read(scard: Any, slot: str) -> Readings:
    reading: Reading = Empty()
    state, atr = scard.SCARD_STATE_UNAWARE, b""
    with _context(scard) as context:
        while True:
            wait_ms = RETRY_MS if reading == Unreadable() else round(REPORT_EVERY_S * 1000)
            status, changes = scard.SCardGetStatusChange(context, wait_ms, [(slot, state)])
            if status == scard.SCARD_S_SUCCESS:
                state, atr = changes[0][1], bytes(changes[0][2])
            if status not in (scard.SCARD_S_SUCCESS, scard.SCARD_E_TIMEOUT) or state & (
                scard.SCARD_STATE_UNKNOWN | scard.SCARD_STATE_UNAVAILABLE
            ):
                raise OSError(scard.SCardGetErrorMessage(status))
            # A bank card or a security key in a laptop's own slot is sent nothing.
            if not (state & scard.SCARD_STATE_PRESENT and CONTACTLESS.match(atr)):
                reading = Empty()
            elif status == scard.SCARD_S_SUCCESS or reading == Unreadable():
                reading = _uid(scard, context, slot)
            yield reading


def _uid(scard: Any, context: int, slot: str) -> Reading:
    protocols = scard.SCARD_PROTOCOL_T0 | scard.SCARD_PROTOCOL_T1
    status, card, protocol = scard.SCardConnect(context, slot, scard.SCARD_SHARE_SHARED, protocols)
    if status != scard.SCARD_S_SUCCESS:
        return Unreadable()
    status, answer = scard.SCardTransmit(card, protocol, GET_UID)
    scard.SCardDisconnect(card, scard.SCARD_LEAVE_CARD)
    is_whole = status == scard.SCARD_S_SUCCESS and answer[-2:] == DONE and len(answer) > len(DONE)
    return Tag(bytes(answer[:-2]).hex()) if is_whole else Unreadable()
