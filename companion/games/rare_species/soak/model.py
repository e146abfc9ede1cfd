"""The players' own model of a game: whose turn it is, and where every piece belongs."""

from collections.abc import Collection
from dataclasses import dataclass, replace

from companion.contract.events import Ruling
from companion.contract.names import Card, Place, Seat

SPACES = 12
TWELVE = range(1, SPACES + 1)
YELLOWS = tuple(f"yellow-{number}" for number in TWELVE)
GREENS = tuple(f"green-{number}" for number in TWELVE)
CAGES = {seat: tuple(f"cage-{seat}-{number}" for number in (1, 2, 3)) for seat in (1, 2, 3, 4)}
OWNERS = {place: seat for seat, places in CAGES.items() for place in places}
FEMALES = {f"female-{species}": species for species in TWELVE}
PARK: Place = "park"


def mate(female: Card) -> Card:
    """Return a female's male."""
    return female.removeprefix("fe")


@dataclass
class Model:
    """One game as the players know it. Each method that makes a move returns the rulings that it should get."""

    males: tuple[int, ...]
    house: tuple[str, ...]
    homes: dict[Card, Place]
    pawns: list[int | None]
    parked: dict[int, Seat]  # by species
    starters: int  # how many began the game
    sitting_out: frozenset[Seat] = frozenset()
    gone: frozenset[Seat] = frozenset()
    turn: Seat = 1
    step: str = "roll"
    turns: int = 0
    rolls: int = 0
    last_round: bool = False
    last_rulings: tuple[Ruling, ...] = ()
    last_zone: tuple[Place, ...] = ()  # where the female of the last ruling goes

    def copy(self) -> "Model":
        return replace(self, homes=dict(self.homes), pawns=list(self.pawns), parked=dict(self.parked))

    @property
    def pawn(self) -> Card:
        return f"pawn-{self.turn}"

    @property
    def sought(self) -> int | None:
        space = self.pawns[self.turn - 1]
        return self.males[space - 1] if space and self.step == "try" else None

    @property
    def seats(self) -> range:
        return range(1, len(self.pawns) + 1)

    @property
    def playing(self) -> list[Seat]:
        return [seat for seat in self.seats if seat not in self.sitting_out | self.gone]

    @property
    def points(self) -> tuple[int, ...]:
        return tuple(list(self.parked.values()).count(seat) for seat in self.seats)

    @property
    def winners(self) -> tuple[Seat, ...]:
        """The winners, once it is over. Caged females break a tie, and any are left only when time is up."""
        rivals = [seat for seat in self.seats if seat not in self.gone and self.step == "over"]
        scores = {seat: (self.points[seat - 1], -len(self.free(CAGES[seat]))) for seat in rivals}
        return tuple(seat for seat in rivals if scores[seat] == max(scores.values()))

    def corner(self, seat: Seat) -> Place:
        return f"corner-{space_before_corner(seat, self.starters, self.house) // 3 + 1}"

    def standing(self, seat: Seat) -> Place:
        """Return a pawn's corner, or the square of the male beside it."""
        space = self.pawns[seat - 1]
        return GREENS[space - 1] if space else self.corner(seat)

    def females(self) -> list[Card]:
        return [card for card in FEMALES if self.homes.get(card, PARK) != PARK]

    def owner(self, card: Card) -> Seat | None:
        return OWNERS.get(self.homes[card])

    def own(self) -> list[Card]:
        return [card for card in FEMALES if self.homes.get(card) in CAGES[self.turn]]

    def is_full(self) -> bool:
        return not self.free(CAGES[self.turn])

    def free(self, places: tuple[Place, ...]) -> list[Place]:
        taken = set(self.homes.values())
        return [place for place in places if place not in taken]

    def landing(self, number: int) -> tuple[int, bool]:
        """Return where this roll ends, and whether another pawn was in the way."""
        start = self.pawns[self.turn - 1] or space_before_corner(self.turn, self.starters, self.house)
        live, skipping = self._live(), "skip-occupied" in self.house
        space = walk(start, number, live, self._held(), skipping)
        return space, not skipping and space != walk(start, number, live, (), False)

    def roll(self, number: int) -> list[Ruling]:
        space, blocked = self.landing(number)
        self.pawns[self.turn - 1], self.homes[self.pawn] = space, f"track-{space}"
        self.step, self.rolls = "try", self.rolls + 1
        return self._ruled(*(Ruling(rule, self.turn) for rule in (["R4", "R5"] if blocked else ["R4"])))

    def turn_over(self, card: Card, cage: Place | None) -> list[Ruling]:
        """Make a try. The cage is where the female goes if she is won."""
        owner = self.owner(card)
        if FEMALES[card] != self.sought:
            self.last_zone = CAGES[owner] if owner else YELLOWS
            return self.miss("R9" if owner is None else "R11" if owner == self.turn else "R13")
        if owner == self.turn or (owner and "steal-pairs-at-once" in self.house):
            self.homes[card] = self.homes[mate(card)] = PARK
            self.parked[FEMALES[card]] = self.turn
        else:
            assert cage, "with full cages they try only their own"
            self.homes[card], self.last_zone = cage, CAGES[self.turn]
        return self._last_move("R8" if owner is None else "R10" if owner == self.turn else "R12")

    def miss(self, rule: str) -> list[Ruling]:
        if rule == "R13" and self.own():
            self.step = "release"
            return self._ruled(Ruling(rule, self.turn))
        return self._last_move(rule)

    def release(self, card: Card, yellow: Place) -> list[Ruling]:
        self.homes[card], self.last_zone = yellow, YELLOWS
        return self._last_move("R14")

    def change_seats(self, choice: str, seat: Seat, yellows: list[Place]) -> list[Ruling]:
        """Make one of the changes T3 to T6. A leaver's females go to these free squares."""
        rule = {"sit-out": "T3", "sit-in": "T4", "drop-out": "T5", "join": "T6"}[choice]
        mover = self.turn
        self.pawns += [None] * (choice == "join")
        self.sitting_out = self.sitting_out | {seat} if choice == "sit-out" else self.sitting_out - {seat}
        track = f"track-{self.pawns[seat - 1]}"
        is_back = choice == "sit-in" and self.pawns[seat - 1] and track not in self.homes.values()
        self.homes[f"pawn-{seat}"] = track if is_back else self.corner(seat)
        if choice == "drop-out":
            self.gone |= {seat}
            self.homes |= dict(
                zip([card for card in self.females() if self.owner(card) == seat], yellows, strict=False)
            )
        if not self.playing:
            self.step = "over"
            return self._ruled(Ruling(rule, seat), Ruling("R17"))
        is_stuck = self.turn in self.playing and self._live().issubset(self._held())
        passed = self._pass_the_die() if is_stuck or self.turn not in self.playing else []
        return self._ruled(Ruling(rule, seat), *[Ruling("R6", mover)] * is_stuck, *passed)

    def state(self) -> dict[str, object]:
        """Return the `state` that a table script's record should have."""
        cages: list[list[int]] = [[] for _ in self.seats]
        pairs: list[list[int]] = [[] for _ in self.seats]
        for card, species in FEMALES.items():
            if seat := self.parked.get(species):
                pairs[seat - 1].append(species)
            elif seat := OWNERS.get(self.homes.get(card, PARK)):
                cages[seat - 1].append(species)
        return {
            "turn": None if self.step == "over" else self.turn,
            "step": self.step,
            "winners": list(self.winners),
            "pawns": self.pawns,
            "cages": cages,
            "pairs": pairs,
            "away": sorted(self.sitting_out | self.gone),
        }

    def _ruled(self, *rulings: Ruling) -> list[Ruling]:
        self.last_rulings = rulings
        return list(rulings)

    def _last_move(self, rule: str) -> list[Ruling]:
        """Give the mover this ruling, and end the turn."""
        return self._ruled(Ruling(rule, self.turn), *self._end_turn())

    def _end_turn(self) -> list[Ruling]:
        self.turns += 1
        if not self._live():
            self.step = "over"
            return [Ruling("R17")]
        self.step = "roll"
        return self._pass_the_die()

    def _pass_the_die(self) -> list[Ruling]:
        missed: list[Ruling] = []
        while True:
            if self.last_round and self.turn >= self.playing[-1]:
                self.step = "over"
                return [*missed, Ruling("R18")]
            self.turn = self.turn % len(self.pawns) + 1
            while self.turn not in self.playing:
                self.turn = self.turn % len(self.pawns) + 1
            if not self._live().issubset(self._held()):
                return missed
            missed.append(Ruling("R6", self.turn))

    def _live(self) -> set[int]:
        return {space for space, species in enumerate(self.males, 1) if species not in self.parked}

    def _held(self) -> list[int | None]:
        """Return the spaces that other pawns stand on. One that has been lifted is on its corner."""
        others = (seat for seat in self.seats if seat != self.turn)
        return [self.pawns[seat - 1] for seat in others if self.homes[f"pawn-{seat}"] != self.corner(seat)]


def deal(males: list[int], females: list[int], players: int, house: tuple[str, ...]) -> Model:
    """Return a new game, with the cards laid out in this order."""
    homes = {f"male-{species}": place for species, place in zip(males, GREENS, strict=False)}
    homes |= {f"female-{species}": place for species, place in zip(females, YELLOWS, strict=False)}
    model = Model(tuple(males), house, homes, [None] * players, {}, players)
    homes |= {f"pawn-{seat}": model.corner(seat) for seat in model.seats}
    return model


def space_before_corner(seat: int, starters: int, house: Collection[str]) -> int:
    """Return the space from which a seat's first roll is counted. One who joins takes the first corner that is free."""
    return 0 if "one-corner" in house else ((0, 6, 3, 9) if starters <= 2 else (0, 3, 6, 9))[seat - 1]


def walk(start: int, number: int, live: Collection[int], held: Collection[int | None], skip_held: bool) -> int:
    """Return where a pawn ends, by counting a space at a time as a player does."""
    space = start
    while number:
        space = space % SPACES + 1
        number -= space in live and not (skip_held and space in held)
    while space in held or space not in live:
        space = space % SPACES + 1
    return space
