"""Enrols at the real pad, with a terminal in place of the OLED and the buttons."""

import os
import select
import sys
from collections.abc import Callable
from contextlib import ExitStack

from companion.cli.enrol_front import Front
from companion.config.settings import Settings
from companion.contract.names import Sound
from companion.daemon import now_ms
from companion.devices.buzzer import open_buzzer
from companion.devices.pad import PAUSE_MS, open_pad
from companion.modes.enrolment.actions import BoxAction
from companion.modes.mode import DeviceConfig
from companion.store.database import Store

FIRST_POLLS = 4  # enough for a card that was left on the pad to settle, so that it is not learned as the first
LONGEST_LINE = 1024


class Keyboard:
    """Lines from standard input, without a thread. Python's own buffer would hide them from `select`."""

    def __init__(self) -> None:
        self._pending = b""

    def line(self, wait_s: float | None = None) -> str | None:
        """None if no whole line came in time. The end of input counts as `q`."""
        if sys.stdin is None:
            return "q"
        while b"\n" not in self._pending:
            if not select.select([sys.stdin], [], [], wait_s)[0]:
                return None
            more = os.read(sys.stdin.fileno(), LONGEST_LINE)
            self._pending = self._pending[-LONGEST_LINE:] + (more or (b"\n" if self._pending else b"q\n"))
        line, _, self._pending = self._pending.partition(b"\n")
        return line.decode(errors="replace")


def enrol(
    kit: DeviceConfig, store: Store, keyboard: Keyboard, errand: BoxAction, box_id: str, card: str, settings: Settings
) -> None:
    with ExitStack() as stack:
        pad = stack.enter_context(open_pad(gain_db=settings.gain_db))
        play: Callable[[Sound], None] = (
            stack.enter_context(open_buzzer()).play if settings.sound else lambda sound: None
        )
        front = Front(kit, store, lambda line: print(line, flush=True), play, now_ms())
        polls = 0
        while polls < FIRST_POLLS or not front.is_awake:
            front.polled(pad.poll(), now_ms())
            polls += 1
        front.begin(errand, box_id, card)
        while not front.is_finished:
            if (line := keyboard.line(PAUSE_MS / 1000)) is None:
                front.polled(pad.poll(), now_ms())
            else:
                front.typed(line)
