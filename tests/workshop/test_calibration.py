"""Calibration on the chip model, with hubs wired otherwise than the host believes."""

from dataclasses import replace
from math import inf

import pytest

from companion.cli.calibrate import merged, report
from companion.contract.errors import CompanionError
from companion.contract.wiring import UNKNOWN
from companion.sim.chip import TagModel
from companion.sim.readers import Dead, Garbling, Ghost
from companion.workshop.console import Answer, Ask
from companion.workshop.trial import Flaw
from tests.workshop.owner import CARD, Tray, when_read

FEW = ["green-1", "green-2", "green-3", "green-4", "yellow-1"]  # on hubs 1 and 2, and asked for in this order


def small(seed=5, **how):
    return Tray(seed=seed, places=FEW, **how)


def haunt(source, hearer):
    def lay(owner):
        owner.move(source)
        owner.readers.set_fault(hearer, Ghost(CARD), owner.now_ms)

    return lambda owner: (owner.move(None), owner.later(600, lambda: lay(owner)))


def asks(tray, ask):
    return [request.subject for request in tray.owner.asked if request.ask is ask]


@pytest.mark.slow
def test_every_reader_of_a_shuffled_table_is_found_with_one_field_on_at_a_time():
    tray = Tray("tray+track", seed=1)
    outcome = tray.calibrate()
    assert outcome.sockets == tray.physical.sockets != tray.default.sockets
    assert not list(report(outcome))
    assert len(tray.readers.air.log) > 1000
    assert not list(tray.readers.air.clashes(inf))
    assert {request.ask for request in tray.owner.asked} == {Ask.LAY}


def test_a_card_left_on_the_last_place_teaches_nothing_even_after_enter():
    def dawdle(owner):
        owner.later(5000, lambda: Answer.DONE)

    tray = small(instead={"green-2": [dawdle]})
    assert tray.calibrate().sockets == tray.physical.sockets
    assert [(request.subject, request.other) for request in tray.owner.asked if request.ask is Ask.STILL] == [
        ("green-2", "green-1")
    ]


def test_other_cards_may_lie_about_and_be_moved():
    def clear_the_way(owner):
        owner.leave("green-4")
        owner.leave("green-3")
        owner.leave("green-2", "04aaaaaaaaaaaa", "04bbbbbbbbbbbb")
        owner.later(3000, lambda: owner.carry("green-3"))

    tray = small(instead={"green-3": [clear_the_way]})
    tray.owner.leave("green-3", "04aaaaaaaaaaaa")
    tray.owner.leave("green-4", "04bbbbbbbbbbbb")
    outcome = tray.calibrate()
    assert outcome.sockets == tray.physical.sockets
    assert not list(report(outcome))


def test_a_card_under_the_test_card_is_asked_to_be_taken_off():
    tray = small(instead={Ask.GARBLED: [lambda owner: owner.leave("green-3")]})
    tray.owner.leave("green-3", "04aaaaaaaaaaaa")
    assert tray.calibrate().sockets == tray.physical.sockets
    assert asks(tray, Ask.GARBLED) == ["green-3"]


def test_a_card_that_is_only_carried_over_a_reader_is_not_learnt_there():
    def swoop(owner):
        for turn in range(12):
            owner.later(500 * turn, lambda: owner.move("green-4"))
            owner.later(500 * turn + 100, lambda: owner.move(None))
        owner.later(7000, lambda: owner.move("green-2"))

    tray = small(instead={"green-2": [swoop]})
    assert tray.calibrate().sockets == tray.physical.sockets


def test_a_card_taken_on_too_soon_is_asked_for_again():
    tray = small()
    when_read(tray.readers.chips["green-2"], 25, lambda: tray.owner.move("green-3"))
    assert tray.calibrate().sockets == tray.physical.sockets
    assert asks(tray, Ask.HASTY) == ["green-2"]


def test_back_learns_the_last_place_again():
    tray = small(instead={"green-2": [lambda owner: owner.carry("yellow-1")], "green-3": [Answer.BACK]})
    assert tray.calibrate().sockets == tray.physical.sockets
    assert asks(tray, Ask.LAY) == ["pad", "green-1", "green-2", "green-3", *FEW[1:]]


def test_a_slip_that_shows_much_later_is_put_right_by_asking_for_that_place_again():
    tray = small(instead={"green-1": [lambda owner: owner.carry("yellow-1")]})
    assert tray.calibrate().sockets == tray.physical.sockets
    assert asks(tray, Ask.ELSEWHERE) == ["yellow-1"]
    assert asks(tray, Ask.LAY) == ["pad", *FEW, "green-1"]


def test_a_weak_place_is_learnt_and_reported():
    tray = small()
    tray.readers.chips["green-3"].reception.miss_share = 0.5
    outcome = tray.calibrate()
    assert outcome.sockets == tray.physical.sockets
    assert {place: problem.flaw for place, problem in outcome.problems.items()} == {"green-3": Flaw.WEAK}
    assert "green-3 is weak" in "".join(report(outcome))


@pytest.mark.parametrize(("source", "hearer"), [("green-1", "green-2"), ("green-2", "green-1")])
def test_a_reader_that_overhears_its_neighbour_is_told_from_it(source, hearer):
    tray = small(instead={source: [haunt(source, hearer)]})
    outcome = tray.calibrate()
    assert outcome.sockets == tray.physical.sockets
    assert outcome.crosstalk == [(hearer, source)]
    assert f"of {hearer} read the card on {source}" in "".join(report(outcome))


def test_two_readers_that_cannot_be_told_apart_are_not_guessed():
    tray = small(instead={"green-1": [haunt("green-1", "green-2")], "green-2": [haunt("green-2", "green-1")]})
    assert tray.calibrate().unknown == ["green-1", "green-2"]


def test_a_dead_reader_is_inferred_when_one_port_is_left():
    tray = Tray("tray+track", seed=2)
    tray.readers.set_fault("yellow-5", Dead(), 0)
    outcome = tray.calibrate(tray.physical, ["green-1", "yellow-5"])
    assert (outcome.kept, outcome.inferred) == (["yellow-5"], [])
    unsure = replace(tray.physical, sockets={**tray.physical.sockets, "yellow-5": UNKNOWN})
    outcome = tray.calibrate(unsure, ["green-1", "yellow-5"])
    assert (outcome.sockets, outcome.inferred) == (tray.physical.sockets, ["yellow-5"])


def test_among_empty_ports_a_garbling_reader_is_inferred_and_a_dead_one_is_not():
    for ailment, unknown in ((Garbling(), []), (Dead(), ["green-3"])):
        tray = small()
        tray.readers.set_fault("green-3", ailment, 0)
        assert tray.calibrate().sockets == tray.physical.sockets | dict.fromkeys(unknown, UNKNOWN)


def test_skipping_the_rest_leaves_them_unknown_once_the_default_is_disproved():
    tray = small(instead={"green-3": [Answer.SKIP_THE_REST]})
    outcome = tray.calibrate()
    assert (outcome.seen, outcome.unknown) == (FEW[:2], FEW[2:])
    assert "calibrate --missing" in "".join(report(outcome))


def test_a_hub_that_is_unplugged_for_a_while_is_taken_up_again():
    def fumble(owner):
        hub = owner.readers.physical.sockets["green-2"].hub
        owner.readers.unplug(hub, owner.now_ms)
        owner.carry("green-2")
        owner.later(8000, lambda: owner.readers.replug(hub, owner.now_ms))

    tray = small(instead={"green-2": [fumble]})
    assert tray.calibrate().sockets == tray.physical.sockets
    assert not list(tray.readers.air.clashes(inf))


def test_a_phone_will_not_do_as_the_card():
    tray = small(instead={"pad": [lambda owner: owner.readers.chips["pad"].place(TagModel.random_uid(1))]})
    tray.owner.instead[Ask.CHANGING] = [lambda owner: (owner.leave("pad"), owner.carry("pad"))]
    assert tray.calibrate().sockets == tray.physical.sockets
    assert asks(tray, Ask.CHANGING) == ["pad"]


def test_a_pad_that_hears_nothing_ends_it_with_the_remedy():
    tray = small()
    tray.readers.chips["pad"].reception.miss_share = 1
    with pytest.raises(CompanionError, match="companion doctor"):
        tray.calibrate()


def test_places_of_a_larger_build_are_kept_unless_their_ports_are_taken():
    one, two, three = list(small().physical.sockets.values())[:3]
    before = {"green-1": one, "track-1": two, "track-2": three}
    assert merged(before, {"green-1": two}) == {"green-1": two, "track-1": UNKNOWN, "track-2": three}
