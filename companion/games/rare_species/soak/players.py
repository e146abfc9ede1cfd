"""The players of one game, from the deal to the result."""

from companion.contract.game import Chance
from companion.contract.names import PAD, Card
from companion.contract.pack import Pack
from companion.contract.soak import Room, Seating
from companion.games.rare_species.soak import fumbling, meddling, moves, seats
from companion.games.rare_species.soak.expectations import RESULTS, KnownSecrets, title_of
from companion.games.rare_species.soak.model import TWELVE, deal
from companion.games.rare_species.soak.reader_faults import ReaderFaults
from companion.games.rare_species.soak.table import PLAINLY_MS, SoakTable

CLUMSINESS = (0.04, 0.08, 0.2)  # a table's chance of going wrong, at each point where it can
TIMED = 0.5  # of the games that are short or have seats changing, and are not played by the book
SEATS_CHANGE = 0.12  # before a roll, where they do
LATEST_TIME_UP = 20  # turns
RESULT_WITHIN_S = 30  # the last verdict and the last pair's fact come first


class RareSpeciesPlayers:
    """Players who play one game, by the book or clumsily."""

    def __init__(self, pack: Pack, seating: Seating, chance: Chance) -> None:
        males, females = chance.sample(TWELVE, len(TWELVE)), chance.sample(TWELVE, len(TWELVE))
        short = "six-species" in seating.house
        if short:
            males = males[: len(males) // 2]
            females = [species for species in females if species in males]
        timed = (short or seating.come_and_go) and not seating.proper and chance.random() < TIMED
        self._time_up_turn = chance.choice(range(LATEST_TIME_UP)) if timed else None
        self.settings = [f"males {' '.join(map(str, males))}", f"females {' '.join(map(str, females))}"]
        self.secrets = KnownSecrets(pack)
        self.tally: dict[str, int] = {}
        self._seating, self._chance = seating, chance
        self._dealt = deal(males, females, seating.players, seating.house)
        self._clumsiness = 0 if seating.proper else chance.choice(CLUMSINESS)
        self._table: SoakTable | None = None

    @property
    def turns(self) -> int:
        return self._table.model.turns if self._table else 0

    def play(self, room: Room) -> None:
        table = self._table = SoakTable(room, self._seating, self._chance, self._dealt, self.secrets)
        faults = None if self._seating.proper else ReaderFaults(table)
        table.do("start", PLAINLY_MS)
        table.expect()
        while table.model.step != "over":
            if table.model.turns == self._time_up_turn and not table.model.last_round:
                _call_time_up(table)
            if faults:
                faults.before_a_move()
            if self._seating.come_and_go and table.model.step == "roll" and table.happens(SEATS_CHANGE):
                if faults:
                    faults.await_report()
                seats.change_seats(table)
            elif faults and self._goes_wrong(table):
                faults.await_report()
                room.wait(PLAINLY_MS)  # so that the last move's cards have settled
                table.chance.choice(meddling.ways_to_meddle(table))(table)
            else:
                self._move(table)
            table.check_fouls()
        room.wait(PLAINLY_MS)
        _read_the_result(table)
        table.check_fouls()

    def _goes_wrong(self, table: SoakTable) -> bool:
        """Return whether they slip now. With the pad broken they take care, since claims are all that they have."""
        return PAD not in table.blind and table.model.step != "over" and table.happens(self._clumsiness)

    def _move(self, table: SoakTable) -> None:
        match table.model.step:
            case "roll":
                moves.roll(table)
            case "try":
                self._put_away(table, self._try(table))
            case "release":
                self._put_away(table, moves.release(table))

    def _try(self, table: SoakTable) -> Card:
        card = moves.pick(table)
        way = table.chance.choice(fumbling.ways_to_try(table, card)) if self._goes_wrong(table) else moves.make_try
        way(table, card)
        return card

    def _put_away(self, table: SoakTable, card: Card) -> None:
        is_away = table.lying.get(card) == table.model.homes[card]
        if not is_away and self._goes_wrong(table):
            table.chance.choice(fumbling.ways_to_put_away(table, card))(table, card)
        else:
            moves.put_away(table, card)


def _read_the_result(table: SoakTable) -> None:
    """Wait for the screen that gives the result, and check it."""
    room = table.room
    for _ in range(RESULT_WITHIN_S):
        table.expect()
        if title_of(room.screen) in RESULTS:
            room.compare_result(table.model.winners, table.model.points)
            return
        room.wait(PLAINLY_MS)
    room.dispute("The game is over, and the screen does not say who won.")


def _call_time_up(table: SoakTable) -> None:
    """Make this round the last, in the history too, since no undo gives the time back."""
    for model in (table.model, *table.history):
        model.last_round = True
    table.do("time-up")
