"""`companion soak`: a seeded slice, and faults planted in the product for it to catch."""

import ast
import json
import re
from dataclasses import replace
from pathlib import Path

import pytest

from companion.cli import main
from companion.contract.events import Ask, Foul, Ruling
from companion.contract.game import Fix
from companion.contract.inputs import Fault
from companion.games.rare_species import game, rules, soak
from companion.games.rare_species.board import FEMALES
from companion.games.rare_species.gestures import notices, pieces, reader, verdicts
from companion.games.rare_species.screens import view
from companion.games.rare_species.soak import reader_faults
from tests.harness import records

FAILURES = ("wrong_rulings", "false_fouls", "leaks", "questions_in_proper_play", "stuck")


@pytest.fixture
def run(tmp_path, capsys):
    def run(games, processes=1):
        options = ["--games", games, "--seed", 1, "--processes", processes, "--save", tmp_path / "failed"]
        status = main(["soak", "--game", "rare-species", "--json", *map(str, options)])
        return status, json.loads(capsys.readouterr().out)

    return run


def caught(run, kind, games):
    """The script of the first game that failed. No game may fail in any other way."""
    status, report = run(games)
    assert status == 1
    assert report[kind] == len(report["failures"]) == report["games"] - report["finished"] > 0
    return report["failures"][0]["script"]


def assert_fails_until_mended(script, monkeypatch):
    assert main(["play", script]) == 1
    monkeypatch.undo()
    assert main(["play", script]) == 0


@pytest.mark.slow
def test_a_slice_of_games_meets_every_rule_and_nothing_fails(run, tmp_path):
    status, report = run(36)
    assert report["failures"] == []
    assert (status, report["games"], report["finished"]) == (0, 36, 36)
    assert [report[key] for key in FAILURES] == [0] * len(FAILURES)
    assert list(report["rules"]) == [*(f"R{n}" for n in (4, 5, 6, *range(8, 15), 17, 18)), "T3", "T4", "T5", "T6"]
    assert list(report["fouls"]) == ["R7", "R15", "R16"]
    assert report["questions"] > 0 < report["proper_games"] < 36
    assert not (tmp_path / "failed").exists()


@pytest.mark.slow
def test_the_report_does_not_depend_on_the_number_of_processes(run):
    assert run(6, processes=1) == run(6, processes=2)


@pytest.mark.slow
def test_a_wrong_ruling_is_caught(run, monkeypatch):
    def never_r5(state, action):
        outcome = rules.apply(state, action)
        is_blocked = isinstance(outcome, tuple) and Ruling("R5", state.turn) in outcome[1]
        return (outcome[0], outcome[1][:1]) if is_blocked else outcome

    monkeypatch.setattr(game.RareSpecies, "apply", staticmethod(never_r5))
    assert_fails_until_mended(caught(run, "wrong_rulings", 2), monkeypatch)


def test_a_right_ruling_with_a_wrong_outcome_is_caught(run, monkeypatch):
    def another_go(state, action):
        outcome = rules.apply(state, action)
        is_miss = isinstance(outcome, tuple) and Ruling("R9", state.turn) in outcome[1]
        return (replace(outcome[0], turn=state.turn), outcome[1]) if is_miss else outcome

    monkeypatch.setattr(game.RareSpecies, "apply", staticmethod(another_go))
    assert_fails_until_mended(caught(run, "wrong_rulings", 1), monkeypatch)


@pytest.mark.slow
def test_a_false_foul_is_caught(run, monkeypatch):
    read = reader.read

    def blames_a_broken_reader_on_the_players(now, recent, event):
        recent, intents = read(now, recent, event)
        unread = [card for card, home in now.scene.homes.items() if now.scene.faults.get(home) == Fault()]
        return recent, [*intents, *(Foul("R16", card) for card in unread)]

    monkeypatch.setattr(reader_faults, "FAILS", 0.3)
    monkeypatch.setattr(reader, "read", blames_a_broken_reader_on_the_players)
    assert_fails_until_mended(caught(run, "false_fouls", 6), monkeypatch)


def test_a_leak_on_the_screen_is_caught(run, monkeypatch):
    read = reader.read

    def names_a_fouled_card(now, recent, event):
        recent, intents = read(now, recent, event)
        fouled = [FEMALES[foul.card] for foul in intents if isinstance(foul, Foul) and foul.card in FEMALES]
        return recent, [*intents, *(notices.a_male(now.animals[species]) for species in fouled)]

    monkeypatch.setattr(reader, "read", names_a_fouled_card)
    script = Path(caught(run, "leaks", 3)).read_text()
    name = re.search(r"screen names (.*) at", script)[1]
    assert name in " ".join(records(script)[-1]["screen"])
    monkeypatch.undo()
    assert name not in " ".join(records(script)[-1]["screen"])


@pytest.mark.slow
def test_a_leak_on_the_page_alone_is_caught(run, monkeypatch):
    monkeypatch.setattr(Fix, "__str__", lambda fix: f"{fix.card} -> {fix.zone.name}")
    assert "fixes names female-" in Path(caught(run, "leaks", 2)).read_text()


@pytest.mark.slow
def test_a_name_that_stays_too_long_is_caught(run, monkeypatch):
    monkeypatch.setattr(verdicts, "end_verdict", lambda recent, scene: recent)
    monkeypatch.setattr(view, "VERDICT_MS", 60_000)
    shown = view._verdict_view  # the last verdict is dropped, or it would also hide the result, which is another fault
    monkeypatch.setattr(
        view, "_verdict_view", lambda animals, state, *rest: None if state.ending else shown(animals, state, *rest)
    )
    caught(run, "leaks", 3)


def test_a_question_to_proper_players_is_caught(run, monkeypatch):
    monkeypatch.setattr("companion.sim.soak.game.PROPER_SHARE", 1)
    monkeypatch.setattr(
        pieces, "declare", lambda now, recent, card: (recent, [Ask(notices.was_that_your_try(1, card, None))])
    )
    assert_fails_until_mended(caught(run, "questions_in_proper_play", 1), monkeypatch)


def test_a_crash_costs_one_game_and_is_saved(run, monkeypatch):
    monkeypatch.setattr(pieces, "declare", None)
    assert "TypeError" in Path(caught(run, "stuck", 2)).read_text()


def test_the_players_import_nothing_that_they_check():
    allowed = r"companion\.(contract\.|games\.rare_species\.soak)"
    for path in Path(soak.__file__).parent.glob("*.py"):
        nodes = list(ast.walk(ast.parse(path.read_text())))
        modules = [node.module for node in nodes if isinstance(node, ast.ImportFrom)]
        modules += [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
        assert [name for name in modules if name.startswith("companion") and not re.match(allowed, name)] == []


@pytest.mark.slow
def test_without_json_the_report_is_for_people(capsys):
    assert main(["soak", "--game", "rare-species", "--games", "1"]) == 0
    assert re.search(r"^wrong rulings +0$", capsys.readouterr().out, re.MULTILINE)


@pytest.mark.parametrize("options", [["--game", "chess"], ["--games", "0"], ["--processes", "0"]])
def test_a_bad_option_gets_one_line(capsys, options):
    assert main(["soak", "--game", "rare-species", *options]) == 2
    assert capsys.readouterr().err.count("\n") == 1


def test_a_folder_that_cannot_be_written_gets_one_line(capsys, monkeypatch, tmp_path):
    monkeypatch.setattr(pieces, "declare", None)
    (tmp_path / "file").touch()
    assert main(["soak", "--game", "rare-species", "--games", "1", "--save", str(tmp_path / "file")]) == 2
    assert "Name another folder" in capsys.readouterr().err


def test_a_saved_script_that_was_edited_is_not_replaced(run, monkeypatch):
    monkeypatch.setattr(pieces, "declare", None)
    first = Path(run(1)[1]["failures"][0]["script"])
    script = first.read_text()
    first.write_text("# cut down by its owner\n")
    second, third = (Path(run(1)[1]["failures"][0]["script"]) for _ in range(2))
    assert (first.read_text(), second.read_text(), third) == ("# cut down by its owner\n", script, second)
