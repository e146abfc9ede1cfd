"""This game's lines in table scripts: `males`, `females`, `roll`, and what `start` does."""

from collections.abc import Sequence
from functools import partial

from companion.contract.errors import CompanionError
from companion.engine.script import GLANCE_MS, SETTLE_MS, Hands, ScriptWords, begin
from companion.games.rare_species.board import GREENS, MIDDLE, TRACK, female, male, pawn
from companion.games.rare_species.reckoning import corner_behind, walk
from companion.games.rare_species.rules import DIE, SHORT_GAME, SIX_SPECIES, SPECIES

TAP_MS = 200


class Words(ScriptWords):
    def __init__(self) -> None:
        self._species = {"males": list(SPECIES), "females": list(SPECIES)}
        self.settings = {name: partial(self._set_species, name) for name in self._species}
        self.steps = {"roll": self._roll}
        self._house: Sequence[str] = ()

    def start(self, hands: Hands, players: int, house: Sequence[str]) -> None:
        self._house = house
        size = SHORT_GAME if SIX_SPECIES in house else len(SPECIES)
        males = self._species["males"] = self._species["males"][:size]
        females = [species for species in self._species["females"] if species in males]
        if len(females) != size:
            raise CompanionError(
                f"`males` and `females` must name the same {size} species. Only `house {SIX_SPECIES}` plays with six."
            )
        lay_out(hands, males, females)

    def _roll(self, hands: Hands, words: Sequence[str]) -> None:
        if len(words) != 1 or words[0] not in map(str, DIE):
            raise CompanionError("`roll` needs one number from 1 to 6, as in `roll 4`.")
        if not _wait_for(hands, "roll"):
            raise CompanionError(f"No roll is due: the step is {hands.truth()['step']!r}.")
        if "roll" in hands.offered():
            raise CompanionError("The companion rolls in a game with a `seed`. Use `press ok`.")
        if hands.senses(TRACK[0]):
            self._walk_pawn(hands, int(words[0]))
        if not hands.senses(TRACK[0]) or not _wait_for(hands, "try"):  # as players would, if the track is broken
            hands.choose(f"roll-{words[0]}")

    def _walk_pawn(self, hands: Hands, number: int) -> None:
        truth = hands.truth()
        seat, pawns = truth["turn"], truth["pawns"]
        paired = {species for pairs in truth["pairs"] for species in pairs}
        live = [space for space, species in enumerate(self._species["males"], 1) if species not in paired]
        start = pawns[seat - 1] or corner_behind(seat, len(pawns), self._house)
        space = walk(start, number, live, pawns[: seat - 1] + pawns[seat:], "skip-occupied" in self._house)
        if space == pawns[seat - 1]:
            hands.lift(pawn(seat))
            hands.wait(SETTLE_MS)
        hands.put(pawn(seat), TRACK[space - 1])

    def _set_species(self, name: str, words: Sequence[str]) -> None:
        known = set(words).intersection(map(str, SPECIES))
        if len(known) != len(words) or len(words) not in (SHORT_GAME, len(SPECIES)):
            raise CompanionError(
                f"`{name}` needs each of the numbers 1 to {len(SPECIES)} once, with spaces between, "
                f"or {SHORT_GAME} of them for `house {SIX_SPECIES}`."
            )
        self._species[name] = [int(word) for word in words]


def lay_out(hands: Hands, males: Sequence[int], females: Sequence[int]) -> None:
    for species, green in zip(males, GREENS, strict=False):
        if not hands.senses(green):
            hands.tap(male(species), TAP_MS)
        hands.put(male(species), green)
    for species, yellow in zip(females, MIDDLE.places, strict=False):
        hands.put(female(species), yellow)
    begin(hands)


def _wait_for(hands: Hands, step: str) -> bool:
    for _ in range(SETTLE_MS // GLANCE_MS):
        if hands.truth()["step"] == step:
            return True
        hands.wait(GLANCE_MS)
    return False
