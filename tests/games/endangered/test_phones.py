"""A phone that is sealed while somebody else is at the buttons, and a restart with a code on show."""

from dataclasses import replace

import pytest

from companion.contract.inputs import PageRequest
from companion.contract.prompt import Qr
from companion.sim.readers import Dead
from tests.endangered_tour import TIGER_LIST, Wifi
from tests.harness import rig_in


class Tokens(Wifi):
    made = 0

    def new_token(self):
        self.made += 1
        return str(self.made) * 20


@pytest.fixture
def rig(tmp_path):
    with rig_in(tmp_path) as rig:
        rig.table.config = replace(rig.config, network=Tokens())
        rig.restart()
        rig.new_game(game="endangered", way="claims")
        yield rig


def code_for(rig, animal):
    rig.hands.choose(f"animal-{animal}")
    rig.hands.choose("phone")
    return next(part.url for part in rig.table.snapshot.panel.prompt.body if isinstance(part, Qr)).rpartition("/")[2]


def linked(rig):
    return sorted(page.seat for page in rig.table.snapshot.private.pages.values())


def test_a_pick_made_for_one_seat_is_not_taken_for_the_next(rig):
    rig.table.send_request(PageRequest(token := code_for(rig, "tiger"), "key"))
    rig.table.send_request(PageRequest(code_for(rig, "panda"), "key"))
    rig.press("prev")
    assert rig.table.snapshot.panel.keys.picked == "paper"
    rig.table.send_request(PageRequest(token, "key", TIGER_LIST))
    rig.press("ok")
    assert [seat.keeping for seat in rig.table.snapshot.view.seats] == ["phone", "phone"]
    assert linked(rig) == [1, 2]


def test_choosing_again_just_too_late_costs_nobody_their_page(rig):
    rig.table.send_request(PageRequest(token := code_for(rig, "tiger"), "key"))
    for choice in ("animal-panda", "paper", "take-back"):
        rig.hands.choose(choice)
    rig.table.send_request(PageRequest(token, "key", TIGER_LIST))
    rig.hands.choose("seat-1")
    assert rig.text[0] == "Red: Too late"
    assert linked(rig) == [1]


def test_a_code_does_not_outlast_a_restart(rig):
    token = code_for(rig, "tiger")
    rig.restart()
    rig.table.send_request(PageRequest(token, "key"))
    assert linked(rig) == []
    assert "phone" in rig.hands.offered()


def test_set_up_can_be_left_when_the_pad_dies_with_a_code_on_show(rig):
    code_for(rig, "tiger")
    rig.table.set_fault("pad", Dead())
    rig.table.wait(10_000)
    rig.hands.choose("stop")
    assert rig.table.snapshot.view is None


def test_a_newcomer_seals_a_list_by_phone_which_opens_nothing_once_their_joining_is_taken_back(tmp_path):
    with rig_in(tmp_path, network=Tokens()) as rig:
        rig.new_game(game="endangered", way="claims")
        for choice in ("animal-panda", "paper", "animal-gorilla", "paper", "join"):
            rig.hands.choose(choice)
        rig.table.send_request(PageRequest(token := code_for(rig, "tiger"), "key"))
        rig.table.send_request(PageRequest(token, "key", TIGER_LIST))
        assert (rig.hands.truth()["step"], rig.hands.truth()["checklists"][2]) == ("play", sorted(TIGER_LIST))
        while len(rig.hands.truth()["animals"]) == 3:
            assert linked(rig) == [3]
            rig.hands.choose("undo")
        assert linked(rig) == []
