"""Looks at one reader at a time and waits for its answer, so that no two fields are ever on unless asked for.

It assumes nothing of the wiring. The link, which runs a game, is the opposite: it knows the wiring and never waits.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol

from companion.contract.inputs import Fault, Reading
from companion.contract.wiring import HubName, Socket
from companion.devices.hubs.link import HUNG_MS, STRANGER_MS
from companion.devices.hubs.peer import Peer
from companion.devices.readings import reading_of
from nfchub.protocol import PORTS, Foreign, Greeting, Report
from nfchub.rc522 import DEFAULT_GAIN_DB

ON_THE_PI = Socket("", 0)  # the pad's
SEARCH_EVERY_MS = 2000  # for a hub that has gone. Each device that is no hub holds a search up for a quarter second
POLL_TRIES = 3  # a hub declines a poll that comes late, and junk on the line can spoil one

Answer = Greeting | Report | Foreign


class Clock(Protocol):
    def now_us(self) -> int: ...
    def sleep_ms(self, duration_ms: int) -> None: ...


class Cables(Clock, Protocol):
    """Serial ports, real or simulated. A port that fails is only silent."""

    def connect(self) -> Mapping[str, str | None]:
        """Open every port that may be a hub's. Each is returned, with the reason if it will not open."""

    def send(self, path: str, data: bytes) -> None: ...

    def receive(self, path: str, until_ms: int) -> bytes:
        """Whatever comes next, or nothing once that time has come."""


@dataclass(frozen=True)
class Met:
    """What is on one serial port."""

    path: str
    name: HubName | None = None
    version: int | None = None  # of a hub that speaks another protocol
    refusal: str | None = None  # why the port will not open


class Probe:
    def __init__(self, cables: Cables, pad: Callable[[], Reading] | None, gain_db: int = DEFAULT_GAIN_DB) -> None:
        """`gain_db` is for the hubs. The pad is opened with its own."""
        self.gain_db = gain_db
        self.clock: Clock = cables
        self.met: dict[str, Met] = {}
        self.restarts: Counter[HubName] = Counter()
        self.silences: Counter[HubName] = Counter()  # polls that it never answered
        self._cables, self._pad = cables, pad
        self._peers: dict[str, Peer] = {}
        self._serving: dict[HubName, Peer] = {}
        self._boots: dict[HubName, int] = {}
        self._wanted: Sequence[HubName] = ()
        self._searched_ms = 0

    def now_ms(self) -> int:
        return self._cables.now_us() // 1000

    @property
    def hubs(self) -> list[HubName]:
        """The wanted hubs that can be polled now."""
        return sorted(self._serving)

    @property
    def refusing_gain(self) -> list[HubName]:
        """The hubs that read at the default gain in place of `gain_db`."""
        return [hub for hub in self.hubs if self._serving[hub].refuses_gain]

    @property
    def sockets(self) -> list[Socket]:
        on_hubs = [Socket(hub, port) for hub in self.hubs for port in range(1, PORTS + 1)]
        return [ON_THE_PI, *on_hubs] if self._pad else on_hubs

    def meet(self, wanted: Sequence[HubName]) -> None:
        """Greet every port. While a wanted hub is missing, one that is silent is given time to start."""
        self._wanted = wanted
        until_ms = self.now_ms() + STRANGER_MS
        while wanted:
            self._search()
            silent = [met for met in self.met.values() if met == Met(met.path)]
            if not silent or len(self._serving) == len(wanted) or self.now_ms() >= until_ms:
                break

    def look(self, socket: Socket) -> Reading:
        """A hub that is away gives a fault, and is looked for again now and then."""
        if socket == ON_THE_PI:
            return self._pad() if self._pad else Fault()
        if socket.hub not in self._serving and self.now_ms() - self._searched_ms >= SEARCH_EVERY_MS:
            self._search()
        for _ in range(POLL_TRIES):
            if socket.hub not in self._serving:
                self.clock.sleep_ms(1)  # so that time passes for a caller who waits on this reader
                break
            if reading := self.look_together([socket])[0]:
                return reading
        return Fault()

    def look_together(self, sockets: Sequence[Socket]) -> list[Reading | None]:
        """Readers of different hubs, with their fields on at once. None where a hub gave no reading."""
        peers, sent_ms = [self._serving.get(socket.hub) for socket in sockets], self.now_ms()
        for peer, socket in zip(peers, sockets, strict=True):
            if peer:
                self._cables.send(peer.path, peer.poll(socket.port, sent_ms))
        return [self._reading(peer, sent_ms) if peer else None for peer in peers]

    def _reading(self, peer: Peer, sent_ms: int) -> Reading | None:
        answer = self._await(peer)
        if isinstance(answer, Report):
            return reading_of(answer.kind, answer.uid)
        if answer is None and peer.name:
            self.silences[peer.name] += 1
        # Its field may be on until it says otherwise, or until its watchdog must have restarted it.
        while answer is None and self.now_ms() < sent_ms + HUNG_MS:
            answer = self._hello(peer)
        self._note(peer, answer)
        self._appoint()
        return None

    def _search(self) -> None:
        ports = self._cables.connect()
        self.met = {path: Met(path, refusal=why) for path, why in ports.items() if why}
        self._peers = {
            path: self._peers.get(path) or Peer(path, self.now_ms(), self.gain_db) for path in ports if not ports[path]
        }
        for peer in self._peers.values():
            self._note(peer, self._hello(peer))
        self._appoint()
        self._searched_ms = self.now_ms()

    def _hello(self, peer: Peer) -> Answer | None:
        self._cables.send(peer.path, peer.hello(self.now_ms()))
        return self._await(peer)

    def _await(self, peer: Peer) -> Answer | None:
        """It reads once more when the time is up, in case it is we who were held up and not the hub."""
        while True:
            late = self.now_ms() >= peer.due_ms
            answers = list(peer.answers(self._cables.receive(peer.path, peer.due_ms), self.now_ms()))
            if answers or late:
                return answers[0] if answers else None

    def _note(self, peer: Peer, answer: Answer | None) -> None:
        peer.name = None
        if isinstance(answer, Greeting):
            peer.name, peer.boot = answer.name, answer.boot
        self.met[peer.path] = Met(peer.path, peer.name, answer.version if isinstance(answer, Foreign) else None)

    def _appoint(self) -> None:
        """Of two hubs with one name neither serves, as in a game."""
        names = Counter(peer.name for peer in self._peers.values())
        self._serving = {
            peer.name: peer
            for peer in self._peers.values()
            if peer.name and peer.name in self._wanted and names[peer.name] == 1
        }
        for hub, peer in self._serving.items():
            if self._boots.get(hub, peer.boot) != peer.boot:
                self.restarts[hub] += 1
            self._boots[hub] = peer.boot or 0
