"""A Pi on the bench: the real mfrc522, gpiozero and luma code, with only the buses and pins replaced."""

import errno
import os
import sys
import threading
import time
from types import SimpleNamespace

import luma.oled.device  # noqa: F401  (it starts four idle threads for good: have them precede any count of threads)
import smbus2
from gpiozero import Device
from gpiozero.pins.mock import MockFactory, MockPWMPin
from PIL import Image

from companion.devices import buttons, diagnosis, pad, pins
from companion.sim.chip import ModelClock, Rc522Model, standins

PATIENCE_S = 10  # only a failing test waits this long
# Each card's two lines of /proc/asound/cards, and its line of /proc/asound/pcm.
HDMI = ("[vc4hdmi0       ]: vc4-hdmi - vc4-hdmi-0\n    vc4-hdmi-0", "MAI PCM : MAI PCM : playback 1")
WEBCAM = ("[Webcam         ]: USB-Audio - HD Webcam\n    at usb-1.2", "USB Audio : USB Audio : capture 1")
SPEAKER = ("[UACDemoV10     ]: USB-Audio - UACDemoV1.0\n    at usb-1.3", "USB Audio : USB Audio : playback 1")


def alsa_files(*cards):
    return {
        "proc/asound/cards": "".join(f"{number:2} {card}\n" for number, (card, _) in enumerate(cards)).encode(),
        "proc/asound/pcm": "".join(f"{number:02}-00: {pcm}\n" for number, (_, pcm) in enumerate(cards)).encode(),
    }


def write_files(root, files):
    for name, content in files.items():
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(content)


SOUND_PI = {
    **alsa_files(HDMI, SPEAKER),
    "proc/device-tree/model": b"Raspberry Pi 4 Model B Rev 1.4\0",
    "proc/1/comm": b"systemd\n",
    "dev/spidev0.0": b"",
    "dev/i2c-1": b"",
    "dev/gpiochip0": b"",
    "sys/bus/i2c/devices/i2c-1/of_node/clock-frequency": bytes.fromhex("00061a80"),
    "sys/class/hwmon/hwmon1/name": b"rpi_volt\n",
    "sys/class/hwmon/hwmon1/in0_lcrit_alarm": b"0\n",
    "usr/bin/vcgencmd": b"#!/bin/sh\necho throttled=0x0\n",
}


class Watched:
    """State that a device's thread changes and a test waits on."""

    def __init__(self):
        self.changed = threading.Condition()

    def wait_for(self, predicate, timeout=PATIENCE_S):
        """Wait until `predicate()` holds and return its value; fail the test if it never does."""
        with self.changed:
            value = self.changed.wait_for(predicate, timeout)
        assert value, f"{type(self).__name__} did not get there in {timeout} s"
        return value


class Panel(Watched):
    """An SSD1306, or with `as_sh1106` its page-only cousin. Upright means mounted as the usual modules are."""

    def __init__(self):
        super().__init__()
        self.address = 0x3C
        self.plugged = True
        self.acknowledges = True  # some cheap modules cannot pull SDA low, and a Pi stops at the address
        self.frames = 0  # whole screens of data taken
        self.messages = 0
        self.refused = 0
        self.flowing = threading.Event()  # clear it to stall the bus at the next pixel data
        self.flowing.set()
        self.stalled = False
        self._arguments = {0x20: 1, 0x21: 2, 0x22: 2} | dict.fromkeys(b"\x81\x8d\xa8\xd3\xd5\xd9\xda\xdb", 1)
        self._columns = 128
        self._power_up()

    def as_sh1106(self):
        self._columns = 132
        for addressing in (0x20, 0x21, 0x22):
            del self._arguments[addressing]
        self._power_up()

    @property
    def lit(self):
        return self.plugged and self._on and self._pumped

    def image(self):
        """What the glass shows when lit."""
        with self.changed:
            margin = (self._columns - 128) // 2
            pages = [page[margin : margin + 128] for page in self._ram]
            flips = [flip for flip, wanted in self._flips.items() if wanted]
        pixels = bytes(byte >> bit & 1 for page in pages for bit in range(8) for byte in page)
        image = Image.frombytes("1", (128, 64), pixels, "raw", "1;8")
        for flip in flips:
            image = image.transpose(flip)
        return image

    def shows(self, image):
        return self.lit and self.image().tobytes() == image.tobytes()

    def unplug(self):
        with self.changed:
            self.plugged = False

    def plug_in(self):
        with self.changed:
            self._power_up()
            self.plugged = True

    def receive(self, address, message):
        is_data = message[0] & 0x40
        if is_data and not self.flowing.is_set():
            with self.changed:
                self.stalled = True
                self.changed.notify_all()
            self.flowing.wait(PATIENCE_S)
        with self.changed:
            self.changed.notify_all()
            if address != self.address or not (self.plugged and self.acknowledges):
                self.refused += 1
                raise OSError(errno.EREMOTEIO, "Remote I/O error")
            self.messages += 1
            for byte in message[1:]:
                (self._take_data if is_data else self._take_command)(byte)

    def _power_up(self):
        self._ram = [bytearray(b"\x5a" * self._columns) for _ in range(8)]  # not blank until it is cleared
        self._on = False
        self._pumped = self._columns == 132  # the SH1106 starts with its converter on
        self._paged = True
        self._flips = {Image.Transpose.FLIP_LEFT_RIGHT: True, Image.Transpose.FLIP_TOP_BOTTOM: True}
        self._column_range, self._page_range = (0, 127), (0, 7)
        self._column = self._page = 0
        self._pending = []

    def _take_command(self, byte):
        self._pending.append(byte)
        if len(self._pending) > self._arguments.get(self._pending[0], 0):
            command, self._pending = self._pending, []
            self._obey(command)

    def _obey(self, command):
        match command:
            case [0xAE | 0xAF as code]:
                self._on = code == 0xAF
            case [0x8D, setting]:
                self._pumped = bool(setting & 0x04)
            case [0xA0 | 0xA1 as code]:
                self._flips[Image.Transpose.FLIP_LEFT_RIGHT] = code == 0xA0
            case [0xC0 | 0xC8 as code]:
                self._flips[Image.Transpose.FLIP_TOP_BOTTOM] = code == 0xC0
            case [0x20, mode]:
                self._paged = mode == 2
            case [0x21, first, last]:
                self._column_range, self._column = (first, last), first
            case [0x22, first, last]:
                self._page_range, self._page = (first, last), first
            case [code] if code < 0x10:
                self._column = self._column & 0xF0 | code
            case [code] if code < 0x20:
                self._column = self._column & 0x0F | (code & 0x0F) << 4
            case [code] if 0xB0 <= code <= 0xB7:
                self._page = code & 0x07

    def _take_data(self, byte):
        self._ram[self._page][self._column] = byte
        self.frames += (self._page, self._column) == (7, 127)
        if self._paged:
            self._column = (self._column + 1) % self._columns
        elif self._column < self._column_range[1]:
            self._column += 1
        else:
            self._column = self._column_range[0]
            self._page = self._page + 1 if self._page < self._page_range[1] else self._page_range[0]


class I2cBus:
    """As much of smbus2.SMBus as luma uses."""

    def __init__(self, panel):
        self._panel = panel
        self.closed = False

    def write_i2c_block_data(self, address, register, data):
        self._send(address, bytes([register, *data]))

    def i2c_rdwr(self, message):
        self._send(message.addr, bytes(message))

    def close(self):
        self.closed = True

    def _send(self, address, message):
        if self.closed:
            raise OSError(errno.EBADF, "Bad file descriptor")
        self._panel.receive(address, message)


class Ear(Watched):
    """Hears the buzzer: `tones` is each pitch in Hz as it began, and 0 for each silence."""

    def __init__(self):
        super().__init__()
        self.tones = []

    def hear(self, hz):
        with self.changed:
            if hz or (self.tones and self.tones[-1]):
                self.tones.append(hz)
                self.changed.notify_all()


class Bench:
    def __init__(self, monkeypatch):
        self._monkeypatch = monkeypatch
        self.clock = ModelClock()
        self.chip = Rc522Model(self.clock)
        self.panel = Panel()
        self.ear = Ear()
        self.i2c_buses = []
        monkeypatch.setattr(diagnosis, "is_raspberry_pi", lambda: True)
        monkeypatch.setattr(smbus2, "SMBus", self._open_i2c)
        monkeypatch.setattr(pad, "time", SimpleNamespace(sleep=self._sleep))
        self._install_spi()
        self._install_pins()

    def with_files(self, root):
        """The files in which a sound Pi describes itself, for a test to spoil."""
        write_files(root, SOUND_PI)
        (root / "usr/bin/vcgencmd").chmod(0o755)
        self._monkeypatch.setattr(diagnosis, "ROOT", root)
        self.root = root
        return self

    def pin(self, bcm):
        return self.factory.pin(bcm)

    def press(self, button):
        """Press and let go. The finger keeps time by the pin's polls, so a busy machine loses no press."""
        pin = self.pin(pins.BUTTONS[button])
        pin.await_polls(buttons.OPEN_POLLS)
        pin.drive_low()
        pin.await_polls(2)  # by the second, the press has been handed on
        pin.drive_high()

    def lift_between_polls(self):
        """A lift in mid-poll garbles it, and a run of those, at a pace that no hand keeps, is taken for a stack."""
        end_s = time.monotonic() + PATIENCE_S
        while self.chip.field_on:
            assert time.monotonic() < end_s, "the pad's field stays on"
            time.sleep(0.0002)
        self.chip.clear()

    def spi_off(self, code=errno.ENOENT):
        """With EACCES, the bus is on but not ours to use."""
        self._monkeypatch.setattr(self.spidev, "SpiDev", raising(OSError(code, os.strerror(code))))

    def i2c_off(self, code=errno.ENOENT):
        self._monkeypatch.setattr(smbus2, "SMBus", raising(OSError(code, os.strerror(code), "/dev/i2c-1")))

    def no_oled(self):
        self.panel.unplug()

    def no_reader(self):
        self.chip.unplugged = 0x00

    def not_a_pi(self):
        self._monkeypatch.setattr(diagnosis, "is_raspberry_pi", lambda: False)
        self.uninstall("RPi", "RPi.GPIO", "spidev")

    def uninstall(self, *modules):
        for name in modules:
            self._monkeypatch.setitem(sys.modules, name, None)

    def _sleep(self, duration_s):
        """The pad's real sleep, which the model's clock follows."""
        self.clock.sleep_us(round(duration_s * 1_000_000))
        time.sleep(duration_s)

    def _open_i2c(self, port):
        assert port == 1
        self.i2c_buses.append(I2cBus(self.panel))
        return self.i2c_buses[-1]

    def _install_spi(self):
        modules = standins(self.chip)
        self.spidev, self.gpio = modules["spidev"], modules["RPi.GPIO"]
        for name, module in modules.items():
            self._monkeypatch.setitem(sys.modules, name, module)
        # mfrc522 keeps the stand-ins that it was imported with, so it is imported afresh and forgotten afterwards.
        for name in ("mfrc522", "mfrc522.MFRC522", "mfrc522.SimpleMFRC522"):
            self._monkeypatch.setitem(sys.modules, name, None)
            del sys.modules[name]

    def _install_pins(self):
        ear = self.ear

        class HeardPin(MockPWMPin):
            polls = (None, 0)  # the level last read, and how many times running

            def await_polls(self, count):
                """Wait until its present level has been read that often, or until nothing has it open."""
                end_s = time.monotonic() + PATIENCE_S
                while self.factory._reservations.get(self.info):
                    level, times = self.polls
                    if level == self._state and times >= count:
                        return
                    assert time.monotonic() < end_s, f"{self} is not polled"
                    time.sleep(0.001)

            def _get_state(self):
                level = super()._get_state()
                self.polls = (level, self.polls[1] + 1 if level == self.polls[0] else 1)
                return level

            def _set_state(self, value):
                super()._set_state(value)
                if value and self.frequency:
                    ear.hear(round(self.frequency))

            def _set_frequency(self, value):
                super()._set_frequency(value)
                if value is None:
                    ear.hear(0)

        self.factory = MockFactory(pin_class=HeardPin)
        self._monkeypatch.setattr(Device, "pin_factory", self.factory)


def until(condition):
    end_s = time.monotonic() + 3 * PATIENCE_S
    while not condition():
        assert time.monotonic() < end_s
        time.sleep(0.01)


def raising(error):
    def fail(*args, **kwargs):
        raise error

    return fail
