"""Checks of the readers and their hubs."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from companion.contract.inputs import Empty, Fault
from companion.contract.names import PAD, Place, Uid
from companion.contract.wiring import HubName, Socket
from companion.devices.hubs.peer import gain_refusal
from companion.devices.hubs.probe import PAD_SOCKET, PortInfo, Probe
from companion.workshop.console import Answer, Ask, Person, Request
from companion.workshop.doctor.findings import Finding, failed, passed, unchecked, warned
from companion.workshop.finder import CardFinder, Sighting
from companion.workshop.trial import Flaw, ReaderProblem
from nfchub.protocol import VERSION

FIRST_POLLS = 3  # enough to tell a lying card from its misses, and a dead reader from a loose one
_POWER = "Try another USB cable and a powered USB hub, and check that its readers have a regulator of their own."


class ReaderCheck:
    """Checks that each reader answers and, with a card, that it hears that card steadily and no other.

    `sockets` has the pad too, if it is to be checked.
    """

    def __init__(self, probe: Probe, sockets: Mapping[Place, Socket]) -> None:
        self.misplaced: dict[Place, Socket] = {}  # where the card really read
        self.confirmed: set[Place] = set()  # a card that was asked for there read on its own reader
        self._probe, self._sockets = probe, sockets
        self._places = {socket: place for place, socket in sockets.items()}
        self._reachable = [place for place, socket in sockets.items() if socket in probe.sockets]
        self._finder = CardFinder(probe, probe.sockets)
        self._problems: dict[Place, ReaderProblem] = {}
        self._tried: set[Place] = set()
        self._occupied: list[Place] = []
        self._lying: defaultdict[Uid, list[Place]] = defaultdict(list)
        self._changing: list[Place] = []
        self._spare: list[Socket] = []  # readers that answer on ports which no place has

    def run(self, person: Person | None) -> None:
        self._survey()
        if person:
            self._walk(person)
        for place in self._occupied:
            if place not in self._tried and place not in self.misplaced:
                self._try_lying_card(place)

    @property
    def dead_hubs(self) -> list[HubName]:
        """The hubs that have several readers, all dead, which is far more likely one fault than many."""
        dead: defaultdict[HubName, list[bool]] = defaultdict(list)
        for place in self._reachable:
            dead[self._sockets[place].hub].append(self._flaw(place) is Flaw.DEAD)
        spare = {socket.hub for socket in self._spare}
        return [hub for hub, each in dead.items() if len(each) > 1 and all(each) and hub not in spare]

    def findings(self) -> Iterator[Finding]:
        dead_hubs = self.dead_hubs
        for place, socket in self._sockets.items():
            yield self._finding(place, socket, dead_hubs)
        for places in self._lying.values():
            if len(places) > 1 and not self._problems.keys() & places:
                cause = f"The readers of {' and '.join(places)} read the same card, which lies on only one of them."
                yield failed("crosstalk", cause, "Run `companion doctor` in a terminal, to learn which is at fault.")
                break
        yield self._coverage()

    def _finding(self, place: Place, socket: Socket, dead_hubs: list[HubName]) -> Finding:
        check, name = ("pad", "The pad") if place == PAD else (f"reader.{place}", f"Reader {place} ({socket})")
        is_silent = self._flaw(place) in (Flaw.DEAD, Flaw.LOOSE)
        hub_gave_way = self._probe.restarts[socket.hub] or self._probe.silences[socket.hub] or socket.hub in dead_hubs
        if place not in self._reachable or (is_silent and hub_gave_way):
            return unchecked(check, f"Waiting for hub {socket.hub}.")
        if problem := self._problems.get(place):
            remedy = problem.flaw.remedy(self._probe.gain_db)
            if problem.flaw is Flaw.DEAD and place != PAD and self._spare:
                remedy += f" If it is the one that answers on {self._spare[0]}, run `companion calibrate`."
            return failed(check, f"{name} {problem.cause}.", remedy)
        return passed(check, "Read a card steadily." if place in self._tried else "Answered, with no card to try.")

    def _coverage(self) -> Finding:
        """Return the finding that says whether every reader was tried with a card."""
        untried = [place for place in self._reachable if place not in self._tried and place not in self._problems]
        if self._changing:
            cause = f"The tag on {self._changing[0]} gives a new UID each time, as a phone does."
            return warned("card", cause, "Use another.")
        if not untried and self._tried:
            return passed("card", "Every reader that answers has been tried with a card.")
        why = f"No card lay on {len(untried)} of the readers, so a deaf or weak one among them would go unnoticed."
        remedy = "Run `companion doctor` in a terminal, and lay a card where it asks."
        return unchecked("card", why, remedy) if untried else unchecked("card", "No reader answers.")

    def _flaw(self, place: Place) -> Flaw | None:
        return self._problems[place].flaw if place in self._problems else None

    def _survey(self) -> None:
        """Poll every port a few times, to learn which readers answer and which have a card."""
        for place in self._reachable:
            trial = self._finder.watch(self._sockets[place], FIRST_POLLS)
            if bus_problem := trial.bus_problem():
                self._problems[place] = bus_problem
            elif trial.count(Empty) < FIRST_POLLS:
                self._occupied.append(place)
        others = [socket for socket in self._probe.sockets if socket not in self._places and socket != PAD_SOCKET]
        self._spare = [socket for socket in others if self._finder.poll(socket).reading != Fault()]

    def _walk(self, person: Person) -> None:
        """Have the person carry a card to each reader that answers."""
        places, at = [place for place in self._reachable if place not in self._problems], 0
        while at < len(places):
            match self._try_the_card(person, places[at]):
                case Answer.SKIP_THE_REST:
                    return
                case Answer.BACK:
                    at = max(0, at - 1)
                    self._problems.pop(places[at], None)
                    self.misplaced.pop(places[at], None)
                    self.confirmed.discard(places[at])
                case Sighting() as found:
                    self._judge(places[at], found)
                    well = places[at] not in self._problems and places[at] not in self.misplaced
                    person.confirm("It reads well." if well else "Something is wrong there. The findings say what.")
                    at += 1
                case _:
                    at += 1

    def _try_the_card(self, person: Person, place: Place) -> Sighting | Answer:
        socket, disputed = self._sockets[place], False
        if not self._finder.card:
            return self._finder.choose_card(person, place, socket)
        person.ask(Request(Ask.LAY, place))
        while True:
            found = self._finder.await_card(person, place, socket, may_stay=disputed)
            if found is Answer.DONE:
                return self._finder.try_reader(place, socket)
            if isinstance(found, Answer) or socket in found.trials:
                return found
            disputed = True
            person.ask(Request(Ask.ELSEWHERE, place, self._name(min(found.trials))))

    def _judge(self, place: Place, found: Sighting) -> None:
        socket = self._sockets[place]
        problem = found.trials[socket].problem(found.card, self._finder.misread(socket))
        if found.likely and socket not in found.likely and problem and problem.flaw in (Flaw.DEAF, Flaw.FOREIGN):
            self.misplaced[place] = min(found.likely)
            return
        self._tried.add(place)
        if socket in found.likely:
            self.confirmed.add(place)
        if problem:
            self._problems[place] = problem
        for other in found.trials.keys() & self._places.keys() - {socket}:
            crosstalk = ReaderProblem(Flaw.CROSSTALK, f"read the card while it lay on {place}")
            self._problems.setdefault(self._places[other], crosstalk)

    def _try_lying_card(self, place: Place) -> None:
        socket = self._sockets[place]
        trial = self._finder.trial(socket)
        if trial.count(Empty) == len(trial.polls) or (trial.card and trial.card == self._finder.card):
            return  # it has been taken away, or is the test card
        if trial.keeps_changing:
            self._changing.append(place)
            return
        self._tried.add(place)
        if trial.card:
            self._lying[trial.card].append(place)
        if problem := trial.problem(trial.card, self._finder.misread(socket)):
            self._problems.setdefault(place, problem)

    def _name(self, socket: Socket) -> str:
        return self._places.get(socket) or f"no place ({socket})"


def check_hubs(probe: Probe, hubs: Sequence[HubName], dead_hubs: Collection[HubName]) -> Iterator[Finding]:
    """Yield a finding for each hub. Call it after trying the readers, since that may make a weak hub fail."""
    for hub in hubs:
        check = f"hub.{hub}"
        if probe.restarts[hub]:
            yield failed(check, f"Hub {hub} restarted while it was being checked.", _POWER)
        elif hub not in probe.hubs and probe.silences[hub]:
            yield failed(check, f"Hub {hub} stopped answering while it was being checked.", _POWER)
        elif hub not in probe.hubs:
            yield failed(check, *why_missing(hub, probe.ports.values(), hubs))
        elif hub in dead_hubs:
            yield all_readers_dead(hub)
        elif probe.silences[hub]:
            yield warned(check, f"Hub {hub} left {probe.silences[hub]} of its polls unanswered.", _POWER)
        elif hub in probe.refusing_gain:
            yield warned(check, *gain_refusal(hub))
        else:
            yield passed(check, f"On {next(port.path for port in probe.ports.values() if port.name == hub)}.")
    if len(probe.hubs) == len(hubs) and (strays := [port for port in probe.ports.values() if port.name not in hubs]):
        yield warned("usb", " ".join(map(_described, strays)), "Unplug what is no hub, or name the hubs with --port.")


def all_readers_dead(hub: HubName) -> Finding:
    remedy = "Check what they share: the regulator, the multiplexer, and the SCK, MOSI, MISO and RST wires."
    return failed(f"hub.{hub}", f"Hub {hub} answers, but none of its readers does.", remedy)


def why_missing(hub: HubName, ports: Collection[PortInfo], hubs: Collection[HubName]) -> tuple[str, str]:
    """Return the cause and the remedy for a hub that cannot be used."""
    names = [port.name for port in ports]
    if len(twins := [port.path for port in ports if port.name == hub]) > 1:
        return f"The hubs on {' and '.join(twins)} are both called {hub}.", "Rename one with `companion flash`."
    suspects = [port for port in ports if port.name not in hubs or names.count(port.name) > 1]
    cause = " ".join([f"Hub {hub} is missing.", *map(_described, suspects)])
    if refusal := next((port.refusal for port in suspects if port.refusal), None):
        return cause, refusal.partition(". ")[2]
    if suspects:
        port = suspects[0].path if len(suspects) == 1 else "PORT"
        return cause, f"If that is the one, run `companion flash {hub} --port {port}`."
    return cause, f"Plug it in, with a USB cable that carries data. A new Pico needs `companion flash {hub}`."


def _described(port: PortInfo) -> str:
    if port.refusal:
        return f"{port.path} will not open: {port.refusal.partition('. ')[0]}."
    if port.version is not None:
        return f"The hub on {port.path} speaks protocol {port.version}, not {VERSION}."
    if port.name:
        return f"The hub on {port.path} is called {port.name}."
    return f"The device on {port.path} does not answer as a hub."
