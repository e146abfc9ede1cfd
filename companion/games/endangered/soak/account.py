"""Where every card and pawn really is."""

from copy import copy
from dataclasses import dataclass, field, replace

from companion.contract.game import Chance
from companion.contract.names import Card, Seat
from companion.games.endangered.soak.box import DECKS, EQUIPMENT, REMEDY, SIX, WILDS, Box


@dataclass
class Player:
    seat: Seat
    animal: str
    wants: dict[str, list[str]]  # the checklist, by deck
    square: int
    cards: dict[str, list[Card]] = field(default_factory=lambda: {deck: [] for deck in DECKS})
    stage: str = "outer"
    misses: int = 0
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


class Account:
    def __init__(self, box: Box, players: int, chance: Chance) -> None:
        self.box = box
        self.players = [
            Player(seat, animal, {deck: chance.sample(box.pamphlets[animal][deck], SIX) for deck in DECKS}, box.start)
            for seat, animal in enumerate(chance.sample(list(box.pamphlets), players), 1)
        ]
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

    @property
    def mover(self) -> Player:
        return self.players[self.turn - 1]

    @property
    def is_last_of_the_round(self) -> bool:
        """Those who are left to play would all miss their turn."""
        return all(player.misses for player in self.players[self.turn :])

    @property
    def is_over(self) -> bool:
        return bool(self.winner) or self.out_of_time

    @property
    def winners(self) -> list[Seat]:
        if self.winner:
            return [self.winner]
        most = max(map(self.collected, self.players))
        return [player.seat for player in self.players if self.collected(player) == most]

    def round_from(self, seat: Seat) -> list[Player]:
        return self.players[seat - 1 :] + self.players[: seat - 1]

    def company(self) -> list[Player]:
        """E17, E18: those whom the mover deals with, from the mover round to the left."""
        deck = self.mover.deck
        return [player for player in self.round_from(self.turn) if player.deck == deck and player.stage != "waiting"]

    def lacking(self, player: Player, deck: str) -> list[str]:
        """The ticked kinds that they do not hold, WILDs apart."""
        held = {self.box.kind[card] for card in player.cards[deck]}
        return [kind for kind in player.wants[deck] if kind not in held]

    def of_kind(self, cards: list[Card], kind: str) -> list[Card]:
        return [card for card in cards if self.box.kind[card] == kind]

    def has_six(self, player: Player, deck: str) -> bool:
        return len(self.lacking(player, deck)) <= len(self.of_kind(player.cards[deck], WILDS[deck]))

    def collected(self, player: Player) -> int:
        """E23, by the cards that they really hold."""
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

    def copy(self) -> "Account":
        twin = copy(self)
        twin.players = [replace(player, cards=_copied(player.cards)) for player in self.players]
        twin.piles, twin.discards, twin.untold = map(_copied, (self.piles, self.discards, self.untold))
        return twin

    def go_back_to(self, earlier: "Account") -> None:
        vars(self).update(vars(earlier))


def _copied(cards: dict[str, list[Card]]) -> dict[str, list[Card]]:
    return {deck: list(held) for deck, held in cards.items()}
