import os

import pytest

from companion.config.builds import load_layout
from companion.contract.names import Button
from companion.devices.keyboard import Keyboard
from companion.workshop.console import Answer, Ask, Console, Request

LAYOUT = load_layout("tray+track")


@pytest.mark.parametrize("ask", Ask)
def test_every_request_fits_the_oled(ask):
    console = Console(Keyboard(None), LAYOUT)
    console.has_buttons = True
    subjects = {Ask.PRESS: list(Button), Ask.TUNE: [""], Ask.PICTURE: [""]}.get(ask, LAYOUT.wired)
    assert not [frame.text for subject in subjects if not (frame := console.paint(Request(ask, subject))).fits]


def test_lines_and_buttons_are_answers_and_a_closed_keyboard_is_never_waited_for(capsys):
    theirs, ours = os.pipe()
    with os.fdopen(theirs) as keyboard:
        console = Console(Keyboard(keyboard, at_end="r"), LAYOUT)
        assert console.answer() is None
        os.write(ours, b" Y\r\n\xff\n\nb\ns")
        assert list(iter(console.answer, None)) == [Answer.YES, Answer.DONE, Answer.BACK]
        assert "not an answer" in capsys.readouterr().out
        os.write(ours, b"\n")
        console.confirm("Done.")
        console.press(Button.NEXT)
        assert list(iter(console.answer, None)) == [Answer.SKIP]
        os.close(ours)
        assert console.answer() is Answer.SKIP_THE_REST
