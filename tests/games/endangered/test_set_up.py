"""E2: what may be sealed, and when."""

import pytest

from companion.contract.events import Refusal
from companion.contract.game import Setup
from companion.games.endangered.rules.actions import Adopt, Copy, Draw, Keep, Seal, StartOver
from tests.games.endangered.boxes import BOX, played

EQUIPMENT, REMEDIES = "camera tent torch map boots radio", "habitat hunting traps reserves rangers laws"
LIST = tuple(f"{EQUIPMENT} {REMEDIES}".split())
ADOPTED = (Adopt(1, "tiger"), Adopt(2, "panda"))
SEALED = (*ADOPTED, Seal(1, LIST, "screen"), Keep(2, "paper"))
ON_PAPER = (*ADOPTED, Keep(1, "paper"), Keep(2, "paper"))


def is_refused(way, *actions):
    """Of the last action. The others must be accepted."""
    game = BOX.game(BOX.pack, Setup(2, way=way))
    state = game.start()
    for action in actions[:-1]:
        state, _ = game.play(state, action)
    return isinstance(game.play(state, actions[-1]), Refusal)


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("radio", "boat"),  # in the deck, and not in the tiger's pamphlet
        ("laws", "climate"),
        ("radio", "wild-equipment"),
        ("radio", "sledge"),
        ("radio", "tent"),
        ("radio", ""),
        ("radio", "radio notebook"),
        ("radio", "breeding"),  # twelve, but five and seven
    ],
)
def test_a_checklist_that_the_pamphlet_does_not_allow_is_refused(old, new):
    assert not is_refused("full", *ADOPTED, Seal(1, LIST, "phone"))
    assert is_refused("full", *ADOPTED, Seal(1, tuple(" ".join(LIST).replace(old, new).split()), "phone"))


def test_a_checklist_on_paper_is_held_to_the_pamphlet_too_and_entered_once():
    assert not is_refused("claims", *ON_PAPER, Copy(1, LIST[:6]))
    assert is_refused("claims", *ON_PAPER, Copy(1, (*LIST[:5], "boat")))
    assert is_refused("claims", *ON_PAPER, Copy(1, LIST[6:]))
    assert is_refused("claims", *ON_PAPER, Copy(1, LIST[:6]), Copy(1, (*LIST[:5], "notebook")))


def test_a_pamphlet_goes_to_one_player_and_comes_before_the_checklist():
    assert is_refused("full", Adopt(1, "tiger"), Adopt(2, "tiger"))
    assert is_refused("full", Seal(1, LIST, "phone"))


def test_a_sealed_checklist_is_not_changed():
    assert is_refused("full", *SEALED, Seal(1, ("notebook", *LIST[1:]), "phone"))


def test_a_player_may_choose_again_until_a_card_has_been_dealt():
    assert not is_refused("full", *SEALED, StartOver(1))
    assert is_refused("full", *SEALED, Draw("tent-1"), StartOver(1))


def test_a_seventh_tick_is_refused_and_one_can_be_dropped_for_it():
    ticks = "".join(f"choose tick-{kind};" for kind in LIST[:6])
    copying = f"way claims; paper 1; start; choose claim; choose seat-1; choose ready; {ticks}"
    assert played(BOX, copying + "choose tick-notebook")["screen"][0] == "Six is enough"
    state = played(BOX, copying + "choose tick-tent; choose tick-notebook; choose done")["state"]
    assert state["checklists"][0] == ["boots", "camera", "map", "notebook", "radio", "torch"]
