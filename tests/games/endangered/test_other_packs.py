"""What an owner's box may have, or lack, and the shipped pack cannot show."""

from dataclasses import replace

import pytest

from companion.contract.errors import CompanionError
from tests.games.endangered.boxes import BOX, box_with, played, squares, touches

SIX = "camera-1 tent-1 torch-1 map-1 boots-1 radio-1"
REMEDIES = "habitat-1 hunting-1 traps-1 reserves-1 rangers-1 laws-1"
READY = f"checklist 1 camera tent torch map boots radio habitat hunting traps reserves rangers laws; hand 1 {SIX};"


def after(outer, steps):
    return played(box_with(squares=squares(outer)), f"start; {steps}")


def test_an_other_square_shows_its_text_and_lets_pawn_and_hand_be_corrected():
    track = "start; nothing; other Swim back to camp; draw 1; enter 1"
    assert "Swim back to camp" in " ".join(after(track, "roll 2")["screen"])
    hand = "boots-3 boots-4 boots-5 boots-6 boots-7 boots-8"
    mend = f"choose pawn; choose seat-1; choose to-4; choose recount; choose seat-1; {touches(hand)} choose yes"
    state = after(track, f'roll 2; {mend}; expect state.step "other"; choose done')["state"]
    assert (state["pawns"], state["hands"][0], state["turn"]) == ([4, 1], hand.split(), 2)


@pytest.mark.parametrize(
    ("outer", "square", "step"),
    [
        ("start; draw 1; move -1; nothing; enter 1", 2, "draw"),
        ("start; nothing; move -4; trade; enter 1", 4, "trade"),  # backwards over START
        ("start; trade; move 4; nothing; enter 1", 2, "trade"),
        ("start; nothing; go-to 5; nothing; enter 1", 5, "enter"),
        ("start; nothing; go-to 1; nothing; enter 1", 1, "turn"),
    ],
)
def test_a_pawn_that_is_sent_on_obeys_its_new_square(outer, square, step):
    record = after(outer, "roll 2")
    assert (record["state"]["pawns"][0], record["state"]["step"], record["rulings"]) == (square, step, ["E5", "E7"])


@pytest.mark.parametrize(
    ("outer", "square"),
    [
        ("start; nothing; go-to 4; go-to 3; enter 1", 4),
        ("start; nothing; go-to 3; nothing; enter 1", 3),
        ("start; move 1; move -1; nothing; enter 1", 2),
        ("start; nothing; go-to 4; go-to 5; enter 1", 4),
    ],
)
def test_a_chain_of_squares_sends_a_pawn_on_only_once(outer, square):
    state = after(outer, "roll 2")["state"]
    assert (state["pawns"][0], state["turn"], state["step"]) == (square, 2, "turn")


def test_a_roll_may_go_round_a_short_track_more_than_once():
    assert after("start; nothing; nothing; enter 1", "roll 9")["state"]["pawns"] == [2, 1]


@pytest.mark.parametrize(
    ("outer", "enter"),
    [
        ("start; nothing; enter 1; nothing; nothing; enter 1; nothing; nothing", 3),
        ("start; nothing; enter 1; nothing; nothing; nothing; enter 1", 7),
        ("start; nothing; enter 1; nothing; nothing; enter 1; nothing", 3),  # two on, or two back
    ],
)
def test_the_way_back_is_to_the_nearest_enter_either_way_round_and_forward_on_a_tie(outer, enter):
    box = box_with(squares=squares(outer, "nothing; nothing; lose tent"))
    go_in = f"roll 2; choose yes; {touches(SIX)} roll 4; {touches(REMEDIES)}"
    lose = "roll 2; roll 1; touch tent-1 equipment-discards; touch tent-7 seat-1"
    claim = f"choose claim; choose seat-1; {touches(SIX.replace('tent-1', 'tent-7'))}"
    record = played(box, f"{READY} start; {go_in}; {lose}; {claim}")
    assert (record["rulings"], record["state"]["pawns"][0]) == (["E21"], enter)


def test_with_no_pamphlets_any_six_kinds_of_each_deck_can_win():
    equipment, remedies = "boat rope vet-kit notebook radio boots", "pollution climate teaching breeding laws rangers"
    claims = "".join(
        "choose claim; choose seat-1;" + touches(kinds.replace(" ", "-1 ") + "-1") for kinds in (equipment, remedies)
    )
    state = played(box_with(pamphlets=None), f"way claims; checklist 1 {equipment} {remedies}; start; {claims}")[
        "state"
    ]
    assert (state["animals"], state["winners"]) == ([None, None], [1])


def test_with_no_pamphlets_a_wild_still_cannot_be_ticked():
    kinds = "wild-equipment rope vet-kit notebook radio boots pollution climate teaching breeding laws rangers"
    with pytest.raises(CompanionError, match="does not allow"):
        played(box_with(pamphlets=None), f"checklist 1 {kinds}; start")


def test_too_few_pamphlets_are_shared():
    box = box_with(pamphlets=BOX.pack.tables["pamphlets"][:2])
    animals = played(box, "way claims; players 3; start")["state"]["animals"]
    assert (len(set(animals[:2])), len(set(animals))) == (2, 2)


def test_with_no_squares_claims_only_is_the_default_and_a_free_board_is_the_other_way():
    box = box_with(squares=None, pamphlets=None)
    assert played(box, "start")["state"]["step"] == "play"
    assert played(box, "way free; start; choose square-draw-2")["state"]["step"] == "draw"
    with pytest.raises(CompanionError, match="Use one of: claims, free"):
        played(box, "way full; start")


def test_a_deck_of_87_is_played_as_it_is():
    cards = tuple(
        replace(row, cells={**row.cells, "copies": str(int(row.cells["copies"]) - 3)})
        if row.cells["id"] == "boat"
        else row
        for row in BOX.pack.tables["cards"]
    )
    state = played(box_with(cards=cards), f"{READY} way free; start; choose square-enter; choose yes; {touches(SIX)}")
    state = state["state"]
    assert (len(state["unplaced"]["equipment"]) + sum(map(len, state["hands"])), state["stages"][0]) == (87, "waiting")


@pytest.mark.slow
def test_eight_can_play_and_a_pass_goes_all_the_way_round():
    before = played(BOX, "build tray; way free; players 8; start")["state"]["hands"]
    passes = "".join(touches(hand[0], f"seat-{seat % 8 + 1}") for seat, hand in enumerate(before, 1))
    hands = played(BOX, f"build tray; way free; players 8; start; choose square-pass; {passes}")["state"]["hands"]
    assert hands == [sorted([before[index - 1][0], *hand[1:]]) for index, hand in enumerate(before)]
