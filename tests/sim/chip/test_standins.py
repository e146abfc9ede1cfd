import pytest

from companion.sim.chip import ModelClock, Rc522Model, standins

READ_VERSION = [0xEE, 0]


@pytest.fixture
def chip():
    return Rc522Model(ModelClock())


@pytest.fixture
def gpio(chip):
    return standins(chip)["RPi.GPIO"]


@pytest.fixture
def spi(chip):
    spi = standins(chip)["spidev"].SpiDev()
    spi.open(0, 0)
    spi.max_speed_hz = 1_000_000
    return spi


def test_only_ce0_reaches_the_chip(spi):
    assert spi.xfer2(READ_VERSION) == [0, 0x92]
    spi.open(0, 1)
    assert spi.xfer2(READ_VERSION) == [0, 0]
    with pytest.raises(FileNotFoundError):
        spi.open(1, 0)


@pytest.mark.parametrize(("setting", "value"), [("mode", 1), ("max_speed_hz", 16_000_000)])
def test_the_chip_does_not_follow_a_wrong_clock(spi, setting, value):
    setattr(spi, setting, value)
    assert spi.xfer2(READ_VERSION) == [0, 0]


def test_a_closed_port_raises(spi):
    spi.close()
    with pytest.raises(OSError, match="Bad file descriptor"):
        spi.xfer2(READ_VERSION)


def test_the_mode_comes_before_setup_and_setup_before_output(gpio):
    with pytest.raises(RuntimeError, match="setmode"):
        gpio.setup(25, gpio.OUT)
    gpio.setmode(gpio.BCM)
    with pytest.raises(RuntimeError, match="not an output"):
        gpio.output(25, 1)
    with pytest.raises(ValueError, match="other way"):
        gpio.setmode(gpio.BOARD)
    with pytest.raises(ValueError, match="no GPIO channel"):
        gpio.setup(40, gpio.OUT)


@pytest.mark.parametrize(("mode", "pin", "version"), [(11, 25, 0), (10, 22, 0), (11, 22, 0x92)])
def test_only_the_reset_pin_powers_the_chip_down(chip, gpio, mode, pin, version):
    gpio.setmode(mode)
    gpio.setup(pin, gpio.OUT)
    gpio.output(pin, gpio.LOW)
    assert chip.transfer(READ_VERSION) == [0, version]


def test_cleanup_forgets_the_pins_and_lets_reset_rise(chip, gpio):
    gpio.setmode(gpio.BCM)
    gpio.setup(25, gpio.OUT, initial=gpio.LOW)
    gpio.cleanup()
    chip.clock.sleep_us(2_000)
    assert (gpio.getmode(), chip.transfer(READ_VERSION)) == (None, [0, 0x92])
