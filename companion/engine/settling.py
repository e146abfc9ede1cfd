"""Settles readings by time. It has no timers: only a reading moves a card, so a silent reader moves none."""

from collections.abc import Callable, Collection
from dataclasses import dataclass

from companion.contract.events import Arrived, Left, Move, Surface
from companion.contract.inputs import Empty, Fault, Polled, Tag, Unreadable
from companion.contract.names import PAD, Place, Uid

DROPOUT_MS = 500  # a resting tag misses polls now and then, so a silence this short is no lift
FADING_MS = 150  # two cards unread for this long at once may be the start of a knock
REST_MS = 300  # a card carried over a reader is read for less than this
TOUCH_MS = 100  # where a game wants only a touch. A hand that is passing is over a reader for less
DOUBT_MS = 160  # a pad that overhears a card may read it before its own reader does, which may miss it twice
CROWDED_POLLS = 3  # garbled in a row: cards are lying there, and not just coming or going
TROUBLE_MS = 1500  # a card at the edge of the field garbles answers for a moment; longer is worth reporting


@dataclass
class Sighting:
    """When one reader has read one tag, and missed it."""

    since_ms: int  # something has been here, read or garbled
    first_ms: int
    last_ms: int
    missed_ms: int | None = None
    reads: int = 0
    asked_ms: int = 0  # when the poll that last read it began. It was here then or later, but perhaps not at `last_ms`


class TagTracker:
    """Where each tag lies, by its UID, as far as the readings have settled it."""

    def __init__(
        self,
        is_known: Callable[[Uid], bool],
        home_of: Callable[[Uid], Place | None],
        takes_a_touch: Callable[[Place], bool] = lambda place: False,
    ) -> None:
        self._is_known, self._home_of, self._takes_a_touch = is_known, home_of, takes_a_touch
        self._sightings: dict[Place, dict[Uid, Sighting]] = {}
        self._resting: dict[Uid, Place] = {}
        self._glimpsed: dict[Uid, Place] = {}
        self._trouble_since_ms: dict[Place, int] = {}
        self._well_since_ms: dict[Place, int] = {}
        self._garbles: dict[Place, int] = {}  # in a row, until there are enough
        self._faults: dict[Place, Fault | Unreadable] = {}
        self._fading: set[Uid] = set()
        self._overhears: set[tuple[Uid, Place]] = set()  # it has read that tag while the tag lay elsewhere
        self._has_rested: set[tuple[Uid, Place]] = set()
        self.surface = Surface()

    def take(self, polled: Polled, now_ms: int) -> list[Move]:
        """Take in one reading. `surface` is a new object afterwards only if it has changed."""
        moves: list[Move] = []
        place, reading = polled.place, polled.reading
        self._sightings.setdefault(place, {})
        if isinstance(reading, Tag):
            moves += self._miss_all_but(reading.uid, place, now_ms)
            moves += self._see(reading.uid, place, now_ms - polled.took_ms, now_ms)
            self._recover(place, now_ms)
        elif isinstance(reading, Empty):
            moves += self._miss_all_but(None, place, now_ms)
            self._recover(place, now_ms)
        else:
            self._suffer(reading, place, now_ms)
        was = self.surface
        if self._fading:
            self._fading = set(filter(self._is_missed, self._fading))
        shaken = len(self._fading) > (0 if was.shaken else 1)
        if moves or was.glimpsed != self._glimpsed or was.faults != self._faults or shaken != was.shaken:
            self.surface = Surface(dict(self._resting), dict(self._glimpsed), dict(self._faults), shaken)
        return moves

    def knows(self, places: Collection[Place]) -> bool:
        """Return whether all these have been read, and nothing is on its way to resting or to being reported."""
        undecided = self._glimpsed or self._trouble_since_ms.keys() - self._faults.keys()
        return not undecided and all(place in self._sightings for place in places)

    def unsettled(self) -> frozenset[Place]:
        """Return the places where one more reading may change something."""
        places = self._trouble_since_ms.keys() - self._faults.keys() | self._well_since_ms.keys()
        for place, sightings in self._sightings.items():
            for uid, sighting in sightings.items():
                if sighting.missed_ms is not None or self._resting.get(uid) != place:
                    places |= {place, self._resting.get(uid, place)}
                if place == PAD and uid not in self._resting and sighting.missed_ms is None:
                    places |= {self._home_of(uid) or PAD}  # it may have been put back there, and be overheard
        return frozenset(places)

    def _is_missed(self, uid: Uid) -> bool:
        return uid in self._resting and self._sightings[self._resting[uid]][uid].missed_ms is not None

    def _is_crowded(self, place: Place) -> bool:
        return self._garbles.get(place, 0) >= CROWDED_POLLS

    def _recover(self, place: Place, now_ms: int) -> None:
        """Clear a place's trouble after a run of good readings. One is too few: a stack may read as one card."""
        if place not in self._trouble_since_ms:
            return
        if not self._is_crowded(place):
            self._garbles[place] = 0
        if now_ms - self._well_since_ms.setdefault(place, now_ms) >= REST_MS:
            del self._trouble_since_ms[place], self._well_since_ms[place], self._garbles[place]
            self._faults.pop(place, None)

    def _suffer(self, trouble: Fault | Unreadable, place: Place, now_ms: int) -> None:
        self._well_since_ms.pop(place, None)
        self._garbles[place] = self._garbles.get(place, 0) + 1
        if now_ms - self._trouble_since_ms.setdefault(place, now_ms) >= TROUBLE_MS:
            self._faults[place] = trouble
        for uid, sighting in list(self._sightings[place].items()):
            sighting.missed_ms = None  # a lift takes clean misses all through
            if self._resting.get(uid) != place and place in self._faults:
                self._lose(uid, place, now_ms)

    def _miss_all_but(self, seen: Uid | None, place: Place, now_ms: int) -> list[Move]:
        moves: list[Move] = []
        for uid, sighting in list(self._sightings[place].items()):
            if uid == seen:
                continue
            if sighting.missed_ms is None:
                sighting.missed_ms = now_ms
            if now_ms - sighting.missed_ms >= FADING_MS and place != PAD and self._resting.get(uid) == place:
                self._fading.add(uid)
            if now_ms - sighting.missed_ms > DROPOUT_MS:
                moves += self._lose(uid, place, now_ms)
        return moves

    def _lose(self, uid: Uid, place: Place, now_ms: int) -> list[Move]:
        missed_ms = self._sightings[place].pop(uid).missed_ms
        if self._glimpsed.get(uid) == place:
            del self._glimpsed[uid]
        if self._resting.get(uid) != place:
            return []
        del self._resting[uid]
        return [Left(uid, place, now_ms if missed_ms is None else missed_ms)]

    def _see(self, uid: Uid, place: Place, asked_ms: int, now_ms: int) -> list[Move]:
        here = self._sightings[place]
        if uid not in here:
            here[uid] = Sighting(self._trouble_since_ms[place] if self._is_crowded(place) else now_ms, now_ms, now_ms)
        sighting = here[uid]
        sighting.last_ms, sighting.missed_ms, sighting.reads = now_ms, None, sighting.reads + 1
        sighting.asked_ms = asked_ms
        if self._resting.get(uid) == place:
            self._glimpsed.pop(uid, None)
            return []
        if sighting.reads == 1 and not self._is_known(uid):
            return []  # noise can make a UID that passes every check, but not the same one twice
        if self._is_overheard(uid, place, sighting):
            self._note_overheard(uid, place, sighting, now_ms)
            return []
        if place == PAD and now_ms - sighting.first_ms < DOUBT_MS and self._pad_may_overhear(uid):
            return []
        if place != PAD and now_ms - sighting.first_ms < (TOUCH_MS if self._takes_a_touch(place) else REST_MS):
            self._glimpsed[uid] = place
            return []
        return self._rest(uid, place, now_ms)

    def _note_overheard(self, uid: Uid, place: Place, sighting: Sighting, now_ms: int) -> None:
        if uid in self._resting and not self._is_missed(uid):
            sighting.since_ms = now_ms  # if it does come here, it will not have been here all along
            if self._sightings[self._resting[uid]][uid].asked_ms > sighting.first_ms:
                self._overhears.add((uid, place))

    def _pad_may_overhear(self, uid: Uid) -> bool:
        home = self._home_of(uid)
        return (uid, PAD) in self._overhears or (home is not None and (uid, home) not in self._has_rested)

    def _is_overheard(self, uid: Uid, place: Place, new: Sighting) -> bool:
        """Return whether this reader only overhears the tag, which is still read at its home or where it rested."""
        home = self._home_of(uid)
        if place == home:
            return False
        for other in {home, self._resting.get(uid)}:
            old = self._sightings.get(other or "", {}).get(uid)
            blind = other in self._faults or (place == PAD and other in self._trouble_since_ms)
            if old and (old.asked_ms > new.first_ms or (old.missed_ms is None and not blind)):
                return True
        return (uid, place) in self._overhears and self._is_read_by_a_better(uid)

    def _is_read_by_a_better(self, uid: Uid) -> bool:
        """Return whether a working reader that has never overheard the tag is reading it."""
        return any(
            uid in here and here[uid].missed_ms is None and (uid, place) not in self._overhears
            for place, here in self._sightings.items()
            if place not in self._trouble_since_ms
        )

    def _rest(self, uid: Uid, place: Place, now_ms: int) -> list[Move]:
        here = self._sightings[place]
        others = [other for other in here if other != uid]
        if any(self._resting.get(other) == place and here[other].last_ms > here[uid].first_ms for other in others):
            return []  # the card that was here is still read, by turns with this one
        moves = [move for other in others for move in self._lose(other, place, now_ms)]
        for elsewhere, sightings in self._sightings.items():
            if elsewhere != place:
                sightings.pop(uid, None)
        self._glimpsed.pop(uid, None)
        self._resting[uid] = place
        self._has_rested.add((uid, place))
        return [*moves, Arrived(uid, place, here[uid].since_ms)]
