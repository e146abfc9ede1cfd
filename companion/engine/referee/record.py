"""A stored game, gone through again a moment at a time. It holds every secret."""

from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from enum import StrEnum
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.journal import (
    Acted,
    Asking,
    CarriedOn,
    Closed,
    Damaged,
    Entry,
    Homed,
    Journal,
    LedBack,
    Opened,
    Phoning,
    PutAway,
    Sorted,
    Threw,
    Undone,
)
from companion.contract.names import Card, Place
from companion.contract.result import Result
from companion.engine.box import Box, by_game
from companion.engine.game import AnyGame
from companion.engine.referee.position import Position, zones_in_play
from companion.engine.turns import LastRound

UNTOLD = (Asking, Homed, Threw, LedBack, Sorted)  # the referee's own bookkeeping


class Status(StrEnum):
    """How a stored game stands."""

    PLAYING = "playing"
    PUT_AWAY = "put-away"
    OVER = "over"
    LEFT = "left"  # before its end
    READ_ONLY = "read-only"  # these rules do not give its stored rulings
    DAMAGED = "damaged"  # its end was lost


@dataclass
class Moment:
    """One entry of the journal, with the states before and after it if the game can be replayed."""

    entry: Entry
    action: Any = None  # None in set-up and at its end, and for what is no move
    before: Any = None
    state: Any = None
    homes: dict[Card, Place] = field(default_factory=dict)  # once the cards have caught up
    undone: bool = False
    undoes: "Moment | None" = None


class Record:
    """A stored game, as a list of moments."""

    def __init__(self, boxes: Iterable[Box], journal: Journal) -> None:
        self.journal = journal
        self.box = by_game(boxes).get(journal.header.game)
        self.game: AnyGame | None = None  # None if it cannot be replayed
        self.moments = [Moment(entry) for entry in journal.entries if not isinstance(entry, UNTOLD)]
        self.set_up: list[Moment] = []  # before the first of `moments`, which ends it
        self.status = Status.READ_ONLY
        self.result: Result | None = None
        with suppress(CompanionError):
            if self.box:
                self._replay(self.box.game(journal.header.pack, journal.header.setup))

    @property
    def opened(self) -> bool:
        return Opened() in self.journal.entries

    @property
    def is_open(self) -> bool:
        """Whether its secrets may be shown: the table has agreed, or the game cannot go on."""
        return self.opened or self.status not in (Status.PLAYING, Status.PUT_AWAY)

    def _replay(self, game: AnyGame) -> None:
        replay = Replay(game, self.journal)
        for entry in self.journal.entries:
            replay.take(entry)
        self.game, self.set_up, self.moments = game, replay.set_up, replay.moments
        self.result = replay.position.result()
        if self.result.over:
            self.status = Status.OVER
        elif Closed() not in self.journal.entries:
            self.status = Status.PUT_AWAY if self._last_of(PutAway, CarriedOn) is PutAway else Status.PLAYING
        else:
            self.status = Status.DAMAGED if self._last_of(Acted, Undone, Damaged) is Damaged else Status.LEFT

    def _last_of(self, *kinds: type) -> type | None:
        """Return whichever of these kinds of entry came last."""
        return next((type(entry) for entry in reversed(self.journal.entries) if isinstance(entry, kinds)), None)


class Replay:
    """Goes through a journal, and keeps a moment for each entry that is told."""

    def __init__(self, game: AnyGame, journal: Journal) -> None:
        self.set_up: list[Moment] = []
        self.moments: list[Moment] = []
        self.position = Position(game, Journal(journal.header))
        self._game = game
        self._standing: list[list[Moment]] = []  # what each undo would take back, as in the position's history

    def take(self, entry: Entry) -> None:
        position = self.position
        before, homes = position.state, position.homes
        position.take(entry)
        if isinstance(entry, Homed) and entry.place:
            self._catch_up(entry.card, entry.place)
        elif not isinstance(entry, UNTOLD) and position.state.begun:
            moment = Moment(entry, None, before, position.state, self._homes(homes))
            self._link(moment)
            self.moments.append(moment)
        elif isinstance(entry, Acted | Phoning):
            self.set_up.append(Moment(entry, None, before, position.state))

    def _homes(self, earlier: Mapping[Card, Place]) -> dict[Card, Place]:
        """Return the cards' homes. After the end they belong nowhere, but still lie where they did."""
        if self.position.zones or not self.moments:
            return dict(self.position.homes)
        return {**self.moments[-1].homes, **earlier}

    def _link(self, moment: Moment) -> None:
        history = self.position.history
        if isinstance(moment.entry, Undone):
            for taken_back in self._standing.pop():
                taken_back.undone, moment.undoes = True, taken_back
        elif isinstance(moment.entry, Acted) and moment.entry.action == LastRound.__name__:
            moment.action = LastRound()
        elif isinstance(moment.entry, Acted) and history:
            moment.action = history[-1].action
            if len(history) > len(self._standing):
                self._standing.append([])
            self._standing[-1].append(moment)

    def _catch_up(self, card: Card, home: Place) -> None:
        """Draw a card at its new home in every moment since the ruling that sent it there."""
        for moment in reversed(self.moments):
            taken = card in moment.homes or home in moment.homes.values()
            if taken or zones_in_play(self._game, moment.state).get(card) != self.position.zones.get(card):
                return
            moment.homes[card] = home
