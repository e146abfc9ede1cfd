"""A real person: asked in the terminal and on the OLED, and answering by keyboard or buttons."""

import os
import select
from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from importlib.resources import files
from typing import Protocol, TextIO

from PIL.Image import Image
from PIL.ImageDraw import Draw

from companion.contract.layout import Layout, place_name
from companion.contract.names import PAD, Button, Place, Sound
from companion.contract.prompt import Icon, Keys, Map, Message, Prompt, Screen, message
from companion.packs.shipped import load_words
from companion.screens.painter import Frame, Painter
from companion.screens.words import Words

READ_BYTES = 256


class Ask(StrEnum):
    """Each has its words under this name in words.toml."""

    LAY = "lay"
    STILL = "still"  # the card has not left the last place
    ELSEWHERE = "elsewhere"  # it reads on a reader that is thought to be another place's
    UNSEEN = "unseen"
    GARBLED = "garbled"
    HASTY = "hasty"  # it was lifted before the reader had been tried
    CHANGING = "changing"  # its UID is new at each read
    PRESS = "press"
    TUNE = "tune"
    PICTURE = "picture"


@dataclass(frozen=True)
class Request:
    ask: Ask
    subject: str = ""  # a place or a button
    other: Place = ""


class Answer(Enum):
    DONE = auto()  # "I have done it, and nothing has happened"
    YES = auto()
    NO = auto()
    SKIP = auto()
    SKIP_THE_REST = auto()
    BACK = auto()


class Person(Protocol):
    def ask(self, request: Request) -> None:
        """It stands until the next."""

    def confirm(self, text: str) -> None:
        """What was asked has been done, and this came of it."""

    def answer(self) -> Answer | None:
        """Never waits."""


_TYPED = {
    Answer.DONE: ("",),
    Answer.YES: ("y", "yes"),
    Answer.NO: ("n", "no"),
    Answer.SKIP: ("s", "skip"),
    Answer.SKIP_THE_REST: ("r", "rest"),
    Answer.BACK: ("b", "back"),
}
_PRESSED = {Button.OK: Answer.DONE, Button.NEXT: Answer.SKIP, Button.PREV: Answer.SKIP, Button.BACK: Answer.BACK}


class Console:
    """Set `play` if there is a buzzer."""

    def __init__(self, keyboard: TextIO | None, layout: Layout, at_end: Answer | None = None) -> None:
        """`at_end` is the answer to everything once the keyboard has closed."""
        self._show: Callable[[Image], None] = lambda image: None
        self.play: Callable[[Sound], None] = lambda sound: None
        self.has_buttons = False
        self._words = Words(
            load_words(files(package) / "words.toml") for package in ("companion.screens", "companion.workshop")
        )
        self._layout, self._painter = layout, Painter(self._words, layout)
        self._keyboard, self._at_end = _descriptor(keyboard), at_end
        self._typed = b""
        self._answers: deque[Answer] = deque()

    def draw_with(self, show: Callable[[Image], None]) -> None:
        self._show = show

    def ask(self, request: Request) -> None:
        print(self._words.say(_message(request, "line", request.subject)), flush=True)
        self._show(self.paint(request).image)

    def confirm(self, text: str) -> None:
        print(f"  {text}", flush=True)
        self.play(Sound.TICK)
        while self._heard():
            pass  # they were meant for the step that has just ended

    def answer(self) -> Answer | None:
        return self._heard() or (self._at_end if self._keyboard is None else None)

    def press(self, button: Button) -> None:
        """From any thread."""
        self._answers.append(_PRESSED[button])

    def paint(self, request: Request) -> Frame:
        is_place = request.subject in self._layout.spots
        subject = place_name(request.subject) if is_place else request.subject
        picture = Icon.PAD if request.subject == PAD else Map((request.subject,)) if is_place else Icon.TICK
        text = _message(request, "text", subject)
        # Beside a button's name, a tick would be taken for the sign of `ok`.
        prompt = Prompt(_message(request, "title", subject), (text,) if request.ask is Ask.PRESS else (picture, text))
        keys = Keys(message("workshop.skip"), message("workshop.done"), message("key.back"))
        frame = self._painter.paint(Screen(prompt, keys if self.has_buttons and request.subject != PAD else Keys()))
        if request.ask is Ask.PICTURE:  # a wrong controller shifts the picture, which shows best at its edges
            Draw(frame.image).rectangle((0, 0, frame.image.width - 1, frame.image.height - 1), outline=255)
        return frame

    def _heard(self) -> Answer | None:
        if self._keyboard is not None and select.select([self._keyboard], [], [], 0)[0]:
            self._read(self._keyboard)
        return self._answers.popleft() if self._answers else None

    def _read(self, keyboard: int) -> None:
        try:
            data = os.read(keyboard, READ_BYTES)
        except OSError:  # the terminal has hung up
            data = b""
        if not data:
            self._keyboard = None
        *lines, self._typed = (self._typed[:READ_BYTES] + data).split(b"\n")
        for word in (line.decode(errors="replace").strip().lower() for line in lines):
            meant = [answer for answer, words in _TYPED.items() if word in words]
            self._answers += meant
            if not meant:
                print("That is not an answer. Type s to skip this step, or r to skip the rest.", flush=True)


def _message(request: Request, part: str, subject: str | Message) -> Message:
    if part == "line":
        return message(f"workshop.{request.ask}.line", subject=_spoken(request.subject), other=_spoken(request.other))
    return message(f"workshop.{request.ask}.{part}", subject=subject)


def _spoken(subject: str) -> str:
    return "the pad" if subject == PAD else subject


def _descriptor(keyboard: TextIO | None) -> int | None:
    try:
        return keyboard.fileno() if keyboard else None
    except (OSError, ValueError):
        return None
