"""Writes a UID in a spreadsheet's cell, and reads one however it was typed."""

import re
import unicodedata

from companion.contract.names import Uid

DIGITS = (8, 14, 20)  # ISO 14443-3 has UIDs of 4, 7 and 10 bytes
SPREADSHEET_DIGITS = 15  # a longer number is rounded, and ends in zeros
CASCADE = "88"  # a tag sends this before the first three bytes of a longer UID
NXP = "04"  # a UID of seven bytes begins with its maker's code, and NXP makes the NTAGs
MAKERS = (NXP, "02", "05", "07", "16", "1d", "53")  # of the stickers that are commonly sold

_GAP = re.compile(r"[\s:,\-\u2010-\u2015\u2212]+")
_NUMBER = re.compile(r"\d+([.,]\d+e|e(?=\+))[+-]?\d+|\d+[.,]\d+|\d{1,3}([,.' ]\d{3})+([.,]0+)?|\d+e-\d{1,3}")
_AS_TEXT = "Export it again, or type it with 0x in front, which keeps it as text."


class BadUidError(ValueError):
    """A cell is no UID. The text gives the cause and the remedy."""


def uid_cell(uid: Uid) -> str:
    """Return a UID with 0x in front. Bare digits would be taken for a number, and pairs with colons for a time."""
    return f"0x{uid}"


def read_uid(cell: str) -> Uid:
    """Return the UID in a cell, or raise BadUidError."""
    text = unicodedata.normalize("NFKC", cell).strip().lstrip("'").lower()
    if not text:
        raise BadUidError("there is no UID. Fill it in, or remove the row.")
    groups = [group.removeprefix("0x") for group in _GAP.split(text) if group != "0x"]
    if _are_decimal_bytes(text, groups):
        return bytes(map(int, groups)).hex()
    if len(groups) * 2 in DIGITS and all(0 < len(group) <= 2 for group in groups):
        groups = [group.zfill(2) for group in groups]  # some readers print each byte with no leading zero
    uid, shown = "".join(groups), repr(cell[:40])
    whole = len(uid) in DIGITS and all(len(group) % 2 == 0 for group in groups)
    if _NUMBER.fullmatch(text) or (text.isdigit() and whole and set(text[SPREADSHEET_DIGITS:]) == {"0"}):
        raise BadUidError(
            f"a spreadsheet has turned the UID into the number {shown}, and may have spoilt it. {_AS_TEXT}"
        )
    if text.isdigit() and not whole:
        cause = "a spreadsheet has taken it for a number and dropped its leading zero, or it is in decimal"
        raise BadUidError(f"the UID {shown} has {len(uid)} digits, not 8, 14 or 20: {cause}. {_AS_TEXT}")
    if not re.fullmatch("[0-9a-f]+", uid):
        raise BadUidError(f"{shown} is not a UID. Write it with the digits 0 to 9 and the letters a to f.")
    if not whole:
        raise BadUidError(f"the UID {shown} is not 4, 7 or 10 bytes of two digits each. Copy it again, whole.")
    return uid


def doubt_about(cell: str, uid: Uid) -> str | None:
    """Return why a reader would probably never report this UID, with the remedy."""
    shown = repr(cell[:40])
    if re.fullmatch("[1-9][0-9]*0{4}", uid) and _GAP.search(cell) is None and "x" not in cell.lower():
        return f"the UID {shown} ends in zeros, like a number that a spreadsheet has rounded. Copy it again, as text."
    if re.fullmatch(r"\d\d?([\s,:-]+\d\d?)+", cell) and not re.search(r"\b0\d", cell):
        decimal = bytes(map(int, re.findall(r"\d+", cell))).hex()
        if decimal != uid and re.search(r",|\b\d\b", cell):
            return f"the bytes of the UID {shown} may be in decimal. If so, write {uid_cell(decimal)}."
    if len(uid) == DIGITS[1] and uid.endswith(NXP) and not uid.startswith(MAKERS):
        turned = bytes.fromhex(uid)[::-1].hex()
        return f"the UID {shown} seems to have its bytes reversed, as some apps show them. Write {uid_cell(turned)}."
    if uid.startswith(CASCADE):
        return f"the UID {shown} begins with the cascade byte, 88, so it is only part of a longer one. Copy that whole."
    return None


def _are_decimal_bytes(text: str, groups: list[str]) -> bool:
    """Return whether the groups can only be decimal bytes. One of three digits cannot be a byte in hexadecimal."""
    if len(groups) * 2 not in DIGITS or "x" in text or _NUMBER.fullmatch(text):
        return False
    in_range = all(re.fullmatch("[0-9]{1,3}", group) and int(group) < 256 for group in groups)
    return in_range and any(len(group) == 3 for group in groups)
