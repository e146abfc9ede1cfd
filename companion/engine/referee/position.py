"""The part of a game that its journal determines. Play and replay take the same steps through it."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.events import Refusal, Ruling, Unanswered
from companion.contract.game import Zone
from companion.contract.journal import (
    BY_TEACHER,
    BY_TIMER,
    Accessed,
    Acted,
    Asking,
    CarriedOn,
    Entry,
    Evidence,
    Heard,
    Homed,
    Journal,
    LedBack,
    Opened,
    Paired,
    Sorted,
    SortingEntry,
    StartedSorting,
    Threw,
    Timed,
    Undone,
    Unpaired,
    Vouched,
)
from companion.contract.names import Card, Place, Seat
from companion.contract.phones import Access
from companion.contract.result import Ending, Result
from companion.engine.game import AnyGame
from companion.engine.moves import DIE_FACES
from companion.engine.seats import SEAT_CHANGES, DropOut, SeatChange
from companion.engine.turns import ENGINE_ACTIONS, GameState, LastRound


class ReplayError(CompanionError):
    """The rules do not give the rulings that were stored."""


@dataclass(frozen=True)
class Taken:
    """An action that still stands, and what an undo of it goes back to."""

    action: Any
    acted: Acted
    state: Any
    homes: Mapping[Card, Place]
    throws: int


class Position:
    """A game's state, with its cards' homes, its linked phones and the moves that can be undone."""

    def __init__(self, game: AnyGame, journal: Journal) -> None:
        self._game = game
        self._seed = journal.header.seed
        self._throws = self._throws_used = 0
        self._undone_in_turn: int | None = None
        self._latest_turn = 0  # in which an action was taken, even one that has been taken back
        self.phones: Mapping[Seat, Paired] = {}
        self.accesses: tuple[Accessed, ...] = ()
        self.fresh_access: Accessed | None = None  # the latest, if no move has been made since
        self.state: GameState = game.start()
        self.zones: Mapping[Card, Zone] = {}
        self.placed = frozenset(self.zones)  # every card that has had a zone: at the end, none need have one
        self.homes: Mapping[Card, Place] = {}
        self.history: list[Taken] = []
        self.vouched: frozenset[Place] = frozenset()
        self.opened = False
        self.went_back = False  # a move has been undone, and none made since
        self.unanswered: tuple[Unanswered, ...] = ()
        self.timer = Timed()
        self.last_round_called_by: Evidence | None = None
        self.may_sort = False  # the cards may be anywhere, and no move has been made since
        self.just_sorted = False  # they have been led back, and nothing has been done since
        self.led_back: frozenset[Card] = frozenset()
        self._sorting = False
        for entry in journal.entries:
            self.take(entry)

    @property
    def just_undone(self) -> bool:
        """Whether a move has been undone in this turn."""
        return self._undone_in_turn == self.state.turns and not self.state.over

    @property
    def sorting(self) -> bool:
        """Whether the cards are being led back (T2). Meanwhile nothing is judged, and no card makes a home."""
        return self._sorting and not self.state.over

    @property
    def can_undo(self) -> bool:
        turns = self._game.info.undoable_turns
        if self.sorting:  # cards that have been led back would be in the wrong places
            return False
        if not self.history or turns is None:
            return bool(self.history)
        return bool(self.history[-1].state.turns > self._latest_turn - turns)

    @property
    def looks(self) -> tuple[Seat, ...]:
        """Whose list the OLED has shown, once for each time."""
        return tuple(
            each.seat for each in self.accesses if each.seat and each.access in (Access.LIST, Access.CORRECTION)
        )

    def result(self) -> Result:
        """Return the game's result, with who ended it."""
        result = self._game.result(self.state)
        if result.ending is Ending.TIME and self.last_round_called_by != BY_TIMER:
            return replace(result, ending=Ending.LAST_ROUND)
        if result.ending is Ending.STOPPED and self.history[-1].acted.evidence == BY_TEACHER:
            return replace(result, ending=Ending.TEACHER)
        return result

    def take(self, entry: Entry) -> Entry:
        match entry:
            case Acted():
                self._replay(entry)
            case Homed(card, place):
                others = {other: home for other, home in self.homes.items() if other != card}
                self.homes = {**others, card: place} if place else others
            case Threw():
                self._throws += 1
            case Undone():
                self._undo()
            case Vouched(place):
                self.vouched |= {place}
            case Heard(place):
                self.vouched -= {place}
            case Asking(questions):
                self.unanswered = questions
            case Opened():
                self.opened = True
            case Timed():
                self.timer = entry
            case CarriedOn() | StartedSorting() | LedBack() | Sorted():
                self._sort(entry)
            case Accessed():
                self.accesses, self.fresh_access = (*self.accesses, entry), entry
            case Paired(seat):
                self.phones = {**self.phones, seat: entry}
            case Unpaired(seat):
                self.phones = {other: phone for other, phone in self.phones.items() if other != seat}
        return entry

    def act(self, action: Any, evidence: Evidence) -> Acted | Refusal:
        before, homes = self.state, self.homes
        outcome = self._game.play(before, action)
        if isinstance(outcome, Refusal):
            return outcome
        acted = Acted(type(action).__name__, dict(vars(action)), tuple(outcome[1]), evidence)
        self._become(outcome[0], {})
        if isinstance(action, LastRound):  # no move, so no undo step
            self.last_round_called_by = evidence
            return acted
        self.fresh_access, self.just_sorted = None, False
        self.may_sort &= isinstance(action, SeatChange)
        if self._game.amends(before, action):
            self.history[-1] = replace(self.history[-1], action=action, acted=acted)
        elif before.begun:
            self.history.append(Taken(action, acted, before, homes, self._throws_used))
            self.went_back = False
            self._latest_turn = max(self._latest_turn, before.turns)
        self._throws_used = self._throws
        return acted

    def next_throw(self, dice: int) -> Threw:
        return Threw(throw(self._seed, self._throws + 1, dice))

    def make_homes(self, resting: Mapping[Card, Place]) -> list[Entry]:
        """Give each card that has changed zone a home, in the first free place of that zone where it rests."""
        homeless = [] if self.sorting else [card for card in resting if card not in self.homes and card in self.zones]
        return [self.take(Homed(card, resting[card])) for card in homeless if resting[card] in self.free_places(card)]

    def free_places(self, card: Card) -> tuple[Place, ...]:
        places = self.zones[card].places
        taken = set(self.homes.values()) if places else ()
        return tuple(place for place in places if place not in taken)

    def _sort(self, entry: CarriedOn | SortingEntry) -> None:
        if isinstance(entry, CarriedOn):
            self.timer, self.may_sort = Timed(from_ms=entry.played_ms), True
        self.led_back = self.led_back | {entry.card} if isinstance(entry, LedBack) else frozenset()
        self.just_sorted = isinstance(entry, Sorted)
        self._sorting = not self.just_sorted

    def _become(self, state: Any, old_homes: Mapping[Card, Place]) -> None:
        """Go to a new state. A card that changes zone gives up its home, for an old one if that is still free."""
        was, self.state, self.zones = self.zones, state, zones_in_play(self._game, state)
        if not self.placed.issuperset(self.zones):
            self.placed = self.placed.union(self.zones)
        moved = was.keys() - self.zones.keys()
        moved |= {card for card, zone in self.zones.items() if (old := was.get(card)) is not zone and old != zone}
        kept = {card: home for card, home in self.homes.items() if card not in moved}
        self.homes = kept | {
            card: home for card, home in old_homes.items() if card in moved and home not in kept.values()
        }

    def _undo(self) -> None:
        if not self.history:
            raise ReplayError("The journal takes back a move that was never made. Start a new game.")
        last, self.went_back, self.just_sorted = self.history.pop(), True, False
        self.may_sort |= isinstance(last.action, DropOut)  # its cards have been mixed in with others
        time_is_up = self.state.last_round
        again = self._game.play(last.state, LastRound()) if time_is_up else None
        self._become(again[0] if isinstance(again, tuple) else last.state, last.homes)
        self._throws = self._throws_used = last.throws  # so the same throw comes again
        self._undone_in_turn = self.state.turns

    def _replay(self, stored: Acted) -> None:
        kinds = {kind.__name__: kind for kind in (*ENGINE_ACTIONS, *SEAT_CHANGES, *self._game.info.actions)}
        try:
            action = kinds[stored.action](**{name: _frozen(value) for name, value in stored.fields.items()})
        except (KeyError, TypeError) as error:
            raise ReplayError(f"The stored action {stored.action} is unknown. Start a new game.") from error
        again = self.act(action, stored.evidence)
        if isinstance(again, Refusal) or again.rulings != stored.rulings:
            raise ReplayError(f"The rules no longer give {_ids(stored.rulings)} as stored. Start a new game.")


def zones_in_play(game: AnyGame, state: GameState) -> Mapping[Card, Zone]:
    """Return where each card belongs. Before the first turn and after the last, they may lie anywhere."""
    return game.zones(state) if state.begun and not state.over else {}


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _ids(rulings: tuple[Ruling, ...]) -> str:
    return ", ".join(ruling.rule for ruling in rulings) or "the same set-up"


def throw(seed: int, nth: int, dice: int) -> tuple[int, ...]:
    """Return the companion's nth throw. It follows from the seed alone, so pulling the plug buys no better one."""
    digests = (sha256(f"{seed}:{nth}:{die}".encode()).digest() for die in range(dice))
    return tuple(int.from_bytes(digest) % len(DIE_FACES) + 1 for digest in digests)
