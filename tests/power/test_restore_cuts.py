import random
import shutil
from itertools import groupby
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from companion.store.archive import Archive
from companion.store.backup import kept_copies
from companion.store.database import open_store
from tests.power.cuts import MEMORY, log_games
from tests.power.disk import Disk
from tests.power.restoring import results

pytestmark = pytest.mark.slow


@pytest.mark.skipif(not shutil.which("cc"), reason="needs a C compiler: apt install gcc")
def test_a_cut_in_a_restore_its_undo_or_an_erase_leaves_the_old_store_or_the_new(tmp_path):
    wholes, found = {(): "empty", results("present"): "present", results("backup"): "backup"}, []
    disk, chance = Disk(), random.Random(1)
    for call in log_games(tmp_path, program="tests.power.restoring"):
        disk.take(call)
        with TemporaryDirectory(dir=MEMORY) as folder:
            for name, content in disk.after_cut(chance).items():
                Path(folder, name).write_bytes(content)
            with open_store(path := Path(folder, "store.db")) as store:
                assert not store.load().set_aside
                found.append(wholes.get(Archive(path).results(), "a mixture"))
                if found[-1] == "backup":
                    assert Archive(kept_copies(path)[0]).results() == results("present")
                if found[-1] == "empty":
                    # SQLite may fill an unused index of the log from this process's memory, and so from other cuts.
                    files = [file for file in Path(folder).iterdir() if not file.name.endswith("-shm")]
                    assert [file.name for file in files if b"a-game" in file.read_bytes()] == []
    # A commit that is not yet synced may or may not outlast a cut, so the stages overlap.
    stages = iter(stage for stage, _ in groupby(found))
    assert all(stage in stages for stage in ("empty", "present", "backup", "present", "empty"))
    assert ("a mixture" in found, found[-1]) == (False, "empty")
