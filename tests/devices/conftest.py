import threading

import pytest

from companion.contract.errors import CompanionError
from tests.bench import Bench


@pytest.fixture
def bench(monkeypatch):
    before = set(threading.enumerate())
    yield Bench(monkeypatch)
    assert set(threading.enumerate()) <= before, "a thread outlived its device"


@pytest.fixture
def refusal(recwarn, capsys):
    """The one line with which a device declines to open, having said nothing else."""

    def line(device):
        with pytest.raises(CompanionError) as caught, device:
            pass
        assert len(str(caught.value).splitlines()) == 1
        assert not recwarn.list
        assert capsys.readouterr() == ("", "")
        return str(caught.value)

    return line


@pytest.fixture
def no_pin_library(bench, monkeypatch):
    monkeypatch.setattr("gpiozero.Device.pin_factory", None)
    monkeypatch.delenv("GPIOZERO_PIN_FACTORY", raising=False)
    bench.uninstall(*(f"gpiozero.pins.{name}" for name in ("lgpio", "rpigpio", "pigpio", "native")))
