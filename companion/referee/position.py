"""The part of a game that its journal determines. Play and replay take the same steps through it."""

from collections.abc import Mapping
from dataclasses import asdict
from typing import Any

from companion.contract.errors import CompanionError
from companion.contract.events import Refusal, Ruling
from companion.contract.game import AnyGame
from companion.contract.journal import Acted, Evidence, Homed, Journal, Threw
from companion.contract.names import Card, Place
from companion.referee.dice import throw


class ReplayError(CompanionError):
    """The rules no longer give the rulings that were stored."""


class Position:
    def __init__(self, game: AnyGame, journal: Journal) -> None:
        self._game = game
        self._seed = journal.header.seed
        self._throws = 0
        self.state = game.start()
        self.zones = game.zones(self.state)
        self.homes: dict[Card, Place] = {}
        for entry in journal.entries:
            match entry:
                case Acted():
                    self._replay(entry)
                case Homed(card, place):
                    self.homes[card] = place
                case Threw():
                    self._throws += 1

    def act(self, action: Any, evidence: Evidence) -> Acted | Refusal:
        outcome = self._game.apply(self.state, action)
        if isinstance(outcome, Refusal):
            return outcome
        self.state, rulings = outcome
        was, self.zones = self.zones, self._game.zones(self.state)
        self.homes = {card: home for card, home in self.homes.items() if self.zones.get(card) == was.get(card)}
        return Acted(type(action).__name__, asdict(action), tuple(rulings), evidence)

    def throw(self, dice: int) -> Threw:
        self._throws += 1
        return Threw(throw(self._seed, self._throws, dice))

    def make_homes(self, resting: Mapping[Card, Place]) -> list[Homed]:
        """A card that has changed zone makes its home in the first free place of that zone where it rests."""
        made = []
        for card, place in resting.items():
            if card not in self.homes and card in self.zones and place in self.free_places(card):
                self.homes[card] = place
                made.append(Homed(card, place))
        return made

    def free_places(self, card: Card) -> tuple[Place, ...]:
        taken = set(self.homes.values())
        return tuple(place for place in self.zones[card].places if place not in taken)

    def _replay(self, stored: Acted) -> None:
        kinds = {kind.__name__: kind for kind in self._game.actions}
        try:
            action = kinds[stored.action](**{name: _frozen(value) for name, value in stored.fields.items()})
        except (KeyError, TypeError) as error:
            raise ReplayError(f"The stored action {stored.action} is unknown. Start a new game.") from error
        again = self.act(action, stored.evidence)
        if isinstance(again, Refusal) or again.rulings != stored.rulings:
            raise ReplayError(f"The rules no longer give {_ids(stored.rulings)} as stored. Start a new game.")


def _frozen(value: object) -> object:
    return tuple(map(_frozen, value)) if isinstance(value, list) else value


def _ids(rulings: tuple[Ruling, ...]) -> str:
    return ", ".join(ruling.rule for ruling in rulings) or "the same set-up"
