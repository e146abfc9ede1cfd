"""The firmware's loop, on a model Pico."""

from statistics import median

import pytest

from companion.sim.chip import Rc522Model, TagModel
from companion.sim.hubs.pico import PicoModel
from nfchub.bank import RESET_EVERY_MS
from nfchub.protocol import FROM_HUB, Greeting, Hello, Poll, decode, encode
from tests.nfchub.test_protocol import sealed

UID = bytes.fromhex("04a1b2c3d4e580")
WRAP = 2**30


class Host:
    def __init__(self, ticks_ms=0):
        self.pico = PicoModel("2", dict.fromkeys(range(1, 10), 0))
        self.pico.boot(0, ticks_ms)
        self.seq = 65530  # so that it wraps
        self.boot = self.say(encode(Hello(self.seq))).boot

    def say(self, data):
        return decode(self.pico.exchange(data, 0).strip(), FROM_HUB)

    def command(self, port, lease_ms=50):
        self.seq = (self.seq + 1) % 65536
        return encode(Poll(self.seq, self.boot, (self.pico.ticks_ms() + lease_ms) % WRAP, port))

    def look(self, port):
        report = self.say(self.command(port))
        assert not any(chip.field_on for chip in self.pico.chips.values())
        return report.uid or report.kind

    def transfers(self):
        return sum(chip.transfers for chip in self.pico.chips.values())


def test_each_port_gives_its_own_reading():
    host = Host()
    for port in (2, 3, 3):
        host.pico.chips[port].place(TagModel(UID[:-1] + bytes([0x80 + host.pico.chips[port].transfers])))
        host.look(port)
    host.pico.chips[9].place(TagModel(UID))
    assert [host.look(port) for port in (1, 2, 3, 10, 9)] == ["empty", UID, "unreadable", "fault", UID]


def test_a_repeated_poll_switches_no_field_on():
    host = Host()
    first, second = host.command(1, 500), host.command(2, 500)
    assert host.say(first + first).port == 1
    assert host.say(second).port == 2
    before = host.transfers()
    assert host.say(first) is host.say(second) is None
    assert host.transfers() == before


@pytest.mark.parametrize("ticks_ms", [0, WRAP - 20, WRAP - 80])
def test_a_poll_that_is_late_or_for_another_boot_is_declined_even_as_ticks_wrap(ticks_ms):
    host = Host(ticks_ms)
    late = host.command(1)
    host.pico.sleep_us(51_000)
    assert isinstance(host.say(late), Greeting)
    host.boot += 1
    assert isinstance(host.say(host.command(1)), Greeting)
    assert host.transfers() == 0
    host.boot -= 1
    assert host.look(1) == "empty"


def test_another_version_is_told_ours():
    assert Host().say(sealed(b"?7 41 salute") + b"\n").seq == 41


def test_only_a_host_starts_the_watchdog_or_gets_an_answer():
    pico = PicoModel("2", {})
    pico.boot(0)
    assert pico.exchange(b"AT+CGMI\r\n>>> \xff\n" + encode(Greeting(1, 1, 1, "2")), 0) == b""
    assert pico.watchdog_ms is None
    assert pico.exchange(encode(Hello(1)), 0)
    assert 0 < pico.watchdog_ms <= 8388


def test_booting_ends_a_field_that_was_left_on():
    host = Host()
    host.look(4)
    host.pico.chips[4].write(0x14, 0x83)
    host.pico.halt(0, powered=True)
    assert host.pico.chips[4].field_on
    host.pico.boot(0)
    assert not host.pico.chips[4].field_on


@pytest.mark.parametrize("ticks_ms", [0, WRAP - 100])
def test_a_deafness_that_only_the_reset_wire_cures_is_no_lift_and_hides_no_card_for_long(ticks_ms):
    host = Host(ticks_ms)
    covered, bare = host.pico.chips[1], host.pico.chips[2]
    covered.place(TagModel(UID))
    assert host.look(1) == UID
    covered.deaf = covered.latched = True
    assert (host.look(1), host.look(2)) == (UID, "empty")
    bare.deaf = bare.latched = True
    bare.place(TagModel(UID))
    assert host.look(2) == "empty"
    host.pico.sleep_us(1000 * RESET_EVERY_MS)
    assert host.look(2) == UID


@pytest.mark.parametrize(
    ("port", "uid", "median_ms", "worst_ms"),
    [(1, b"", 12.2, 18.8), (1, UID[:4], 17.6, 18.9), (1, UID, 22.3, 29.0), (12, b"", 83, 83)],
    ids=["empty", "4 bytes", "7 bytes", "dead"],
)
def test_the_model_charges_a_poll_what_the_emulated_pico_took(monkeypatch, port, uid, median_ms, worst_ms):
    """The firmware that was timed read each register by itself, and only the FIFO in a burst."""
    burst = Rc522Model.read_each

    def as_timed(chip, regs):
        return bytes(map(chip.read, regs[:2])) + (burst(chip, regs[2:]) if regs[2:] else b"")

    monkeypatch.setattr(Rc522Model, "read_each", as_timed)
    host, times_ms = Host(), []
    for number in range(60):
        host.pico.chips[1].clear()
        if uid:
            host.pico.chips[1].place(TagModel(uid[:-1] + bytes([number])))  # a new tag each time, so a full read
        start_us = host.pico.clock.now_us
        host.look(port)
        times_ms.append((host.pico.clock.now_us - start_us) / 1000)
    assert median_ms <= median(times_ms) < median_ms + 2
    assert max(times_ms) >= worst_ms
