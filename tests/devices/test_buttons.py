import threading
from bisect import bisect_right
from types import SimpleNamespace

import pytest
from gpiozero import DigitalInputDevice

from companion.contract.names import Button
from companion.devices import buttons, pins
from companion.devices.buttons import open_buttons
from tests.bench import PATIENCE_S, raising


@pytest.fixture
def presses_from(bench, monkeypatch):
    """The presses made by closing and opening ok's contact in turn, at these model times."""

    def run(edges_ms, start_ms):
        clock, presses, done = SimpleNamespace(ms=start_ms), [], threading.Event()
        pin = bench.pin(pins.BUTTONS[Button.OK])

        def sleep(duration_s):
            clock.ms += round(duration_s * 1000)
            pin.drive_low() if bisect_right(edges_ms, clock.ms) % 2 else pin.drive_high()
            if clock.ms > edges_ms[-1] + 100:
                done.set()

        monkeypatch.setattr(buttons, "sleep", sleep)
        with open_buttons(lambda _: presses.append(clock.ms)):
            assert done.wait(PATIENCE_S)
        return presses

    return run


def test_each_button_is_itself(bench):
    presses = []
    with open_buttons(presses.append):
        for button in Button:
            bench.press(button)
    assert presses == list(Button)


@pytest.mark.parametrize(
    ("edges_ms", "presses_ms"),
    [
        pytest.param([0, 20], [0], id="the briefest tap that is promised"),
        pytest.param([0, 1, 2, 4, 7, 120], [0], id="bounce on pressing"),
        pytest.param([0, 120, 121, 123, 126, 130], [0], id="bounce on letting go"),
        pytest.param([0, 20, 40, 60, 80, 100], [0], id="a worn switch that chatters on and on"),
        pytest.param([0, 2000, 2003, 5000], [0], id="a long hold with a wobble"),
        pytest.param([0, 1, 2, 60, 61, 62, 130, 131, 132, 190], [0, 130], id="two quick bouncing presses"),
        pytest.param([0, 50, 80, 200], [0, 80], id="as soon as is allowed"),
    ],
)
def test_a_press_counts_once_and_soon_wherever_it_falls_between_polls(presses_from, edges_ms, presses_ms):
    for start_ms in range(-20, 0):
        heard_ms = presses_from(edges_ms, start_ms)
        assert len(heard_ms) == len(presses_ms)
        assert all(0 <= heard - made < 30 for heard, made in zip(heard_ms, presses_ms, strict=True))


def test_a_pin_that_cannot_be_read_is_logged_once_and_silences_no_other(bench, monkeypatch, caplog):
    presses = []
    with open_buttons(presses.append):
        monkeypatch.setattr(bench.pin(pins.BUTTONS[Button.PREV]), "_get_state", raising(OSError()))
        bench.press(Button.OK)
    assert (presses, len(caplog.messages)) == ([Button.OK], 1)


def test_a_failing_callback_silences_nothing_and_its_message_is_not_logged(bench, caplog):
    presses = []

    def on_press(button):
        presses.append(button)
        raise KeyError("04a1b2c3d4e580")

    with open_buttons(on_press):
        bench.press(Button.OK)
        bench.press(Button.BACK)
    assert presses == [Button.OK, Button.BACK]
    assert "KeyError" in caplog.text
    assert "04a1" not in caplog.text


def test_closed_buttons_are_deaf(bench):
    presses = []
    with open_buttons(presses.append):
        pass
    bench.press(Button.OK)
    assert presses == []


def test_a_busy_pin_is_named_and_the_others_are_given_back(bench, refusal):
    with DigitalInputDevice(pins.BUTTONS[Button.BACK]):
        assert "back button (BCM 26): a pin is busy" in refusal(open_buttons(print))
    with open_buttons(print):
        pass


def test_without_a_pin_library_it_says_what_to_install(no_pin_library, refusal):
    assert "apt install python3-lgpio" in refusal(open_buttons(print))
