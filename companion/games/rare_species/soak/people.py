"""One table of people, from the deal to the last pair."""

from companion.contract.game import Chance
from companion.contract.names import PAD, Card
from companion.contract.pack import Pack
from companion.contract.soak import Room, Seating
from companion.games.rare_species.soak import fumbling, meddling, rolling, trying
from companion.games.rare_species.soak.account import TWELVE, deal
from companion.games.rare_species.soak.ailing import Ailments
from companion.games.rare_species.soak.party import PLAINLY_MS, Party
from companion.games.rare_species.soak.screens import RESULTS, title_of
from companion.games.rare_species.soak.secrecy import Secrecy

CLUMSINESS = (0.04, 0.08, 0.2)  # a table's chance of going wrong, at each point where it can
TIMED = 0.5  # of the short games that are not played by the book
LATEST_BELL = 20  # turns
RESULT_WITHIN_S = 30  # the last verdict and the last pair's fact come first


class RareSpeciesPlayers:
    def __init__(self, pack: Pack, seating: Seating, chance: Chance) -> None:
        males, females = chance.sample(TWELVE, len(TWELVE)), chance.sample(TWELVE, len(TWELVE))
        short = "six-species" in seating.house
        if short:
            males = males[: len(males) // 2]
            females = [species for species in females if species in males]
        timed = short and not seating.proper and chance.random() < TIMED
        self._bell_turn = chance.choice(range(LATEST_BELL)) if timed else None
        self.settings = [f"males {' '.join(map(str, males))}", f"females {' '.join(map(str, females))}"]
        self.secrets = Secrecy(pack)
        self.tally: dict[str, int] = {}
        self._seating, self._chance = seating, chance
        self._dealt = deal(males, females, seating.players, seating.house)
        self._clumsiness = 0 if seating.proper else chance.choice(CLUMSINESS)
        self._party: Party | None = None

    @property
    def turns(self) -> int:
        return self._party.account.turns if self._party else 0

    def play(self, room: Room) -> None:
        party = self._party = Party(room, self._seating, self._chance, self._dealt, self.secrets)
        ailments = None if self._seating.proper else Ailments(party)
        party.do("start", PLAINLY_MS)
        party.expect()
        while party.account.step != "over":
            if party.account.turns == self._bell_turn and not party.account.last_round:
                _hear_the_bell(party)
            if ailments:
                ailments.before_a_move()
            if ailments and self._goes_wrong(party):
                ailments.await_report()
                room.wait(PLAINLY_MS)  # so that the last move's cards have settled
                party.chance.choice(meddling.ways_to_meddle(party))(party)
            else:
                self._move(party)
            party.own_up()
        room.wait(PLAINLY_MS)
        _read_the_result(party)
        party.own_up()

    def _goes_wrong(self, party: Party) -> bool:
        """With the pad broken they take care, since claims are all that they have."""
        return PAD not in party.blind and party.account.step != "over" and party.happens(self._clumsiness)

    def _move(self, party: Party) -> None:
        match party.account.step:
            case "roll":
                rolling.roll(party)
            case "try":
                self._put_away(party, self._try(party))
            case "release":
                self._put_away(party, trying.release(party))

    def _try(self, party: Party) -> Card:
        card = trying.pick(party)
        way = party.chance.choice(fumbling.ways_to_try(party, card)) if self._goes_wrong(party) else trying.make_try
        way(party, card)
        return card

    def _put_away(self, party: Party, card: Card) -> None:
        is_away = party.lying.get(card) == party.account.homes[card]
        if not is_away and self._goes_wrong(party):
            party.chance.choice(fumbling.ways_to_put_away(party, card))(party, card)
        else:
            trying.put_away(party, card)


def _read_the_result(party: Party) -> None:
    room = party.room
    for _ in range(RESULT_WITHIN_S):
        party.expect()
        if title_of(room.screen) in RESULTS:
            room.compare_result(party.account.winners, party.account.points)
            return
        room.wait(PLAINLY_MS)
    room.dispute("The game is over, and the screen does not say who won.")


def _hear_the_bell(party: Party) -> None:
    """No undo gives the time back."""
    for account in (party.account, *party.history):
        account.last_round = True
    party.do("time-up")
