import json
import re
import subprocess
import sys

import pytest

from companion.cli import main
from companion.config.builds import builds
from tests.harness import SCRIPTS

OPENING = "game rare-species\nplayers 2\nstart\n"
TURN = OPENING + 'roll 3  # to the panda\ntap female-3\nexpect rulings ["R8"]\n'
RUNS = [(script, None) for script in sorted(SCRIPTS.glob("*.table"))]
RUNS += [(script, build) for script in sorted(SCRIPTS.glob("basic-*.table")) for build in ("tray", "tray+track")]
ENDANGERED = sorted((SCRIPTS / "endangered").glob("*.table"))
RUNS += [
    (script, build)
    for script in ENDANGERED
    for build in ([None] if re.search("^build ", script.read_text(), re.MULTILINE) else builds())
]
GAME = "game endangered\n"
TWELVE = "camera tent torch map boots radio habitat hunting traps reserves rangers laws"


@pytest.fixture
def play(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(text, *flags):
        (tmp_path / "a.table").write_bytes(text if isinstance(text, bytes) else text.encode())
        return main(["play", "a.table", *flags]), *capsys.readouterr()

    return run


def case(script, build):
    """The quick run plays each script on one build."""
    marks = [] if build in (None, "pad") else [pytest.mark.slow]
    return pytest.param(script, build, id=f"{script.stem}-{build}", marks=marks)


@pytest.mark.parametrize(("script", "build"), [case(*run) for run in RUNS])
def test_script_passes(script, build, capsys):
    assert main(["play", str(script), *(["--build", build] if build else [])]) == 0, capsys.readouterr().err


def test_each_rule_of_endangered_has_a_script_that_names_it():
    shown = {
        script.stem[:3] for script in ENDANGERED if re.match(f"# E{script.stem[1:3].lstrip('0')}:", script.read_text())
    }
    assert shown == {f"e{number:02}" for number in range(1, 24)}


def test_start_and_each_step_print_one_record(play):
    status, out, _ = play(TURN + "power off\n", "--json")
    records = [json.loads(line) for line in out.splitlines()]
    assert (status, [record["line"] for record in records]) == (0, [3, 4, 5, 7])
    assert " ".join(records[0]) == "file line screen frame public rulings fouls question fixes faults state"
    assert records[-1] == {"file": "a.table", "line": 7}
    assert play(TURN + "power off\n", "--json")[1] == out


@pytest.mark.parametrize(
    ("line", "error"),
    [
        ("expect state.turn 2", "expected state.turn to be 2, but it is 1"),
        ("expect fixes.0 1", "expected a value at fixes.0, but the record has no '0' there."),
        ("expect state.turn true", "expected state.turn to be true, but it is 1"),
        ('expect screen.0 "#1"', 'expected screen.0 to be "#1", but it is "Red: Your roll"'),
    ],
)
def test_a_failed_expect_exits_1(play, line, error):
    status, _, err = play(OPENING + line)
    assert (status, err) == (1, f"a.table:4: {error}\n")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "Add a `start`"),
        ("start", "No game is named"),
        ("game chess", "no game 'chess'"),
        ("game rare-species\nbuild mat", "no build"),
        ("game rare-species\nplayers 5", "2, 3, 4"),
        ("game rare-species\nhouse free-parking", "skip-occupied"),
        ("game rare-species\nseed x", "whole number"),
        ("game rare-species\nmales 1 2 3", "1 to 12 once"),
        ("game rare-species\narcade", "no line 'arcade'"),
        ("game rare-species\nroll 3", "other side of `start`"),
        ("game rare-species\nexpect fixes []", "no step to check"),
        ("game rare-species\nseed 1\nstart\nroll 3", "press ok"),
        (OPENING + "players 3", "other side of `start`"),
        (OPENING + "start", "comes once"),
        (OPENING + "roll 7", "1 to 6"),
        (OPENING + "roll 1\nroll 1", "No roll is due"),
        (OPENING + "tap femal-3", "Did you mean 'female-3'"),
        (OPENING + "put female-3", "`put CARD PLACE`"),
        (OPENING + "put female-3 yellow-13", "no place"),
        (OPENING + "press go", "prev, next, ok, back"),
        (OPENING + "choose yes", "not on offer"),
        (OPENING + "choose undo", "not on offer"),
        (OPENING + "fault pad sulky", "dropout SECONDS"),
        (OPENING + "fault", "dropout SECONDS"),
        (OPENING + "wait nan", "not a time"),
        (OPENING + "pace -1", "not a time"),
        (OPENING + "power on", "on already"),
        (OPENING + "power off\nchoose stop", "power is off"),
        (OPENING + "expect state.step try", "not JSON"),
        ("game rare-species\nway full", "only one way"),
        ("game rare-species\nextra female-13", "no further copy"),
        (GAME + "players 9", "2, 3, 4, 5, 6, 7, 8"),
        (GAME + "way half", "full, free, claims"),
        (GAME + "extra tent-1", "no further copy"),
        (GAME + "extra sledge-9", "no further copy"),
        (GAME + "animal tiger", "`animal SEAT PAMPHLET`"),
        (GAME + "animal 9 tiger", "a seat from 1 to 8"),
        (GAME + "animal 1 dodo\nstart", "'animal-dodo' is not on offer"),
        (GAME + "animal 1 tiger\nanimal 2 tiger\nstart", "'animal-tiger' is not on offer"),
        (GAME + "animal 3 tiger\nstart", "Add a `players` line"),
        (GAME + "undealt 1", "as `undealt`"),
        (GAME + "undealt\nhand 1 map-1 map-2 map-3 map-4 map-5 map-6\nstart", "the steps deal the cards"),
        (GAME + "paper", "`paper SEAT`"),
        (GAME + "checklist 1 tent", "with 12 after a seat"),
        (GAME + f"checklist 1 {TWELVE.replace('radio', 'boat')}\nstart", "pamphlet does not allow"),
        (GAME + f"checklist 1 {TWELVE.replace('laws', 'traps')}\nstart", "pamphlet does not allow"),
        (GAME + "hand 1 tent-1", "with 6 after a seat"),
        (GAME + "hand 1 map-1 map-2 map-3 map-4 map-5 laws-1\nstart", "cannot be dealt"),
        (GAME + "hand 1 map-1 map-2 map-3 map-4 map-5 map-1\nstart", "cannot be dealt"),
        (GAME + "hand 1 map-1 map-2 map-3 map-4 map-5 mop-6\nstart", "Did you mean 'map-6'"),
        (GAME + "start\nroll 1", "from 2 to 12"),
        (GAME + "start\nroll", "from 2 to 12"),
        (GAME + "start\nroll 7\nroll 7", "No roll is due"),
        (GAME + "way free\nstart\nroll 7", "Choose a square"),
        (GAME + "seed 1\nstart\nroll 7", "Write `roll` alone"),
        (GAME + "start\ntouch tent-1", "`touch CARD SLOT`"),
        (GAME + "start\ntouch tent-1 pad", "seat-1, seat-2"),
        (GAME + "start\ntouch tent-9 seat-1", "no card 'tent-9'"),
        (GAME + "start\nwalk 3", "as `walk`"),
        (GAME + "start\nchoose undo", "not on offer"),  # the deal is no turn
        (GAME + "start\n" + "roll 7\nchoose no\n" * 2 + "choose undo\n" * 2 + "choose undo", "not on offer"),
    ],
)
def test_a_line_that_cannot_be_done_exits_2_with_its_place_and_cause(play, text, cause):
    status, _, err = play(text)
    assert status == 2
    assert err.startswith(f"a.table:{text.count(chr(10)) + 1}: ")
    assert cause in err
    assert err.count("\n") == 1


@pytest.mark.parametrize("flags", [("--build", "mat"), ("missing.table",), (".",)])
def test_what_this_version_cannot_play_exits_2(play, flags):
    status, _, err = play(TURN, *flags)
    assert (status, err.count("\n")) == (2, 1)


def test_a_file_that_is_not_text_exits_2(play):
    assert play(b"\x89PNG\0\0")[::2] == (2, "a.table: it is not a text file. Save it as plain text, in UTF-8.\n")


@pytest.mark.parametrize(
    "saved",
    [
        TURN.replace("\n", "\r\n").encode("utf-8-sig"),
        TURN.replace("\n", "\r").encode(),
        TURN.encode("utf-16"),
        TURN.replace("panda", "panda é").replace('"R8"', "\u201cR8\u201d").encode("cp1252"),
        TURN.upper().replace(" ", "\t\u00a0").encode(),
    ],
)
def test_a_script_plays_the_same_however_it_was_saved(play, saved):
    assert play(saved, "--json") == play(TURN, "--json")


@pytest.mark.slow
def test_scripts_play_without_any_hardware_library():
    bare = "import sys; sys.modules.update(mfrc522=None, gpiozero=None, luma=None); import companion.__main__"
    done = subprocess.run([sys.executable, "-c", bare, "play", SCRIPTS / "basic-whole-game.table"], capture_output=True)
    assert (done.returncode, done.stderr) == (0, b"")
