"""What the daemon shares with the panel's page. It needs no web library, so it costs little until a browser comes."""

import json
import time
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from hmac import compare_digest
from pathlib import Path

from companion.contract.inputs import Empty, Reading, Tag
from companion.contract.names import Button, Sound, Uid
from companion.contract.phones import digest
from companion.contract.prompt import Screen
from companion.contract.uids import matching
from companion.disk import write_whole
from companion.station import Snapshot

TAPS = 3
LIFTED_S = 0.3  # a tag that is unread for less than this has only been missed
ABSENT_S = 6.0  # a page that is open asks more often than this


@dataclass
class Proof:
    """A browser's proof that it is at the table: one card, tapped three times running while it alone is asking."""

    asker: str
    card: Uid | None  # the only one that will do
    taps: int = 0
    tapped: Uid | None = None
    is_contested: bool = False


class Panel:
    """The one browser that is paired, and what it may see. It outlasts a restart for new settings."""

    def __init__(self, file: Path, is_network_open: bool) -> None:
        self.press: Callable[[Button], None] = lambda button: None  # to the station
        self.has_oled: Callable[[], bool] = lambda: False
        self.proof: Proof | None = None
        self.version = 0  # of what is shown
        self.sound: tuple[int, Sound] | None = None  # the latest, with the version that it came with
        self.snapshot: Snapshot | None = None
        self.is_hotspot_locked = False  # an open hotspot has been given a password, for its next start
        self.is_set_up, self._key = False, ""
        self._file, self.is_network_open = file, is_network_open
        self._seen_s, self._has_the_buttons = -ABSENT_S, False
        self._on_the_pad: tuple[Uid | None, float] = None, 0
        self._hidden: Uid | None = None  # a proof's card, until it is lifted
        with suppress(OSError, ValueError, KeyError, TypeError):  # pairing again costs three taps
            saved = json.loads(file.read_bytes())
            self.is_set_up, self._key = bool(saved["set_up"]), str(saved["key"])

    def show(self, snapshot: Snapshot) -> None:
        was, self.snapshot = self.snapshot, snapshot
        if snapshot.sounds:
            self.sound = self.version + 1, snapshot.sounds[-1]
        if snapshot.sounds or was is None or (was.panel, was.language) != (snapshot.panel, snapshot.language):
            self.version += 1

    def screen(self, snapshot: Snapshot) -> Screen:
        """Return what the page shows. Beside an OLED, it has a private screen only if its buttons led there."""
        return snapshot.screen if self._is_kept_from_the_page(snapshot) else snapshot.panel

    def pressed(self, button: Button, on_the_page: bool) -> None:
        snapshot = self.snapshot
        if on_the_page and snapshot and self._is_kept_from_the_page(snapshot):
            return
        if not (on_the_page and snapshot and snapshot.panel.private):
            self._has_the_buttons = on_the_page
        self.press(button)

    @property
    def is_watched(self) -> bool:
        """Whether the table has a screen now."""
        return self.has_oled() or time.monotonic() - self._seen_s < ABSENT_S

    def knows(self, key: str) -> bool:
        return compare_digest(digest(key).encode(), self._key.encode())

    def note_seen(self) -> None:
        self._seen_s = time.monotonic()

    def pair(self, key: str) -> None:
        """Make this browser the screen, in place of any other."""
        self._key, self._has_the_buttons = digest(key), False
        self.note_seen()
        self._save()

    def finish_set_up(self) -> None:
        self.is_set_up = True
        self._save()

    def overhear(self, reading: Reading) -> Reading:
        """Count a reading of the pad towards a proof, and return it for the station, less a proof's taps."""
        (lying, read_s), now_s = self._on_the_pad, time.monotonic()
        if not isinstance(reading, Tag):
            if now_s - read_s > LIFTED_S:
                self._on_the_pad, self._hidden = (None, 0), None
            return reading
        self._on_the_pad, proof, uid = (reading.uid, now_s), self.proof, reading.uid
        if proof and uid != lying and proof.taps < TAPS:
            if proof.card is None and proof.tapped not in (None, uid):  # so people are playing
                self.proof = self._hidden = None
                return reading
            is_fit = proof.card is None or bool(matching(uid, [proof.card]))
            proof.taps, proof.tapped = (1 + proof.taps * (uid == proof.tapped)) * is_fit, uid
            self._hidden = uid if is_fit else None
        return Empty() if uid == self._hidden else reading

    def _is_kept_from_the_page(self, snapshot: Snapshot) -> bool:
        return snapshot.panel.private and self.has_oled() and not self._has_the_buttons

    def _save(self) -> None:
        """A key that has crossed an open hotspot may have been overheard, so it lasts only until the box restarts."""
        saved = {"set_up": self.is_set_up, "key": "" if self.is_network_open else self._key}
        with suppress(OSError):  # the station reports a disk that is full
            write_whole(self._file, json.dumps(saved).encode(), 0o600)
