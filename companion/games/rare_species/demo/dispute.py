"""A staged dispute between two players on a tray, with a real die, and how the companion settles it."""

from companion.contract.names import PAD, Card, Place
from companion.engine.demo import HAND, DisputeStep
from companion.engine.script import Hands
from companion.games.rare_species.board import word
from companion.games.rare_species.script import lay_out

MALES = (4, 9, 1, 12, 7, 2, 10, 5, 11, 3, 8, 6)
FEMALES = (7, 3, 1, 10, 12, 8, 5, 2, 6, 11, 4, 9)
PAUSE_MS = 2500  # for a verdict to pass, and the readers to settle


def _move(hands: Hands, card: Card, place: Place) -> None:
    hands.put(card, place)
    hands.wait(PAUSE_MS)


def _turn(hands: Hands, number: int, card: Card, place: Place) -> None:
    hands.choose(f"roll-{number}")
    _move(hands, card, PAD)
    _move(hands, card, place)


def _wrong_square(hands: Hands) -> None:
    lay_out(hands, MALES, FEMALES)
    _turn(hands, 3, "female-1", "cage-1-1")
    _turn(hands, 2, "female-5", "cage-2-1")
    _turn(hands, 2, "female-8", "yellow-7")  # she came from yellow-6


def _failed_steal(hands: Hands) -> None:
    _move(hands, "female-11", "yellow-10")
    _turn(hands, 1, "female-1", "cage-1-1")


DISPUTE = tuple(
    DisputeStep(word(f"dispute.{name}"), act, word(f"dispute.{name}-story"))
    for name, act in {
        "stage": _wrong_square,
        "mend": lambda hands: _move(hands, "female-8", "yellow-6"),
        "peek": lambda hands: _move(hands, "female-11", HAND),
        "steal": _failed_steal,
        "why": lambda hands: hands.choose("why"),
        "undo": lambda hands: hands.choose("undo"),
        "open": lambda hands: hands.choose("open-record"),
    }.items()
)
