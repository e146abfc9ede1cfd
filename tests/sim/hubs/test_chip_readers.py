"""Games on the real driver, firmware, protocol and link, while the hardware misbehaves."""

from dataclasses import replace
from functools import partial
from random import Random

import pytest

from companion.config.builds import load_layout, load_wiring
from companion.contract.events import Left
from companion.contract.inputs import Attention, Empty, Fault, Tag, Unreadable
from companion.engine.settling import TagTracker
from companion.sim.hubs import ChipReaders
from companion.sim.readers import Corrupt, Dead, Deaf, Dropout, Garbling, Ghost
from companion.sim.virtual_table import uid_of
from tests.harness import records, rig_in

FULL = load_layout("tray+track")
NEIGHBOUR_MM = 100


def scan(readers, until_ms):
    while poll := readers.next_poll(until_ms, lambda: Attention(playing=True)):
        yield poll[1]


def covered(wiring=None):
    """A card on every square of the middle."""
    readers = ChipReaders(FULL, wiring)
    for number in range(1, 13):
        readers.lay(f"yellow-{number}", [uid_of(f"yellow-{number}")], 0)
    readers.power_on(0)
    return readers


def misread(polls):
    return [polled for polled in polls if polled.reading not in (Empty(), Tag(uid_of(polled.place)))]


def test_all_49_are_read_and_no_two_neighbours_are_ever_on_together():
    readers = covered()
    polls = list(scan(readers, 3000))
    assert {polled.place for polled in polls} == FULL.wired
    assert len(FULL.wired) == 49
    assert not misread(polls)
    assert not list(readers.air.clashes(NEIGHBOUR_MM))
    assert list(readers.air.clashes(1000)), "the hubs do not work in parallel"


def test_with_the_schedule_off_neighbours_clash_and_cards_are_misread():
    wiring = load_wiring(FULL)
    readers = covered(replace(wiring, neighbours=dict.fromkeys(wiring.sockets, frozenset())))
    assert misread(scan(readers, 3000))
    assert list(readers.air.clashes(NEIGHBOUR_MM))


@pytest.mark.slow
def test_frames_lost_repeated_delayed_and_spoiled_bring_no_clash_and_no_wrong_reading():
    readers, chance, held = covered(), Random(1), {}

    def meddle(hub, data):
        way = hub, data[1]
        earlier = held.pop(way, b"")
        if chance.random() > 0.05:
            return earlier + data
        held[way] = chance.choice([b"", data])
        return chance.choice([b"", data * 2, data[:20], data.replace(b"1", b"2"), chance.randbytes(200) + data])

    readers.usb.meddle = meddle
    polls = [polled for polled in scan(readers, 12_000) if polled.reading != Fault()]
    assert {polled.place for polled in polls} == FULL.wired
    assert not misread(polls)
    assert not list(readers.air.clashes(NEIGHBOUR_MM))


@pytest.mark.slow
@pytest.mark.parametrize("place", ["pad", "yellow-1"])
@pytest.mark.parametrize(
    ("fault", "reading"),
    [(Dead(), Fault()), (Garbling(), Unreadable()), (Dropout(9000), Empty()), (Ghost("04000000"), Tag("04000000"))],
)
def test_a_fault_shows_and_clears(place, fault, reading):
    readers = ChipReaders(load_layout("tray"))
    readers.lay(place, [uid_of(place)], 0)
    readers.chips[place].reception.miss_share = 0
    readers.set_fault(place, fault, 0)
    readers.power_on(0)
    assert reading in [polled.reading for polled in scan(readers, 1100) if polled.place == place]
    readers.set_fault(place, None, 1100)
    assert [polled.reading for polled in scan(readers, 1700) if polled.place == place][-1] == Tag(uid_of(place))


@pytest.fixture
def rig(tmp_path):
    """Set up at slot depth, which is quicker, and resumed on chips. Seat 1 has rolled, and is after female-3."""
    with rig_in(tmp_path, "tray") as rig:
        rig.begin()
        rig.hands.choose("roll-3")
        rig.table.power_off()
        rig.table.readers = rig.readers = ChipReaders(rig.config.layout)
        for card, place in list(rig.table.lying.items()):
            rig.table.put(card, place)
        rig.hands.switch_on()
        rig.table.wait(500)
        yield rig


def hub_of(rig, place):
    return rig.readers.wiring.sockets[place].hub


def assert_captured_and_unharmed(rig):
    assert rig.rulings == ["R4", "R8"]
    assert rig.hands.truth()["cages"] == [[3], []]
    assert not any(snapshot.fouls for snapshot in rig.seen)
    last = rig.table.snapshot
    assert (last.fixes, last.faults, last.screen.question) == ((), (), None)
    assert not list(rig.readers.air.clashes(NEIGHBOUR_MM))


def capture(rig):
    rig.put("female-3", "pad")
    rig.put("female-3", "cage-1-1")


@pytest.mark.slow
def test_a_hub_unplugged_mid_move_is_reported_and_the_game_goes_on(rig):
    hub = hub_of(rig, "yellow-3")
    rig.table.lift("female-3")
    rig.readers.unplug(hub, rig.table.now_ms)
    rig.table.wait(3000)
    assert set(rig.table.snapshot.faults) == set(rig.readers.wiring.places_on(hub))
    capture(rig)
    rig.readers.replug(hub, rig.table.now_ms)
    rig.table.wait(2000)
    assert_captured_and_unharmed(rig)


def test_a_hub_rebooting_is_not_even_reported(rig):
    rig.readers.reboot(hub_of(rig, "yellow-3"), rig.table.now_ms)
    capture(rig)
    assert_captured_and_unharmed(rig)
    assert not any(snapshot.faults for snapshot in rig.seen)


def test_deaf_readers_and_a_corrupt_uid_go_unnoticed(rig):
    for place, fault in {"green-1": Deaf(), "cage-1-1": Deaf(), "yellow-9": Corrupt()}.items():
        rig.table.set_fault(place, fault)
    rig.table.wait(1000)
    assert not any(snapshot.fixes for snapshot in rig.seen[-3:])
    rig.put("female-3", "pad")
    rig.table.set_fault("cage-1-1", Deaf())
    rig.put("female-3", "cage-1-1")
    assert_captured_and_unharmed(rig)


def test_the_hubs_ticks_wrap_mid_move(rig):
    for hub in rig.readers.picos:
        rig.readers.reboot(hub, rig.table.now_ms, ticks_ms=2**30 - 1000)
    rig.table.wait(1000)
    rig.readers.warnings.clear()
    assert all(pico.ticks_ms() > 2**29 for pico in rig.readers.picos.values())
    capture(rig)
    assert all(pico.ticks_ms() < 2**29 for pico in rig.readers.picos.values())
    assert_captured_and_unharmed(rig)
    assert not rig.readers.warnings


@pytest.mark.parametrize(("duration_ms", "lifts"), [(500, 0), (850, 6)])
def test_half_a_second_unread_is_no_lift_at_any_point_of_the_scan(duration_ms, lifts):
    readers, table, moves = (
        ChipReaders(replace(FULL, wired=frozenset({"pad", "green-1"}))),
        TagTracker(bool, {}.get),
        [],
    )
    readers.lay("green-1", [uid_of("card")], 0)
    readers.power_on(0)
    for until_ms in range(1000, 14_000, 2031):
        while poll := readers.next_poll(until_ms, lambda: Attention(True, table.unsettled())):
            moves += table.take(poll[1], poll[0])
        readers.set_fault("green-1", Dropout(duration_ms) if until_ms < 12_000 else None, until_ms)
    assert sum(isinstance(move, Left) for move in moves) == lifts


@pytest.mark.slow
@pytest.mark.parametrize("seed", [3, 5, 9])
def test_a_card_that_the_pad_overhears_as_it_is_put_back_is_no_try_at_any_point_of_the_scan(seed):
    opening = "game rare-species\nbuild tray\nplayers 2\nstart\nfault pad ghost female-3\nroll 3\nlift female-3\n"
    script = f"{opening}wait {0.001 + 0.037 * seed:.3f}\nput female-3 yellow-3\n"
    assert records(script, depth=partial(ChipReaders, seed=seed))[-1]["rulings"] == []
