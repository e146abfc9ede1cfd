"""What every part of a game needs, and the two things that are done with cards all the time."""

from collections.abc import Sequence
from dataclasses import dataclass

from companion.contract.game import Chance
from companion.contract.names import Card
from companion.games.endangered.soak import tactics
from companion.games.endangered.soak.account import Account, Player
from companion.games.endangered.soak.onlooker import How, Move, Onlooker


@dataclass(frozen=True)
class Habits:
    """A number is a share of the chances to do it."""

    overlooks: float = 0.1  # a top discard worth taking, or for one move a claim worth making
    whims: float = 0  # a card is chosen for no good reason
    false_claims: float = 0
    early_shuffles: float = 0  # before the pile has run out
    shuffles_at_once: bool = False  # as the last card is drawn, and not when the next is needed
    leaves_the_top: bool = False  # that discard stays out of a shuffle


@dataclass(frozen=True)
class Table:
    account: Account
    onlooker: Onlooker
    chance: Chance
    habits: Habits
    pass_enter: bool
    free_board: bool = False

    def happens(self, share: float) -> bool:
        return share > 0 and self.chance.random() < share

    def least_wanted(self, player: Player) -> list[Card]:
        if self.happens(self.habits.whims):
            return self.chance.sample(player.hand, len(player.hand))
        return tactics.worst_first(self.account, player)

    def draw(self, player: Player, count: int, rule: str, step: str = "draw") -> list[Card]:
        """Only the first card is drawn in that step, unless it is the deal."""
        account, deck, drawn = self.account, player.deck, []
        for _ in range(count):
            self.onlooker.due(step, player.seat)
            if not account.piles[deck] or self.happens(self.habits.early_shuffles):
                self._shuffle(deck)
            drawn.append(card := account.piles[deck].pop())
            betrays = account.betrays_a_shuffle(card, deck)
            self.onlooker.ruled(player.seat, *["E8"] * betrays)
            self.move(Move(How.DRAWN, card, deck, taker=player.seat), rule)
            if betrays:
                account.own_up_to_a_shuffle(deck)
            if self.habits.shuffles_at_once and not account.piles[deck]:
                self._shuffle(deck)
            step = "deal" if step == "deal" else "draw"
        return drawn

    def discard(self, cards: Sequence[Card], rule: str, step: str = "discard") -> None:
        mover = self.account.mover
        for card in cards:
            self.onlooker.due(step, mover.seat)
            self.move(Move(How.DISCARDED, card, mover.deck, giver=mover.seat), rule)

    def discard_for(self, fresh: Sequence[Card], rule: str) -> None:
        """As many as have just come into the mover's hand, new or old."""
        mover = self.account.mover
        unwanted = self.least_wanted(mover)[: len(fresh)]
        moves = [Move(How.DISCARDED, card, mover.deck, giver=mover.seat) for card in fresh]
        if set(unwanted) == set(fresh) and self.onlooker.thrown_back(moves):
            self.onlooker.ruled(mover.seat, rule)
            for move in moves:
                self.carry(move)
        else:
            self.discard(unwanted[::-1], rule)

    def move(self, move: Move, rule: str) -> None:
        self.show(move, rule)
        self.carry(move)

    def show(self, move: Move, rule: str) -> None:
        self.onlooker.ruled(move.seat, *[rule] * bool(rule))
        self.onlooker.moved(move)

    def carry(self, move: Move) -> None:
        players, discards = self.account.players, self.account.discards[move.deck]
        if move.giver:
            players[move.giver - 1].cards[move.deck].remove(move.card)
        elif move.how is not How.DRAWN:
            discards.remove(move.card)
            self.account.left_out -= {move.card}
        (players[move.taker - 1].cards[move.deck] if move.taker else discards).append(move.card)

    def _shuffle(self, deck: str) -> None:
        if self.account.discards[deck]:
            self.onlooker.shuffled(early=bool(self.account.piles[deck]))
            self.account.shuffle(deck, self.chance, self.habits.leaves_the_top)
