"""The pad that plug-in readers make together. They may come and go, and each is read by a thread of its own."""

import logging
import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from queue import Empty as NoChange
from queue import Queue
from threading import Event, Thread

from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.inputs import Empty, Fault, Reading, Tag, Unreadable
from companion.contract.pad_status import PadStatus
from companion.contract.prompt import Message, as_typed, message
from companion.devices import diagnosis
from companion.devices.pad import PAUSE_MS, Pad, open_pad
from companion.devices.plug_in import pcsc, pn532, typing_reader
from companion.devices.plug_in.found import Found, Readings, SearchError

log = logging.getLogger(__name__)

SEARCH_EVERY_S = 1.0
HUNG_S = 3.0
LINGER_S = 0.2  # the least that a tag is on the pad, since a new one must be read twice, and a tray may doubt it
HELD_S = 15.0  # how long a tag counts as held, for a question, on a reader that cannot see it go
POLL_S = 0.025  # the longest that `poll` waits for a change
FIRST_LOOK_S = 1.0
RC522 = "RC522"

Search = Callable[[], list[Found]]


@dataclass
class _Reader:
    found: Found
    heard_s: float  # when it last reported, or was opened
    reading: Reading | None = None  # None until its first report
    trouble: str | None = None  # why it last failed, until it reports again
    is_open: bool = True

    @property
    def is_hung(self) -> bool:
        return self.is_open and time.monotonic() - self.heard_s > HUNG_S

    @property
    def works(self) -> bool:
        return self.is_open and self.reading is not None and not self.is_hung


class PlugInPad:
    """Every reader that is plugged in, as one pad. With none that works, it reads as a fault."""

    def __init__(self, searches: Sequence[Search]) -> None:
        self._searches, self._closing, self._has_searched = searches, Event(), Event()
        self._readers: dict[str, _Reader] = {}  # replaced whole, since other threads read it
        self._unknown: tuple[tuple[str, str], ...] = ()
        self._search_troubles: tuple[Message, ...] = ()
        self._arrivals: Queue[tuple[Tag, Found]] = Queue()
        self._latest: tuple[Tag, Found, float] | None = None  # with its reader, and when it came
        self.wants_it_held = False  # the screen has a question that lasts only while the tag lies on the pad
        Thread(target=self._keep_searching, name="readers", daemon=True).start()

    def poll(self) -> Reading:
        """Return what is on the pad: at once if a tag arrives, and otherwise after a short wait."""
        with suppress(NoChange):
            self._latest = *self._arrivals.get(timeout=POLL_S), time.monotonic()
        if self._latest:
            tag, found, came_s = self._latest
            if time.monotonic() < came_s + (HELD_S if self.wants_it_held and not found.sees_removal else LINGER_S):
                return tag
            self._latest = None
        readings = {reader.reading for reader in self._readers.values() if reader.works}
        if len(cards := readings - {Empty()}) > 1:
            return Unreadable()
        return next(iter(cards or readings), None) or Fault()

    poll_quietly = poll

    def status(self) -> PadStatus:
        readers = self._readers.values()
        working = tuple(dict.fromkeys(reader.found.name for reader in readers if reader.works))
        troubles = [
            message(f"readers.{'hung' if reader.is_hung else reader.trouble}", name=as_typed(reader.found.name))
            for reader in readers
            if reader.is_hung or (reader.trouble and reader.found.name != RC522)
        ]
        if not (working or troubles):
            troubles = [message("readers.none"), *self._search_troubles]
        advice = [reader.found.advice for reader in readers if reader.works and reader.found.advice]
        advice += [message("readers.several", names=as_typed(", ".join(working)))] * (len(working) > 1)
        return PadStatus(working, tuple(dict.fromkeys(troubles)), tuple(dict.fromkeys(advice)), self._unknown)

    def await_first_look(self) -> None:
        """Wait a moment for the readers that are plugged in already."""
        until_s = time.monotonic() + FIRST_LOOK_S
        self._has_searched.wait(FIRST_LOOK_S)
        while time.monotonic() < until_s and any(each.is_open and not each.works for each in self._readers.values()):
            time.sleep(POLL_S)

    def close(self) -> None:
        """Let the readers go. One that has hung is not waited for."""
        self._closing.set()
        while any(reader.is_open and not reader.is_hung for reader in self._readers.values()):
            time.sleep(POLL_S)

    def _keep_searching(self) -> None:
        while not self._closing.is_set():
            was = self.status().working
            self._search()
            self._has_searched.set()
            self._closing.wait(SEARCH_EVERY_S)
            if (working := self.status().working) != was and not self._closing.is_set():
                log.info("Readers: %s.", ", ".join(working) or "none")

    def _search(self) -> None:
        found, troubles = [], []
        for search in self._searches:
            try:
                found += search()
            except SearchError as error:
                troubles.append(error.why)
        if self.status().working:  # the header is left alone while a plug-in reader serves
            found = [each for each in found if each.name != RC522]
        readers = {port: reader for port, reader in self._readers.items() if reader.is_open}
        for each in found:
            if each.is_reader and each.port not in readers and not self._closing.is_set():
                old = self._readers.get(each.port)
                readers[each.port] = reader = _Reader(each, time.monotonic(), trouble=old.trouble if old else None)
                Thread(target=self._read, args=[reader], name="reader", daemon=True).start()
        self._readers, self._search_troubles = readers, tuple(troubles)
        self._unknown = tuple((_lasting_name(each.port), each.name) for each in found if not each.is_reader)

    def _read(self, reader: _Reader) -> None:
        try:
            with closing(reader.found.read()) as readings:
                for reading in readings:
                    if self._closing.is_set():
                        return
                    if isinstance(reading, Tag) and reading != reader.reading:
                        self._arrivals.put((reading, reader.found))
                    reader.reading, reader.heard_s, reader.trouble = reading, time.monotonic(), None
        except (OSError, CompanionError) as error:
            # One that has worked was most likely unplugged. If not, the next attempt tells.
            if reader.reading is None:
                reader.trouble = "forbidden" if isinstance(error, PermissionError) else "silent"
        finally:
            reader.is_open = False


@contextmanager
def open_reader(settings: Settings) -> Iterator[Pad | PlugInPad]:
    """Yield the pad that the settings ask for. With `auto`, an RC522 that answers is used alone."""
    with ExitStack() as stack:
        pad: Pad | PlugInPad | None = None
        if settings.reader in ("auto", "rc522"):
            with suppress(*[CompanionError] * (settings.reader == "auto")):
                pad = stack.enter_context(open_pad(gain_db=settings.gain_db))
        yield pad or stack.enter_context(open_plug_ins(settings))


@contextmanager
def open_plug_ins(settings: Settings, with_header: bool = True) -> Iterator[PlugInPad]:
    """Yield the pad of plug-in readers. `with_header` also watches for an RC522 whose wire is pushed back."""
    kinds: dict[str, Search] = {
        "pcsc": pcsc.find,
        "pn532": partial(_serial, settings),
        "keyboard": partial(_keyboards, settings),
    }
    searches = [search for kind, search in kinds.items() if settings.reader in ("auto", kind)]
    if with_header and settings.reader == "auto" and diagnosis.is_raspberry_pi():
        searches.append(lambda: [Found("spi", RC522, partial(_read_rc522, settings.gain_db))])
    with closing(PlugInPad(searches)) as pad:
        pad.await_first_look()
        yield pad


def _serial(settings: Settings) -> list[Found]:
    """Return the serial ports. The owner's word makes one a reader: its name, or `pn532` if it is the only one."""
    port, found = settings.reader_port, [each for each in pn532.find() if each.port not in settings.ports]
    if port and "/input/" not in port and Path(port).exists():
        others = [each for each in found if each.port != os.path.realpath(port)]
        return [Found(port, "PN532", partial(pn532.read, port)), *others]
    if settings.reader == "pn532" and not port and len(found) == 1:
        return [replace(found[0], is_reader=True)]
    return found


def _keyboards(settings: Settings) -> list[Found]:
    named = os.path.realpath(settings.reader_port)
    return [replace(each, is_reader=each.is_reader or each.port == named) for each in typing_reader.find()]


def _lasting_name(port: str) -> str:
    """Return udev's link for the device itself, if it has one, since its port's number may pass to another."""
    links = sorted(diagnosis.ROOT.glob("dev/*/by-id/*"))
    return next((str(link) for link in links if os.path.realpath(link) == port), port)


def _read_rc522(gain_db: int) -> Readings:
    with open_pad(gain_db=gain_db) as pad:
        while not isinstance(reading := pad.poll_quietly(), Fault):
            yield reading
            time.sleep(PAUSE_MS / 1000)
