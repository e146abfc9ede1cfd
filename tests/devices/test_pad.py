import errno
import logging
import subprocess
import sys

import pytest

from companion.contract.inputs import Empty, Fault, Tag, Unreadable
from companion.devices import diagnosis, pins
from companion.devices.pad import open_pad
from companion.sim.chip import TagModel
from tests.bench import raising

UID = "04a1b2c3d4e580"


@pytest.fixture
def pad(bench):
    with open_pad(bench.clock.sleep_us) as pad:
        yield pad


def lay(bench, uid=UID):
    bench.chip.place(TagModel(bytes.fromhex(uid)))


def test_the_four_readings_with_the_real_sleep(bench):
    with open_pad() as pad:
        assert pad.poll() == Empty()
        lay(bench)
        assert pad.poll() == Tag(UID)
        lay(bench, "deadbeef")
        assert pad.poll() == Unreadable()
        bench.no_reader()
        assert pad.poll() == Fault()


def test_a_bus_error_is_a_fault_logged_once_and_without_a_uid(bench, pad, monkeypatch, caplog):
    caplog.set_level(logging.DEBUG)
    lay(bench)
    assert pad.poll() == Tag(UID)
    with monkeypatch.context() as patch:
        patch.setattr(bench.chip, "transfer", raising(OSError(errno.EIO, "Input/output error")))
        assert [pad.poll() for _ in range(3)] == [Fault()] * 3
    assert pad.poll() == Tag(UID)
    lost, found = caplog.messages
    assert "does not answer" in lost
    assert found == "The NFC pad answers again."


def test_a_failing_reset_pin_is_a_fault(bench, pad, monkeypatch):
    monkeypatch.setattr(bench.gpio, "output", raising(RuntimeError("bad handle")))
    bench.chip.brown_out()
    assert pad.poll() == Fault()


def test_a_chip_that_ignores_soft_resets_is_cured_by_its_reset_pin(bench, pad, monkeypatch):
    transfer, soft_reset = bench.chip.transfer, [0x02, 0x0F]
    monkeypatch.setattr(bench.chip, "transfer", lambda data: [0, 0] if data == soft_reset else transfer(data))
    lay(bench)
    pad.poll()
    bench.chip.deaf = True
    assert pad.poll() == Tag(UID)


def test_it_leaves_no_field_or_log_handler_and_releases_only_its_own_pin(bench):
    handlers = list(logging.getLogger("mfrc522Logger").handlers)
    with open_pad(bench.clock.sleep_us):
        assert not bench.chip.field_on
        bench.gpio.setup(pins.BUZZER, bench.gpio.OUT)
    assert logging.getLogger("mfrc522Logger").handlers == handlers
    bench.gpio.output(pins.BUZZER, 1)
    with pytest.raises(RuntimeError):
        bench.gpio.output(pins.PAD_RESET, 1)


@pytest.mark.parametrize(
    ("spoil", "words"),
    [
        (lambda bench: bench.not_a_pi(), "not a Raspberry Pi. To try a game without one, use `companion play`"),
        (lambda bench: (bench.not_a_pi(), bench.uninstall("mfrc522")), "not a Raspberry Pi"),
        (lambda bench: bench.uninstall("mfrc522"), "pip install --no-deps mfrc522"),
        (lambda bench: bench.uninstall("RPi", "RPi.GPIO"), "python3-rpi-lgpio"),
        (lambda bench: bench.uninstall("spidev"), "python3-spidev"),
        (lambda bench: bench.spi_off(), "SPI is switched off. Run `sudo raspi-config nonint do_spi 0`"),
        (lambda bench: bench.spi_off(errno.EACCES), "usermod -aG spi"),
        (lambda bench: bench.spi_off(errno.EIO), "the SPI bus failed"),
        (lambda bench: bench.no_reader(), "RC522 does not answer"),
        (lambda bench: setattr(bench.chip, "unplugged", 0xFF), "RC522 does not answer"),
    ],
)
def test_a_failure_to_open_gives_cause_and_remedy(bench, refusal, spoil, words):
    spoil(bench)
    assert words in refusal(open_pad(bench.clock.sleep_us))


@pytest.mark.parametrize(
    ("complaint", "words"),
    [
        ("'GPIO busy'", "a pin is busy"),
        ("'can not open gpiochip'", "/dev/gpiochip0, is missing"),
        ("No access to /dev/mem.\nTry running as root!", "usermod -aG gpio"),
        ("No such file or directory: '.lgd-nfy-3'", "one that you can write to"),
        ("Cannot determine SOC peripheral base address", "Remove any RPi.GPIO"),
    ],
)
def test_a_gpio_library_s_complaint_is_translated(bench, refusal, monkeypatch, tmp_path, complaint, words):
    monkeypatch.setattr(diagnosis, "ROOT", tmp_path)
    monkeypatch.setattr(bench.gpio, "setup", raising(RuntimeError(complaint)))
    assert words in refusal(open_pad(bench.clock.sleep_us))


@pytest.mark.parametrize(
    ("model", "is_pi"), [(b"Raspberry Pi Zero 2 W Rev 1.0\0", True), (b"Pine64\0", False), (None, False)]
)
def test_a_pi_is_known_by_its_device_tree(monkeypatch, tmp_path, model, is_pi):
    monkeypatch.setattr(diagnosis, "ROOT", tmp_path)
    if model:
        (tmp_path / "proc/device-tree").mkdir(parents=True)
        (tmp_path / "proc/device-tree/model").write_bytes(model)
    assert diagnosis.is_raspberry_pi() == is_pi


def test_importing_the_devices_imports_no_hardware_library():
    code = (
        "import sys; from companion.devices import buttons, buzzer, oled, pad; "
        "assert not {'mfrc522', 'RPi', 'spidev', 'gpiozero', 'luma'} & set(sys.modules)"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
