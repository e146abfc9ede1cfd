"""An animal with its fact. That of a new pair shares the next screen, so that nothing waits for it."""

from companion.contract.events import WakeAt
from companion.contract.prompt import Art, Prompt, verbatim
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.memory import GestureState
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.rules import Species, State, Step

# The last pair has no roll to follow it. The result comes first, gives way to the fact, and comes back.
LAST_FACT_MS = range(7000, 12_000)


def showcase(animal: Animal) -> Prompt:
    fact = (verbatim(animal.fact),) if animal.fact else ()
    return Prompt(verbatim(animal.name), (Art(animal.picture), *fact))


def due(state: State, recent: GestureState, now_ms: int) -> Species | None:
    """The pair that the last move made, for as long as its fact is told."""
    species = FEMALES.get(recent.last_ruled or "")
    lasts = state.step is Step.ROLL or (state.step is Step.OVER and now_ms - recent.step_since_ms in LAST_FACT_MS)
    return species if lasts and species in state.paired else None


def wakes(state: State, recent: GestureState) -> list[WakeAt]:
    times_ms = (LAST_FACT_MS.start, LAST_FACT_MS.stop) if state.step is Step.OVER and recent.last_ruled else ()
    return [WakeAt(recent.step_since_ms + after_ms) for after_ms in times_ms]
