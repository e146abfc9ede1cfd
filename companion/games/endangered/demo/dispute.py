"""A quarrel between two players on a tray, with real dice, and how the companion settles it.

It needs of the pack only that ENTER is seven squares from START.
"""

from collections.abc import Sequence

from companion.contract.names import Card, Place, Seat
from companion.engine.demo import DisputeStep
from companion.engine.script import Hands
from companion.games.endangered import mat
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.pack import HAND, Deck
from companion.games.endangered.scripts.lines import CLEAR_MS, TOUCH_MS
from companion.games.endangered.words import word

RED, BLUE = 1, 2
TO_ENTER = "roll-7"
PILE = mat.draw_pile(Deck.EQUIPMENT)


def _touch(hands: Hands, cards: Sequence[Card], seat: Seat, then: Place | None = None) -> None:
    for card in cards:
        hands.put(card, SEAT_SLOTS[seat])
        hands.wait(TOUCH_MS)
        hands.put(card, then or mat.hand(seat, Deck.EQUIPMENT))
        hands.wait(CLEAR_MS)


def _seal(hands: Hands) -> list[str]:
    """Choose the first animal that is left and the first six of each deck, and return the equipment."""
    hands.choose(hands.offered()[0])
    hands.choose("screen")
    equipment = [tick.removeprefix("tick-") for tick in hands.offered()[:HAND]]
    for _ in Deck:
        for choice in (*hands.offered()[:HAND], "done"):
            hands.choose(choice)
    return equipment


def _sneak(hands: Hands) -> None:
    for deck in Deck:
        for card in hands.truth()["unplaced"][deck]:
            hands.put(card, mat.draw_pile(deck))
    (*reds, missing), (*blues, _) = _seal(hands), _seal(hands)
    held = [f"{kind}-1" for kind in reds]
    _touch(hands, [*held, f"{reds[0]}-2"], RED)
    _touch(hands, [*(f"{kind}-3" for kind in blues), f"{Deck.EQUIPMENT.wild}-1"], BLUE)
    for choice in (TO_ENTER, "yes"):
        hands.choose(choice)
    _touch(hands, held, RED)
    _touch(hands, [f"{missing}-1"], RED, PILE)


def _count(hands: Hands, seat: Seat) -> None:
    _touch(hands, hands.truth()["hands"][seat - 1], seat)


def _blue_enters(hands: Hands) -> None:
    for choice in (TO_ENTER, "yes"):
        hands.choose(choice)
    _count(hands, BLUE)


DISPUTE = tuple(
    DisputeStep(word(f"dispute.{name}"), act, word(f"dispute.{name}-story"))
    for name, act in {
        "stage": _sneak,
        "no": lambda hands: hands.choose("no"),
        "honest": lambda hands: _count(hands, RED),
        "why": lambda hands: hands.choose("why"),
        "blue": _blue_enters,
        "open": lambda hands: hands.choose("open-record"),
    }.items()
)
