"""Readers among others, and the ways in which a tag goes unheard."""

import pytest

from companion.sim.chip import Air, ModelClock, Rc522Model, Stack, TagModel
from nfchub.rc522 import Rc522
from nfchub.reader import Reader

UID, OTHER = bytes.fromhex("04a1b2c3d4e580"), bytes.fromhex("04ffeeddccbb01")
TX_CONTROL, ON, OFF = 0x14, 0x83, 0x80


def chip_with(*uids, clock=None):
    chip = Rc522Model(clock or ModelClock())
    for uid in uids:
        chip.place(TagModel(uid))
    return chip


def looks(chip, count):
    """Each by a new driver, which takes no second look."""
    polls = [Reader(Rc522(chip, chip.clock.sleep_us)).poll() for _ in range(count)]
    return [uid or kind for kind, uid in polls]


@pytest.mark.parametrize(
    ("gap_mm", "both_on", "seen"), [(80, True, {UID, "unreadable"}), (80, False, {"empty"}), (120, True, {"empty"})]
)
def test_an_empty_reader_sees_a_near_neighbour_s_tag_sometimes_mangled_while_both_are_on(gap_mm, both_on, seen):
    air, covered = Air(), chip_with(UID)
    bare = chip_with(clock=covered.clock)
    covered.join(air, "covered", 0, 0)
    bare.join(air, "bare", gap_mm, 0)
    covered.write(TX_CONTROL, ON)
    covered.write(TX_CONTROL, ON if both_on else OFF)
    assert set(looks(bare, 40)) == seen
    assert len(list(air.clashes(gap_mm))) == 40 * both_on
    assert not list(air.clashes(gap_mm - 1))


def test_a_resting_tag_misses_its_share_of_polls():
    chip = chip_with(UID)
    chip.reception.miss_share = 1 / 16
    assert 10 < looks(chip, 320).count("empty") < 30


def test_a_dropout_ends_by_the_clock_and_by_no_reset():
    chip = chip_with(UID)
    chip.reception.blind_until_us = 400_000
    assert looks(chip, 3) == ["empty"] * 3
    chip.clock.sleep_us(400_000)
    assert looks(chip, 1) == [UID]


@pytest.mark.parametrize(
    ("stack", "seen"), [(Stack.COLLISION, "unreadable"), (Stack.ONE, UID), (Stack.NOTHING, "empty")]
)
def test_a_stack_reads_in_any_of_three_ways(stack, seen):
    chip = chip_with(UID, OTHER)
    chip.reception.stack = stack
    assert looks(chip, 2) == [seen] * 2


@pytest.mark.parametrize(("own", "seen"), [((), [OTHER] * 4), ((UID,), [UID, UID, UID, OTHER])])
def test_a_ghost_is_read_now_and_then_or_always_on_an_empty_reader(own, seen):
    chip = chip_with(*own)
    chip.reception.ghost = OTHER
    assert looks(chip, 4) == seen


def test_a_corrupt_uid_passes_every_check_once():
    chip = chip_with(UID)
    chip.reception.corrupt = True
    wrong, right = looks(chip, 2)
    assert (type(wrong), right) == (bytes, UID)
    assert wrong != UID


def test_a_latched_deafness_outlasts_soft_resets():
    chip = chip_with(UID)
    chip.deaf = chip.latched = True
    assert looks(chip, 2) == ["empty"] * 2
    chip.set_reset(False)
    chip.set_reset(True)
    assert looks(chip, 1) == [UID]
