"""Lets `companion doctor` ask the running daemon how its parts are.

A checkup counts only what the parts do after the question, so a stopped thread cannot pass on an earlier answer. The
report goes over an abstract socket, which has no file to protect or leave behind, and ends with the daemon.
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
from functools import partial
from hashlib import sha256
from pathlib import Path
from threading import Event
from typing import TYPE_CHECKING

from companion.contract.inputs import Fault, Polled, Unreadable
from companion.contract.names import PAD, Place
from companion.contract.pad_status import PadStatus
from companion.contract.prompt import Message
from companion.contract.wiring import UNKNOWN, HubName, Wiring
from companion.devices.threads import background

if TYPE_CHECKING:
    from companion.devices.buzzer import Buzzer
    from companion.devices.hubs.ports import Hubs
    from companion.devices.oled import Oled
    from companion.devices.speaker import Speaker

log = logging.getLogger(__name__)

LONGEST_S = 8.0  # a reader that no game is using is polled every 5 s
CHECK_EVERY_S = 0.05
REPLY_TIMEOUT_S = 20.0  # time for the longest checkup, queued behind that of another doctor
SEND_TIMEOUT_S = 1.0
MOST_BYTES = 1 << 18


class PartState(StrEnum):
    """How a part was during a checkup. A reader with a card and an empty one both just answer."""

    ANSWERS = "answers"
    DEAD = "dead"
    LOOSE = "loose"  # it answered only some polls
    GARBLED = "garbled"
    ABSENT = "absent"  # an OLED that has never answered, where a page can be the screen
    NOT_POLLED = "unheard"  # its thread never got to it


@dataclass(frozen=True)
class DaemonReport:
    """The result of a checkup. It has no card, tag, name or link."""

    build: str
    is_running: bool  # the main loop is not stuck
    oled: str  # a PartState, as are the values of `readers` and `hubs`
    readers: dict[Place, str]  # with the pad
    sockets: dict[Place, tuple[HubName, int]]
    hubs: dict[HubName, str] = field(default_factory=dict)
    port_troubles: list[str] = field(default_factory=list)  # of serial ports that no hub is served on
    refusing_gain: list[HubName] = field(default_factory=list)
    buzzer_trouble: str | None = None
    speech_trouble: str | None = None
    plug_in: dict[str, list[str]] | None = None  # `plug_in_report`, if the pad is no RC522


@dataclass(frozen=True)
class Devices:
    """The parts that the daemon has open."""

    build: str
    wiring: Wiring
    oled: "Oled | None"
    hubs: "Hubs | None"
    buzzer: "Buzzer | None"
    speaker: "Speaker"
    plug_in: Callable[[], dict[str, list[str]]] | None = None


class Checkup:
    """Collects what the daemon's threads report, which costs next to nothing unless a checkup is being taken."""

    def __init__(self) -> None:
        self._rounds = 0
        self._heard: defaultdict[Place, set[type]] | None = None

    def heartbeat(self) -> None:
        """Count one round of the main loop."""
        self._rounds += 1

    def note(self, polled: Polled) -> None:
        if (heard := self._heard) is not None:
            heard[polled.place].add(type(polled.reading))

    def take(self, devices: Devices, is_stopping: Callable[[], bool]) -> DaemonReport | None:
        """Report once every part has been heard from, or after LONGEST_S. Return None if the daemon stops first."""
        sockets = {place: at for place, at in devices.wiring.sockets.items() if at != UNKNOWN}
        places, oled = [PAD, *sockets], devices.oled
        # The round and the OLED's check that are under way began before the question, so it takes two of each.
        rounds, checks, until_s = self._rounds + 2, oled.checks + 2 if oled else 0, time.monotonic() + LONGEST_S
        heard = self._heard = defaultdict[Place, set[type]](set)
        while time.monotonic() < until_s and not is_stopping():
            has_checked = oled is None or oled.checks >= checks
            if self._rounds >= rounds and has_checked and all(place in heard for place in places):
                break
            time.sleep(CHECK_EVERY_S)
        self._heard = None
        if is_stopping():
            return None
        readers = {place: _reader_state(set(heard.get(place, ()))) for place in places}
        hubs = devices.hubs
        return DaemonReport(
            devices.build,
            self._rounds >= rounds,
            _oled_state(oled, checks),
            dict(readers),
            {place: (at.hub, at.port) for place, at in sockets.items()},
            {hub: _hub_state(hub, hubs, devices.wiring, readers) for hub in devices.wiring.hubs} if hubs else {},
            hubs.port_troubles() if hubs else [],
            hubs.refusing_gain() if hubs else [],
            devices.buzzer.trouble if devices.buzzer else None,
            devices.speaker.latest_trouble,
            devices.plug_in() if devices.plug_in else None,
        )


def plug_in_report(status: PadStatus, say: Callable[[Message], str]) -> dict[str, list[str]]:
    """Return the plug-in readers' status in words."""
    troubles, advice = ([say(each) for each in messages] for messages in (status.troubles, status.advice))
    return {"working": list(status.working), "troubles": troubles, "advice": advice}


def _oled_state(oled: "Oled | None", checks: int) -> PartState:
    if oled is None or not oled.has_answered:
        return PartState.ABSENT
    if oled.checks < checks:
        return PartState.NOT_POLLED
    return PartState.ANSWERS if oled.answers else PartState.DEAD


def _reader_state(kinds: set[type]) -> PartState:
    if not kinds:
        return PartState.NOT_POLLED
    if Fault in kinds:
        return PartState.DEAD if kinds == {Fault} else PartState.LOOSE
    return PartState.GARBLED if kinds == {Unreadable} else PartState.ANSWERS


def _hub_state(hub: HubName, hubs: "Hubs", wiring: Wiring, readers: Mapping[Place, PartState]) -> PartState:
    if hubs.is_silent(hub):
        return PartState.DEAD
    return (
        PartState.NOT_POLLED
        if all(readers[place] is PartState.NOT_POLLED for place in wiring.places_on(hub))
        else PartState.ANSWERS
    )


@contextmanager
def serving_checkups(locks: Path, checkup: Checkup, devices: Devices) -> Iterator[None]:
    """Send a fresh report to whoever connects. `locks` is the folder of the readers' lock, which names the socket."""
    with ExitStack() as stack:
        try:
            listener = stack.enter_context(socket.socket(socket.AF_UNIX))
            listener.bind(_address(locks))
            listener.listen()
        except OSError as error:
            log.warning("`companion doctor` cannot ask this daemon about its parts: %s.", error.strerror)
        else:
            stopping = Event()
            serve = partial(_serve, listener, partial(checkup.take, devices, stopping.is_set), stopping)
            # Shutting the socket down ends the wait for a connection.
            stack.enter_context(background("checkup", serve, lambda: listener.shutdown(socket.SHUT_RDWR)))
            stack.callback(stopping.set)
        yield


def ask_daemon(locks: Path) -> DaemonReport | None:
    """Return the daemon's report, or None if there is no daemon. Raise TimeoutError if it does not answer."""
    try:
        with socket.socket(socket.AF_UNIX) as connection:
            connection.settimeout(REPLY_TIMEOUT_S)
            connection.connect(_address(locks))
            with connection.makefile("rb") as stream:
                return DaemonReport(**json.loads(stream.read(MOST_BYTES)))
    except (TimeoutError, BlockingIOError):  # the latter once many unanswered questions are queued
        raise TimeoutError from None
    except (OSError, TypeError, ValueError):
        return None


def _serve(listener: socket.socket, take: Callable[[], DaemonReport | None], stopping: Event) -> None:
    while not stopping.is_set():
        try:
            connection, _ = listener.accept()
        except OSError:
            stopping.wait(SEND_TIMEOUT_S)  # it may be out of descriptors for a moment
            continue
        with connection, suppress(OSError):
            if report := take():
                connection.settimeout(SEND_TIMEOUT_S)
                connection.sendall(json.dumps(asdict(report)).encode())


def _address(locks: Path) -> str:
    return f"\0companion-checkup-{sha256(os.fsencode(os.path.realpath(locks))).hexdigest()[:16]}"
