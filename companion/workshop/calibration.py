"""Learns which hub and port each place's reader is on, from a card that a person lays on one place after another."""

from collections import deque
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field

from companion.contract.errors import CompanionError
from companion.contract.inputs import Fault
from companion.contract.names import PAD, Place
from companion.contract.wiring import UNKNOWN, Socket, Wiring
from companion.devices.hubs.probe import PAD_SOCKET, Probe
from companion.workshop.console import Answer, Ask, Person, Request
from companion.workshop.finder import CardFinder, Sighting
from companion.workshop.trial import ReaderProblem
from nfchub.protocol import PORTS


@dataclass
class CalibrationResult:
    """The wiring that a calibration found, and what needs attention."""

    sockets: dict[Place, Socket]  # every place of the build's hubs
    seen: list[Place] = field(default_factory=list)  # the card showed which reader it has
    kept: list[Place] = field(default_factory=list)  # not seen, and left on the port that it had
    inferred: list[Place] = field(default_factory=list)  # not seen, but only one port was left for it
    problems: dict[Place, ReaderProblem] = field(default_factory=dict)
    crosstalk: list[tuple[Place | Socket, Place]] = field(default_factory=list)  # a reader, and whose card it read

    @property
    def unknown(self) -> list[Place]:
        return [place for place, socket in self.sockets.items() if socket == UNKNOWN]


class Calibration:
    """One walk of a card over the places. It saves nothing, so it may be abandoned at any point."""

    def __init__(
        self, probe: Probe, person: Person, default: Wiring, believed: Wiring, learnt: Collection[Place] = ()
    ) -> None:
        """Start from the `believed` wiring. Its ports for the places in `learnt` come from an earlier calibration."""
        self._learnt = learnt
        self._probe, self._person, self._default, self._believed = probe, person, default, believed
        hubs = sorted({*default.hubs, *believed.hubs})
        self._ports = [Socket(hub, port) for hub in hubs for port in range(1, PORTS + 1)]
        self._finder = CardFinder(probe, [PAD_SOCKET, *self._ports])
        self._claims: dict[Place, frozenset[Socket]] = {}  # the readers that each place may have
        self._found: dict[Place, Sighting] = {}

    def run(self, places: Sequence[Place]) -> CalibrationResult:
        """Ask for the card on each of these places. The build's others stay as they are believed to be."""
        self._claims = {place: frozenset([at]) for place, at in self._believed.sockets.items() if place not in places}
        self._choose_card()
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

    def _choose_card(self) -> None:
        """Take the test card from the pad, whose wiring is certain, so that no card on the tray is mistaken for it."""
        while not self._finder.card:
            found = self._finder.choose_card(self._person, PAD, PAD_SOCKET)
            if found in (Answer.SKIP, Answer.SKIP_THE_REST) or (isinstance(found, Sighting) and not found.card):
                raise CompanionError("Calibration starts from a card that the pad has read. Run `companion doctor`.")
            if isinstance(found, Sighting):
                self._found[PAD] = found
        self._person.confirm("That is the card to use. Other cards may stay, until it needs their place.")

    def _learn(self, place: Place, ahead: deque[Place]) -> Answer | None:
        """Find one place's reader. Return None once it is found, or else the person's answer."""
        self._person.ask(Request(Ask.LAY, place))
        disputed: Sighting | None = None
        while True:
            found = self._finder.await_card(self._person, place, may_stay=disputed is not None)
            if isinstance(found, Answer) and found is not Answer.DONE:
                return found
            insisted = isinstance(found, Answer) and disputed
            found = self._finder.try_all_readers(place) if isinstance(found, Answer) else found
            owners = {socket: other for other, socket in self._settled().items()} | {PAD_SOCKET: PAD}
            is_confirmed = insisted and insisted.likely == found.likely
            if is_confirmed and len(found.likely) == 1 and PAD_SOCKET not in found.likely:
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
        """Return the places that have only one possible reader, once those of other places are ruled out."""
        settled: dict[Place, Socket] = {}
        while True:
            taken = set(settled.values())
            left = ((place, claim - taken) for place, claim in self._claims.items() if place not in settled)
            place, claim = next(((place, claim) for place, claim in left if len(claim) == 1), ("", frozenset()))
            if not claim:
                return settled
            (settled[place],) = claim

    def _outcome(self) -> CalibrationResult:
        settled = self._settled()
        outcome = CalibrationResult({place: settled.get(place, UNKNOWN) for place in self._default.sockets})
        outcome.seen = [place for place in self._found if place in settled]
        believed = self._believed.sockets
        outcome.kept = self._kept(settled, outcome.seen)
        outcome.sockets |= {place: believed[place] for place in outcome.kept}
        # Once one reader has moved, any that was only kept may have too, so the port that is left proves nothing.
        in_doubt = outcome.kept and any(believed[place] not in (socket, UNKNOWN) for place, socket in settled.items())
        if len(outcome.unknown) == 1 and not in_doubt and (last := self._last_port(outcome.sockets)):
            outcome.inferred = outcome.unknown
            outcome.sockets[outcome.inferred[0]] = last
        self._note_problems(outcome, settled | {PAD: PAD_SOCKET})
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
        """Return the only port that the last unknown place can be on, if there is one.

        A dead reader and an empty port look alike, so on a build with ports to spare there may be no telling.
        """
        taken, usual = set(sockets.values()) - {UNKNOWN}, set(self._default.sockets.values())
        if taken <= usual:
            return min(usual - taken)
        spare = [socket for socket in self._ports if socket not in taken and socket.hub in self._probe.hubs]
        if len(spare) > 1:
            spare = [socket for socket in spare if self._finder.poll(socket).reading != Fault()]
        return spare[0] if len(spare) == 1 else None

    def _note_problems(self, outcome: CalibrationResult, settled: Mapping[Place, Socket]) -> None:
        owners = {socket: place for place, socket in settled.items()}
        for place, found in self._found.items():
            for socket, trial in found.trials.items():
                if socket != settled.get(place):
                    outcome.crosstalk.append((owners.get(socket, socket), place))
                elif problem := trial.problem(found.card, self._finder.misread(socket)):
                    outcome.problems[place] = problem
