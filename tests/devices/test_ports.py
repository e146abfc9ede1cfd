"""The real pyserial, on ptys."""

import time
from contextlib import closing
from types import SimpleNamespace

import pytest

from companion.config.builds import load_layout, wire
from companion.contract.errors import CompanionError
from companion.contract.inputs import Attention, Empty, Fault, Polled, Unreadable
from companion.daemon import now_ms
from companion.devices.hubs import ports
from companion.devices.readings import RepeatFilter
from companion.sim.hubs import ChipReaders
from companion.sim.hubs.ptys import on_pty
from tests.bench import PATIENCE_S

TRAY = load_layout("tray")


def serve_until(hubs, wanted):
    end_s = time.monotonic() + PATIENCE_S
    while wanted not in hubs.serve():
        assert time.monotonic() < end_s


@pytest.mark.slow
def test_only_picos_are_opened_and_a_hub_is_found_again_under_another_name(monkeypatch, caplog):
    readers = ChipReaders(TRAY)
    plugged = [SimpleNamespace(device="a modem", vid=0x2E8A, pid=0x000A)]
    monkeypatch.setattr(ports.list_ports, "comports", lambda: plugged)
    with closing(ports.Hubs(readers.wiring, [], now_ms, 33)) as hubs, on_pty(ChipReaders(TRAY).picos["1"]) as second:
        with on_pty(readers.picos["1"]) as first:
            plugged.append(SimpleNamespace(device=first, vid=0x2E8A, pid=0x0005))
            serve_until(hubs, Polled("yellow-1", Empty()))
        plugged.pop()
        serve_until(hubs, Polled("yellow-1", Fault()))
        plugged.append(SimpleNamespace(device=second, vid=0x2E8A, pid=0x0005))
        serve_until(hubs, Polled("yellow-1", Empty()))
    assert "Hub 1 answers again." in caplog.messages
    assert "modem" not in caplog.text


@pytest.mark.parametrize(("name", "cause"), [("gone", "no such port"), ("notes", "does not work as a serial port")])
def test_a_port_that_will_not_open_is_named_once(tmp_path, caplog, name, cause):
    (tmp_path / "notes").write_text("Feed the cat.")
    clock = iter(range(0, 10**6, 300))
    with closing(ports.Hubs(ChipReaders(TRAY).wiring, [str(tmp_path / name)], lambda: next(clock), 33)) as hubs:
        for _ in range(5):
            hubs.serve()
    (line,) = [line for line in caplog.messages if name in line]
    assert cause in line
    assert (tmp_path / "notes").read_text() == "Feed the cat."


@pytest.mark.parametrize(
    ("reading", "attention", "again"),
    [
        (Empty(), Attention(), False),
        (Empty(), Attention(playing=True), False),
        (Empty(), Attention(playing=True, urgent=frozenset({"pad"})), True),
        (Unreadable(), Attention(playing=True), True),
        (Empty(), Attention(urgent=frozenset({"pad"})), True),
        (Fault(), Attention(), True),
        (Unreadable(), Attention(), True),
    ],
)
def test_only_a_settled_repeat_that_is_idle_or_of_the_empty_pad_is_kept_from_the_station(reading, attention, again):
    repeats = RepeatFilter()
    assert [repeats.passes(Polled("pad", reading), attention) for _ in range(2)] == [True, again]


def test_wiring_that_cannot_work_is_refused():
    wiring = ChipReaders(TRAY).wiring
    hubs = {hub: wiring.places_on(hub) for hub in wiring.hubs}
    for wrong in (hubs | {"1": []}, hubs | {"5": ["green-1"]}, hubs | {"1": ["spare"] * 4 + hubs["1"]}):
        with pytest.raises(CompanionError, match="exactly one port"):
            wire(TRAY, wrong, 100)
    with pytest.raises(CompanionError, match="the pad is within"):
        wire(TRAY, hubs, 200)
