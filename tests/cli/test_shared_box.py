"""Commands that are given a game which is played with another game's box."""

import json
import re

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.store.archive import Archive
from companion.store.database import open_store
from tests.cli.test_enrol import LEARNED
from tests.harness import records
from tests.stored import sitting


@pytest.fixture
def run(tmp_path, capsys, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def command(line, status=0):
        assert main(line.split()) == status
        return "".join(capsys.readouterr())

    return command


@pytest.fixture
def learned(tmp_path):
    with open_store(tmp_path / "a.db") as store:
        store.commit(LEARNED)


@pytest.mark.parametrize("name", ["pairs", "Pair"])
def test_enrolling_the_game_means_its_box_and_says_so(run, learned, name):
    said = run(f"enrol {name} --store a.db")
    assert "pairs is played with the rare-species box" in said
    assert "rare-species is all learned" in said


def test_the_list_says_which_games_a_box_serves(run):
    assert re.search(r"Rare Species \(also for .*Pairs", run("enrol --list --store a.db"))
    rows = map(json.loads, run("enrol --list --json --store a.db").splitlines())
    assert [row["games"] for row in rows] == [[game.info.id for game in box.games] for box in shipped_boxes()]


def test_a_pack_for_the_game_is_one_for_its_box(run, learned, tmp_path):
    assert "a pack for both" in run("pack new pairs zoo --from pairs --store a.db")
    assert {tag.box for tag in Archive(tmp_path / "a.db").shelf().tags} == {"pack-zoo"}
    refusal = run("print endangered --pack zoo --out sheets", status=2)
    assert re.search("is a pack for rare-species .*pairs", refusal)
    (tmp_path / "zoo/pack.toml").write_text('game = "pairs"\n')
    assert "with a box of its own" in run("pack check zoo", status=1)


def test_its_games_are_listed_and_exported_under_its_own_id(run, tmp_path):
    with sitting(tmp_path / "a.db", "game pairs; start; tap male-1; tap female-1; choose stop") as game:
        rulings = game.rulings
    assert json.loads(run("games --json --store a.db"))["game"] == "pairs"
    script = run("export --format table --store a.db")
    assert [rule for record in records(script) for rule in record["rulings"]] == rulings


def test_export_says_that_it_takes_a_number(capsys):
    with pytest.raises(SystemExit):
        main(["export", "pairs"])
    assert "`companion games` lists" in capsys.readouterr().err
