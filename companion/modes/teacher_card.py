"""Learns the teacher's card, and asks for her PIN on the four buttons where no card can be read."""

from dataclasses import replace

from companion.contract import pin_hash
from companion.contract.classroom import TeacherCard
from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Button, Sound, Uid
from companion.contract.prompt import Choice, Icon, Message, Prompt, Screen, Via, as_typed, message
from companion.engine.referee.console import Offer
from companion.modes.boxes import Tags
from companion.modes.classroom import ClassroomState
from companion.modes.mode import CHOOSE, TEACHER, Go, GoHome, MenuMode
from companion.modes.random_uids import CHANGEABLE, is_changeable

CARD_TITLE = message("kiosk.card.title")
LEARN_CARD = Choice("teacher-card", CHOOSE, shows=Prompt(CARD_TITLE, (TEACHER, message("kiosk.card.menu-text"))))
LATER = Choice("later", message("kiosk.card.later"), Via.BACK)
DONE = Choice("done", message("key.done"))
USED = Say(Prompt(message("kiosk.card.used"), (Icon.WARNING, message("kiosk.card.used-text"))))
PIN_TITLE, WRONG = message("kiosk.pin.title"), message("kiosk.pin.wrong")
BEGIN = Choice("type-pin", message("kiosk.pin.begin"))
DELETE = Choice("delete", message("key.back"), Via.BACK)
ENTER = "enter"


class LearnCard(MenuMode):
    """Learns which tag is the teacher's card. It takes two taps, so that neither a slip nor a random UID is taken."""

    def __init__(self, tags: Tags, classroom: ClassroomState) -> None:
        super().__init__()
        self._tags, self._classroom = tags, classroom
        self._first: Uid | None = None
        self.is_learnt = False

    def offer(self) -> Offer:
        if self.is_learnt:
            return Offer(Prompt(CARD_TITLE, (TEACHER, message("kiosk.card.done")), bright=True), [DONE])
        text = message("kiosk.card.again" if self._first else "kiosk.card.tap")
        return Offer(Prompt(CARD_TITLE, (Icon.TAP, text)), [LATER])

    def chose(self, choice: str, effects: Effects) -> Go:
        return GoHome()

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self.is_learnt:
            return super().tapped(uid, effects)
        if self._tags.is_used(uid):
            return USED
        if is_changeable(uid):
            return CHANGEABLE
        self._first, self.is_learnt = uid, uid == self._first
        effects.sounds.append(Sound.MATCH if self.is_learnt else Sound.TICK)
        if self.is_learnt:
            self._classroom.save(effects, card=TeacherCard(uid))
        return None


class TypePin(MenuMode):
    """Asks for the PIN. It leads to `then` on the right one, and home on "Later".

    Wrong guesses are stored, and the wait that they have earned starts afresh whenever this screen is opened. So
    neither leaving it nor pulling the plug shortens the wait.
    """

    def __init__(self, classroom: ClassroomState, why: Message, then: Go, now_ms: int) -> None:
        super().__init__()
        self._classroom, self._why, self._then, self._now_ms = classroom, why, then, now_ms
        self._typed: str | None = None  # None until typing begins
        self._was_wrong = False
        self._wait_until_ms = self._end_of_wait_ms()

    def offer(self) -> Offer:
        if self._typed is not None:
            return Offer(Prompt(PIN_TITLE), [*_keypad(len(self._typed)), DELETE])
        if self._wait_until_ms is not None:
            wait = message("kiosk.pin.wait", seconds=self._wait_s())
            return Offer(Prompt(WRONG, (Icon.WARNING, wait)), [LATER])
        if self._was_wrong:
            return Offer(Prompt(WRONG, (Icon.WARNING, message("kiosk.pin.again"))), [BEGIN, LATER])
        return Offer(Prompt(PIN_TITLE, (TEACHER, self._why)), [BEGIN, LATER])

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
        is_right = self._classroom.check_pin(typed, effects)
        self._typed, self._was_wrong, self._wait_until_ms = None, not is_right, self._end_of_wait_ms()
        effects.sounds.append(Sound.MATCH if is_right else Sound.OOPS)
        return self._then if is_right else None

    def _wait_s(self) -> int:
        return pin_hash.wait_after_s(self._classroom.stored.pin.wrong_guesses)

    def _end_of_wait_ms(self) -> int | None:
        return self._now_ms + 1000 * self._wait_s() if self._wait_s() else None


def _keypad(count: int) -> list[Choice]:
    """Return the choices after `count` digits. Only the digit that is being picked is ever shown."""
    stars, may_end = "*" * count, count >= pin_hash.SHORTEST

    def choice(digit: int) -> Choice:
        text = message("kiosk.pin.digit", typed=f"{stars} {digit}".lstrip(), number=count + 1)
        shows = Prompt(PIN_TITLE, (TEACHER, text))
        return Choice(f"digit:{digit}", message("key.next"), shows=shows, default=digit == 0 and not may_end)

    digits = [choice(digit) for digit in range(10) if count < pin_hash.LONGEST]
    shows = Prompt(PIN_TITLE, (TEACHER, message("kiosk.pin.more", typed=stars) if digits else as_typed(stars)))
    return [*[Choice(ENTER, message("key.done"), shows=shows, default=True)] * may_end, *digits]
