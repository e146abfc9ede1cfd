"""The order and rate of the hubs' polls."""

import pytest

from companion.contract.inputs import Attention, Empty, Tag
from companion.contract.wiring import Socket, Wiring
from companion.devices.hubs.schedule import Schedule

# Two slots and a pawn's place on hub 1. The one slot of hub 2 is a neighbour of `home`.
SOCKETS = {"home": Socket("1", 1), "cage": Socket("1", 2), "track": Socket("1", 3), "beside": Socket("2", 1)}
NEIGHBOURS = {"home": frozenset({"beside"}), "beside": frozenset({"home"})}
POLL_MS = 20
CROWD = {f"slot-{port}": Socket("1", port) for port in range(4, 10)}  # with a card on each, hub 1 is always busy


class Hubs:
    """Each poll takes the same time, and reads what lay there when it began."""

    def __init__(self, crowd=(), quiet_ms=1000, **lying):
        self.sockets = SOCKETS | dict(crowd)
        neighbours = dict.fromkeys(self.sockets, frozenset()) | NEIGHBOURS
        self.schedule = Schedule(Wiring(self.sockets, neighbours, frozenset(self.sockets) - {"track"}))
        self.lying = lying | {place: place for place in crowd}
        self.now_ms, self.started, self.busy, self.hung = 0, [], {}, None
        self.run(quiet_ms)

    def run(self, duration_ms):
        self.started.clear()
        for self.now_ms in range(self.now_ms + 1, self.now_ms + 1 + duration_ms):  # noqa: B020
            for hub, (place, reading, end_ms) in list(self.busy.items()):
                if end_ms <= self.now_ms and hub != self.hung:
                    self.schedule.note(place, reading, self.now_ms)
                    del self.busy[hub]
            lit = [place for place, _, _ in self.busy.values()]
            for place in self.schedule.take({"1", "2"} - self.busy.keys(), lit, self.now_ms):
                reading = Tag(self.lying[place]) if place in self.lying else Empty()
                self.busy[self.sockets[place].hub] = place, reading, self.now_ms + POLL_MS
                self.started.append((place, self.now_ms))
        return self

    def attend(self, *urgent):
        self.schedule.attend(Attention(True, frozenset(urgent)))

    def times_ms(self, place):
        return [at_ms for polled, at_ms in self.started if polled == place]


def test_a_busy_hub_watches_a_card_more_closely_than_the_track_and_that_than_an_empty_slot():
    hubs = Hubs(CROWD, 11_000, home="aa").run(3000)
    assert len(hubs.times_ms("home")) > len(hubs.times_ms("track")) >= 10 > len(hubs.times_ms("cage")) > 0


def test_a_hub_with_time_to_spare_watches_empty_slots_as_closely_as_the_track():
    assert len(Hubs().run(3100).times_ms("cage")) >= 12


def test_so_does_a_busy_hub_but_only_while_a_card_is_in_a_hand():
    hubs = Hubs(CROWD, 11_000, beside="aa")
    del hubs.lying["beside"]
    assert len(hubs.run(3200).times_ms("cage")) >= 10
    hubs.lying["beside"] = "aa"
    assert len(hubs.run(300).run(3000).times_ms("cage")) < 8
    del hubs.lying["beside"]
    assert len(hubs.run(10_500).run(3000).times_ms("cage")) < 8


def test_so_does_a_busy_hub_while_cards_are_being_laid_out():
    assert len(Hubs(CROWD, home="aa").run(3200).times_ms("cage")) >= 10


def test_the_track_does_not_wait_its_turn_while_a_pawn_is_in_a_hand():
    hubs = Hubs(CROWD, 11_000, home="aa", track="bb")
    at_rest = len(hubs.run(8000).times_ms("track"))
    del hubs.lying["track"]
    assert len(hubs.run(1000).run(8000).times_ms("track")) > at_rest


@pytest.mark.parametrize("phase_ms", range(0, 150, 13))
def test_a_tapped_cards_own_place_waits_only_for_polls_that_have_begun(phase_ms):
    hubs = Hubs(home="aa")
    hubs.attend("cage", "track", "beside")
    asked_ms = hubs.run(300 + phase_ms).now_ms + 1
    hubs.attend("cage", "track", "beside", "home")
    assert hubs.run(100).times_ms("home")[0] <= asked_ms + POLL_MS


@pytest.mark.parametrize("phase_ms", range(0, 150, 13))
def test_a_lift_is_confirmed_as_soon_as_a_dropout_is_ruled_out(phase_ms):
    hubs = Hubs(home="aa")
    hubs.attend("cage", "track", "beside")
    hubs.run(300 + phase_ms).lying.clear()
    first_ms, *later_ms = hubs.run(1200).times_ms("home")
    assert any(500 < at_ms - first_ms <= 515 for at_ms in later_ms)


def test_a_deciding_poll_that_a_hung_neighbour_blocks_does_not_stop_its_hub():
    hubs = Hubs(home="aa")
    hubs.hung = "2"
    hubs.run(700).attend("home")
    assert not hubs.run(1000).times_ms("home")
    assert len(hubs.times_ms("track")) >= 4


def test_the_polls_are_the_same_whichever_card_lies_where():
    assert Hubs(home="aa", beside="bb").run(2000).started == Hubs(home="bb", beside="aa").run(2000).started
