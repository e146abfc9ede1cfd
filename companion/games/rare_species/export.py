"""A stored game in this game's table-script lines."""

from collections.abc import Mapping, Sequence

from companion.contract.game import Setup
from companion.contract.layout import Layout
from companion.contract.names import Card, Place
from companion.engine.script import Exporter
from companion.engine.turns import LastRound
from companion.games.rare_species import board
from companion.games.rare_species.chronicle import female_places
from companion.games.rare_species.righting import pawn_choice
from companion.games.rare_species.rules import (
    Action,
    Land,
    PutPawn,
    PutRight,
    Release,
    Roll,
    State,
    Try,
    UnseenMiss,
    may_steal,
)


class RareSpeciesExporter(Exporter):
    def __init__(self, setup: Setup, layout: Layout) -> None:
        self._real_die, self._has_track = setup.real_dice, board.TRACK[0] in layout.wired

    def opening(self, state: State, homes: Mapping[Card, Place]) -> tuple[Sequence[str], Mapping[Card, Place]]:
        lying = female_places(state, homes)
        on = {place: board.FEMALES[card] for card, place in lying.items()}
        females = [on[yellow] for yellow in board.MIDDLE.places[: state.size]]
        lines = [" ".join(map(str, line)) for line in (["males", *state.males], ["females", *females])]
        return lines, lying | dict(zip(map(board.male, state.males), board.GREENS, strict=False))

    def gesture(self, before: State, action: Action) -> Sequence[str]:
        match action:
            case Roll() if not self._real_die:
                return ["choose roll"]
            case Roll(number):
                # With a track, `roll` would only move the pawn, and the number would go unrecorded.
                return [f"choose roll-{number}" if self._has_track else f"roll {number}"]
            case Land(space):
                return self._landing(before, space)
            case Try(species) | Release(species):
                return [f"tap {board.female(species)}"]
            case UnseenMiss(rivals) if before.mover.caged and may_steal(before):
                return ["choose unseen-miss", f"choose {'yes' if rivals else 'no'}"]
            case UnseenMiss():
                return ["choose unseen-miss"]
            case PutRight(species, seat):
                zone = board.cages(seat) if seat else board.MIDDLE
                return ["choose put-right", f"tap {board.female(species)}", f"choose {zone.name}"]
            case PutPawn(seat, space):
                return ["choose pawn", f"choose seat-{seat}", f"choose {pawn_choice(space)}"]
            case LastRound():
                return ["time-up"]
        return ["choose stop"]

    def _landing(self, before: State, space: int) -> Sequence[str]:
        if not self._has_track:
            return [f"tap {board.male(before.males[space - 1])}"]
        pawn = board.pawn(before.turn)
        lap = [f"lift {pawn}"] if space == before.mover.pawn else []
        return [*lap, f"put {pawn} {board.TRACK[space - 1]}"]
