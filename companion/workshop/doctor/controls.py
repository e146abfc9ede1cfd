"""Checks of the OLED, the buttons and the buzzer."""

from collections import deque
from collections.abc import Callable, Iterator
from contextlib import ExitStack

from companion.contract.errors import CompanionError
from companion.contract.names import Button, Sound
from companion.devices import pins
from companion.devices.buttons import open_buttons
from companion.devices.buzzer import Buzzer
from companion.devices.hubs.probe import Clock
from companion.devices.oled import CONTROLLERS
from companion.workshop.console import Answer, Ask, Person, Request
from companion.workshop.doctor.findings import Finding, failed, from_error, passed, unchecked

STUCK_MS = 1000  # no finger that is only passing holds a button down for so long
PAUSE_MS = 10
IN_A_TERMINAL = "Run `companion doctor` in a terminal."


def check_picture(controller: str, person: Person | None, clock: Clock) -> Iterator[Finding]:
    match _yes_or_no(person, Ask.PICTURE, clock):
        case Answer.YES:
            yield passed("oled.picture", "You saw it whole.")
        case Answer.NO:
            others = " or ".join(f"--oled {other}" for other in CONTROLLERS if other != controller)
            remedy = f"Try {others}, and put the one that works in the settings."
            yield failed("oled.picture", f"The OLED answers, but does not draw as an {controller} would.", remedy)
        case _:
            yield unchecked("oled.picture", "Only a person can tell whether the picture is right.", IN_A_TERMINAL)


def check_sound(buzzer: Buzzer, person: Person | None, clock: Clock) -> Iterator[Finding]:
    if person and not buzzer.trouble:
        buzzer.play(Sound.WIN)
    answer = None if buzzer.trouble else _yes_or_no(person, Ask.TUNE, clock)
    if buzzer.trouble:
        yield from_error("sound", buzzer.trouble)
    elif answer is Answer.YES:
        yield passed("sound", "You heard the tune.")
    elif answer is Answer.NO:
        remedy = f"Wire a passive piezo from BCM {pins.BUZZER} to ground, or put `sound = false` in the settings."
        yield failed("sound", "The buzzer's pin works, but no tune was heard.", remedy)
    else:
        yield unchecked("sound", "The buzzer's pin opens, but only a person can hear it.", IN_A_TERMINAL)


def check_buttons(person: Person | None, clock: Clock) -> Iterator[Finding]:
    presses: deque[Button] = deque()
    with ExitStack() as stack:
        is_down: dict[Button, Callable[[Button], bool]] = {}
        for button in Button:
            try:
                is_down[button] = stack.enter_context(open_buttons(presses.append, buttons=[button]))
            except CompanionError as error:
                yield from_error(f"button.{button}", error)
        stuck, until_ms = list(is_down), _now_ms(clock) + STUCK_MS
        while (stuck := [button for button in stuck if is_down[button](button)]) and _now_ms(clock) < until_ms:
            clock.sleep_ms(PAUSE_MS)
        for button in is_down:
            check, name = f"button.{button}", f"The {button} button (BCM {pins.BUTTONS[button]})"
            if button in stuck:
                remedy = "Free it. If it has four legs, wire two that are diagonally opposite."
                yield failed(check, f"{name} is down all the time.", remedy)
                continue
            outcome = _await_press(button, presses, person, clock) if person else Answer.SKIP
            person = None if outcome is Answer.SKIP_THE_REST else person
            yield _pressed(check, name, button, outcome)


def _pressed(check: str, name: str, button: Button, outcome: Button | Answer) -> Finding:
    if outcome is button:
        return passed(check, "It was pressed.")
    if isinstance(outcome, Button):
        remedy = f"Move its wire from BCM {pins.BUTTONS[outcome]} to BCM {pins.BUTTONS[button]}."
        return failed(check, f"{name} arrives as {outcome}.", remedy)
    if outcome in (Answer.DONE, Answer.NO):
        return failed(check, f"{name} does nothing when pressed.", "Check its wires, to that pin and to ground.")
    return unchecked(check, "It is not stuck, but only a press can show that it works.", IN_A_TERMINAL)


def _await_press(button: Button, presses: deque[Button], person: Person, clock: Clock) -> Button | Answer:
    """Return the button that was pressed, or the person's answer. A wrong one may be a slip, so ask once more."""
    presses.clear()
    person.ask(Request(Ask.PRESS, button))
    wrong = None
    while (answer := person.answer()) in (None, Answer.YES, Answer.BACK):
        if presses and (pressed := presses.popleft()):
            if pressed in (button, wrong):
                person.confirm(f"That came as {pressed}.")
                return pressed
            wrong = pressed
            person.confirm(f"That came as {pressed}. Once more, please.")
            person.ask(Request(Ask.PRESS, button))
        clock.sleep_ms(PAUSE_MS)
    assert answer
    return answer


def _yes_or_no(person: Person | None, ask: Ask, clock: Clock) -> Answer | None:
    answer = Answer.DONE if person else None
    while person and answer in (Answer.DONE, Answer.BACK):  # a bare Enter must not pass for a yes
        person.ask(Request(ask))
        while (answer := person.answer()) is None:
            clock.sleep_ms(PAUSE_MS)
    return answer


def _now_ms(clock: Clock) -> int:
    return clock.now_us() // 1000
