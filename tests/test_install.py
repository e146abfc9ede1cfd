"""The product as a user gets it: built, installed away from the checkout, and run from somewhere else."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from tests.harness import SCRIPTS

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


@pytest.mark.parametrize("source", [wheel, git_url])
def test_a_script_plays_from_an_installed_copy(tmp_path, source):
    site = tmp_path / "site"
    run(sys.executable, "-m", "pip", "install", "--no-deps", "--no-build-isolation", "--target", site, source(tmp_path))
    away = {"cwd": tmp_path, "env": os.environ | {"PYTHONPATH": str(site)}}
    found = run(sys.executable, "-c", "import companion, nfchub; print(companion.__file__, nfchub.__file__)", **away)
    assert found.count(str(site)) == 2
    assert "You win!" in run(site / "bin" / "companion", "play", SCRIPTS / "basic-whole-game.table", **away)
