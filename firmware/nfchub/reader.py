"""Polls one reader for the tag that lies on it, and keeps its chip working."""

from nfchub.iso14443a import POWER_UP_US, read_uid
from nfchub.rc522 import ChipError, GarbledError, Rc522

TAG = "tag"
EMPTY = "empty"  # a clean timeout from a chip that is shown to be working
UNREADABLE = "unreadable"  # garbled, in collision or lost mid-exchange: a card is there
FAULT = "fault"  # nothing is known of the place

# A deaf chip passes every check and looks like an empty place, so only a reset bounds how long a card is ignored.
# Fifty polls of the pad are under half a second in a game, and a reset adds under 2 ms to them.
POLLS_PER_RESET = 50


class Reader:
    """One reader. Its field is on only during a poll, so tags start afresh and neighbours can take turns."""

    def __init__(self, chip: Rc522) -> None:
        self._chip = chip
        self._polls_to_reset = 0
        self._occupied = False
        self._uid = b""  # from the last poll

    def note_reset(self) -> None:
        """Make the next poll set the chip up, since something else has reset it."""
        self._polls_to_reset = 0

    def poll(self) -> tuple[str, bytes]:
        """Return one of the four readings, and the UID, which is empty unless the reading is TAG."""
        due = self._polls_to_reset == 0
        kind, uid = self._poll_once(reset=due)
        lifted = kind == EMPTY and self._occupied  # or the tag missed its call, or the chip has gone deaf
        newly_faulty = kind == FAULT and not due  # perhaps only a brown-out
        if lifted or newly_faulty:
            kind, uid = self._poll_once(reset=True)
        self._polls_to_reset = 0 if kind == FAULT else self._polls_to_reset - 1
        if kind != FAULT:
            self._occupied = kind != EMPTY
        self._uid = uid
        return kind, uid

    def _poll_once(self, reset: bool) -> tuple[str, bytes]:
        try:
            if reset:
                self._polls_to_reset = POLLS_PER_RESET
                self._chip.initialise()
            try:
                self._chip.field_on()
                return self._listen()
            finally:
                self._chip.field_off()
        except (ChipError, OSError):
            return FAULT, b""

    def _listen(self) -> tuple[str, bytes]:
        self._chip.sleep_us(POWER_UP_US)
        try:
            uid = read_uid(self._chip, self._uid)
        except GarbledError:
            kind = UNREADABLE
        else:
            if uid:
                return TAG, uid
            kind = EMPTY
        # A UID proves the chip; silence and noise are also what a loose wire gives.
        self._chip.check()
        return kind, b""
