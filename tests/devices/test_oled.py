import errno
import random
import threading
from types import SimpleNamespace

import pytest
from PIL import Image

from companion.devices import oled as module
from companion.devices.oled import BLANK_AFTER_S, CONTROLLERS, open_oled

pytestmark = pytest.mark.filterwarnings("ignore:Image.Image.getdata:DeprecationWarning")  # luma's own call


def picture(seed):
    return Image.frombytes("1", (128, 64), random.Random(seed).randbytes(1024))


@pytest.fixture
def panel(bench, monkeypatch):
    monkeypatch.setattr(module, "CHECK_EVERY_S", 0.001)
    return bench.panel


def show(oled, panel, image):
    oled.show(image)
    panel.wait_for(lambda: panel.shows(image))


def let_it_look_again(panel):
    seen = panel.messages + panel.refused
    panel.wait_for(lambda: panel.messages + panel.refused > seen + 6)


@pytest.mark.parametrize("address", [0x3C, 0x3D])
@pytest.mark.parametrize("controller", CONTROLLERS)
def test_every_pixel_reaches_the_glass(bench, controller, address):
    bench.panel.address = address
    if controller == "sh1106":
        bench.panel.as_sh1106()
    with open_oled(controller) as oled:
        show(oled, bench.panel, picture(1))
    assert not bench.panel.lit
    assert all(bus.closed for bus in bench.i2c_buses)


def test_an_unchanged_frame_is_not_sent(panel):
    with open_oled("ssd1306") as oled:
        show(oled, panel, picture(1))
        frames = panel.frames
        oled.show(picture(1))
        oled.wake()
        let_it_look_again(panel)
        assert panel.frames == frames


def test_a_slow_bus_holds_nobody_up_and_the_newest_frame_wins(panel):
    with open_oled("ssd1306") as oled:
        frames = panel.frames
        panel.flowing.clear()
        oled.show(picture(0))
        panel.wait_for(lambda: panel.stalled)
        for seed in (1, 2, 3):
            canvas = picture(seed)
            oled.show(canvas)
            canvas.paste(0, (0, 0, 128, 64))  # the caller may draw on it again
        panel.flowing.set()
        panel.wait_for(lambda: panel.shows(picture(3)))
        assert panel.frames == frames + 2


@pytest.mark.parametrize("last", [1, 2], ids=["no frame meanwhile", "a frame meanwhile"])
def test_a_replugged_panel_is_set_up_and_redrawn(panel, caplog, last):
    with open_oled("ssd1306") as oled:
        show(oled, panel, picture(1))
        panel.unplug()
        oled.show(picture(last))
        let_it_look_again(panel)
        [line] = caplog.messages
        assert "does not answer" in line
        panel.plug_in()
        panel.wait_for(lambda: panel.shows(picture(last)))


def test_closing_while_unplugged_is_quiet(panel):
    with open_oled("ssd1306"):
        panel.unplug()


@pytest.mark.parametrize("stir", [lambda oled: oled.wake(), lambda oled: oled.show(picture(2))], ids=["wake", "frame"])
def test_an_idle_panel_goes_blank_until_stirred(panel, stir):
    clock = SimpleNamespace(s=0)
    with open_oled("ssd1306", now_s=lambda: clock.s) as oled:
        show(oled, panel, picture(1))
        clock.s = BLANK_AFTER_S - 1
        oled.show(picture(1))
        let_it_look_again(panel)
        assert panel.lit
        clock.s = BLANK_AFTER_S
        panel.wait_for(lambda: not panel.lit)
        stir(oled)
        panel.wait_for(lambda: panel.lit)


def test_the_panels_thread_says_each_time_round_that_it_is_well(panel):
    heartbeat = threading.Event()
    with open_oled("ssd1306") as oled:
        oled.heartbeat = heartbeat.set
        show(oled, panel, picture(1))
        heartbeat.clear()
        assert heartbeat.wait(30)


def test_a_frame_of_the_wrong_shape_fails_in_its_caller(bench):
    with open_oled("ssd1306") as oled, pytest.raises(ValueError, match="mode 1"):
        oled.show(Image.new("L", (128, 64)))


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda bench: bench.i2c_off(), "I2C is switched off. Run `sudo raspi-config nonint do_i2c 0`"),
        (lambda bench: bench.i2c_off(errno.EACCES), "usermod -aG i2c"),
        (lambda bench: bench.i2c_off(errno.EBUSY), "the I2C bus failed"),
        (lambda bench: bench.no_oled(), "does not answer at I2C address 0x3C or 0x3D"),
        (lambda bench: setattr(bench.panel, "acknowledges", False), "never acknowledge"),
        (lambda bench: bench.uninstall("luma.oled"), "pip install luma.oled"),
        (lambda bench: (bench.i2c_off(), bench.not_a_pi()), "not a Raspberry Pi"),
    ],
)
def test_a_failure_to_open_gives_cause_and_remedy(bench, refusal, spoil, words):
    spoil(bench)
    assert words in refusal(open_oled("ssd1306"))
    assert all(bus.closed for bus in bench.i2c_buses)


def test_an_unknown_controller_is_told_the_known_ones(bench, refusal):
    assert "ssd1306, sh1106, ssd1309" in refusal(open_oled("ssd1360"))


@pytest.mark.parametrize("controller", CONTROLLERS)
def test_only_what_has_changed_is_sent_and_the_glass_is_right_after_each_change(bench, monkeypatch, controller):
    if controller == "sh1106":
        bench.panel.as_sh1106()
    sent, receive, chance, frame = [], bench.panel.receive, random.Random(1), picture(1)
    monkeypatch.setattr(bench.panel, "receive", lambda at, message: (sent.append(message), receive(at, message)))
    with open_oled(controller) as oled:
        show(oled, bench.panel, frame)
        for corner in ((0, 0), (127, 63)):
            sent.clear()
            frame.putpixel(corner, 0 if frame.getpixel(corner) else 255)
            show(oled, bench.panel, frame)
            assert [len(message) for message in sent if message[0] == 0x40] == [2]
        for seed in range(30):
            for _ in range(3):
                patch = picture(seed).crop((0, 0, chance.randint(1, 128), chance.randint(1, 30)))
                frame.paste(patch, (chance.randrange(128), chance.randrange(64)))
            show(oled, bench.panel, frame)
