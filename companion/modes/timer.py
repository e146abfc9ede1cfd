"""A game's timer, which calls the last round when time is up."""

from companion.contract.events import Say
from companion.contract.journal import BY_TEACHER, BY_TIMER, Effects, Played
from companion.contract.names import Sound
from companion.contract.prompt import Art, Choice, Icon, Message, Prompt, message
from companion.engine.referee.menu import LAST_ROUND_ID
from companion.engine.referee.referee import Referee
from companion.modes.mode import CHOOSE

MINUTE_MS = 60_000
WARNING_MS = 2 * MINUTE_MS  # a round or two before the end
SAVE_MS = 5 * MINUTE_MS  # the most that a power cut gives back, where a game goes long without a write
MINUTES = (0, 5, 10, 15, 20, 25, 30, 45, 60)
HOURGLASS, BELL = Art("23F3"), Art("1F514")
WARNING = Prompt(message("timer.warning"), (HOURGLASS, message("timer.warning-text")))
TIME_UP = Prompt(message("timer.time-up"), (BELL, message("timer.finish-round")))
LAST_ROUND = Choice(
    LAST_ROUND_ID,
    CHOOSE,
    shows=Prompt(message("timer.last-round"), (BELL, message("timer.last-round-text"))),
    confirm=Prompt(message("timer.last-round-ask"), (Icon.WARNING,)),
)
TIMER_ID = "timer"


class Timer:
    """Counts the time that a game has been played, leaving out set-up, pauses, sorting and time with the power off."""

    def __init__(self, referee: Referee, played_ms: int) -> None:
        self.played_ms = self._saved_ms = played_ms
        self.since_ms: int | None = None  # the time of the last update, while the clock runs
        self.lesson_minutes: int | None = None  # a kiosk's, which stand in for the table's own
        self.paused = False
        self._referee = referee
        self._warned, self._rung = False, referee.progress.last_round
        self._bulletin: Prompt | None = None

    @property
    def remaining_ms(self) -> int | None:
        """The time left as of `since_ms`, or None with no timer."""
        if self._referee.progress.last_round:
            return 0
        from_ms = self._referee.position.timer.from_ms
        return max(0, from_ms + self._limit_ms - self.played_ms) if self._limit_ms else None

    @property
    def deadline_ms(self) -> int | None:
        if self.since_ms is None or not self.remaining_ms:
            return None
        due_ms = self.remaining_ms - (0 if self._warned else self._warning_ms)
        return self.since_ms + min(due_ms, self._saved_ms + SAVE_MS - self.played_ms)

    def run_clock(self, now_ms: int) -> None:
        if self.since_ms is not None:
            self.played_ms += now_ms - self.since_ms
        progress = self._referee.progress
        is_stopped = progress.over or self.paused or self._referee.position.sorting
        self.since_ms = now_ms if progress.begun and not is_stopped else None

    def update(self, now_ms: int, effects: Effects) -> None:
        """Run the clock after an input. The time played mostly goes with other writes, to spare the SD card."""
        self.run_clock(now_ms)
        if self.since_ms is not None:
            self._check(now_ms, effects)
        is_due = self.remaining_ms and self.played_ms >= self._saved_ms + SAVE_MS
        if (effects.writes or is_due) and self.played_ms:
            self._saved_ms = self.played_ms
            effects.writes.append(Played(self.played_ms))

    def take_bulletin(self) -> Prompt | None:
        """Return, once, the warning or the call of the last round that the table has yet to be shown."""
        bulletin, self._bulletin = self._bulletin, None
        return bulletin

    @property
    def has_bulletin(self) -> bool:
        return self._bulletin is not None and self.since_ms is not None

    def put_clock_back(self, idle_ms: int) -> None:
        """Leave out the time for which the clock ran while nobody played."""
        if self.since_ms is not None:
            self.played_ms = max(0, self.played_ms - idle_ms)

    def setting(self) -> Say:
        """Return the notice that says how the timer has been set."""
        return Say(Prompt(message("timer.title"), (HOURGLASS, _left(self.remaining_ms))), Sound.TICK)

    def menu_items(self) -> list[Choice]:
        """Return the items by which a table sets its own timer, or calls the last round."""
        progress = self._referee.progress
        if progress.over or progress.last_round:
            return []
        title, left_ms = message("timer.title"), self.remaining_ms

        def choice(count: int) -> Choice:
            shows = Prompt(title, (HOURGLASS, message("timer.from-now", count=count) if count else _left(None)))
            return Choice(f"minutes:{count}", CHOOSE, shows=shows)

        shows = Prompt(title, (HOURGLASS, _left(left_ms)))
        timer = Choice(TIMER_ID, message("key.change"), shows=shows, submenu=tuple(map(choice, MINUTES)))
        return [timer, *[LAST_ROUND] * progress.begun]

    @property
    def _limit_ms(self) -> int:
        minutes = self._referee.position.timer.minutes if self.lesson_minutes is None else self.lesson_minutes
        return minutes * MINUTE_MS

    @property
    def _warning_ms(self) -> int:
        return min(WARNING_MS, self._limit_ms // 2)

    def _check(self, now_ms: int, effects: Effects) -> None:
        """Call the last round when time is up, and keep that or the warning for when the screen is free."""
        if self.remaining_ms == 0 and not self._referee.progress.last_round:
            self._referee.time_up(now_ms, effects)
        near = self.remaining_ms is not None and self.remaining_ms <= self._warning_ms
        if self._referee.progress.last_round:
            if not self._rung:
                self._bulletin, self._rung = self._last_round_bulletin(), True
        elif near != self._warned:  # more time may have been given
            self._bulletin, self._warned = WARNING if near else None, near

    def _last_round_bulletin(self) -> Prompt | None:
        called_by = self._referee.position.last_round_called_by
        if called_by == BY_TIMER:  # a script's bell may ring at a table that has no timer
            return TIME_UP if self._limit_ms or self.lesson_minutes is not None else None
        text = message("timer.teacher-says" if called_by == BY_TEACHER else "timer.finish-round")
        return Prompt(message("timer.called"), (BELL, text))


def _left(left_ms: int | None) -> Message:
    return message("timer.none") if left_ms is None else message("timer.left", count=-(-left_ms // MINUTE_MS))
