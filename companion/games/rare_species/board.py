"""The cards' names, and what each of the table's places means in this game."""

from companion.contract.game import Scene, Zone
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Icon
from companion.games.rare_species.rules import CAGES, FIRST_SPACES, SPACES, SPECIES, Species, State, Step

MALES: dict[Card, Species] = {f"male-{species}": species for species in SPECIES}
FEMALES: dict[Card, Species] = {f"female-{species}": species for species in SPECIES}
GREENS: tuple[Place, ...] = tuple(f"green-{space}" for space in SPACES)
MIDDLE = Zone("yellow", tuple(f"yellow-{number}" for number in SPECIES))
PARK = Zone("park", icon=Icon.PARK)
TRACK: tuple[Place, ...] = tuple(f"track-{space}" for space in SPACES)
SEATS = range(1, max(FIRST_SPACES) + 1)
CORNERS: tuple[Place, ...] = tuple(f"corner-{number}" for number in SEATS)
SPACES_A_SIDE = 3


def male(species: Species) -> Card:
    return f"male-{species}"


def female(species: Species) -> Card:
    return f"female-{species}"


def pawn(seat: Seat) -> Card:
    return f"pawn-{seat}"


def park(seat: Seat) -> Place:
    return f"park-{seat}"


def cages(seat: Seat) -> Zone:
    return Zone(f"cage-{seat}", tuple(f"cage-{seat}-{number}" for number in range(1, CAGES + 1)), Icon.CAGE)


def corner(seat: Seat, players: int) -> Place:
    return CORNERS[FIRST_SPACES[players][seat - 1] // SPACES_A_SIDE]


def on_tray(scene: Scene) -> bool:
    return scene.wired.issuperset(GREENS)


def zones(state: State) -> dict[Card, Zone]:
    """Before the first turn and after the last, the cards may lie anywhere."""
    if state.step in (Step.DEAL, Step.OVER):
        return {}
    where = {male(species): Zone(green, (green,)) for species, green in zip(state.males, GREENS, strict=True)}
    where |= {female(species): MIDDLE for species in state.middle}
    for seat, player in enumerate(state.players, 1):
        where |= {female(species): cages(seat) for species in player.caged}
        where |= {card(species): PARK for species in player.pairs for card in (male, female)}
    return where
