"""One group's game in a kiosk."""

from dataclasses import replace

from companion.contract import game
from companion.contract.classroom import Ending, Result
from companion.contract.journal import Effects
from companion.contract.names import Sound
from companion.contract.prompt import Art, Prompt, message
from companion.engine.referee.why import BY_TEACHER
from companion.engine.turns import GameState
from companion.modes.classroom import ClassroomState
from companion.modes.kiosk.idle import MINUTE_MS
from companion.modes.play import Play

WARNING_MS = 2 * MINUTE_MS  # a round or two before the end
HOURGLASS, BELL = Art("23F3"), Art("1F514")
WARNING = Prompt(message("kiosk.warning"), (HOURGLASS, message("kiosk.warning-text")))
TIME_UP = Prompt(message("kiosk.time-up"), (BELL, message("kiosk.time-up-text")))
LAST_ROUND = Prompt(message("kiosk.last-round"), (BELL, message("kiosk.last-round-text")))
ENDINGS = {
    None: Ending.UNFINISHED,
    game.Ending.PLAYED_OUT: Ending.FINISHED,
    game.Ending.TIME_UP: Ending.TIME,
    game.Ending.STOPPED: Ending.TEACHER,
}


class GameSession:
    """A game with the lesson's timer and its result so far."""

    def __init__(self, play: Play, classroom: ClassroomState, result: Result | None) -> None:
        self.play, self.referee, self._classroom = play, play.referee, classroom
        self._has_result = result is not None
        self._called_by_teacher = result is not None and result.called_by_teacher
        self._played_ms = result.played_ms if result else 0
        self.since_ms: int | None = None  # the time of the last update, while the clock runs
        self._warned, self._rung = False, play.referee.progress.last_round
        self._bulletin: Prompt | None = None

    @property
    def result(self) -> Result | None:
        """The result, or None until set-up is done. The classroom holds it, since the teacher may change it."""
        return self._classroom.stored.latest if self._has_result else None

    @property
    def progress(self) -> GameState:
        return self.referee.progress

    @property
    def remaining_ms(self) -> int | None:
        """The time left as of `since_ms`, or None with no timer."""
        if self.progress.last_round:
            return 0
        return max(0, self._limit_ms - self._played_ms) if self._limit_ms else None

    def deadline_ms(self) -> int | None:
        if self.since_ms is None or not self.remaining_ms:
            return None
        return self.since_ms + self.remaining_ms - (0 if self._warned else self._warning_ms)

    def update(self, now_ms: int, effects: Effects) -> None:
        """Run the clock and save the result, after each input. It goes only with other writes, to spare the SD card."""
        if self.since_ms is not None:
            self._played_ms += now_ms - self.since_ms
        running = self.progress.begun and not (self.progress.over or self._classroom.stored.paused.on)
        self.since_ms = now_ms if running else None
        if running:
            self._check_timer(now_ms, effects)
        if self.progress.begun and (effects.writes or self.result is None):
            self._score(effects)

    def call_last_round(self, now_ms: int, effects: Effects) -> None:
        """End the game with this round, on the teacher's word, unless the timer has already said so."""
        if not self.progress.last_round:
            self._called_by_teacher = True
            self.referee.time_up(now_ms, effects, by_teacher=True)

    def put_clock_back(self, idle_ms: int) -> None:
        """Leave out the time for which the clock ran while nobody played."""
        if self.since_ms is not None:
            self._played_ms = max(0, self._played_ms - idle_ms)

    def abandon(self, effects: Effects) -> None:
        """Mark the result as abandoned, unless the game had ended."""
        if self.result and self.result.ending is Ending.UNFINISHED:
            result = replace(self.result, ending=Ending.ABANDONED, played_ms=self._played_ms)
            self._classroom.save(effects, latest=result)

    @property
    def _limit_ms(self) -> int:
        return self._classroom.stored.lesson.minutes * MINUTE_MS

    @property
    def _warning_ms(self) -> int:
        return min(WARNING_MS, self._limit_ms // 2)

    def _check_timer(self, now_ms: int, effects: Effects) -> None:
        """Call the last round when time is up, and show that or the warning once the screen is free."""
        if self.remaining_ms == 0 and not self.progress.last_round:
            self.referee.time_up(now_ms, effects)
        near = self.remaining_ms is not None and self.remaining_ms <= self._warning_ms
        if self.progress.last_round:
            if not self._rung:
                self._bulletin, self._rung = LAST_ROUND if self._called_by_teacher else TIME_UP, True
        elif near != self._warned:  # the teacher may have given more time
            self._bulletin, self._warned = WARNING if near else None, near
        if self._bulletin and self.play.can_show_bulletin:
            self.referee.console.post(self._bulletin, now_ms)
            effects.sounds.append(Sound.ASK)
            self._bulletin = None

    def _ending(self, ending: game.Ending | None) -> Ending:
        """Return the stored ending. It adds who ended the game, which the game itself does not know."""
        if ending is game.Ending.TIME_UP and self._called_by_teacher:
            return Ending.LAST_ROUND
        if ending is game.Ending.STOPPED and not (self.result and self.result.ending is Ending.TEACHER):
            by_teacher = self.referee.position.history[-1].acted.evidence == BY_TEACHER
            return Ending.TEACHER if by_teacher else Ending.STOPPED
        return ENDINGS[ending]

    def _score(self, effects: Effects) -> None:
        so_far = self.referee.result()
        result = replace(
            self.result or self._classroom.new_result(self.play.box, self.play.setup.players, effects),
            ending=self._ending(so_far.ending),
            points=so_far.points,
            winners=so_far.winners,
            turns=so_far.turns,
            played_ms=self._played_ms,
            time_up=self.progress.last_round,
            called_by_teacher=self._called_by_teacher,
            tie_break=so_far.tie_break,
        )
        self._classroom.save(effects, latest=result)
        self._has_result = True
