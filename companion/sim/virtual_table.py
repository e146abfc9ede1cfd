"""Cards, readers and buttons in virtual time, under the real station. No threads, and no sleeping."""

import heapq
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from hashlib import sha256
from pathlib import Path

from companion.contract.game import Box
from companion.contract.inputs import Empty, Input, Polled, Pressed, Reading, Tag, Tick, Unreadable
from companion.contract.journal import Tagged
from companion.contract.names import Button, Card, Place, Uid
from companion.modes.mode import Kit
from companion.station import Snapshot, Station
from companion.store.database import open_store

# A reader's answer changes only when its cards do, so it is polled for a while after that and then left alone.
POLLS_AFTER_MS = (10, *range(60, 2000, 100))


def uid_of(card: Card) -> Uid:
    """Seven bytes, as on an NTAG sticker."""
    return f"04{sha256(card.encode()).hexdigest()[:12]}"


def stick_tags(store_path: Path, boxes: Iterable[Box]) -> None:
    """Fill a store as if every card had been enrolled."""
    cards = [(box.title.id, face.card) for box in boxes for face in box.title.faces(box.pack)]
    with open_store(store_path) as store:
        store.commit([Tagged(game, card, uid_of(card)) for game, card in cards])


class VirtualTable:
    def __init__(self, kit: Kit, store_path: Path, watch: Callable[[Snapshot], None] = lambda snapshot: None) -> None:
        self.kit = kit
        self.now_ms = 0
        self.lying: dict[Card, Place] = {}  # a card that is not here is in a hand
        self.station: Station | None = None
        self.snapshot: Snapshot | None = None
        self._store_path, self._watch = store_path, watch
        self._polls: list[tuple[int, Place]] = []
        self._powered = ExitStack()

    def power_on(self) -> None:
        store = self._powered.enter_context(open_store(self._store_path))
        self.station = Station(self.kit, store, self._publish, self.now_ms)
        for place in self.kit.layout.wired:
            self._stir(place)

    def power_off(self) -> None:
        self.station = self.snapshot = None
        self._polls.clear()
        self._powered.close()

    def lift(self, card: Card) -> None:
        if place := self.lying.pop(card, None):
            self._stir(place)

    def put(self, card: Card, place: Place) -> None:
        self.lift(card)
        self.lying[card] = place
        self._stir(place)

    def press(self, button: Button) -> None:
        self._tell(Pressed(button))

    def wait(self, duration_ms: int) -> None:
        end_ms = self.now_ms + duration_ms
        while self.station:
            deadline_ms = self.station.next_deadline_ms()
            due_ms = end_ms + 1 if deadline_ms is None else max(deadline_ms, self.now_ms)
            if self._polls and self._polls[0][0] <= min(due_ms, end_ms):
                self.now_ms, place = heapq.heappop(self._polls)
                self._tell(Polled(place, self._reading(place)))
            elif due_ms <= end_ms:
                self.now_ms = due_ms
                self._tell(Tick())
            else:
                break
        self.now_ms = end_ms

    def _stir(self, place: Place) -> None:
        if self.station and place in self.kit.layout.wired:
            self._polls = [poll for poll in self._polls if poll[1] != place]
            self._polls += [(self.now_ms + after_ms, place) for after_ms in POLLS_AFTER_MS]
            heapq.heapify(self._polls)

    def _reading(self, place: Place) -> Reading:
        cards = [card for card, where in self.lying.items() if where == place]
        if len(cards) > 1:
            return Unreadable()
        return Tag(uid_of(cards[0])) if cards else Empty()

    def _tell(self, event: Input) -> None:
        if self.station:
            self.station.handle(event, self.now_ms)

    def _publish(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._watch(snapshot)
