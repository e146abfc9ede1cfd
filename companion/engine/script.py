"""A game in table scripts: its own lines, and its actions written as lines. The defaults follow its moves."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, Protocol

from companion.contract.errors import CompanionError
from companion.contract.game import Zone
from companion.contract.names import Card, Place, pile_of
from companion.engine.moves import LegalMove, Press, RollDice, Value, find_move, place_cards
from companion.engine.seats import Join, SeatChange
from companion.engine.turns import LastRound, Stop

if TYPE_CHECKING:
    from companion.engine.game import AnyGame

GLANCE_MS = 50
SETTLE_MS = 1200  # for a tray to take in what was just laid on it


class Hands(Protocol):
    """A player's hands and eyes at a virtual table."""

    def senses(self, place: Place) -> bool: ...

    def card(self, word: str) -> Card:
        """Return the card that a script's word names."""

    def lift(self, card: Card) -> None: ...

    def put(self, card: Card, place: Place) -> None: ...

    def tap(self, card: Card, hold_ms: int) -> None: ...

    def choose(self, choice: str) -> None: ...

    def wait(self, duration_ms: int) -> None: ...

    def offered(self) -> Sequence[str]:
        """Return the ids of the choices on the screen."""

    def zones(self) -> Mapping[Card, Zone]:
        """Return where each card belongs."""

    def truth(self) -> Mapping[str, Any]:
        """Return the script's `state`."""


class ScriptWords:
    """A game's own lines, by first word, for one script. A line that is wrong raises CompanionError.

    By default there is `roll`, and a line such as `males 3 1 2` for each pile of cards, which orders them for `start`.
    """

    def __init__(self, cards: Iterable[Card]) -> None:
        self._cards, self._order = list(cards), list[Card]()
        self.settings: Mapping[str, Callable[[Sequence[str]], None]] = {
            f"{pile}s": partial(self._set_order, pile) for pile in map(pile_of, self._cards) if pile
        }
        self.steps: Mapping[str, Callable[[Hands, Sequence[str]], None]] = {"roll": _roll}

    def start(self, hands: Hands, players: int, house: Sequence[str]) -> None:
        """Lay the cards out, and do the set-up that the build asks of players."""
        lay_out(hands, [*self._order, *hands.zones()])

    def _set_order(self, pile: str, words: Sequence[str]) -> None:
        cards = [f"{pile}-{word}" for word in words]
        if not cards or len(set(cards).intersection(self._cards)) != len(cards):
            raise CompanionError(f"`{pile}s` needs the cards' numbers, each once, as in `{pile}s 2 1 3`.")
        self._order = [*cards, *self._order]


def _roll(hands: Hands, words: Sequence[str]) -> None:
    if (choice := "-".join(["roll", *words])) not in hands.offered():
        raise CompanionError("That roll is not due. Write `roll 4` for real dice, or `roll` in a game with a `seed`.")
    hands.choose(choice)


def lay_out(hands: Hands, order: Iterable[Card]) -> None:
    """Put the game's cards on their zones' places in this order, and begin."""
    zones = hands.zones()
    for card, place in place_cards({card: zones[card] for card in order if card in zones}, {}).items():
        hands.put(card, place)
    begin(hands)


def begin(hands: Hands) -> None:
    """Wait until the readers have taken in the whole table, and begin."""
    hands.wait(SETTLE_MS)
    wait_until(hands, lambda: "begin" in hands.offered())  # hubs may take longer over a table that is laid at once
    hands.choose("begin")


def wait_until(hands: Hands, is_so: Callable[[], bool]) -> bool:
    """Wait a moment for something to be so, and return whether it came to be."""
    for _ in range(SETTLE_MS // GLANCE_MS):
        if is_so():
            return True
        hands.wait(GLANCE_MS)
    return False


def line_for(move: LegalMove, value: Value, real_dice: bool) -> str:
    """Return the step that makes a move with this card or total."""
    match move.gesture:
        case Press(choice):
            return f"choose {choice}"
        case RollDice():
            return f"roll {value}" if real_dice else "choose roll"
    return f"tap {value}"


def seat_lines(change: SeatChange) -> list[str]:
    """Return the steps that change seats so."""
    return [f"choose {change.choice}", *[f"choose seat-{change.seat}"] * (not isinstance(change, Join))]


class Exporter:
    """Turns a stored game into a table script's lines, for one build."""

    def __init__(self, game: AnyGame) -> None:
        self._game = game
        self._last_line = ""

    def opening(self, state: Any, homes: Mapping[Card, Place]) -> tuple[Sequence[str], Mapping[Card, Place]]:
        """Return the game's own lines before `start`, and where `start` will then lay each card."""
        zones = {card: zone for card, zone in self._game.zones(state).items() if not zone.for_pawn}
        really = place_cards(zones, homes)
        order = sorted(zones, key=lambda card: (*zones[card].places, really[card]).index(really[card]))
        piles: dict[str, list[str]] = {}
        for card in filter(pile_of, order):
            piles.setdefault(pile_of(card), []).append(card.rpartition("-")[2])
        lines = [f"{pile}s {' '.join(numbers)}" for pile, numbers in piles.items()]
        return lines, place_cards({card: zones[card] for card in order}, {})

    def gesture(self, before: Any, action: Any) -> Sequence[str]:
        """Return the steps that declare an action, the last of which gets its rulings. They put nothing away.

        It is asked of each action but a change of seats, even one that is later undone. It raises CompanionError if
        the build has no such gesture.
        """
        line = self._line(before, action)
        if isinstance(action, LastRound | Stop):
            return [line]
        is_repeat, self._last_line = line == self._last_line and line.startswith("tap"), line
        return ["wait 2  # or the same card again would be doubted", line] if is_repeat else [line]

    def _line(self, before: Any, action: Any) -> str:
        """Return the one step that makes a legal move, a stop or the last round."""
        if isinstance(action, LastRound | Stop):
            return "choose stop" if isinstance(action, Stop) else "time-up"
        found = find_move(self._game.legal_moves(before), self._game.zones(before), action)
        if found is None:
            raise CompanionError("This build has no gesture for that move.")
        return line_for(*found, self._game.setup.real_dice)
