"""The kiosk's idle timer, and how long it runs before each thing that the kiosk does by itself."""

from companion.contract.prompt import Art, Keys, Prompt, Screen, message
from companion.modes.timer import MINUTE_MS

TEACHER_MENU_MS = 20_000  # a teacher who has walked away must not leave her menu to the children
ADMIN_MENU_MS = MINUTE_MS  # the same, for the ordinary menus
LONG_TASK_MS = 5 * MINUTE_MS  # the same, while she sticks tags on cards or types into a phone
NUDGE_MS = 2 * MINUTE_MS  # several times the longest think
RESET_MS = 5 * MINUTE_MS
UNWATCHED_PATIENCE = 3  # times as long, for a way to play in which the companion may hear nothing for many turns
DARK_MS = 5 * MINUTE_MS
NIGHT_MS = 8 * 60 * MINUTE_MS  # longer than any gap in a school day

NUDGE = Screen(Prompt(message("kiosk.nudge"), (Art("1F44B"), message("kiosk.nudge-text"))), Keys(ok=message("key.yes")))


class IdleTimer:
    """Measures how long nobody has touched the kiosk."""

    def __init__(self, now_ms: int) -> None:
        self._since_ms = self._now_ms = now_ms

    @property
    def idle_ms(self) -> int:
        return self._now_ms - self._since_ms

    def advance(self, now_ms: int) -> None:
        self._now_ms = now_ms

    def reset(self) -> None:
        self._since_ms = self._now_ms

    def next_deadline_ms(self, *spans_ms: int) -> int | None:
        """Return when the idle time will next reach one of these spans."""
        return min((self._since_ms + span_ms for span_ms in spans_ms if span_ms > self.idle_ms), default=None)
