"""What both games do for a lesson, beyond what their table scripts check."""

import json
from contextlib import closing

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.contract.game import Setup
from companion.contract.journal import Header
from companion.contract.prompt import Art, Keys, Screen
from companion.contract.result import Ending, Result
from companion.engine.referee.record import Record
from companion.sim.scripts.export import export_script
from companion.store.archive import Archive
from companion.store.codec import encode, header_from
from tests.harness import SCRIPTS, records, rig_in
from tests.lesson_tour import begin_lesson, open_lesson
from tests.stored import Rabble, sitting, visiting
from tools import gallery

BOXES = shipped_boxes()
RESULTS = {
    "lesson-six-solo": (Result(winners=(1,), points=(6,), turns=12, ending=Ending.FINISHED), "made the Giraffe pair"),
    "lesson-time-up": (
        Result(winners=(2, 3), points=(0, 0, 0), turns=3, ending=Ending.TIME, tie_break=(0, 1, 1)),
        "became the last",
    ),
    "endangered/e23-time-up": (Result(winners=(2,), points=(2, 3), turns=2, ending=Ending.TIME), "counted for 3"),
    "endangered/e23-claims-and-paper": (
        Result(winners=(1, 2), points=(6, 6), turns=2, ending=Ending.TIME),
        "not yet drawn",
    ),
}


def stored(path):
    return Record(BOXES, Archive(path).journal(1))


@pytest.mark.slow
@pytest.mark.parametrize("name", RESULTS)
def test_a_lessons_game_has_its_result_its_record_and_a_script_that_gives_it_again(tmp_path, name):
    result, told = RESULTS[name]
    with sitting(tmp_path / "a.db", "") as game:
        last = game.read((SCRIPTS / f"{name}.table").read_text())
        with visiting(game) as ask:
            moments = ask.json("/timeline")["moments"]
            statuses = {ask(f"/timeline/{number}")[0] for number in (0, len(moments) - 2, len(moments) - 1)}
            points = tuple(seat["points"] for seat in ask.json("/live")["seats"])
    record = stored(game.path)
    assert record.game.result(record.moments[-1].state) == result
    assert (statuses, points) == ({200}, result.points)
    assert any(told in moment["text"] for moment in moments)
    assert records(export_script(record))[-1]["state"] == last["state"]


@pytest.mark.parametrize(
    ("game", "result"),
    [
        ("rare-species", Result(winners=(1, 2), points=(0, 0), turns=1, ending=Ending.STOPPED)),
        ("endangered", Result(winners=(), points=(None, None), turns=1, ending=Ending.STOPPED)),
    ],
)
def test_a_game_that_is_stopped_in_its_last_round_is_not_decided_as_at_time_up(tmp_path, game, result):
    turn = {"rare-species": "roll 1; tap female-1", "endangered": "roll 7; choose no"}[game]
    with sitting(tmp_path / "a.db", f"game {game}; start; time-up; {turn}; choose stop; time-up"):
        record = stored(tmp_path / "a.db")
    assert record.game.result(record.moments[-1].state) == result


def test_until_the_last_hand_is_counted_nothing_shown_or_heard_depends_on_the_cards(tmp_path):
    def outputs(name, hand):
        with sitting(tmp_path / name, f"game endangered; players 3; hand 1 {hand}; start") as game:
            steps = ["time-up", *["roll 7", "choose no"] * 3, "choose count"]
            steps += [*(f"tap {card}" for card in hand.split()), "choose why", "press back", "choose count"]
            shown = [
                (game.do(step)["frame"], game.script.record["public"], game.table.snapshot.sounds) for step in steps
            ]
            record = stored(game.path)
            return shown, record.game.result(record.moments[-1].state), record.moments[-1].state.tallies

    good = outputs("a", "camera-8 tent-8 torch-8 map-8 boots-8 wild-equipment-1")
    bad = outputs("b", "rope-3 rope-4 rope-5 rope-6 rope-7 rope-8")
    assert good[:2] == bad[:2]
    assert (good[2], bad[2]) == ((6, 0, 0), (0, 0, 0))


def test_a_seat_that_was_sent_back_counts_both_its_hands():
    text = (SCRIPTS / "endangered" / "e20-lose-equipment.table").read_text()
    hands = ["boots-1 camera-1 map-1 radio-1 rope-8 tent-1", "habitat-1 hunting-1 laws-1 rangers-1 reserves-1 traps-1"]
    hands.append(" ".join(records(text)[-1]["state"]["hands"][1]))
    text += "time-up\nchoose pawn\nchoose seat-2\nchoose to-1\nroll 7\nchoose no\n"
    text += "".join("choose count\n" + "".join(f"tap {card}\n" for card in hand.split()) for hand in hands)
    assert records(text)[-1]["public"]["game"]["lesson"]["points"][0] == 11


@pytest.mark.slow
@pytest.mark.parametrize("way", ["full", "claims"])
def test_a_messy_game_of_endangered_survives_the_bell_and_is_exported(tmp_path, way):
    with closing(Rabble(tmp_path / "a.db", "pad", Setup(2, way=way), seed=3).play(90)) as game:
        game.table.time_up()
        game.play(40)
        assert "time-up\n" in export_script(stored(game.path))


def test_a_tray_points_out_a_female_whose_male_is_not_among_the_six(tmp_path):
    with rig_in(tmp_path, "tray") as rig:
        open_lesson(rig, "rare-species")
        for square, (male, female) in enumerate(zip((12, 3, 5, 8, 1, 9), (9, 1, 8, 2, 3, 12), strict=True), 1):
            rig.table.put(f"male-{male}", f"green-{square}")
            rig.put(f"female-{female}", f"yellow-{square}")
        assert (rig.table.snapshot.view.need.places, rig.hands.offered()) == (("yellow-4",), ())
        rig.table.lift("female-2")
        rig.put("female-5", "yellow-4")
        rig.press("ok")
        assert (rig.hands.truth()["step"], rig.table.snapshot.fixes) == ("roll", ())


@pytest.mark.parametrize("lines", ["males 1 2 3 4 5 6", "house six-species\nfemales 7 8 9 10 11 12"])
def test_a_script_whose_males_and_females_do_not_pair_is_refused(lines):
    with pytest.raises(CompanionError, match="must name the same"):
        records(f"game rare-species\n{lines}\nstart")


def test_each_seat_is_taught_once_and_the_next_roll_never_waits_for_it(tmp_path):
    with rig_in(tmp_path) as rig:
        begin_lesson(rig, "rare-species", real_dice=True)
        taught = []
        for _ in range(3):
            rig.hands.choose("roll-1")
            rig.table.wait(8000)
            taught.append(rig.text[0])
            rig.tap("female-6")
        assert taught == ["Red: Find his mate", "Blue: Find his mate", "Red: Tap his mate"]


@pytest.mark.parametrize("box", BOXES, ids=lambda box: box.id)
def test_every_card_shows_an_animal_and_a_fact_that_fit(box):
    paint, faces = gallery.painter().paint, box.kind.faces(box.pack)
    shown = {box.kind.showcase(box.pack, face.card) for face in faces if face.needs == "pad"}
    assert len(shown) == {"rare-species": 12, "endangered": 24}[box.id]
    assert all(isinstance(each.body[0], Art) and each.body[1] and paint(Screen(each, Keys())).fits for each in shown)
    assert {box.kind.showcase(box.pack, face.card) for face in faces if face.needs != "pad"} == {None}


def test_a_header_from_before_lessons_is_read_as_untaught():
    header = json.loads(encode(Header("rare-species", Setup(2, teach=True), 1, BOXES[0].pack, load_layout("pad"))))
    assert header_from(header, BOXES[0].pack).setup.teach
    del header["setup"]["teach"]
    assert header_from(header, BOXES[0].pack).setup == Setup(2)


def test_time_that_runs_out_during_set_up_leaves_one_round_and_is_exported(tmp_path):
    with rig_in(tmp_path) as rig:
        open_lesson(rig, "rare-species", real_dice=True)
        rig.table.time_up()
        BOXES[0].game.script_words(BOXES[0].pack).start(rig.hands, 2, ["six-species"])
        for _ in range(2):
            rig.hands.choose("roll-1")
            rig.tap("female-6")
    assert records(export_script(stored(rig.path)))[-1]["state"]["step"] == "over"


@pytest.mark.parametrize("language", ["en", "fr"])
def test_a_win_by_cages_fits_beside_four_scores(tmp_path, language):
    moves = "; ".join(f"roll 1; tap female-{female}" for female in (12, 12, 12, 10))
    with sitting(tmp_path / "a.db", f"game rare-species; players 4; start; time-up; {moves}; wait 3") as game:
        assert game.script.record["state"]["winners"] == [4]
        assert gallery.painter().in_language(language).paint(game.table.snapshot.screen).fits
