import json
import signal
import subprocess
import sys

import pytest

from companion.packs.isolated import TooHeavyError, isolated
from tests.packs.folders import begun, edit, grid, ring, workbook


def test_the_childs_result_or_error_comes_back():
    assert isolated(lambda: bytes(1_000_000)) == bytes(1_000_000)
    with pytest.raises(ZeroDivisionError):
        isolated(lambda: 1 / 0)


@pytest.mark.parametrize("work", [lambda: len(bytearray(200_000_000)), lambda: signal.raise_signal(signal.SIGABRT)])
def test_a_child_that_runs_out_of_memory_does_not_end_its_parent(work):
    with pytest.raises(TooHeavyError):
        isolated(work, most_bytes=10_000_000)


@pytest.mark.slow
def test_a_child_that_never_ends_is_stopped():
    with pytest.raises(TooHeavyError):
        isolated(signal.pause, most_s=1)


@pytest.mark.slow
def test_reading_the_daemons_files_leaves_no_heavy_library_in_it(tmp_path):
    species = begun(tmp_path / "zoo", "rare-species") / "species.csv"
    ring().save(tmp_path / "zoo" / "ring.webp")
    edit(species, 2, picture="ring")
    workbook(species.with_suffix(".xlsx"), Sheet1=grid(species))
    species.unlink()
    (tmp_path / "layout.toml").write_text("neighbour_mm = 90\n")
    (tmp_path / "settings.toml").write_text('packs = ["zoo"]\nlayout = "layout.toml"\n')
    start = (
        "import json, pathlib, sys; import companion.cli.run; from companion.cli.boxes import fitted_boxes;"
        "from companion.config.settings import load_settings; from companion.config.layouts import layout_and_wiring;"
        "settings = load_settings(pathlib.Path('settings.toml')); layout_and_wiring(settings);"
        "print(json.dumps([fitted_boxes(settings)[-1].id, *sys.modules]))"
    )
    box, *modules = json.loads(subprocess.check_output([sys.executable, "-c", start], cwd=tmp_path))
    assert box == "pack-zoo"
    assert {"chardet", "python_calamine", "pillow_heif"}.isdisjoint(modules)
