"""Four push buttons, each between its pin and ground.

They are polled. While any edge is watched, lgpio's alert thread wakes 2,000 times a second, which costs far more.
"""

import logging
import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from time import sleep

from companion.contract.names import Button
from companion.devices import diagnosis, gpio, pins
from companion.devices.threads import background

log = logging.getLogger(__name__)

REST_POLL_MS = 20  # while no button is in use. The briefest tap of a finger lasts about twice as long
POLL_MS = 10
OPEN_POLLS = 3  # before a new press: contacts bounce for 10 ms or so, and no finger comes back within 30


class _Contact:
    """A debounced switch: a closing counts as a press at once, unless the contact had only just opened.

    That one rule covers bounce on pressing, bounce on letting go, and a wobble in a long hold.
    """

    def __init__(self, is_closed: Callable[[], bool]) -> None:
        self.is_closed = is_closed
        self._open_polls = 0 if is_closed() else OPEN_POLLS

    @property
    def is_at_rest(self) -> bool:
        return self._open_polls >= OPEN_POLLS

    def poll(self) -> bool:
        """Return whether a press has begun since the last poll."""
        if not self.is_closed():
            self._open_polls += 1
            return False
        is_press, self._open_polls = self.is_at_rest, 0
        return is_press


@contextmanager
def open_buttons(
    on_press: Callable[[Button], None], buttons: Sequence[Button] = tuple(pins.BUTTONS)
) -> Iterator[Callable[[Button], bool]]:
    """Poll the buttons, and yield a function that tells whether one is down.

    `on_press` runs on the polling thread, so it should only pass the press on.
    """
    with ExitStack() as stack:
        contacts = {button: _Contact(_open_switch(button, stack)) for button in buttons}
        closing = threading.Event()
        stack.enter_context(background("buttons", lambda: _poll(contacts, on_press, closing), closing.set))
        yield lambda button: contacts[button].is_closed()


def _poll(contacts: Mapping[Button, _Contact], on_press: Callable[[Button], None], closing: threading.Event) -> None:
    logged: set[tuple[Button, type]] = set()
    while not closing.is_set():
        pause_ms = REST_POLL_MS
        for button, contact in contacts.items():
            try:
                if contact.poll():
                    on_press(button)
            except Exception as error:  # it would end this thread, and silence every button
                if (button, type(error)) not in logged:  # only the type: the message is not ours, and might name a card
                    log.error("A press of %s may have been lost to %s.", button, type(error).__name__)
                logged.add((button, type(error)))
            if not contact.is_at_rest:
                pause_ms = POLL_MS
        sleep(pause_ms / 1000)  # which costs less than waiting on `closing`


def _open_switch(button: Button, stack: ExitStack) -> Callable[[], bool]:
    """Open a button's pin, and return a function that tells whether its contact is closed."""
    bcm = pins.BUTTONS[button]
    try:
        # gpiozero's Button and DigitalInputDevice both watch for edges.
        pin = stack.enter_context(gpio.open_device("InputDevice", bcm, pull_up=True)).pin
    except Exception as error:
        raise diagnosis.cannot_open(f"{button} button (BCM {bcm})", diagnosis.gpio_trouble(error)) from None
    return lambda: not pin.state
