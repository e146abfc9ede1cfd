"""What the table may see of a lesson: the last round, its result, and the animals that were saved."""

from dataclasses import dataclass

from companion.contract.game import Score
from companion.contract.names import Seat
from companion.games.endangered.memory import GestureState
from companion.games.endangered.pack import HAND, Deck, Pamphlet
from companion.games.endangered.rules.last_round import may_lack_hand
from companion.games.endangered.rules.state import SET_UP, State, Step, Way

ALL_CARDS = HAND * len(Deck)
TOLD_MS = 5000  # the result is shown this long, then each winner's fact, and then the result for good


@dataclass(frozen=True)
class Saved:
    seat: Seat
    picture: str
    fact: str


@dataclass(frozen=True)
class LessonView:
    first_turn: bool = False  # of a seat that is being taught
    last_round: bool = False
    tallying: Deck | None = None
    may_lack_hand: bool = False
    leaders: tuple[Seat, ...] = ()
    points: tuple[int, ...] = ()  # none until the last hand has been counted
    saved: Saved | None = None


NO_LESSON = LessonView()


def lesson_view(state: State, recent: GestureState, now_ms: int, teach: bool) -> LessonView:
    first_round = state.turns < (1 if state.way is Way.CLAIMS else len(state.players))
    told = -1 if recent.won_at_ms is None else (now_ms - recent.won_at_ms) // TOLD_MS - 1
    saved = saved_by_winners(state)
    return LessonView(
        first_turn=teach and first_round and state.task.step not in SET_UP,
        last_round=state.last_round,
        tallying=Deck(state.task.kind) if state.task.step is Step.TALLY else None,
        may_lack_hand=may_lack_hand(state),
        leaders=state.leaders,
        points=state.tallies if state.leaders else (),
        saved=saved[told] if told in range(len(saved)) else None,
    )


def saved_by_winners(state: State) -> list[Saved]:
    pamphlets: dict[Seat, Pamphlet | None] = {
        seat: state.pack.pamphlets.get(state.player(seat).animal or "") for seat in state.winners
    }
    return [Saved(seat, each.picture, each.fact) for seat, each in pamphlets.items() if each and each.fact]


def score(state: State) -> Score:
    """Return the cards that were counted. Unless time ran out, only the winner's were."""
    return Score(
        state.tallies if state.leaders else tuple(ALL_CARDS if seat == state.winner else None for seat in state.seats)
    )
