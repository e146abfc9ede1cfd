"""This game's lines in table scripts: `males`, `females`, `roll`, and what `start` does."""

from collections.abc import Sequence
from functools import partial

from companion.contract.errors import CompanionError
from companion.contract.script import Hands
from companion.games.rare_species.board import GREENS, MIDDLE, female, male
from companion.games.rare_species.rules import DIE, SPECIES

TAP_MS = 200
SETTLE_MS = 1200  # for a tray to take in what was just laid on it, a claimed pair included


class Words:
    def __init__(self) -> None:
        self._order = {"males": list(SPECIES), "females": list(SPECIES)}
        self.settings = {name: partial(self._set_order, name) for name in self._order}
        self.steps = {"roll": _roll}

    def start(self, hands: Hands) -> None:
        lay_out(hands, self._order["males"], self._order["females"])

    def _set_order(self, name: str, words: Sequence[str]) -> None:
        if sorted(words) != sorted(map(str, SPECIES)):
            raise CompanionError(f"`{name}` needs each of the numbers 1 to {len(SPECIES)} once, with spaces between.")
        self._order[name] = [int(word) for word in words]


def lay_out(hands: Hands, males: Sequence[int], females: Sequence[int]) -> None:
    for species, green in zip(males, GREENS, strict=True):
        if not hands.senses(green):
            hands.tap(male(species), TAP_MS)
        hands.put(male(species), green)
    for species, yellow in zip(females, MIDDLE.places, strict=True):
        hands.put(female(species), yellow)
    hands.wait(SETTLE_MS)
    hands.choose("begin")


def _roll(hands: Hands, words: Sequence[str]) -> None:
    if len(words) != 1 or words[0] not in map(str, DIE):
        raise CompanionError("`roll` needs one number from 1 to 6, as in `roll 4`.")
    if hands.truth()["step"] != "roll":
        hands.wait(SETTLE_MS)
    if (step := hands.truth()["step"]) != "roll":
        raise CompanionError(f"No roll is due: the step is {step!r}.")
    if "roll" in hands.offered():
        raise CompanionError("The companion rolls in a game with a `seed`. Use `press ok`.")
    hands.choose(f"roll-{words[0]}")
