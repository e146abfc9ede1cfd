"""Asks for the teacher's PIN on the four buttons, where her card cannot speak for her."""

from collections.abc import Callable
from dataclasses import replace

from companion.contract import pin_hash
from companion.contract.classroom import Pin
from companion.contract.journal import Effects
from companion.contract.names import Button, Sound
from companion.contract.prompt import Choice, Icon, Message, Prompt, Screen, Via, as_typed, message
from companion.engine.referee.console import Offer
from companion.modes.mode import Go, GoHome, MenuMode
from companion.modes.teacher_card import LATER, TEACHER

TITLE, WRONG = message("kiosk.pin.title"), message("kiosk.pin.wrong")
BEGIN = Choice("type-pin", message("kiosk.pin.begin"))
DELETE = Choice("delete", message("key.back"), Via.BACK)
ENTER = "enter"


class TypePin(MenuMode):
    """Leads to `then` on the right PIN, and home on "Later".

    Wrong guesses are stored, and the wait that they have earned starts afresh whenever this screen is opened. So
    neither leaving it nor pulling the plug shortens the wait.
    """

    def __init__(
        self, pin: Callable[[], Pin], keep: Callable[[Pin, Effects], None], why: Message, then: Go, now_ms: int
    ) -> None:
        super().__init__()
        self._pin, self._keep, self._why, self._then, self._now_ms = pin, keep, why, then, now_ms
        self._typed: str | None = None  # None until typing begins
        self._was_wrong = False
        self._wait_until_ms = self._end_of_wait_ms()

    def offer(self) -> Offer:
        if self._typed is not None:
            return Offer(Prompt(TITLE), [*_keypad(len(self._typed)), DELETE])
        if self._wait_until_ms is not None:
            wait = message("kiosk.pin.wait", seconds=self._wait_s())
            return Offer(Prompt(WRONG, (Icon.WARNING, wait)), [LATER])
        if self._was_wrong:
            return Offer(Prompt(WRONG, (Icon.WARNING, message("kiosk.pin.again"))), [BEGIN, LATER])
        return Offer(Prompt(TITLE, (TEACHER, self._why)), [BEGIN, LATER])

    def screen(self) -> Screen:
        return replace(super().screen(), private=self._typed is not None)

    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None:
        self._now_ms = now_ms
        return super().press(button, now_ms, effects)

    def chose(self, choice: str, effects: Effects) -> Go | None:
        if choice == LATER.id:
            return GoHome()
        if self._typed is None:
            self._typed = ""
        elif choice == DELETE.id:
            self._typed = self._typed[:-1] if self._typed else None
        elif choice == ENTER:
            return self._check(self._typed, effects)
        else:
            self._typed += choice.removeprefix("digit:")
        return None

    def tick(self, now_ms: int, effects: Effects) -> None:
        super().tick(now_ms, effects)
        if self._wait_until_ms is not None and now_ms >= self._wait_until_ms:
            self._wait_until_ms = None

    def deadlines_ms(self) -> list[int | None]:
        return [*super().deadlines_ms(), self._wait_until_ms]

    def _check(self, typed: str, effects: Effects) -> Go | None:
        """A right guess is written too, so that a disk which cannot count guesses answers none."""
        pin = self._pin()
        is_right = pin_hash.matches(typed, pin.hashed)
        self._keep(replace(pin, wrong_guesses=0 if is_right else pin.wrong_guesses + 1), effects)
        self._typed, self._was_wrong, self._wait_until_ms = None, not is_right, self._end_of_wait_ms()
        effects.sounds.append(Sound.MATCH if is_right else Sound.OOPS)
        return self._then if is_right else None

    def _wait_s(self) -> int:
        return pin_hash.wait_after_s(self._pin().wrong_guesses)

    def _end_of_wait_ms(self) -> int | None:
        return self._now_ms + 1000 * self._wait_s() if self._wait_s() else None


def _keypad(count: int) -> list[Choice]:
    """Return the choices after `count` digits. Only the digit that is being picked is ever shown."""
    stars, may_end = "*" * count, count >= pin_hash.SHORTEST
    digits = [
        Choice(
            f"digit:{digit}",
            message("key.next"),
            shows=Prompt(
                TITLE, (TEACHER, message("kiosk.pin.digit", typed=f"{stars} {digit}".lstrip(), number=count + 1))
            ),
            default=digit == 0 and not may_end,
        )
        for digit in range(10)
        if count < pin_hash.LONGEST
    ]
    shows = Prompt(TITLE, (TEACHER, message("kiosk.pin.more", typed=stars) if digits else as_typed(stars)))
    return [*[Choice(ENTER, message("key.done"), shows=shows, default=True)] * may_end, *digits]
