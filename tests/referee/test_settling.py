import pytest

from companion.contract.events import Arrived, Left
from companion.contract.inputs import Empty, Fault, Polled, Tag, Unreadable
from companion.engine.settling import TagTracker

A, B = Tag("aa"), Tag("bb")


def new_table(homes=None):
    return TagTracker(lambda uid: uid in ("aa", "bb"), (homes or {}).get)


def feed(table, *polls):
    return [move for at_ms, place, reading in polls for move in table.take(Polled(place, reading), at_ms)]


@pytest.fixture
def table():
    table = new_table()
    assert feed(table, (0, "here", A), (299, "here", A)) == []
    assert feed(table, (300, "here", A)) == [Arrived("aa", "here", 0)]
    return table


def test_one_read_is_enough_on_the_pad():
    assert feed(new_table(), (5, "pad", A)) == [Arrived("aa", "pad", 5)]


def test_half_a_second_unread_is_nothing_and_longer_is_a_lift(table):
    assert feed(table, (1000, "here", Empty()), (1500, "here", Empty()), (1510, "here", A)) == []
    assert feed(table, (2000, "here", Empty()), (2501, "here", Empty())) == [Left("aa", "here", 2000)]


def test_passing_over_is_only_a_glimpse(table):
    assert feed(table, (1000, "there", B)) == []
    assert table.surface.glimpsed == {"bb": "there"}
    assert feed(table, (1100, "there", Empty()), (1700, "there", Empty())) == []
    assert table.surface.glimpsed == {}


@pytest.mark.parametrize("other", ["there", "pad"])
def test_a_card_still_read_at_its_place_has_not_moved(table, other):
    assert feed(table, *((at_ms, place, A) for at_ms in range(1000, 3000, 100) for place in (other, "here"))) == []
    assert feed(table, (3000, "here", Empty()), (3010, other, A), (3100, "here", A)) == []
    assert (table.surface.resting, table.surface.glimpsed) == ({"aa": "here"}, {})


def test_a_card_taken_straight_to_the_pad_does_not_wait_out_the_half_second(table):
    assert feed(table, (1000, "pad", A), (1020, "here", Empty()), (1030, "pad", A)) == [Arrived("aa", "pad", 1000)]


def test_a_card_that_takes_anothers_place_shows_that_it_has_left(table):
    assert feed(table, (1000, "here", B), (1300, "here", B)) == [Left("aa", "here", 1000), Arrived("bb", "here", 1000)]


@pytest.mark.parametrize("trouble", [Fault(), Unreadable()])
def test_a_reader_in_trouble_is_reported_and_moves_no_card(table, trouble):
    assert feed(table, (900, "here", Empty()), (1000, "here", trouble), (2400, "here", trouble)) == []
    assert table.surface.faults == {}
    assert feed(table, (2500, "here", trouble)) == []
    assert table.surface.faults == {"here": trouble}
    assert feed(table, (2600, "here", Empty()), (2700, "here", trouble), (2800, "here", A), (3000, "here", A)) == []
    assert table.surface.faults == {"here": trouble}
    assert feed(table, (3100, "here", A)) == []
    assert (table.surface.faults, table.surface.resting) == ({}, {"aa": "here"})


def test_a_uid_that_is_not_enrolled_must_be_read_twice():
    table = new_table()
    assert feed(table, (0, "pad", A), (20, "pad", Tag("cc")), (40, "pad", A)) == [Arrived("aa", "pad", 0)]
    assert feed(new_table(), (0, "pad", Tag("cc")), (20, "pad", Tag("cc"))) == [Arrived("cc", "pad", 0)]


def test_of_two_readers_that_see_a_card_at_once_her_home_is_believed():
    table = new_table({"aa": "here"})
    polls = [(at_ms, place, A) for at_ms in range(0, 1000, 100) for place in ("there", "here")]
    assert feed(table, *polls) == [Arrived("aa", "here", 0)]


def test_a_card_is_dated_from_a_stack_that_hid_it_but_not_from_a_passing_garble():
    stack = [(at_ms, "pad", Unreadable()) for at_ms in (0, 20, 40)]
    assert feed(new_table(), *stack, (60, "pad", Empty()), (80, "pad", A)) == [Arrived("aa", "pad", 0)]
    passing = [(at_ms, "pad", Empty() if at_ms % 40 else Unreadable()) for at_ms in range(0, 200, 20)]
    assert feed(new_table(), *passing, (200, "pad", A)) == [Arrived("aa", "pad", 200)]


@pytest.mark.parametrize(("took_ms", "moves"), [(22, [Arrived("aa", "pad", 1015)]), (5, [])])
def test_a_read_of_its_place_says_that_the_pad_overhears_a_card_only_if_it_began_later(table, took_ms, moves):
    assert feed(table, (1000, "pad", A)) == []
    assert table.take(Polled("here", A, took_ms), 1010) == []
    assert feed(table, (1015, "pad", A)) == []
    assert feed(table, (1035, "here", Empty()), (1040, "pad", A)) == moves


def test_while_the_pad_doubts_a_card_its_home_is_unsettled():
    table = new_table({"aa": "home"})
    assert feed(table, (0, "home", Empty()), (10, "pad", A)) == []
    assert table.unsettled() == {"pad", "home"}
