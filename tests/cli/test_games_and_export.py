import json

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.config.builds import load_layout
from companion.contract.game import Setup
from companion.engine.referee.record import Record
from companion.sim.hands import TableHands
from companion.store.archive import Archive
from tests.games.rare_species.model import ModelGame
from tests.harness import records
from tests.store.released import played
from tests.stored import muddle, sitting, store_as_by_other_rules

BUILDS = ["pad", "tray", "tray+track"]


@pytest.fixture
def run(tmp_path, capsys):
    def command(*words, status=0):
        assert main([*words, "--store", str(tmp_path / "a.db")]) == status
        printed = capsys.readouterr()
        return printed.err if status else printed.out

    return command


def check_replay(game, script, build):
    played = records(script)
    assert f"build {build}\n" in script
    assert [rule for record in played for rule in record["rulings"]] == game.rulings
    assert played[-1]["state"] == game.script.record["state"]
    assert not any(record["fouls"] for record in played)


@pytest.mark.slow
@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("opening", ["players 3; house skip-occupied", "seed 5; females 9 8 7 6 5 4 3 2 1 10 11 12"])
def test_a_messy_game_is_exported_as_a_script_that_gives_the_same_rulings(tmp_path, run, build, opening):
    with sitting(tmp_path / "a.db", f"game rare-species; build {build}; {opening}; start") as game:
        muddle(game, seed=1 + BUILDS.index(build), steps=50)
        script = run("export", "--open", "--format", "table")
        assert ("choose undo" in script, len(game.rulings) > 10) == (True, True)
        check_replay(game, script, build)


@pytest.mark.slow
def test_a_whole_game_is_exported_with_each_card_where_it_went_and_is_not_marked_as_opened(tmp_path, run):
    played = ModelGame(2, seed=3, recall=0.9).script().replace("\nstart", "\nbuild tray\nstart")
    with sitting(tmp_path / "a.db", played) as game:
        script = run("export", "1", "--format", "table")
        check_replay(game, script, "tray")

    def puts(text):
        return [line for line in text.splitlines() if line.startswith("put female") and "park" not in line]

    assert puts(script) == puts(played)
    assert json.loads(run("games", "--json")).items() >= {"status": "over", "opened": False}.items()


def test_a_game_that_was_moved_to_another_build_is_still_exported(tmp_path, run):
    with sitting(tmp_path / "a.db", "game rare-species; build tray; start; power off") as game:
        object.__setattr__(game.table.config, "layout", load_layout("pad"))
        game.table.readers = type(game.table.readers)(game.table.config.layout)
        game.do("power on; tap male-3; tap female-3")
        check_replay(game, run("export", "--open", "--format", "table"), "pad")


def test_a_bare_export_takes_the_latest_finished_game_and_opens_nothing(tmp_path, run):
    with sitting(tmp_path / "a.db", "game rare-species; start; roll 3") as game:
        assert "Add --open" in run("export", status=2)
        game.do("choose stop")
        TableHands(game.table).choose("leave")
        TableHands(game.table).new_game("rare-species", Setup(2))
        before = run("games")
        assert json.loads(run("export"))["number"] == 1
        assert "Add --open" in run("export", "2", status=2)
        assert (run("games"), "opened" in before) == (before, False)


def test_exporting_an_unfinished_game_is_recorded_and_told_and_play_goes_on(tmp_path, run):
    with sitting(tmp_path / "a.db", "game rare-species; start; roll 3; tap female-3") as game:
        assert json.loads(run("games", "--json"))["opened"] is False
        first = json.loads(run("export", "--open"))
        game.do("wait 60")
        assert (game.script.record["screen"][0], game.table.snapshot.record_open) == ("Record opened", True)
        game.do("press ok; roll 1; choose undo; power off")
        second = json.loads(run("export", "--open"))
        assert game.do("power on; wait 60")["screen"][0] == "Record opened"
    assert first["entries"][-2]["rulings"] == [{"rule": "R8", "seat": 1}]
    assert [entry["kind"] for entry in second["entries"]][-5:] == ["acted", "opened", "acted", "undone", "opened"]
    assert run("games").splitlines()[1].split(None, 10) == [
        *("1", "rare-species", "pad", "2", "1", "0", "1", "?", "-", "0,0"),
        "playing, record opened",
    ]


def test_the_list_is_the_same_whichever_card_was_tried(tmp_path, run):
    def listed(female):
        (tmp_path / "a.db").unlink(missing_ok=True)
        with sitting(tmp_path / "a.db", f"game rare-species; start; roll 3; tap female-{female}"):
            return run("games"), run("games", "--json")

    assert listed(5) == listed(6)


def test_a_game_that_replays_differently_is_listed_and_exported_only_as_stored(tmp_path, run):
    with sitting(tmp_path / "a.db", "game rare-species; start; roll 3; tap female-3"):
        pass
    store_as_by_other_rules(tmp_path / "a.db", "R8", "R99")
    assert "--format json" in run("export", "--open", "--format", "table", status=2)
    assert run("games").splitlines()[1].endswith("read-only")
    assert '"R99"' in run("export", "--open")


def test_a_game_stored_before_there_were_ways_to_play_is_exported_with_none(tmp_path, run):
    played(tmp_path / "a.db", 1)
    assert json.loads(run("export", "1"))["header"]["setup"]["way"] == ""
    assert "way" not in run("export", "1", "--format", "table").split()


@pytest.mark.slow
def test_listing_replays_no_game_and_agrees_with_replaying(tmp_path, run, monkeypatch):
    with sitting(tmp_path / "a.db", "game rare-species; build tray; start") as game:
        for seed in range(12):
            muddle(game, seed, 5)
            standing = Record(shipped_boxes(), Archive(game.path).journal(1)).result
            with monkeypatch.context() as patch:
                patch.setattr(Record, "__init__", None)
                row = json.loads(run("games", "--json"))
            assert (row["turns"], row["status"] == "over") == (standing.turns, standing.over)
    assert row["undos"]


def test_what_cannot_be_exported_gets_one_line(tmp_path, run):
    assert run("games", status=2).startswith("There is no store")
    assert not list(tmp_path.iterdir())
    with sitting(tmp_path / "a.db", "game rare-species; start; choose stop; choose leave") as game:
        game.do("choose play:rare-species; choose players:2; choose dice:real; choose start")
        assert "set-up was never finished" in run("export", "--open", "--format", "table", status=2)
        assert [json.loads(line)["number"] for line in run("games", "--json").splitlines()] == [2, 1]
    for number in ("0", "3", "9" * 30):
        assert run("export", number, status=2).startswith(f"There is no game {number} ")
