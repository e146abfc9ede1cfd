"""How long nobody has touched the kiosk, and what is due after how long."""

from companion.contract.prompt import Art, Keys, Prompt, Screen, message

MINUTE_MS = 60_000
TEACHER_MENU_MS = 20_000  # a teacher who has walked away must not leave her menu to the children
ADMIN_MENU_MS = MINUTE_MS  # the same, for the ordinary menus
LONG_TASK_MS = 5 * MINUTE_MS  # the same, while she sticks tags on cards or types into a phone
NUDGE_MS = 2 * MINUTE_MS  # several times the longest think
RESET_MS = 5 * MINUTE_MS
UNWATCHED_PATIENCE = 3  # times as long, for a way to play in which the companion may hear nothing for many turns
DARK_MS = 5 * MINUTE_MS
NIGHT_MS = 8 * 60 * MINUTE_MS  # longer than any gap in a school day

NUDGE = Screen(Prompt(message("kiosk.nudge"), (Art("1F44B"), message("kiosk.nudge-text"))), Keys(ok=message("key.yes")))


class Quiet:
    def __init__(self, now_ms: int) -> None:
        self._since_ms = self._now_ms = now_ms

    @property
    def so_far_ms(self) -> int:
        return self._now_ms - self._since_ms

    def advance(self, now_ms: int) -> None:
        self._now_ms = now_ms

    def end(self) -> None:
        self._since_ms = self._now_ms

    def next_of(self, *spans_ms: int) -> int | None:
        """When the next of these will have passed."""
        return min((self._since_ms + span_ms for span_ms in spans_ms if span_ms > self.so_far_ms), default=None)
