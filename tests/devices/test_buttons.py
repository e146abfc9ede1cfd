from types import SimpleNamespace

import pytest
from gpiozero import DigitalInputDevice

from companion.contract.names import Button
from companion.devices import pins
from companion.devices.buttons import DEBOUNCE_MS, open_buttons


@pytest.fixture
def presses_from(bench):
    """The presses made by closing and opening ok's contact in turn, at these times."""

    def run(*edges_ms):
        clock, presses = SimpleNamespace(ms=0), []
        pin = bench.pin(pins.BUTTONS[Button.OK])
        with open_buttons(lambda _: presses.append(clock.ms), lambda: clock.ms):
            for clock.ms in edges_ms:
                pin.drive_low() if pin.state else pin.drive_high()
        return presses

    return run


def test_each_button_is_itself(bench):
    presses = []
    with open_buttons(presses.append, lambda: 0):
        for button in Button:
            bench.press(button)
    assert presses == list(Button)


@pytest.mark.parametrize(
    ("edges_ms", "presses_ms"),
    [
        pytest.param([0, 1, 2, 4, 7, 120], [0], id="bounce on pressing"),
        pytest.param([0, 120, 121, 123, 126, 130], [0], id="bounce on letting go"),
        pytest.param([0, 20, 40, 60, 80, 100], [0], id="a worn switch that chatters on and on"),
        pytest.param([0, 2000, 2003, 5000], [0], id="a long hold with a wobble"),
        pytest.param([0, 1, 2, 60, 61, 62, 130, 131, 132, 190], [0, 130], id="two quick bouncing presses"),
        pytest.param([0, 50, 50 + DEBOUNCE_MS, 200], [0, 50 + DEBOUNCE_MS], id="as soon as is allowed"),
    ],
)
def test_a_press_counts_once_and_at_once(presses_from, edges_ms, presses_ms):
    assert presses_from(*edges_ms) == presses_ms


def test_a_failing_callback_silences_nothing_and_its_message_is_not_logged(bench, caplog):
    presses = []

    def on_press(button):
        presses.append(button)
        raise KeyError("04a1b2c3d4e580")

    with open_buttons(on_press, lambda: 0):
        bench.press(Button.OK)
        bench.press(Button.BACK)
    assert presses == [Button.OK, Button.BACK]
    assert "KeyError" in caplog.text
    assert "04a1" not in caplog.text


def test_closed_buttons_are_deaf(bench):
    presses = []
    with open_buttons(presses.append, lambda: 0):
        pass
    bench.press(Button.OK)
    assert presses == []


def test_a_busy_pin_is_named_and_the_others_are_given_back(bench, refusal):
    with DigitalInputDevice(pins.BUTTONS[Button.BACK]):
        assert "back button (BCM 26): a pin is busy" in refusal(open_buttons(print, lambda: 0))
    with open_buttons(print, lambda: 0):
        pass


def test_without_a_pin_library_it_says_what_to_install(no_pin_library, refusal):
    assert "apt install python3-lgpio" in refusal(open_buttons(print, lambda: 0))
