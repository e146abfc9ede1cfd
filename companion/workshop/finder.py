"""Follows one test card from reader to reader, with one field on at a time. Other cards are ignored."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from itertools import cycle

from companion.contract.inputs import Empty, Fault, Reading, Tag, Unreadable
from companion.contract.names import Place, Uid
from companion.contract.wiring import Socket
from companion.devices.hubs.probe import Probe
from companion.engine.settling import REST_MS
from companion.workshop.console import Answer, Ask, Person, Request
from companion.workshop.trial import TimedReading, Trial

TRIAL_POLLS = 40  # two thirds of a second on a hub
LIFTED_MS = 1500  # a trial waits this long for a silent card. It spans a reset of any reader, which cures deafness
LEFT_MS = 250  # a hand takes longer from one place to the next, and a weak reader seldom misses for so long
SWEEPS = 2  # a reader that has just been given a card misses its first call one time in 16
PAUSE_MS = 2  # between polls while a hand is awaited, to leave the Pi some time


@dataclass(frozen=True)
class Sighting:
    """The trial of each reader that saw the card while it lay on one place."""

    trials: dict[Socket, Trial]
    card: Uid | None

    @property
    def likely(self) -> frozenset[Socket]:
        """The readers that the card may lie on. One that only overhears it now and then is not among them."""
        reads = {socket: trial.uids[self.card or ""] for socket, trial in self.trials.items()}
        best = max(reads.values(), default=0)
        return frozenset(socket for socket, count in reads.items() if count and 2 * count >= best)


class CardFinder:
    def __init__(self, probe: Probe, sockets: Sequence[Socket]) -> None:
        self.card: Uid | None = None
        self._probe, self._sockets = probe, sockets
        self._latest: dict[Socket, Reading] = {}
        self._reads: Counter[Uid] = Counter()
        self._last_read: dict[Socket, tuple[Uid, int]] = {}
        self._flickers: defaultdict[Socket, set[Uid]] = defaultdict(set)
        self._lying: dict[Socket, int] = {}  # where the card was last tried, and when each last saw it
        self._lying_on: Place = ""

    def poll(self, socket: Socket) -> TimedReading:
        clock = self._probe.clock
        start_us, reading = clock.now_us(), self._probe.poll(socket)
        self._latest[socket] = reading
        if isinstance(reading, Tag):
            self._reads[reading.uid] += 1
            was, was_us = self._last_read.get(socket, (reading.uid, 0))
            if was != reading.uid and start_us - was_us < 1000 * REST_MS:
                self._flickers[socket] |= {was, reading.uid}
            self._last_read[socket] = reading.uid, clock.now_us()
        return TimedReading(reading, start_us, clock.now_us())

    def watch(self, socket: Socket, polls: int) -> Trial:
        return Trial([self.poll(socket) for _ in range(polls)])

    def trial(self, socket: Socket, polls: int = TRIAL_POLLS) -> Trial:
        """Poll a reader that has a card. If the trial ends empty, the card was silent so long that it has gone."""
        seen = [self.poll(socket) for _ in range(polls)]
        heard_us = max((poll.end_us for poll in seen if poll.reading != Empty()), default=seen[0].start_us)
        while seen[-1].reading == Empty() and seen[-1].end_us - heard_us < 1000 * LIFTED_MS:
            seen.append(self.poll(socket))
        return Trial(seen)

    def misread(self, socket: Socket) -> frozenset[Uid]:
        """Return the UIDs that were read only once, among the reads of another. No card comes and goes so fast."""
        return frozenset(uid for uid in self._flickers[socket] if self._reads[uid] == 1)

    def choose_card(self, person: Person, place: Place, socket: Socket) -> Sighting | Answer:
        """Wait for a card on this reader, and make it the test card. DONE tries the reader whatever it sees."""
        person.ask(Request(Ask.LAY, place))
        hint, barred = _once(person), False
        while (answer := self._answer_from(person)) in (None, Answer.DONE):
            reading = self.poll(socket).reading
            barred = barred and reading != Empty()
            if not answer and (barred or isinstance(reading, Empty | Fault) or not self._rests(socket, None)):
                continue
            trial = self.trial(socket)
            if trial.keeps_changing:
                person.ask(Request(Ask.CHANGING, place))
                barred = True
            elif not answer and trial.ends_empty:
                person.ask(Request(Ask.HASTY, place))
            elif not answer and not trial.card:
                hint(Request(Ask.GARBLED, place))
            else:
                self.card = trial.card
                return self._record(place, {socket: trial} | self._others(socket))
        assert answer
        return answer

    def await_card(
        self, person: Person, place: Place, expected: Socket | None = None, may_stay: bool = False
    ) -> Sighting | Answer:
        """Wait until the card has left its last place and rests on any reader, or the person answers.

        DONE is not passed on while it has not moved, unless it `may_stay`: that Enter was meant for the last place.
        """
        hint, order = _once(person), self._polling_order(expected)
        while True:
            answer = self._answer_from(person)
            if answer is Answer.DONE and not may_stay and self._still_lies():
                person.ask(Request(Ask.STILL, place, self._lying_on))
            elif answer:
                return answer
            elif self._lying:
                self._watch_it_leave()
            elif found := self._check_reader(next(order), place, expected, person, hint):
                return found

    def try_reader(self, place: Place, socket: Socket) -> Sighting:
        """Try a reader on which the person says that the card lies."""
        return self._record(place, {socket: self.trial(socket)} | self._others(socket))

    def try_all_readers(self, place: Place) -> Sighting:
        """Look for the card on every reader, when the person says that it lies on this place."""
        return self._record(place, self._others(None))

    def _answer_from(self, person: Person) -> Answer | None:
        self._probe.clock.sleep_ms(PAUSE_MS)
        answer = person.answer()
        return Answer.DONE if answer is Answer.YES else None if answer is Answer.NO else answer

    def _check_reader(
        self, socket: Socket, place: Place, expected: Socket | None, person: Person, hint: Callable[[Request], None]
    ) -> Sighting | None:
        """Poll one reader, and try it if the test card rests there."""
        was, reading = self._latest.get(socket), self.poll(socket).reading
        if reading == Unreadable() and (socket == expected or isinstance(was, Empty | Tag)):
            if self._rests(socket, None) and self._latest[socket] == Unreadable():
                hint(Request(Ask.GARBLED, place))
        elif reading == Tag(self.card or "") and self._rests(socket, self.card):
            others = self._others(socket)
            trial = self.trial(socket)  # last, so that it shows the card to have lain there throughout
            if not trial.ends_empty:
                return self._record(place, {socket: trial} | others)
            person.ask(Request(Ask.HASTY, place))
            self._record("another place", others)
        return None

    def _rests(self, socket: Socket, card: Uid | None) -> bool:
        """Return whether a card stays on a reader, and is not just being carried over it.

        These polls are left out of any trial, since the card may still be moving.
        """
        start_ms, seen = self._probe.now_ms(), False
        while (spent_ms := self._probe.now_ms() - start_ms) < REST_MS * (1 if seen else 2):
            reading = self.poll(socket).reading
            seen = (spent_ms > REST_MS // 2 and (reading == Tag(card) if card else reading != Empty())) or seen
        return seen

    def _others(self, but: Socket | None) -> dict[Socket, Trial]:
        """Return a trial of each reader, apart from one, that sees the test card."""
        if not self.card:
            return {}
        live = [socket for socket in self._sockets if socket != but and self._latest.get(socket) != Fault()]
        seeing = {socket for _ in range(SWEEPS) for socket in live if self.poll(socket).reading == Tag(self.card)}
        return {socket: self.watch(socket, TRIAL_POLLS) for socket in sorted(seeing)}

    def _record(self, place: Place, trials: dict[Socket, Trial]) -> Sighting:
        found = Sighting(trials, self.card)
        self._lying, self._lying_on = dict.fromkeys(sorted(found.likely), self._probe.now_ms()), place
        return found

    def _watch_it_leave(self) -> None:
        """Poll the readers that had the card, and note when any loses it. Another may overhear it on the next place."""
        for socket, seen_ms in list(self._lying.items()):
            if self.poll(socket).reading == Tag(self.card or ""):
                self._lying[socket] = self._probe.now_ms()
            elif self._probe.now_ms() - seen_ms >= LEFT_MS:
                self._lying = {}
                return

    def _still_lies(self) -> bool:
        until_ms = self._probe.now_ms() + 2 * LEFT_MS
        while self._lying and self._probe.now_ms() < until_ms:
            self._watch_it_leave()
        return bool(self._lying)

    def _polling_order(self, expected: Socket | None) -> Iterator[Socket]:
        """Yield the readers to poll, for ever, with the expected one between all others.

        A dead reader takes four times as long as any other, so each round tries only one again.
        """
        retries = cycle(self._sockets)
        while True:
            dead = {socket for socket in self._sockets if self._latest.get(socket) == Fault()}
            retry = next(socket for socket in retries if socket in dead) if dead else None
            for socket in self._sockets:
                if socket == retry or socket not in dead:
                    yield from filter(None, (expected, socket))
            if retry and self._latest[retry] != Fault():  # perhaps a whole hub is back
                self._latest = {socket: reading for socket, reading in self._latest.items() if reading != Fault()}


def _once(person: Person) -> Callable[[Request], None]:
    """Return a function that puts each request to the person only once."""
    asked: set[Request] = set()

    def hint(request: Request) -> None:
        if request not in asked:
            asked.add(request)
            person.ask(request)

    return hint
