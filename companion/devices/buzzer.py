"""A passive buzzer. It is optional, so nothing that goes wrong with it stops a game."""

import logging
import threading
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from typing import Any

from companion.contract.names import Sound
from companion.contract.tunes import TUNES
from companion.devices import diagnosis, gpio, pins
from companion.devices.threads import background

log = logging.getLogger(__name__)


class Buzzer:
    def __init__(self) -> None:
        self.trouble: str | None = None  # why it has fallen silent
        self._changed = threading.Condition()
        self._next: Sound | None = None
        self._closing = False

    def play(self, sound: Sound) -> None:
        """Start a tune without waiting. It cuts off any other, since a late sound would belong to the wrong move."""
        with self._changed:
            self._next = sound
            self._changed.notify()

    def _close(self) -> None:
        with self._changed:
            self._closing = True
            self._changed.notify()

    def _run(self, device: Any) -> None:
        try:
            with device:
                while sound := self._await_sound():
                    self._play_tune(device, sound)
        except Exception as error:
            self._give_up(f"The buzzer failed ({diagnosis.one_line(error)}).")

    def _give_up(self, trouble: str) -> None:
        self.trouble = trouble
        log.warning("%s Playing on without sound.", trouble)

    def _await_sound(self) -> Sound | None:
        with self._changed:
            self._changed.wait_for(self._interrupted)
            sound, self._next = self._next, None
            return None if self._closing else sound

    def _play_tune(self, device: Any, sound: Sound) -> None:
        for note in TUNES[sound]:
            device.play(note.hz or None)
            with self._changed:
                if self._changed.wait_for(self._interrupted, note.ms / 1000):
                    break
        device.stop()

    def _interrupted(self) -> bool:
        return self._closing or self._next is not None


@contextmanager
def open_buzzer() -> Iterator[Buzzer]:
    """Yield the buzzer. If its pin will not open, it stays silent and its `trouble` says why."""
    buzzer = Buzzer()
    with ExitStack() as stack:
        try:
            device = gpio.open_device("TonalBuzzer", pins.BUZZER)
        except Exception as error:
            buzzer._give_up(str(diagnosis.cannot_open(f"buzzer (BCM {pins.BUZZER})", diagnosis.gpio_trouble(error))))
        else:
            stack.enter_context(background("buzzer", lambda: buzzer._run(device), buzzer._close))
        yield buzzer
