"""Simulated company for a virtual table. Each goes by their own list and hand, the discards and the board."""

from collections.abc import Sequence

from companion.contract.game import Chance
from companion.contract.names import Card, pile_of
from companion.engine.demo import Carry, Choose, Click, Robot, Tabletop
from companion.games.endangered import places
from companion.games.endangered.pack import Contents, Does
from companion.games.endangered.sight import Sight, sight_of
from companion.games.endangered.view import View

LIKING = {Does.DISCARDS: 4, Does.TRADE: 3, Does.DRAW: 2, Does.TAKE: 1, Does.MISS: -1, Does.LOSE_WILD: -2, Does.LOSE: -3}


class Company(Robot):
    def __init__(self, contents: Contents, chance: Chance) -> None:
        self._contents, self._chance = contents, chance

    def watch(self, top: Tabletop) -> None:
        """The discards stay face up, so there is nothing to remember."""

    def pick(self, cues: Sequence[Click], view: View, top: Tabletop) -> Click:
        sight = sight_of(self._contents, view, top, cues[0].seat or view.actor)
        worths = [self._worth(cue, view, sight) for cue in cues]
        return self._chance.choice([cue for cue, worth in zip(cues, worths, strict=True) if worth == max(worths)])

    def _worth(self, cue: Click, view: View, sight: Sight) -> float:
        """Rolling, drawing and being done are worth nothing, so a card moves only if that is better or is a must."""
        match cue.steps:
            case (Carry(source, _, str(card)), *_) if source == places.discards(sight.deck):
                return 2 + _is_wild(card, sight) if sight.helps(card) else -3
            case (Carry(_, _, str(card)), *_):
                return (-1 if sight.costs(card) else 1) - _is_wild(card, sight) / 2
            case (Choose((choice,)),) if choice.startswith("seat-"):
                return self._liking(view.seats[int(choice.removeprefix("seat-")) - 1].square or 1, sight)
        return 0

    def _liking(self, square: int, sight: Sight) -> int:
        does = self._contents.tracks[sight.deck][square - 1].does
        return 5 if does is Does.ENTER and sight.is_complete else LIKING.get(does, 0)


def _is_wild(card: Card, sight: Sight) -> bool:
    return pile_of(card) == sight.deck.wild
