"""The settings as commands use them, and the claim on the readers."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from companion.cli import main
from companion.cli.boxes import fitted_boxes
from companion.cli.lock import claim_readers
from companion.config.settings import Settings
from companion.devices.hubs import flashing
from companion.store.database import open_store
from tests.bench import Bench


@pytest.fixture
def file(tmp_path, monkeypatch):
    monkeypatch.setenv("COMPANION_SETTINGS", str(tmp_path / "settings.toml"))
    (tmp_path / "settings.toml").write_text('store = "a.db"\nbuild = "tray"\npacks = ["a"]\n')
    return tmp_path / "settings.toml"


def test_flags_override_the_file_and_their_paths_start_from_the_working_folder(file, capsys):
    assert main(["settings", "--json", "--pack", "b", "--pack", "c", "--no-sound", "--page-port", "0"]) == 0
    told = json.loads(capsys.readouterr().out)
    assert (told["file"], told["store"], told["build"]) == (str(file), str(file.parent / "a.db"), "tray")
    assert (told["packs"], told["sound"], told["page_port"]) == ([str(Path.cwd() / name) for name in "bc"], False, 0)


@pytest.mark.slow
def test_an_accent_in_a_path_survives_an_ascii_locale(file):
    file.write_text('layout = "mètres.toml"', encoding="utf-8")
    (file.parent / "mètres.toml").touch()
    locale = {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    printed = subprocess.check_output([sys.executable, "-m", "companion", "settings"], env=os.environ | locale)
    assert "/mètres.toml" in printed.decode()


def test_a_new_file_is_written_once(tmp_path, capsys):
    new = ["settings", "--settings", str(tmp_path / "new/settings.toml")]
    assert main([*new, "--new", "--oled", "sh1106"]) == 0
    assert main([*new, "--new"]) == 2
    assert main(new) == 0
    assert '\noled = "sh1106"\n' in capsys.readouterr().out


def test_the_layout_is_checked_with_the_settings(file, capsys):
    file.write_text('layout = "board.toml"')
    (file.parent / "board.toml").write_text("[places]\npda = [0, 400]")
    assert main(["settings"]) == 2
    assert "board.toml, line 2" in capsys.readouterr().err


@pytest.mark.parametrize("command", ["games", "export"])
def test_commands_find_the_store_of_the_settings(file, capsys, command):
    main([command])
    assert str(file.parent / "a.db") in capsys.readouterr().err


@pytest.mark.slow
@pytest.mark.parametrize("command", [["run"], ["enrol", "rare-species"], ["flash", "1"]])
@pytest.mark.parametrize("holder", ["with another store", "with no lock but its store's"])
def test_a_command_leaves_a_daemons_readers_alone(file, capsys, monkeypatch, command, holder):
    bench = Bench(monkeypatch)
    monkeypatch.setattr(flashing, "flash", lambda *_: pytest.fail("it flashed"))
    other = Settings(store=file.parent / "other.db")
    with claim_readers(other) if "another" in holder else open_store(file.parent / "a.db"):
        assert main(command) == 2
    (line,) = capsys.readouterr().err.splitlines()
    assert "Stop it" in line
    assert "buttons" in line
    assert bench.chip.transfers == bench.panel.messages == 0


def test_with_nowhere_to_keep_a_lock_the_table_still_starts(file, monkeypatch):
    monkeypatch.setenv("COMPANION_LOCKS", str(file / "no folder"))
    with claim_readers(Settings(store=file.parent / "a.db")), open_store(file.parent / "a.db") as store:
        assert store.load().tags == ()


def test_a_pack_that_is_broken_missing_or_given_twice_is_logged_and_left_out(tmp_path, caplog):
    folders = [tmp_path / name for name in ("broken", "farm", "gone", "again/farm")]
    for folder in (*folders[:2], folders[3]):
        assert main(["pack", "new", "rare-species", str(folder)]) == 0
    (folders[0] / "species.csv").write_text("nonsense")
    boxes = fitted_boxes(Settings(packs=tuple(folders)))
    assert [box.id for box in boxes] == ["rare-species", "endangered", "pack-farm"]
    assert [record.args[0] for record in caplog.records] == [folders[0], *folders[2:]]
