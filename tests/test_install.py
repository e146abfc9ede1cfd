"""The product as a user gets it: built, installed away from the checkout, and run from somewhere else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import SCRIPTS

pytestmark = pytest.mark.slow

ROOT = Path(__file__).parent.parent


def run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stderr
    return done.stdout


def wheel(folder):
    run(sys.executable, "-m", "build", "--no-isolation", "--outdir", folder, ROOT)
    return next(folder.glob("*.whl"))


def git_url(folder):
    if not shutil.which("git") or not (ROOT / ".git").exists():
        pytest.skip("needs git and a clone of the project: apt install git")
    return f"git+{ROOT.as_uri()}"


def install(source, folder):
    """Return where it is installed, and how to run a command that can find no other copy."""
    site = folder / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, source(folder))
    away = {"cwd": folder, "env": os.environ | {"PYTHONPATH": str(site)}}
    found = run(sys.executable, "-c", "import companion, nfchub; print(companion.__file__, nfchub.__file__)", **away)
    assert found.count(str(site)) == 2
    return site, away


def test_a_script_plays_from_a_copy_installed_from_git(tmp_path):
    site, away = install(git_url, tmp_path)
    assert "You win!" in run(site / "bin" / "companion", "play", SCRIPTS / "basic-whole-game.table", **away)


def test_the_wheels_daemon_finishes_a_released_stores_game_and_plays_a_workbooks_pack(tmp_path):
    site, away = install(wheel, tmp_path)
    (tmp_path / "tests").symlink_to(ROOT / "tests")
    *endings, daemon = run(sys.executable, "-m", "tests.installed", tmp_path, **away).splitlines()
    assert (["win" in ending for ending in endings], daemon.startswith(str(site))) == ([True, True], True)
