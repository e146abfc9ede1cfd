"""Decides which readers to poll next: the most overdue first, one a hub, and never two neighbours.

A hub cannot read all twelve often enough, so each place gets the rate that its state calls for. The poll that decides a
tap, a lift or a rest goes before all others, and its hub and neighbours are kept free for it.
"""

from collections.abc import Collection, Iterator
from math import inf

from companion.contract.inputs import Attention, Empty, Fault, Reading, Tag, Unreadable
from companion.contract.names import Place, Uid
from companion.contract.wiring import UNKNOWN, HubName, Wiring
from companion.engine.settling import DROPOUT_MS, REST_MS

# From the start of one poll of a place to the start of the next. A busy hub stretches them all by the same amount.
AWAITED_MS = 30  # a fix awaits a card there, or one has just gone, or may be touched down
SETTLING_MS = 80  # something is settling there, and the poll that decides it has a time of its own
CARD_MS = 135  # with the half second that rules out a dropout, a lift is known within 750 ms
PLAYING_MS = 250  # a pawn, or an empty place
DEAD_MS = 400  # a dead reader takes 83 ms to give up on, which the rest of its hub must wait out
IDLE_MS = 5000  # with no game on, nothing waits on the tray, and each poll costs the host two wakings

LATE_CARD_MS = 175
IN_HAND_MS = 10_000  # a card or pawn that has been away for longer has been put aside
CLAIM_MS = 150  # an awaited place's neighbours wait for it until it is this late, by when its hub is in trouble

# When several places are due, one ranks as if it had been due this much earlier.
AWAITED_LEAD_MS = 130
LATE_CARD_LEAD_MS = 50  # a card that has gone unread for `LATE_CARD_MS`, so that a burst of other polls hides no lift
LANDING_LEAD_MS = 120  # a pawn is in a hand, and where it lands must be known before the tap that follows
VACANT_LEAD_MS = -550  # an empty slot, while no card is in a hand

# Around the time when a deciding poll is due, its hub and its neighbours start no other.
CLEAR_BEFORE_MS = 15
CLEAR_AFTER_MS = 40  # any poll of a sound reader has ended by then. A hub that hangs is not waited for
QUICKEST_POLL_MS = 12  # it is sent this early, so that its answer comes just after the table's wait is over

_MORE: Uid = "more"  # a tag that is new to the table is seldom the last, so another counts as in a hand


class Schedule:
    def __init__(self, wiring: Wiring) -> None:
        self._neighbours, self._slots = wiring.neighbours, wiring.slots
        self._hub_of = {place: socket.hub for place, socket in wiring.sockets.items() if socket != UNKNOWN}
        self._attention = Attention(playing=True)
        self._last: dict[Place, Reading] = {}
        self._cards_in_hand: dict[Uid, int] = {}  # until when each counts as that
        self._pawns_in_hand: dict[Uid, int] = {}
        self._polled_ms = dict.fromkeys(wiring.sockets, -inf)
        self._due_ms = {hub: dict.fromkeys(wiring.places_on(hub), -inf) for hub in wiring.hubs}
        self._deciding_ms: dict[Place, int] = {}  # when each place's deciding poll is due
        self._newly_urgent: set[Place] = set()  # since the last `take`
        self._urgent_since_ms: dict[Place, int] = {}

    def attend(self, attention: Attention) -> bool:
        """Set which places the game is waiting on, and return whether that has changed."""
        was, self._attention = self._attention, attention
        all_changed = (attention.playing, attention.unused) != (was.playing, was.unused)
        for place in self._hub_of if all_changed else attention.urgent ^ was.urgent:
            if place in self._hub_of:
                self._plan(place)
        self._newly_urgent |= attention.urgent - was.urgent
        return attention != was

    def note(self, place: Place, reading: Reading, now_ms: int) -> None:
        """Take in a reading, and plan that place's next poll."""
        if place not in self._hub_of:
            return
        was, self._last[place] = self._last.get(place), reading
        if was != reading and (isinstance(was, Tag) or isinstance(reading, Tag)):
            self._follow_hands(place, was, reading, now_ms)
        if isinstance(was, Tag) and isinstance(reading, Empty):
            self._deciding_ms[place] = now_ms + DROPOUT_MS - QUICKEST_POLL_MS
        elif isinstance(was, Empty) and isinstance(reading, Tag):
            self._deciding_ms[place] = now_ms + REST_MS - QUICKEST_POLL_MS
        self._plan(place)

    def hurry(self, hub: HubName, now_ms: int) -> None:
        """Bring forward the polls of a hub that has been away or has lost one.

        They are not made due at once, or a hub that declines every poll would be asked nonstop.
        """
        self._due_ms[hub] = {place: min(at_ms, now_ms + SETTLING_MS) for place, at_ms in self._due_ms[hub].items()}

    def take(self, free: Collection[HubName], live: Collection[Place], now_ms: int) -> Iterator[Place]:
        """Yield the places to poll now on free hubs, given those whose fields may be on."""
        for place in sorted(self._newly_urgent):
            self._urgent_since_ms[place] = now_ms
            if isinstance(self._last.get(place), Tag):  # a tap is ruled on only once the card's own reader has looked
                self._deciding_ms.setdefault(place, now_ms)
        self._newly_urgent.clear()
        hubs, claimed = set(free), set(live)
        for place in self._deciding(now_ms):
            if self._deciding_ms[place] <= now_ms and self._may_start(place, hubs, claimed):
                del self._deciding_ms[place]
                yield self._start(place, now_ms)
            hubs.discard(self._hub_of[place])
            claimed.add(place)
        for at_ms, place in self._overdue(now_ms) if hubs else ():
            if self._may_start(place, hubs, claimed):
                hubs.remove(self._hub_of[place])
                claimed.add(place)
                yield self._start(place, now_ms)
            elif self._is_awaited(place) and now_ms - max(at_ms, self._urgent_since_ms[place]) < CLAIM_MS:
                claimed.add(place)  # or its neighbours on other hubs could shut it out by turns

    def next_due_ms(self, free: Collection[HubName], now_ms: int) -> float:
        """Return when the next poll falls due. One that is overdue waits for a neighbour's answer, not the clock."""
        times_ms = [at_ms for hub in free for at_ms in self._due_ms[hub].values()]
        times_ms += [at_ms + wait_ms for at_ms in self._deciding_ms.values() for wait_ms in (0, CLEAR_AFTER_MS)]
        return min([at_ms for at_ms in times_ms if at_ms > now_ms], default=inf)

    def _follow_hands(self, place: Place, was: Reading | None, reading: Reading, now_ms: int) -> None:
        """Note which tags are in a hand, after one has come or gone. They may land on any empty place of that sort."""
        in_hand = self._in_hand(place)
        elsewhere = [last for other, last in self._last.items() if other != place]  # a quick move is read there first
        if isinstance(reading, Tag) and reading.uid not in in_hand and reading not in elsewhere:
            in_hand[_MORE] = now_ms + IN_HAND_MS
        for uid in [uid for uid, until_ms in in_hand.items() if until_ms <= now_ms or Tag(uid) == reading]:
            del in_hand[uid]
        if isinstance(was, Tag) and was not in elsewhere:
            in_hand[was.uid] = now_ms + IN_HAND_MS

    def _in_hand(self, place: Place) -> dict[Uid, int]:
        return self._cards_in_hand if place in self._slots else self._pawns_in_hand

    def _deciding(self, now_ms: int) -> list[Place]:
        """Return the places whose deciding polls are due or nearly so, oldest first, and drop any that is too late."""
        planned = self._deciding_ms.items()
        self._deciding_ms = {place: at_ms for place, at_ms in planned if now_ms < at_ms + CLEAR_AFTER_MS}
        due = [place for place, at_ms in self._deciding_ms.items() if at_ms - CLEAR_BEFORE_MS <= now_ms]
        return sorted(due, key=self._deciding_ms.__getitem__)

    def _overdue(self, now_ms: int) -> list[tuple[float, Place]]:
        """Return each place that is due, and since when, in the order in which they are served."""
        due = [(at_ms, place) for on_hub in self._due_ms.values() for place, at_ms in on_hub.items() if at_ms <= now_ms]
        return sorted(due, key=lambda one: (one[0] - self._lead_ms(one[1], now_ms), one[1]))

    def _lead_ms(self, place: Place, now_ms: int) -> int:
        last = self._last.get(place)
        if not isinstance(last, Empty):
            is_card = place in self._slots and isinstance(last, Tag)
            return LATE_CARD_LEAD_MS if is_card and now_ms - self._polled_ms[place] >= LATE_CARD_MS else 0
        if self._is_awaited(place):
            return AWAITED_LEAD_MS
        in_hand = any(until_ms > now_ms for until_ms in self._in_hand(place).values())
        if place in self._slots:
            return 0 if in_hand else VACANT_LEAD_MS
        return LANDING_LEAD_MS if in_hand else 0

    def _may_start(self, place: Place, hubs: set[HubName], claimed: set[Place]) -> bool:
        return self._hub_of[place] in hubs and self._neighbours[place].isdisjoint(claimed)

    def _start(self, place: Place, now_ms: int) -> Place:
        self._polled_ms[place] = now_ms
        self._plan(place)
        return place

    def _plan(self, place: Place) -> None:
        self._due_ms[self._hub_of[place]][place] = self._polled_ms[place] + self._interval_ms(place)

    def _is_awaited(self, place: Place) -> bool:
        """Return whether the place is urgent and empty, unless that is because a pawn has only just moved on."""
        moved_on = place in self._deciding_ms and place not in self._slots
        return place in self._attention.urgent and isinstance(self._last.get(place), Empty) and not moved_on

    def _interval_ms(self, place: Place) -> int:
        last = self._last.get(place)
        if isinstance(last, Fault):
            return DEAD_MS
        if place in self._attention.urgent:
            return AWAITED_MS if self._is_awaited(place) else SETTLING_MS
        if not self._attention.playing or place in self._attention.unused:
            return PLAYING_MS if isinstance(last, Unreadable) else IDLE_MS
        return CARD_MS if place in self._slots and isinstance(last, Tag) else PLAYING_MS
