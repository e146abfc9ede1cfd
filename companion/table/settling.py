"""Settles readings by time. It has no timers: only a reading moves a card, so a silent reader moves none."""

from dataclasses import dataclass

from companion.contract.events import Arrived, Left, Move, Surface
from companion.contract.inputs import Empty, Fault, Polled, Tag, Unreadable
from companion.contract.names import PAD, Place, Uid

DROPOUT_MS = 500  # a resting tag misses polls now and then, so a silence this short is no lift
REST_MS = 300  # a card carried over a reader is read for less than this
TROUBLE_MS = 1500  # a card at the edge of the field garbles answers for a moment; longer is worth reporting


@dataclass
class Sighting:
    first_ms: int
    last_ms: int
    missed_ms: int | None = None


class Table:
    """Follows tags, which it names by UID."""

    def __init__(self) -> None:
        self._sightings: dict[Place, dict[Uid, Sighting]] = {}
        self._resting: dict[Uid, Place] = {}
        self._glimpsed: dict[Uid, Place] = {}
        self._trouble_since_ms: dict[Place, int] = {}
        self._faults: dict[Place, Fault | Unreadable] = {}
        self.surface = Surface()

    def take(self, polled: Polled, now_ms: int) -> list[Move]:
        """Take in one reading. `surface` is a new object afterwards only if it has changed."""
        moves: list[Move] = []
        match polled.reading:
            case Tag(uid):
                self._recover(polled.place)
                moves += self._miss_all_but(uid, polled.place, now_ms)
                moves += self._see(uid, polled.place, now_ms)
            case Empty():
                self._recover(polled.place)
                moves += self._miss_all_but(None, polled.place, now_ms)
            case trouble:
                self._suffer(trouble, polled.place, now_ms)
        was = self.surface
        if (was.resting, was.glimpsed, was.faults) != (self._resting, self._glimpsed, self._faults):
            self.surface = Surface(dict(self._resting), dict(self._glimpsed), dict(self._faults))
        return moves

    def unsettled(self) -> frozenset[Place]:
        """The places where one more reading may change something."""
        places = set()
        for place, sightings in self._sightings.items():
            for uid, sighting in sightings.items():
                if sighting.missed_ms is not None or self._resting.get(uid) != place:
                    places |= {place, self._resting.get(uid, place)}
        return frozenset(places)

    def _recover(self, place: Place) -> None:
        self._trouble_since_ms.pop(place, None)
        self._faults.pop(place, None)

    def _suffer(self, trouble: Fault | Unreadable, place: Place, now_ms: int) -> None:
        if now_ms - self._trouble_since_ms.setdefault(place, now_ms) >= TROUBLE_MS:
            self._faults[place] = trouble
        for sighting in self._sightings.get(place, {}).values():
            sighting.missed_ms = None  # a lift takes clean misses all through

    def _miss_all_but(self, seen: Uid | None, place: Place, now_ms: int) -> list[Move]:
        moves: list[Move] = []
        for uid, sighting in list(self._sightings.get(place, {}).items()):
            if uid == seen:
                continue
            if sighting.missed_ms is None:
                sighting.missed_ms = now_ms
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

    def _see(self, uid: Uid, place: Place, now_ms: int) -> list[Move]:
        sighting = self._sightings.setdefault(place, {}).setdefault(uid, Sighting(now_ms, now_ms))
        sighting.last_ms, sighting.missed_ms = now_ms, None
        if self._resting.get(uid) == place:
            self._glimpsed.pop(uid, None)
            return []
        if not self._has_set_out(uid, sighting):
            return []
        if place != PAD and now_ms - sighting.first_ms < REST_MS:
            self._glimpsed[uid] = place
            return []
        return self._rest(uid, place, now_ms)

    def _has_set_out(self, uid: Uid, new: Sighting) -> bool:
        """A tag that is still read where it rested has not moved, whatever else reads it."""
        if (old_place := self._resting.get(uid)) is None:
            return True
        old = self._sightings[old_place][uid]
        return old.last_ms <= new.first_ms and (old.missed_ms is not None or old_place in self._trouble_since_ms)

    def _rest(self, uid: Uid, place: Place, now_ms: int) -> list[Move]:
        displaced = [other for other in self._sightings[place] if other != uid]
        moves = [move for other in displaced for move in self._lose(other, place, now_ms)]
        for elsewhere, sightings in self._sightings.items():
            if elsewhere != place:
                sightings.pop(uid, None)
        self._glimpsed.pop(uid, None)
        self._resting[uid] = place
        return [*moves, Arrived(uid, place, self._sightings[place][uid].first_ms)]
