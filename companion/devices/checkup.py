"""Finds out how the running daemon's parts are, from what they do after the question is asked.

Nothing is remembered between checkups, so a part or thread that has stopped cannot pass on an earlier answer.
"""

import json
import logging
import os
import socket
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import asdict, dataclass, field
from enum import StrEnum
from hashlib import sha256
from pathlib import Path
from threading import Event, Thread
from typing import TYPE_CHECKING

from companion.contract.inputs import Fault, Polled, Unreadable
from companion.contract.names import PAD, Place
from companion.contract.wiring import UNKNOWN, HubName, Wiring

if TYPE_CHECKING:
    from companion.devices.buzzer import Buzzer
    from companion.devices.hubs.ports import Hubs
    from companion.devices.oled import Oled
    from companion.devices.speaker import Speaker

LONGEST_S = 8.0  # a reader that no game is using is polled every 5 s
LOOK_EVERY_S = 0.05


class State(StrEnum):
    """How a part was during a checkup. A reader with a card and an empty one both just answer."""

    ANSWERS = "answers"
    DEAD = "dead"
    LOOSE = "loose"  # it answered only some polls
    GARBLED = "garbled"
    UNHEARD = "unheard"  # the thread that looks after it never got to it


@dataclass(frozen=True)
class Report:
    """All that the daemon tells of itself. It has no card, tag, name or link."""

    build: str
    is_running: bool  # the main loop came round
    oled: str  # a State, as are the values of `readers` and `hubs`
    readers: dict[Place, str]  # with the pad
    sockets: dict[Place, tuple[HubName, int]]
    hubs: dict[HubName, str] = field(default_factory=dict)
    port_troubles: list[str] = field(default_factory=list)  # of serial ports that no hub is served on
    refusing_gain: list[HubName] = field(default_factory=list)
    buzzer_trouble: str | None = None
    speech_trouble: str | None = None


@dataclass(frozen=True)
class Devices:
    build: str
    wiring: Wiring
    oled: "Oled"
    hubs: "Hubs | None"
    buzzer: "Buzzer | None"
    speaker: "Speaker"


class Checkup:
    """The daemon's threads report to it, which costs next to nothing unless a checkup is being taken."""

    def __init__(self) -> None:
        self._rounds = 0
        self._heard: defaultdict[Place, set[type]] | None = None

    def heartbeat(self) -> None:
        """Call it each time round the main loop."""
        self._rounds += 1

    def note(self, polled: Polled) -> None:
        if (heard := self._heard) is not None:
            heard[polled.place].add(type(polled.reading))

    def take(self, devices: Devices, is_stopping: Callable[[], bool]) -> Report | None:
        """Wait until every part has been heard from, or for LONGEST_S. Return None if the daemon stops first."""
        sockets = {place: at for place, at in devices.wiring.sockets.items() if at != UNKNOWN}
        places, oled = [PAD, *sockets], devices.oled
        # The round and the OLED's check that are under way began before the question, so it takes two of each.
        rounds, checks, until_s = self._rounds + 2, oled.checks + 2, time.monotonic() + LONGEST_S
        heard = self._heard = defaultdict[Place, set[type]](set)
        while time.monotonic() < until_s and not is_stopping():
            if self._rounds >= rounds and oled.checks >= checks and all(place in heard for place in places):
                break
            time.sleep(LOOK_EVERY_S)
        self._heard = None
        if is_stopping():
            return None
        readers = {place: _reader_state(set(heard.get(place, ()))) for place in places}
        hubs = devices.hubs
        return Report(
            devices.build,
            self._rounds >= rounds,
            State.UNHEARD if oled.checks < checks else State.ANSWERS if oled.answers else State.DEAD,
            dict(readers),
            {place: (at.hub, at.port) for place, at in sockets.items()},
            {hub: _hub_state(hub, hubs, devices.wiring, readers) for hub in devices.wiring.hubs} if hubs else {},
            hubs.port_troubles() if hubs else [],
            hubs.refusing_gain() if hubs else [],
            devices.buzzer.trouble if devices.buzzer else None,
            devices.speaker.latest_trouble,
        )


def _reader_state(kinds: set[type]) -> State:
    if not kinds:
        return State.UNHEARD
    if Fault in kinds:
        return State.DEAD if kinds == {Fault} else State.LOOSE
    return State.GARBLED if kinds == {Unreadable} else State.ANSWERS


def _hub_state(hub: HubName, hubs: "Hubs", wiring: Wiring, readers: Mapping[Place, State]) -> State:
    if hubs.is_silent(hub):
        return State.DEAD
    return State.UNHEARD if all(readers[place] is State.UNHEARD for place in wiring.places_on(hub)) else State.ANSWERS


log = logging.getLogger(__name__)

PATIENCE_S = 20.0  # for the longest checkup, behind that of another doctor
SEND_WITHIN_S = 1.0
MOST_BYTES = 1 << 18


@contextmanager
def serving_checkups(locks: Path, checkup: Checkup, devices: Devices) -> Iterator[None]:
    """Give a fresh report to whoever connects. `locks` is the folder of the readers' lock, which names the socket."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(_address(locks))
            listener.listen()
        except OSError as error:
            log.warning("`companion doctor` cannot ask this daemon about its parts: %s.", error.strerror)
        else:
            stopping = Event()
            serve = (listener, lambda: checkup.take(devices, stopping.is_set), stopping)
            thread = Thread(target=_serve, args=serve, name="checkup", daemon=True)
            thread.start()
            stack.callback(thread.join)
            stack.callback(listener.shutdown, socket.SHUT_RDWR)  # which ends the wait for a connection
            stack.callback(stopping.set)
        yield


def ask_the_daemon(locks: Path) -> Report | None:
    """Return None if no daemon gives a report. Raise TimeoutError if one is there and says nothing."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(PATIENCE_S)
            connection.connect(_address(locks))
            with connection.makefile("rb") as stream:
                return Report(**json.loads(stream.read(MOST_BYTES)))
    except (TimeoutError, BlockingIOError):  # the latter once many unanswered questions are queued
        raise TimeoutError from None
    except (OSError, TypeError, ValueError):
        return None


def _serve(listener: socket.socket, take: Callable[[], Report | None], stopping: Event) -> None:
    while not stopping.is_set():
        try:
            connection, _ = listener.accept()
        except OSError:
            stopping.wait(SEND_WITHIN_S)  # it may be out of descriptors for a moment
            continue
        with connection, suppress(OSError):
            if report := take():
                connection.settimeout(SEND_WITHIN_S)
                connection.sendall(json.dumps(asdict(report)).encode())


def _address(locks: Path) -> str:
    return f"\0companion-checkup-{sha256(os.fsencode(os.path.realpath(locks))).hexdigest()[:16]}"
