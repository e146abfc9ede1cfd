"""A passive buzzer. It is optional, so nothing that goes wrong with it stops a game."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from companion.contract.names import Sound
from companion.contract.tunes import TUNES
from companion.devices import diagnosis, gpio, pins

log = logging.getLogger(__name__)


class Buzzer:
    def __init__(self) -> None:
        self.trouble: str | None = None  # why it has fallen silent
        self._changed = threading.Condition()
        self._next: Sound | None = None
        self._closing = False

    def play(self, sound: Sound) -> None:
        """Return at once. Whatever is playing is cut off: a late sound would belong to the wrong move."""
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
                    self._sound(device, sound)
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

    def _sound(self, device: Any, sound: Sound) -> None:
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
    buzzer = Buzzer()
    device = _open_device(buzzer)
    if device is None:
        yield buzzer
        return
    thread = threading.Thread(target=buzzer._run, args=(device,), name="buzzer", daemon=True)
    thread.start()
    try:
        yield buzzer
    finally:
        buzzer._close()
        thread.join()


def _open_device(buzzer: Buzzer) -> Any:
    try:
        return gpio.open_device("TonalBuzzer", pins.BUZZER)
    except Exception as error:
        problem = diagnosis.cannot_open(f"buzzer (BCM {pins.BUZZER})", diagnosis.gpio_trouble(error))
        buzzer._give_up(str(problem))
        return None
