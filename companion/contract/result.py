"""A game's result."""

from dataclasses import dataclass
from enum import StrEnum

from companion.contract.names import Seat


class Ending(StrEnum):
    """How a game ended. Rules know only `FINISHED`, `TIME` and `STOPPED`. A result adds who ended it."""

    UNFINISHED = "unfinished"
    ABANDONED = "abandoned"  # unfinished, and put away by a kiosk because nobody was playing
    FINISHED = "finished"  # played out
    TIME = "time"  # the timer called the last round
    LAST_ROUND = "last-round"  # the teacher or the table called it
    STOPPED = "stopped"
    TEACHER = "teacher"  # stopped by the teacher


@dataclass(frozen=True, kw_only=True)
class Result:
    """How a game came out or, until it is over, how it stands. It holds no secret, and its fields are stored."""

    ending: Ending = Ending.UNFINISHED
    points: tuple[int | None, ...] = ()  # in seat order; None where they are secret, or were never counted
    winners: tuple[Seat, ...] = ()  # several share a win; none until the end, or if nobody won
    turns: int = 0
    tie_break: tuple[int, ...] = ()  # each seat's count of whatever broke a tie for most points, if anything did
    gone: tuple[Seat, ...] = ()  # left for good

    @property
    def over(self) -> bool:
        return self.ending not in (Ending.UNFINISHED, Ending.ABANDONED)

    @property
    def earned_wins(self) -> tuple[Seat, ...]:
        """The winners to credit. A game that was cut short counts only if it had rivals, and somebody scored."""
        is_contest = len(self.points) > 1 and any((*self.points, *self.tie_break))
        return self.winners if is_contest or self.ending is Ending.FINISHED else ()

    @property
    def tied_on_points(self) -> bool:
        """Whether a seat that could have won had as many points as the winners, and lost the tie-break."""
        rivals = [count for seat, count in enumerate(self.points, 1) if seat not in (*self.winners, *self.gone)]
        return bool(self.winners) and self.points[self.winners[0] - 1] in rivals
