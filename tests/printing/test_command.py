"""`companion print`, and the folder that it writes in."""

import errno
import os
import subprocess
import sys

import pytest

from companion.cli import main
from companion.contract.errors import CompanionError
from companion.printing.files import save
from tests.printing.measuring import Glued, shipped
from tests.printing.test_packs import pack


def ours():
    return {one.file: one.pdf for one in shipped("rare-species", "letter").values()}


def contents(folder):
    return {file.name: file.read_bytes() for file in folder.iterdir()}


@pytest.mark.slow
def test_another_run_gives_the_same_bytes(tmp_path):
    command = [
        sys.executable,
        "-m",
        "companion",
        "print",
        "rare-species",
        "--paper",
        "Letter",
        "--out",
        tmp_path / "a/b",
    ]
    done = subprocess.run(
        command, capture_output=True, text=True, env=os.environ | {"PYTHONHASHSEED": "7", "TZ": "X-9"}
    )
    assert (done.returncode, done.stderr) == (0, "")
    assert "cards-letter.pdf: 2 sheets, both sides, flipped on the long edge" in done.stdout
    assert contents(tmp_path / "a/b") == ours()


@pytest.mark.slow
def test_the_layout_comes_from_the_settings_and_warnings_name_their_files(tmp_path, capsys):
    (tmp_path / "mine.toml").write_text("[places]\ncage-1-1 = [-305, -190]\n")
    (tmp_path / "settings.toml").write_text('layout = "mine.toml"\n')
    folder = pack(tmp_path, "rare-species", species={(0, "name"): "虎"})
    options = ["--settings", tmp_path / "settings.toml", "--pack", folder, "--out", tmp_path]
    assert main(["print", "rare-species", *map(str, options)]) == 0
    assert capsys.readouterr().err.startswith("rare-species-cards-a4.pdf: warning: “虎” is left out")
    assert Glued(tmp_path / "rare-species-board-a4.pdf").error_mm((-305, -190)) < 1


def test_our_own_files_are_replaced_and_others_are_left_alone(tmp_path):
    (tmp_path / "notes.txt").write_bytes(b"mine")
    save(tmp_path, dict.fromkeys(ours(), shipped("rare-species", "a4")["pawns"].pdf))
    save(tmp_path, ours())
    assert contents(tmp_path) == ours() | {"notes.txt": b"mine"}


@pytest.mark.parametrize("annotated", [False, True])
def test_an_owners_file_of_the_same_name_stops_everything_unless_forced(tmp_path, annotated):
    name = "rare-species-pawns-letter.pdf"
    (tmp_path / name).write_bytes(theirs := ours()[name] * annotated + b"% my notes")
    with pytest.raises(CompanionError, match=f"{name}.*--force"):
        save(tmp_path, ours())
    assert contents(tmp_path) == {name: theirs}
    save(tmp_path, ours(), force=True)
    assert contents(tmp_path) == ours()


def test_a_full_disk_leaves_the_old_files_and_nothing_else(tmp_path, monkeypatch):
    save(tmp_path, old := dict.fromkeys(ours(), shipped("rare-species", "a4")["pawns"].pdf))
    room = [None, None]

    def sync(_):
        if not room:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))
        room.pop()

    monkeypatch.setattr(os, "fsync", sync)
    with pytest.raises(CompanionError, match="No space left"):
        save(tmp_path, ours())
    assert contents(tmp_path) == old


def test_the_folder_cannot_be_a_file(tmp_path):
    (tmp_path / "out").touch()
    with pytest.raises(CompanionError, match="not a folder"):
        save(tmp_path / "out", ours())


def test_a_wrong_game_is_refused_and_nothing_written(tmp_path, capsys):
    out = ["--out", str(tmp_path / "out")]
    assert main(["print", "chess", *out]) == 2
    assert "Use one of: rare-species, endangered" in capsys.readouterr().err
    assert main(["print", "endangered", "--pack", str(pack(tmp_path, "rare-species")), *out]) == 2
    assert "is a pack for rare-species" in capsys.readouterr().err
    assert not (tmp_path / "out").exists()


def test_without_reportlab_it_gives_the_remedy(tmp_path):
    code = "import sys; sys.modules['reportlab'] = None; from companion.cli import main; sys.exit(main())"
    done = subprocess.run([sys.executable, "-c", code, "print", "endangered", "--out", tmp_path], capture_output=True)
    assert done.returncode == 2
    assert done.stderr.endswith(b"-m pip install '.[print]'\n")
