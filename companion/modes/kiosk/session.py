"""One group's game: its clock, and its result so far."""

from dataclasses import replace

from companion.contract import game
from companion.contract.classroom import Ending, Result
from companion.contract.journal import Effects
from companion.contract.names import Sound
from companion.contract.prompt import Art, Prompt, message
from companion.engine.referee.why import BY_TEACHER
from companion.modes.kiosk.classroom import ClassroomState
from companion.modes.play import Play

MINUTE_MS = 60_000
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
    def __init__(self, play: Play, register: ClassroomState, result: Result | None) -> None:
        self.play, self._has_result = play, result is not None
        self._called_by_teacher = result is not None and result.called_by_teacher
        self._register = register
        self._played_ms = result.played_ms if result else 0
        self._since_ms: int | None = None  # while the clock runs
        self._warned, self._rung = False, play.referee.progress.last_round
        self._news: Prompt | None = None

    @property
    def result(self) -> Result | None:
        """None until set-up is done. The register holds it, since the teacher may change its group or day."""
        return self._register.now.latest if self._has_result else None

    @property
    def since_ms(self) -> int | None:
        return self._since_ms

    @property
    def remaining_ms(self) -> int | None:
        """As of `since_ms`."""
        if self.play.referee.progress.last_round:
            return 0
        return max(0, self._limit_ms - self._played_ms) if self._limit_ms else None

    def deadline_ms(self) -> int | None:
        if self._since_ms is None or not self.remaining_ms:
            return None
        return self._since_ms + self.remaining_ms - (0 if self._warned else self._warning_ms)

    def follow(self, now_ms: int, effects: Effects) -> None:
        """After every input. The result goes only with other writes, so that waiting wears no SD card."""
        referee, paused = self.play.referee, self._register.now.paused.on
        if self._since_ms is not None:
            self._played_ms += now_ms - self._since_ms
        running = referee.progress.begun and not (referee.progress.over or paused)
        self._since_ms = now_ms if running else None
        if running:
            self._ring(now_ms, effects)
        if referee.progress.begun and (effects.writes or self.result is None):
            self._score(effects)

    def call_last_round(self, now_ms: int, effects: Effects) -> None:
        """End the game with this round, on the teacher's word, unless the timer has already said so."""
        if not self.play.referee.progress.last_round:
            self._called_by_teacher = True
            self.play.referee.time_up(now_ms, effects, by_teacher=True)

    def put_clock_back(self, quiet_ms: int) -> None:
        """Leave out the time for which the clock ran while nobody played."""
        if self._since_ms is not None:
            self._played_ms = max(0, self._played_ms - quiet_ms)

    def cut_short(self, ending: Ending, effects: Effects) -> None:
        if self.result and self.result.ending is Ending.UNFINISHED:
            self._register.keep(effects, latest=replace(self.result, ending=ending, played_ms=self._played_ms))

    @property
    def _limit_ms(self) -> int:
        return self._register.now.lesson.minutes * MINUTE_MS

    @property
    def _warning_ms(self) -> int:
        return min(WARNING_MS, self._limit_ms // 2)

    def _ring(self, now_ms: int, effects: Effects) -> None:
        referee = self.play.referee
        if self.remaining_ms == 0 and not referee.progress.last_round:
            referee.time_up(now_ms, effects)
        near = self.remaining_ms is not None and self.remaining_ms <= self._warning_ms
        if referee.progress.last_round:
            if not self._rung:
                self._news, self._rung = LAST_ROUND if self._called_by_teacher else TIME_UP, True
        elif near != self._warned:  # the teacher may have given more time
            self._news, self._warned = WARNING if near else None, near
        if self._news and self.play.is_calm:
            referee.console.post(self._news, now_ms)
            effects.sounds.append(Sound.ASK)
            self._news = None

    def _ending(self, ending: game.Ending | None) -> Ending:
        """Add who ended the game, which the game itself does not know."""
        if ending is game.Ending.TIME_UP and self._called_by_teacher:
            return Ending.LAST_ROUND
        if ending is game.Ending.STOPPED and not (self.result and self.result.ending is Ending.TEACHER):
            by_teacher = self.play.referee.position.history[-1].acted.evidence == BY_TEACHER
            return Ending.TEACHER if by_teacher else Ending.STOPPED
        return ENDINGS[ending]

    def _score(self, effects: Effects) -> None:
        referee = self.play.referee
        so_far = referee.result()
        result = replace(
            self.result or self._register.new_result(self.play.box, self.play.setup.players, effects),
            ending=self._ending(so_far.ending),
            points=so_far.points,
            winners=so_far.winners,
            turns=so_far.turns,
            played_ms=self._played_ms,
            time_up=referee.progress.last_round,
            called_by_teacher=self._called_by_teacher,
            tie_break=so_far.tie_break,
        )
        self._register.keep(effects, latest=result)
        self._has_result = True
