"""The players' own model of a game, and what each would like to do. They mind only their own checklists."""

from copy import copy
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from companion.contract.game import Chance
from companion.contract.names import Card, Seat
from companion.contract.pack import Pack

EQUIPMENT, REMEDY = DECKS = ("equipment", "remedy")
WILDS = {deck: f"wild-{deck}" for deck in DECKS}
SIX = 6


class Square(NamedTuple):
    does: str
    value: str = ""
    reader: str | None = None


class Box:
    """What comes out of the box, read from the pack's own rows."""

    def __init__(self, pack: Pack) -> None:
        self.decks: dict[str, list[Card]] = {deck: [] for deck in DECKS}
        self.kind: dict[Card, str] = {}
        for row in pack.tables["cards"]:
            cards = [f"{row.need('id')}-{copy}" for copy in range(1, int(row.need("copies")) + 1)]
            self.decks[row.need("deck")] += cards
            self.kind |= dict.fromkeys(cards, row.need("id"))
        self.tracks: dict[str, list[Square]] = {deck: [] for deck in DECKS}
        for row in pack.tables["squares"]:
            square = Square(row.need("square"), row.cells.get("value", ""), row.cells.get("reader") or None)
            self.tracks[EQUIPMENT if row.need("track") == "outer" else REMEDY].append(square)
        self.pamphlets = {
            row.need("id"): {EQUIPMENT: row.need("equipment").split(), REMEDY: row.need("remedies").split()}
            for row in pack.tables["pamphlets"]
        }
        self.names = {row.need("id"): row.need("name") for row in pack.tables["cards"]}
        self.equipment = {self.kind[card] for card in self.decks[EQUIPMENT]} - {WILDS[EQUIPMENT]}
        self.at_stake = {square.value for square in self.tracks[REMEDY] if square.does == "lose"} | {WILDS[EQUIPMENT]}
        outer = list(enumerate(self.tracks[EQUIPMENT], 1))
        self.start = next(number for number, square in outer if square.does == "start")
        self.enters = {number: int(square.value) for number, square in outer if square.does == "enter"}

    def ahead(self, deck: str, square: int, steps: int) -> int:
        return (square - 1 + steps) % len(self.tracks[deck]) + 1

    def nearest_enter(self, square: int) -> int:
        """Return the nearest ENTER (E21), looking one square further each time, forward first."""
        reach = range(len(self.tracks[EQUIPMENT]))
        around = (self.ahead(EQUIPMENT, square, way * steps) for steps in reach for way in (1, -1))
        return next(number for number in around if number in self.enters)


@dataclass
class Player:
    seat: Seat
    animal: str
    wants: dict[str, list[str]]  # the checklist, by deck
    square: int
    cards: dict[str, list[Card]] = field(default_factory=lambda: {deck: [] for deck in DECKS})
    stage: str = "outer"
    misses: int = 0
    away: str = ""  # or `sitting-out`, or `gone`
    on_paper: tuple[str, ...] = ()  # the decks whose half of the checklist the companion has not been shown

    @property
    def deck(self) -> str:
        return REMEDY if self.stage == "inner" else EQUIPMENT

    @property
    def hand(self) -> list[Card]:
        return self.cards[self.deck]

    @property
    def aside(self) -> list[Card]:
        return self.cards[EQUIPMENT if self.stage == "inner" else REMEDY]


class Model:
    """Where every card and pawn really is."""

    def __init__(self, box: Box, players: int, chance: Chance) -> None:
        self.box = box
        self.players: list[Player] = []
        for animal in chance.sample(list(box.pamphlets), players):
            self._seat(animal, chance)
        self.piles = {deck: chance.sample(cards, len(cards)) for deck, cards in box.decks.items()}
        self.discards: dict[str, list[Card]] = {deck: [] for deck in DECKS}
        # E8: a companion learns of a shuffle only when a card that it saw discarded is drawn.
        self.untold: dict[str, list[Card]] = {}  # shuffled in since it last learned of one, in their old order
        self.left_out: frozenset[Card] = frozenset()  # among the discards when it did, so it has lost track of them
        self.turn: Seat = 1
        self.last_mover: Seat = 1
        self.newsmaker: Seat | None = None  # who moved or claimed last
        self.skipped: tuple[Seat, ...] = ()  # who missed a turn just before this one
        self.turns = 0
        self.rolls = 1  # that the mover still has
        self.may_take = True  # the top discard, in place of the next roll
        self.winner: Seat | None = None  # by a claim
        self.out_of_time = False  # E23: the last round has been played
        self.stopped = False  # T5: too few players are left

    def seat_newcomer(self, chance: Chance) -> Player:
        taken = [player.animal for player in self.players]
        return self._seat(chance.choice([animal for animal in self.box.pamphlets if animal not in taken]), chance)

    def _seat(self, animal: str, chance: Chance) -> Player:
        wants = {deck: chance.sample(self.box.pamphlets[animal][deck], SIX) for deck in DECKS}
        self.players.append(Player(len(self.players) + 1, animal, wants, self.box.start))
        return self.players[-1]

    @property
    def playing(self) -> list[Player]:
        return [player for player in self.players if not player.away]

    @property
    def in_the_game(self) -> list[Player]:
        return [player for player in self.players if player.away != "gone"]

    @property
    def mover(self) -> Player:
        return self.players[self.turn - 1]

    @property
    def is_last_of_the_round(self) -> bool:
        """Whether all who are left to play would miss their turn."""
        return all(player.misses or player.away for player in self.players[self.turn :])

    @property
    def is_over(self) -> bool:
        return bool(self.winner) or self.out_of_time or self.stopped

    @property
    def winners(self) -> list[Seat]:
        if self.winner or self.stopped:
            return [self.winner] if self.winner else []
        most = max(map(self.collected, self.in_the_game))
        return [player.seat for player in self.in_the_game if self.collected(player) == most]

    def round_from(self, seat: Seat) -> list[Player]:
        """Return those who are playing, from this seat round to the left."""
        return [player for player in self.players[seat - 1 :] + self.players[: seat - 1] if not player.away]

    def company(self) -> list[Player]:
        """Return those whom the mover deals with (E17, E18), from the mover round to the left."""
        there = [player for player in self.round_from(self.turn) if player.hand or player is self.mover]
        return [player for player in there if player.deck == self.mover.deck and player.stage != "waiting"]

    def lacking(self, player: Player, deck: str) -> list[str]:
        """Return the ticked kinds that a player does not hold, WILDs apart."""
        held = {self.box.kind[card] for card in player.cards[deck]}
        return [kind for kind in player.wants[deck] if kind not in held]

    def of_kind(self, cards: list[Card], kind: str) -> list[Card]:
        return [card for card in cards if self.box.kind[card] == kind]

    def has_six(self, player: Player, deck: str) -> bool:
        return len(self.lacking(player, deck)) <= len(self.of_kind(player.cards[deck], WILDS[deck]))

    def collected(self, player: Player) -> int:
        """Return a player's count (E23), by the cards that they really hold. A leaver keeps what it proved (T5)."""
        if player.away == "gone":
            return SIX * (player.stage in ("waiting", "inner"))
        wilds = {deck: len(self.of_kind(player.cards[deck], WILDS[deck])) for deck in DECKS}
        return sum(SIX - len(self.lacking(player, deck)) + wilds[deck] for deck in DECKS)

    def shuffle(self, deck: str, chance: Chance, leaves_the_top: bool) -> None:
        count = len(self.discards[deck]) - leaves_the_top
        taken, self.discards[deck] = self.discards[deck][:count], self.discards[deck][count:]
        self.piles[deck] = chance.sample(self.piles[deck] + taken, len(self.piles[deck]) + count)
        self.untold.setdefault(deck, []).extend(card for card in taken if card not in self.left_out)
        self.left_out = self.left_out.difference(taken)

    def has_shuffled(self, deck: str) -> bool:
        return deck in self.untold

    def betrays_a_shuffle(self, card: Card, deck: str) -> bool:
        return card in self.untold.get(deck, ())

    def own_up_to_a_shuffle(self, deck: str) -> None:
        self.untold[deck], self.left_out = [], self.left_out.union(self.discards[deck])

    def copy(self) -> "Model":
        twin = copy(self)
        twin.players = [replace(player, cards=_copied(player.cards)) for player in self.players]
        twin.piles, twin.discards, twin.untold = map(_copied, (self.piles, self.discards, self.untold))
        return twin

    def go_back_to(self, earlier: "Model") -> None:
        vars(self).update(vars(earlier))


def _copied(cards: dict[str, list[Card]]) -> dict[str, list[Card]]:
    return {deck: list(held) for deck, held in cards.items()}


def spares(model: Model, player: Player) -> list[Card]:
    """Return the cards that are of no use to a player: those not ticked, and second copies."""
    wanted, spare = set(player.wants[player.deck]), []
    for card in player.hand:
        if (kind := model.box.kind[card]) in wanted:
            wanted.remove(kind)
        elif kind != WILDS[player.deck]:
            spare.append(card)
    return spare


def worst_first(model: Model, player: Player) -> list[Card]:
    """Sort a hand by how little it is wanted. Of equals the newest is first, so a useless draw goes straight back."""
    spare, wild = spares(model, player), WILDS[player.deck]
    newest_first = player.hand[::-1]
    return sorted(newest_first, key=lambda card: (card not in spare, model.box.kind[card] == wild))


def worth_taking(model: Model, player: Player, cards: list[Card]) -> list[Card]:
    """Return as many of these cards as would bring the hand nearer to its six."""
    lacking, useful = model.lacking(player, player.deck), []
    for card in cards:
        if (kind := model.box.kind[card]) in lacking:
            lacking.remove(kind)
            useful.append(card)
    wilds = model.of_kind(cards, WILDS[player.deck])
    return (wilds + useful)[: min(SIX, len(spares(model, player)))]
