"""Simulated company for a virtual table. They know a female only by having seen her, and they forget."""

from collections.abc import Mapping, Sequence

from companion.contract.game import Chance
from companion.contract.names import PAD, Card
from companion.engine.demo import Carry, Click, Robot, Tabletop
from companion.games.rare_species.board import FEMALES, MIDDLE
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.view import View

FORGETTING = 0.04  # for each card and try: enough that a child who pays attention can win


class Company(Robot):
    def __init__(self, animals: Mapping[int, Animal], chance: Chance) -> None:
        self._animals, self._chance = animals, chance
        self._known: dict[Card, Animal] = {}

    def watch(self, top: Tabletop) -> None:
        self._known |= {card: self._animals[FEMALES[card]] for card in FEMALES if card in top.face_up}

    def pick(self, cues: Sequence[Click], view: View, top: Tabletop) -> Click:
        tries = {top.piles[cue.site][-1]: cue for cue in cues if cue.steps == (Carry(cue.site, PAD),)}
        if not tries or not view.sought:
            return self._chance.choice(cues)
        self._known = {card: animal for card, animal in self._known.items() if self._chance.random() > FORGETTING}
        remembered = [cue for card, cue in tries.items() if self._known.get(card) == view.sought]
        unknown = [cue for card, cue in tries.items() if card not in self._known]
        return self._chance.choice(
            remembered or [cue for cue in unknown if cue.site in MIDDLE.places] or unknown or cues
        )
