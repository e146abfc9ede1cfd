"""Learns which hub and port each place's reader is on, from a card that a person lays on one place after another."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from companion.contract.errors import CompanionError
from companion.contract.inputs import Fault
from companion.contract.names import PAD, Place
from companion.contract.wiring import UNKNOWN, Socket, Wiring
from companion.devices.hubs.probe import ON_THE_PI, Probe
from companion.workshop.console import Answer, Ask, Person, Request
from companion.workshop.finder import Finder, Found
from companion.workshop.trial import Complaint
from nfchub.protocol import PORTS


@dataclass
class Outcome:
    sockets: dict[Place, Socket]  # every place of the build's hubs
    seen: list[Place] = field(default_factory=list)  # the card showed which reader it has
    kept: list[Place] = field(default_factory=list)  # not seen, and left on the port that it had
    inferred: list[Place] = field(default_factory=list)  # not seen, but only one port was left for it
    complaints: dict[Place, Complaint] = field(default_factory=dict)
    crosstalk: list[tuple[Place | Socket, Place]] = field(default_factory=list)  # a reader, and whose card it read

    @property
    def unknown(self) -> list[Place]:
        return [place for place, socket in self.sockets.items() if socket == UNKNOWN]


class Calibration:
    """It changes nothing, so it may be abandoned at any point."""

    def __init__(
        self, probe: Probe, person: Person, default: Wiring, believed: Wiring, learnt: Collection[Place] = ()
    ) -> None:
        """`learnt` has the places whose believed ports come from an earlier calibration, and not from the default."""
        self._learnt = learnt
        self._probe, self._person, self._default, self._believed = probe, person, default, believed
        hubs = sorted({*default.hubs, *believed.hubs})
        self._ports = [Socket(hub, port) for hub in hubs for port in range(1, PORTS + 1)]
        self._finder = Finder(probe, [ON_THE_PI, *self._ports])
        self._claims: dict[Place, frozenset[Socket]] = {}  # the readers that each place may have
        self._found: dict[Place, Found] = {}

    def run(self, places: Sequence[Place]) -> Outcome:
        """The build's other places stay as they are believed to be."""
        self._claims = {place: frozenset([at]) for place, at in self._believed.sockets.items() if place not in places}
        self._take_up_a_card()
        ahead, behind = deque(places), list[Place]()
        while ahead:
            match self._learn(ahead[0], ahead):
                case Answer.SKIP_THE_REST:
                    break
                case Answer.BACK:
                    if behind:
                        ahead.appendleft(behind.pop())
                        self._forget(ahead[0])
                case _:
                    behind.append(ahead.popleft())
        return self._outcome()

    def _take_up_a_card(self) -> None:
        """On the pad, whose wiring is never in doubt, so that cards lying on the tray cannot be taken for it."""
        while not self._finder.card:
            found = self._finder.adopt(self._person, PAD, ON_THE_PI)
            if found in (Answer.SKIP, Answer.SKIP_THE_REST) or (isinstance(found, Found) and not found.card):
                raise CompanionError("Calibration starts from a card that the pad has read. Run `companion doctor`.")
            if isinstance(found, Found):
                self._found[PAD] = found
        self._person.confirm("That is the card to use. Other cards may stay, until it needs their place.")

    def _learn(self, place: Place, ahead: deque[Place]) -> Answer | None:
        self._person.ask(Request(Ask.LAY, place))
        disputed: Found | None = None
        while True:
            found = self._finder.seek(self._person, place, may_stay=disputed is not None)
            if isinstance(found, Answer) and found is not Answer.DONE:
                return found
            insisted = isinstance(found, Answer) and disputed
            found = self._finder.anywhere(place) if isinstance(found, Answer) else found
            owners = {socket: other for other, socket in self._settled().items()} | {ON_THE_PI: PAD}
            if (
                insisted
                and insisted.likely == found.likely
                and len(found.likely) == 1
                and ON_THE_PI not in found.likely
            ):
                (socket,) = found.likely  # so it was the earlier step that had the card on a wrong place
                ahead.append(owners.pop(socket))
                self._forget(ahead[-1])
            if free := found.likely - owners.keys():
                self._claims[place], self._found[place] = free, found
                self._person.confirm(f"{place} is on {' or '.join(map(str, sorted(free)))}. {len(ahead) - 1} to go.")
                return None
            disputed = found if found.likely else None
            other = owners[min(found.likely)] if found.likely else ""
            self._person.ask(Request(Ask.ELSEWHERE if other else Ask.UNSEEN, place, other))

    def _forget(self, place: Place) -> None:
        self._claims.pop(place, None)
        self._found.pop(place, None)

    def _settled(self) -> dict[Place, Socket]:
        """Where two readers saw one card, the one that turns out to be another place's only overheard it."""
        settled: dict[Place, Socket] = {}
        while True:
            taken = set(settled.values())
            left = ((place, claim - taken) for place, claim in self._claims.items() if place not in settled)
            place, claim = next(((place, claim) for place, claim in left if len(claim) == 1), ("", frozenset()))
            if not claim:
                return settled
            (settled[place],) = claim

    def _outcome(self) -> Outcome:
        settled = self._settled()
        outcome = Outcome({place: settled.get(place, UNKNOWN) for place in self._default.sockets})
        outcome.seen = [place for place in self._found if place in settled]
        believed = self._believed.sockets
        outcome.kept = self._kept(settled, outcome.seen)
        outcome.sockets |= {place: believed[place] for place in outcome.kept}
        # Once one reader has moved, any that was only kept may have too, so the port that is left proves nothing.
        in_doubt = outcome.kept and any(believed[place] not in (socket, UNKNOWN) for place, socket in settled.items())
        if len(outcome.unknown) == 1 and not in_doubt and (last := self._last_port(outcome.sockets)):
            outcome.inferred = outcome.unknown
            outcome.sockets[outcome.inferred[0]] = last
        self._judge(outcome, settled | {PAD: ON_THE_PI})
        return outcome

    def _kept(self, settled: Mapping[Place, Socket], seen: Sequence[Place]) -> list[Place]:
        """Return the unsettled places that keep their ports: all of them, unless the card showed otherwise."""
        believed, taken = self._believed.sockets, {UNKNOWN, *settled.values()}
        follows_default = self._follows_default({place: settled[place] for place in seen})
        return [
            place
            for place, socket in believed.items()
            if place not in settled and socket not in taken and (place in self._learnt or follows_default)
            if socket in self._claims.get(place, [socket])
        ]

    def _follows_default(self, seen: Mapping[Place, Socket]) -> bool:
        """Return False if the table was wired in an order of its own. One stray wire, or a swap, does not show that."""
        believed = self._believed.sockets
        moved = {believed[place]: socket for place, socket in seen.items() if believed[place] != socket}
        strays = sum(moved.get(now) != was for was, now in moved.items())
        return strays <= max(1, len(seen) // 2)

    def _last_port(self, sockets: Mapping[Place, Socket]) -> Socket | None:
        """A dead reader and an empty port look alike, so on a build with ports to spare there may be no telling."""
        taken, usual = set(sockets.values()) - {UNKNOWN}, set(self._default.sockets.values())
        if taken <= usual:
            return min(usual - taken)
        spare = [socket for socket in self._ports if socket not in taken and socket.hub in self._probe.hubs]
        if len(spare) > 1:
            spare = [socket for socket in spare if self._finder.look(socket).reading != Fault()]
        return spare[0] if len(spare) == 1 else None

    def _judge(self, outcome: Outcome, settled: Mapping[Place, Socket]) -> None:
        owners = {socket: place for place, socket in settled.items()}
        for place, found in self._found.items():
            for socket, trial in found.trials.items():
                if socket != settled.get(place):
                    outcome.crosstalk.append((owners.get(socket, socket), place))
                elif complaint := trial.complaint(found.card, self._finder.misread(socket)):
                    outcome.complaints[place] = complaint
