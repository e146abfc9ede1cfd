"""A box is not a game: every kind of enrolled box of pairs offers Pairs too, with no second enrolment."""

import csv
import json
from contextlib import contextmanager
from dataclasses import replace
from io import StringIO

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.contract.result import Ending
from companion.contract.teacher import Answer, SetLesson, Stage
from companion.store.archive import Archive
from tests.harness import rig_in
from tests.modes.own_boxes import CARDS, PAIRS, choose, make_pairs, tags_of
from tests.modes.test_kiosk import ask, told
from tests.web.school import school_in

SHIPPED, COPY, PACK = "rare-species", "rare-species.copy-2", "pack-zoo"
NAMES = {SHIPPED: "Box 1", COPY: "Box 2", PAIRS: "My own box", PACK: "Zoo"}


def play_id(box):
    return "pairs" if box == SHIPPED else f"pairs@{box}"


@contextmanager
def enrolled(folder, box, kiosk=False):
    """Yield a device at its first screen, on which that box alone has been learned, by buttons and taps."""
    zoo = replace(shipped_boxes()[0], id=PACK, label="Zoo")
    with rig_in(folder, boxes=[*shipped_boxes(), zoo], tagged=False, kiosk=kiosk) as rig:
        if kiosk:
            rig.tap("teacher", "teacher", "teacher")
            choose(rig, "boxes")
        assert not [choice for choice in rig.hands.offered() if choice.startswith("play:pairs")]
        if box == PAIRS:
            make_pairs(rig)
        else:
            choose(rig, *(("add-box", f"copy:{SHIPPED}") if box == COPY else (f"play:{box}",)))
            rig.tap(*CARDS)
        choose(rig, "pause", *["kiosk"] * kiosk)
        yield rig


def show(rig, choice):
    """Return the title and text that the screen has while a choice is picked."""
    assert choice in rig.hands.offered()
    while rig.table.snapshot.panel.keys.picked != choice:
        rig.press("next")
    return rig.text[:2]


def take_pairs(rig, *numbers):
    for number in numbers:
        rig.tap(f"male-{number}", f"female-{number}")


@pytest.mark.parametrize("box", NAMES)
def test_the_first_screen_offers_pairs_with_any_learned_box(tmp_path, box):
    with enrolled(tmp_path, box) as rig:
        tags = tags_of(rig, box)
        assert rig.table.snapshot.panel.keys.picked == f"play:{box}"
        assert [choice for choice in rig.hands.offered() if choice.startswith("play:pairs")] == [f"play:{play_id(box)}"]
        assert show(rig, f"play:{play_id(box)}") == ["Pairs", NAMES[box]]
        rig.new_game(game=play_id(box))
        choose(rig, "begin")
        take_pairs(rig, 3)
        rig.restart()
        assert rig.hands.truth()["pairs"] == [[3], []]
        choose(rig, "stop", "leave")
        header = Archive(rig.path).header(1)
        assert (header.game, header.box, tags_of(rig, box)) == ("pairs", box, tags)
        assert rig.table.snapshot.panel.keys.picked == f"play:{play_id(box)}"


@pytest.mark.parametrize("box", NAMES)
def test_a_lesson_can_be_pairs_with_any_learned_box(tmp_path, box):
    with enrolled(tmp_path, box, kiosk=True) as rig:
        offered = [each.box for each in told(rig).boxes]
        assert (offered[0], play_id(box) in offered, len(offered)) == (box, True, len(shipped_boxes()[0].games))
        rig.tap("teacher")
        choose(rig, "game")
        assert show(rig, f"game:{play_id(box)}")[1] == f"Pairs: {NAMES[box]}"
        choose(rig, f"game:{play_id(box)}", "resume")
        rig.restart()
        choose(rig, "play", "players:2", "begin")
        take_pairs(rig, 1)
        assert (told(rig).current.game, told(rig).current.box, told(rig).current.points) == ("pairs", box, (1, 0))


def test_after_pairs_the_menu_begins_with_the_box_that_was_played_with(tmp_path):
    with rig_in(tmp_path) as rig:
        choose(rig, "add-box", f"copy:{SHIPPED}")
        rig.tap(*(f"other-{card}" for card in CARDS))
        choose(rig, "pause", f"play:{play_id(COPY)}", "players:2", "start", "stop")
        rig.press("back")
        assert rig.hands.offered()[0] == f"relearn:{COPY}"


def test_a_box_is_not_removed_from_under_its_open_game_of_pairs(tmp_path, capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", StringIO())
    with enrolled(tmp_path, COPY) as rig:
        rig.new_game(game=play_id(COPY))
        choose(rig, "begin")
        rig.press("back")
        assert f"remove:{COPY}" not in rig.hands.offered()
        rig.table.power_off()
        assert main(["enrol", COPY, "--remove", "--store", str(rig.path)]) == 2
        assert ("still open" in capsys.readouterr().err, len(tags_of(rig, COPY))) == (True, 24)
        rig.hands.switch_on()
        choose(rig, "stop", "leave", f"remove:{COPY}")
        assert f"play:{play_id(COPY)}" not in rig.hands.offered()


def test_a_lesson_whose_box_is_removed_falls_back_to_one_that_can_be_played(tmp_path):
    with enrolled(tmp_path, COPY, kiosk=True) as rig:
        assert ask(rig, SetLesson(box=play_id(COPY))) is Answer.DONE
        rig.tap("teacher")
        choose(rig, "boxes", f"remove:{COPY}", f"play:{SHIPPED}")
        rig.tap(*CARDS)
        choose(rig, "pause", "kiosk", "play", "players:2")
        assert Archive(rig.path).header(1).box == SHIPPED
        assert ask(rig, SetLesson(box=play_id(COPY))) is Answer.UNFIT


@pytest.mark.parametrize("build", ["pad", "tray"])
def test_a_kiosk_plays_pairs_to_a_winner_through_a_power_cut_and_counts_only_its_cards(tmp_path, build):
    with rig_in(tmp_path, build, kiosk=True) as rig:
        ask(rig, SetLesson(box="pairs"))
        choose(rig, "play", "players:2")
        box = rig.config.boxes[0]
        box.games[1].script_words(box.pack).start(rig.hands, 2, ())
        places = dict(rig.table.lying)
        take_pairs(rig, 1)
        rig.tap("male-2", "female-3")
        for card in ("male-2", "female-3"):
            rig.put(card, places[card])
        before = rig.hands.truth()
        rig.restart()
        assert (rig.hands.truth(), told(rig).stage, told(rig).current.points) == (before, Stage.PLAYING, (1, 0))
        take_pairs(rig, 2, 3, 4, 5, 6)
        (result,) = Archive(rig.path).results()
        assert (result.game, result.ending, result.points, result.winners) == ("pairs", Ending.FINISHED, (1, 5), (2,))
        assert (told(rig).stage, told(rig).latest) == (Stage.OVER, result)
        choose(rig, "leave")
        assert told(rig).stage is Stage.COUNTING
        rig.tap(*CARDS[:12])
        assert (told(rig).stage, told(rig).lost) == (Stage.IDLE, ())


def test_the_teachers_page_lists_the_result_under_the_name_of_pairs(tmp_path):
    with school_in(tmp_path) as school:
        teacher = school.teacher()
        school.do(ask, school.rig, SetLesson(box="pairs"))
        school.choose("play", "players:2", "begin")
        school.do(take_pairs, school.rig, *range(1, 7))
        (row,) = csv.DictReader(StringIO(teacher.get("csv").text.decode("utf-8-sig")))
        (group,) = json.loads(teacher.get("results").text)["groups"]
    assert (row["Game"], "Pairs" in group["rows"][0]["cells"]) == ("Pairs", True)
