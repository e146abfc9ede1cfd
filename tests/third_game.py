"""Pond, a game with a box of its own, that uses the engine's defaults for everything: dice, a press and taps.

A player throws two dice, and then taps a frog, which scores the throw, or passes. Three frogs end the game.
"""

from dataclasses import dataclass, replace

from companion.contract.events import Refusal, Ruling
from companion.contract.game import Face, Score, Zone
from companion.contract.pack import Pack
from companion.contract.prompt import Art, Die, Icon, Prompt, message, verbatim
from companion.engine.box import Box, BoxKind
from companion.engine.game import Game, GameInfo
from companion.engine.moves import LegalMove, Press, RollDice, TapFrom
from companion.engine.turns import GameState, end_game, end_turn

FROGS = {"frog-1": "1F438", "frog-2": "1F40D", "frog-3": "1F422"}
POND = Zone("pond", ("yellow-1", "yellow-2", "yellow-3"))
WORDS = {
    "name": "Pond",
    "blurb": "Catch frogs.",
    "lay-out": "Frogs in the pond.",
    "throw": "Throw",
    "catch": "Catch for {n}",
    "pass": "Pass",
    **{f"{kind}.F{number}": "So say the frogs." for kind in ("why", "rule") for number in (1, 2, 3)},
}


@dataclass(frozen=True)
class Cast:
    total: int


@dataclass(frozen=True)
class Catch:
    frog: str


@dataclass(frozen=True)
class Pass:
    pass


@dataclass(frozen=True)
class State(GameState):
    caught: tuple = ()  # of a frog, its seat and its worth
    worth: int = 0


@dataclass(frozen=True)
class View:
    turn: int
    worth: int


class Frogs(BoxKind):
    id = "pond"

    def faces(self, pack):
        return [Face(frog, verbatim(frog.title()), (Art(picture),), self.name) for frog, picture in FROGS.items()]


class Pond(Game):
    info = GameInfo(
        id="pond",
        box=Frogs(),
        players=(2, 1),
        actions=(Cast, Catch, Pass),
        rules=("F1", "F2", "F3"),
        set_up_rule="F1",
        end_rule="F3",
        time_up_rule="F3",
        dice=2,
    )

    def start(self):
        return State(seats=self.seats)

    def zones(self, state):
        banks = {
            frog: Zone("bank", tuple(f"cage-{seat}-{n}" for n in (1, 2, 3)), seat=seat)
            for frog, seat, _ in state.caught
        }
        return dict.fromkeys(FROGS, POND) | banks

    def apply(self, state, action):
        match action:
            case Cast(total) if not state.worth:
                return replace(state, worth=total), [Ruling("F1", state.turn)]
            case Pass() if state.worth:
                return end_turn(replace(state, worth=0)), [Ruling("F2", state.turn)]
            case Catch(frog) if state.worth and self.zones(state).get(frog) == POND:
                after = replace(state, caught=(*state.caught, (frog, state.turn, state.worth)), worth=0)
                return (end_game if len(after.caught) == len(FROGS) else end_turn)(after), [Ruling("F2", state.turn)]
        return Refusal("F2")

    def score(self, state):
        return Score(tuple(sum(worth for _, by, worth in state.caught if by == seat) for seat in state.seats))

    def view(self, state, seat):
        return View(state.turn, state.worth)

    def moves(self, view):
        if not view.worth:
            return [LegalMove(view.turn, RollDice(2), Cast, message("pond.throw"))]
        hint = message("pond.catch", n=view.worth)
        passing = Press("pass", message("pond.pass"))
        return [LegalMove(view.turn, TapFrom(POND), Catch, hint), LegalMove(view.turn, passing, Pass, hint)]

    def prompt(self, view):
        return Prompt(self.moves(view)[0].hint, (Icon.TAP if view.worth else Die(None),), view.turn)

    def truth(self, state):
        return {**super().truth(state), "worth": state.worth}


BOX = Box((Pond,), Pack("Pond", {}), {f"pond.{key}": text for key, text in WORDS.items()})
