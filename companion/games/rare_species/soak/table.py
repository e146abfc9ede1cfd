"""One table in a soak: the players' hands, and what they know that they have done."""

from collections.abc import Sequence

from companion.contract.events import Ruling
from companion.contract.game import Chance
from companion.contract.names import PAD, Card, Place
from companion.contract.soak import Room, Seating
from companion.games.rare_species.soak.expectations import NOTICED_MS, KnownSecrets, SeatsToName
from companion.games.rare_species.soak.model import FEMALES, GREENS, OWNERS, YELLOWS, Model

SLOTS = (*GREENS, *YELLOWS, *OWNERS)
BEATS_MS = (400, 700, 1000)  # how long a table takes over each thing that it does
PLAINLY_MS = 1000  # slowly enough that a reader has to notice
# If the pad reads a card where she lies, a short tap of her reads just like a dropout of her own reader.
LONG_TAP_MS = 1600
REPORTED_MS = 5000  # a broken reader is reported within this, and until then a fix may wait on it


class SoakTable:
    """Moves pieces, remembers where each lies, and compares the referee with the model."""

    def __init__(self, room: Room, seating: Seating, chance: Chance, model: Model, secrets: KnownSecrets) -> None:
        self.room, self.seating, self.chance, self.secrets = room, seating, chance, secrets
        self.model = model
        self.history: list[Model] = []  # as it stood before each move that an undo can take back
        self.lying = dict(model.homes)  # a card that is not here is in a hand
        self.blind: set[Place] = set()  # readers that they know to be of no use
        self.ghosts: dict[Place, Card] = {}
        self.seen: set[Card] = set()
        self.last_ruled: Card | None = None
        self.thrown: dict[int, int] = {}  # the companion's numbers, by how many rolls came before
        self.certain_fouls: list[str] = []
        self.possible_fouls: list[str] = []
        self.has_tray, self.has_track = YELLOWS[0] in seating.wired, "track-1" in seating.wired
        self._beat_ms = chance.choice(BEATS_MS)

    def happens(self, share: float) -> bool:
        """Return True this share of the time."""
        return self.chance.random() < share

    def senses(self, place: Place | None) -> bool:
        return place in self.seating.wired and place not in self.blind

    @property
    def all_is_sensed(self) -> bool:
        return self.has_tray and not self.blind

    def cards_at(self, place: Place) -> list[Card]:
        return [card for card, where in self.lying.items() if where == place]

    def empty_slots(self) -> list[Place]:
        taken = set(self.lying.values())
        return [place for place in SLOTS if place not in taken]

    def do(self, line: str, pace_ms: int | None = None) -> None:
        self.room.do(line, self._beat_ms if pace_ms is None else pace_ms)

    def lift(self, card: Card, pace_ms: int | None = None) -> None:
        self.lying.pop(card, None)
        self.do(f"lift {card}", pace_ms)

    def tap(self, card: Card, pace_ms: int | None = None) -> None:
        self.lying.pop(card, None)
        self.do(f"tap {card}", LONG_TAP_MS if card == self.ghosts.get(PAD) else pace_ms)

    def put(self, card: Card, place: Place, pace_ms: int | None = None) -> None:
        self.lying[card] = place
        self.note_if_seen(card)
        self.do(f"put {card} {place}", pace_ms)

    def pass_over(self, card: Card, place: Place, pace_ms: int) -> None:
        """Put a card on a place without counting her as set down there."""
        self.lying[card] = place
        self.do(f"put {card} {place}", pace_ms)

    def put_home(self, card: Card, pace_ms: int | None = None) -> None:
        if self.lying.get(card) != self.model.homes[card]:
            self.put(card, self.model.homes[card], pace_ms)

    def note_if_seen(self, card: Card) -> None:
        """Note that a female has been set down, if a reader can see her where she lies."""
        place = self.lying.get(card, PAD)
        if card in FEMALES and place != PAD and self.senses(place) and len(self.cards_at(place)) == 1:
            self.secrets.set_down(FEMALES[card], self.room.now_ms)

    def begin_move(self) -> None:
        self.history.append(self.model.copy())

    def expect(self, rulings: Sequence[Ruling] = (), patience_ms: int = NOTICED_MS) -> None:
        """Check that the referee gives just these rulings, and that its state and screens agree with the model."""
        self.secrets.foresee(self.model)
        self.room.compare_rulings(rulings, self.model.state(), REPORTED_MS if self.blind else patience_ms)
        self.room.compare_screens(SeatsToName(self.model))
        self.secrets.follow(self.model)

    def check_fouls(self) -> None:
        """Check the fouls that were called since the last check against those that were made."""
        self.room.compare_fouls(self.certain_fouls, self.possible_fouls)
        self.certain_fouls, self.possible_fouls = [], []
