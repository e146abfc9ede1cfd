"""Scripts and arguments that are past a limit get one short line, before any work is done."""

import json

import pytest

from companion.cli import main

GAME = "game rare-species\n"
OPENING = GAME + "start\n"
TRAY = GAME + "build tray\nstart\n"
SHORT = 400  # characters


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return lambda *arguments: (main(arguments), *capsys.readouterr())


@pytest.fixture
def play(run, tmp_path):
    def play(text, *flags):
        (tmp_path / "a.table").write_text(text)
        return run("play", "a.table", *flags)

    return play


def assert_one_short_line(error, *parts):
    assert error.count("\n") == 1
    assert len(error) < SHORT
    assert [part for part in parts if part not in error] == []


def case(name, *values):
    return pytest.param(*values, id=name)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        case("size", OPENING + "oops\n" + "wait 0\n" * 400_000, "a.table: it is larger than 2 MB"),
        case("lines", OPENING + "oops\n" * 100_000, "a.table:100001: A script may have 100,000 lines"),
        case("line", OPENING + 'expect screen "' + r"\"" * 15_000, "a.table:3: A line may have 10,000 characters"),
        case("verb", OPENING + "x" * 9000, "a.table:3: A word may have 200 characters"),
        case("choice", OPENING + "choose " + "x" * 9000, "a.table:3: A word may have 200"),
        case("build", GAME + "build " + "x" * 9000, "a.table:2: A word may have 200"),
        case("key", OPENING + "expect " + "x." * 4000 + " 1", "a.table:3: A word may have 200"),
    ],
)
def test_a_script_that_is_too_large_is_refused_before_its_first_step(play, text, cause):
    status, out, error = play(text)
    assert (status, out) == (2, "")
    assert_one_short_line(error, cause)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        case("quotes", OPENING + 'expect screen "' + r"\"" * 4900, "is not JSON"),
        case("digits", OPENING + "expect screen " + "9" * 9000, "is not JSON"),
        *(case(f"nest-{n}", OPENING + "expect fixes " + "[" * n + "]" * n, "20 deep") for n in (21, 950, 4900)),
        case("ghost", TRAY + "fault pad ghost female-1\nwait 86401", "24 hours"),
        case("dropout", TRAY + "fault yellow-1 dropout 90000\npace 90000\npress next", "24 hours"),
        case("extras", "game endangered\n" + "\n".join(f"extra tent-{n}" for n in range(100, 601)), "500 extra"),
        case("strangers", OPENING + "\n".join(f"lift stranger-{n}" for n in range(501)), "500 strangers"),
    ],
)
def test_a_line_that_asks_too_much_is_refused(play, text, cause):
    status, _, error = play(text)
    assert status == 2
    assert_one_short_line(error, f"a.table:{text.count(chr(10)) + 1}: ", cause)


def test_waits_on_a_ghost_are_added_up(play, monkeypatch):
    monkeypatch.setattr("companion.sim.scripts.limits.MOST_POLLED_HOURS", 0.01)
    assert play(TRAY + "fault pad ghost female-1\n" + "wait 10\n" * 4)[2].startswith("a.table:8: ")


def test_a_long_wait_is_refused_at_chip_depth(play):
    status, _, error = play(OPENING + "wait 3601", "--depth", "chip")
    assert status == 2
    assert_one_short_line(error, "a.table:3: ", "an hour", "--depth slot")


@pytest.mark.parametrize(
    "before", ["fault yellow-1 dropout 2", "fault pad ghost female-1\nfault pad clear", "fault pad dead"]
)
def test_a_year_may_go_by_while_the_readers_are_quiet(play, before):
    assert play(f"{TRAY}{before}\nwait 31536000")[0] == 0


def test_a_long_value_that_is_not_as_expected_is_cut_short(play):
    status, _, error = play(OPENING + f'expect state.step "{"x" * 9000}"')
    assert status == 1
    assert_one_short_line(error, 'but it is "roll"')


def test_of_a_long_value_the_part_that_differs_is_shown(play):
    opening = "game endangered\nstart\n"
    state = json.loads(play(opening, "--json")[1])["state"]
    last = state["unplaced"]["remedy"].pop()
    state["unplaced"]["remedy"].append("tent-1")
    error = play(f"{opening}expect state {json.dumps(state)}")[2]
    assert error == f'a.table:3: expected state.unplaced.remedy.89 to be "tent-1", but it is "{last}"\n'


@pytest.mark.parametrize("argument", ["x" * 256, "é" * 128, "x/" * 501], ids=["name", "bytes", "path"])
@pytest.mark.parametrize(
    "command", ["", "play", "play a --pack", "pack check", "games --store", "soak --game", "demo --port"]
)
def test_a_long_argument_is_refused(run, command, argument):
    status, _, error = run(*command.split(), argument)
    assert status == 2
    assert_one_short_line(error, "is too long")


@pytest.mark.parametrize(
    ("command", "limit"),
    [
        ("soak --game endangered --games 1000001", "1,000,000"),
        ("soak --game endangered --games 1 --processes 257", "256"),
        ("week --games 100001", "100,000"),
        ("week --fidgets 10000001", "10,000,000"),
    ],
)
def test_a_count_past_its_limit_is_refused(run, command, limit):
    status, _, error = run(*command.split())
    assert status == 2
    assert_one_short_line(error, limit)
