"""Finds out how the running daemon's parts are, from what they do after the question is asked.

Nothing is remembered between checkups, so a part or thread that has stopped cannot pass on an earlier answer.
"""

import time
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from enum import StrEnum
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

    def came_round(self) -> None:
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
