"""One table of players at the companion, from the pamphlets to the winning claim."""

from collections import Counter

from companion.contract.events import Ruling
from companion.contract.game import Chance
from companion.contract.pack import Pack
from companion.contract.soak import Room, Seating
from companion.games.endangered.soak import playing
from companion.games.endangered.soak.card_observer import CardObserver
from companion.games.endangered.soak.claim_observer import ClaimObserver
from companion.games.endangered.soak.model import DECKS, SIX, Box, Model
from companion.games.endangered.soak.screens import RESULTS, Secrecy, SetUp, title_of
from companion.games.endangered.soak.table import Habits, Table
from companion.games.endangered.soak.users import Users

CLUMSINESS = (0.02, 0.04, 0.08)  # a table's chance of going wrong, at each point where it can
MISSING_SHARE = 0.5  # of the tables that do not play properly
MISSED_TAPS = 1 / 20
PAPER_SHARE = 0.5  # of the checklists
TIMED_SHARE = 0.2  # of the games
LAST_BELL_TURN = 50
SAVED_MS = 5000  # how long the result is shown, and then each winner's animal
WHIMS = 0.03
SEAT_CHANGES = 0.1
FALSE_CLAIMS = 0.01
EARLY_SHUFFLES = 0.003  # only where taps are missed too, since after either the referee cannot be held to every card


class EndangeredPlayers:
    def __init__(self, pack: Pack, seating: Seating, chance: Chance) -> None:
        self._seating, self._chance = seating, chance
        self._model = Model(Box(pack), seating.players, chance)
        self._misses_taps = not seating.proper and chance.random() < MISSING_SHARE
        self.secrets = Secrecy(pack)
        self.tally: Counter[str] = Counter({f"games_{seating.way}": 1, "games_missing_taps": int(self._misses_taps)})
        self.settings = ["undealt"]
        for player in self._model.players:
            player.on_paper = DECKS if chance.random() < PAPER_SHARE else ()
            kinds = " ".join(kind for deck in DECKS for kind in player.wants[deck])
            keeping = f"paper {player.seat}" if player.on_paper else f"checklist {player.seat} {kinds}"
            self.settings += [f"animal {player.seat} {player.animal}", keeping]

    @property
    def turns(self) -> int:
        return self._model.turns + self._model.is_over

    def play(self, room: Room) -> None:
        model, seating, chance = self._model, self._seating, self._chance
        users = Users(room, seating, chance, model, self.secrets, self.tally)
        users.clumsiness = 0 if seating.proper else chance.choice(CLUMSINESS)
        users.misses = MISSED_TAPS * self._misses_taps
        users.bell_turn = chance.choice(range(LAST_BELL_TURN)) if users.happens(TIMED_SHARE) else None
        users.press("start")
        room.compare_screens(SetUp())
        sealed = [Ruling("E2", player.seat) for player in model.players if not player.on_paper]
        observer = (ClaimObserver if seating.way == "claims" else CardObserver)(users, sealed)
        habits = Habits(
            whims=WHIMS,
            false_claims=FALSE_CLAIMS,
            early_shuffles=EARLY_SHUFFLES * self._misses_taps,
            seat_changes=SEAT_CHANGES * seating.come_and_go,
            shuffles_at_once=users.happens(0.5),
            leaves_the_top=users.happens(0.3),
        )
        playing.play(Table(model, observer, chance, habits, "pass-enter" in seating.house, seating.way == "free"))
        if not model.is_over:
            raise RuntimeError(f"Nobody has won after {model.turns} turns.")
        observer.due("over", model.winners[0] if model.winners else model.turn)
        _read_the_result(users)


def _read_the_result(users: Users) -> None:
    """Check the result. Unless time ran out, only the winner's cards are counted."""
    model, room = users.model, users.room
    users.let_a_notice_pass()
    if title_of(room.screen) not in RESULTS:
        room.dispute("The game is over, and the screen does not say who won.")
    room.wait(SAVED_MS * (len(model.winners) + 1))
    room.compare_screens(users.seats)
    claimed = [SIX * len(DECKS) if player.seat == model.winner else None for player in model.players]
    room.compare_result(model.winners, claimed if model.winner or model.stopped else users.seats.points)
