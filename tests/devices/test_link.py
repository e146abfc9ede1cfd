"""The link alone, against hubs that the test plays by hand."""

import pytest

from companion.contract.inputs import Attention, Fault, Polled, Tag
from companion.contract.wiring import Socket, Wiring
from companion.devices.hubs.link import Link
from nfchub.protocol import FROM_HOST, Greeting, Hello, Poll, Report, decode, encode
from tests.nfchub.test_protocol import sealed

UID = bytes.fromhex("04a1b2c3d4e580")
# Two hubs of one reader each, side by side.
WIRING = Wiring(
    {"east": Socket("1", 1), "west": Socket("2", 1)}, {"east": frozenset({"west"}), "west": frozenset({"east"})}
)


class Desk:
    def __init__(self, **hubs):
        self.now_ms, self.warnings, self.readings, self.sent, self.asked = 0, [], [], [], {}
        self.link = Link(WIRING, self._send, self.warnings.append, 0)
        for path in hubs:
            self.link.opened(path, 0)
        self.wait(0)
        for path, name in hubs.items():
            if name:
                self.greet(path, name)

    def _send(self, path, data):
        self.asked[path] = decode(data.strip(), FROM_HOST)
        self.sent.append((path, type(self.asked[path]), self.now_ms))

    def wait(self, duration_ms):
        end_ms = self.now_ms + duration_ms
        self.readings += self.link.advance(self.now_ms)
        while self.link.next_deadline_ms <= end_ms:
            assert self.link.next_deadline_ms > self.now_ms
            self.now_ms = self.link.next_deadline_ms
            self.readings += self.link.advance(self.now_ms)
        self.now_ms = end_ms

    def hear(self, path, data):
        self.readings += self.link.received(path, data, self.now_ms)
        self.wait(0)

    def greet(self, path, name, boot=7):
        self.hear(path, encode(Greeting(self.asked[path].seq, boot, 0, name)))

    def report(self, path, **changes):
        fields = {"seq": self.asked[path].seq, "boot": 7, "ticks": 0, "port": 1, "kind": "tag", "uid": UID}
        return encode(Report(**fields | changes))

    def polls_ms(self, path):
        return [at_ms for to, kind, at_ms in self.sent if (to, kind) == (path, Poll)]


def test_a_reading_counts_once_and_only_as_the_answer_to_its_own_poll():
    desk = Desk(a="1", b="2")
    good = desk.report("a")
    for bad in (desk.report("a", seq=1), desk.report("a", boot=8), desk.report("a", port=2), good[:30], b"\xff" * 999):
        desk.hear("a", bad + encode(desk.asked["a"]))
    desk.hear("b", desk.report("b"))
    assert desk.readings == []
    desk.hear("a", good + good)
    desk.wait(250)
    desk.hear("a", good)
    assert desk.readings == [Polled("east", Tag(UID.hex()))]


def test_after_a_lost_frame_a_neighbour_waits_until_that_hub_has_spoken():
    desk = Desk(a="1", b="2")
    desk.wait(300)
    assert isinstance(desk.asked["a"], Hello)
    assert desk.polls_ms("b") == []
    desk.greet("a", "1")
    assert desk.polls_ms("b") == [300]
    assert desk.readings == desk.warnings == []


def test_a_lost_poll_is_soon_made_good_even_with_no_game_on():
    desk = Desk(a="1")
    desk.link.attend(Attention(playing=False))
    desk.wait(250)
    desk.greet("a", "1")
    desk.wait(100)
    assert len(desk.polls_ms("a")) == 2


def test_a_silent_hub_is_all_faults_and_holds_up_its_neighbour_only_until_its_watchdog_has_acted():
    desk = Desk(a="1", b="2")
    desk.wait(3400)
    assert desk.readings.count(Polled("east", Fault())) > 4
    assert 3000 < desk.polls_ms("b")[0] < 3400
    assert sum("Hub 1 gives no readings" in line for line in desk.warnings) == 1


def test_a_hub_that_vanishes_mid_poll_may_be_rebooting_with_that_field_on():
    desk = Desk(a="1", b="2")
    desk.link.closed("a", 0)
    desk.wait(1100)
    assert desk.polls_ms("b") == [1000]


def test_a_missing_hub_has_a_fair_chance_first():
    desk = Desk()
    desk.wait(1900)
    assert desk.readings == []
    desk.wait(200)
    assert set(desk.readings) == {Polled("east", Fault()), Polled("west", Fault())}


def test_a_hub_that_greets_but_declines_every_poll_is_out_of_order():
    desk = Desk(a="1")
    for _ in range(25):
        desk.wait(100)
        desk.greet("a", "1")
    assert Polled("east", Fault()) in desk.readings


def test_a_restart_is_told_by_the_boot_id():
    desk = Desk(a="1")
    desk.greet("a", "1", boot=8)
    desk.wait(250)
    assert desk.asked["a"].boot == 8
    assert "Hub 1 has restarted" in desk.warnings[0]


def test_of_two_hubs_with_one_name_neither_is_polled_until_one_has_gone():
    desk = Desk(a="1", b="1")
    assert desk.polls_ms("a") == desk.polls_ms("b") == []
    assert "on a is hub 1, and so is b" in desk.warnings[0]
    desk.link.closed("a", 0)
    desk.wait(0)
    assert desk.polls_ms("b") == [0]


@pytest.mark.parametrize(
    ("answer", "words"),
    [
        (lambda seq: sealed(b"!2 %d salute" % seq) + b"\n", "speaks hub protocol 2"),
        (lambda seq: encode(Greeting(seq, 7, 0, "attic")), "is hub attic"),
        (lambda seq: b">>> " + encode(Hello(seq)) + b"SyntaxError\r\n", "does not answer as a hub"),
    ],
)
def test_a_device_that_cannot_serve_is_named_once_and_never_polled(answer, words):
    desk = Desk(a=None)
    for _ in range(50):
        desk.hear("a", answer(desk.asked["a"].seq))
        desk.wait(200)
    (warning,) = [line for line in desk.warnings if "device on a" in line]
    assert words in warning
    assert desk.polls_ms("a") == []


@pytest.mark.parametrize(
    ("attention", "gap_ms"),
    [(Attention(True, frozenset({"east", "pad"})), 0), (Attention(True), 250), (Attention(False), 5000)],
)
def test_a_place_is_polled_as_often_as_it_matters(attention, gap_ms):
    desk = Desk(a="1")
    desk.hear("a", desk.report("a"))
    desk.link.attend(attention)
    desk.wait(gap_ms)
    assert desk.polls_ms("a") == [0, gap_ms]


def test_a_dead_reader_is_named_with_its_wiring_and_no_warning_has_a_uid():
    desk = Desk(a="1")
    for changes in ({"kind": "fault", "uid": b""}, {"kind": "fault", "uid": b""}, {}):
        desk.hear("a", desk.report("a", **changes))
        desk.wait(400)
    dead, well = desk.warnings
    assert dead.startswith("Reader east (hub 1, port 1) does not answer")
    assert well == "Reader east (hub 1, port 1) answers again."
