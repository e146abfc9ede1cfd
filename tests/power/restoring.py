"""Run under the shim: restores one store over another, undoes that, and then erases it."""

import sys
from pathlib import Path

from companion.contract.classroom import GroupResult
from companion.store.backup import kept_copies
from companion.store.database import open_store

COUNTS = {"present": 60, "backup": 90}  # of results, enough to fill several pages


def results(group):
    return tuple(GroupResult(number + 1, 1, group, "a-game", "a-box", 2) for number in range(COUNTS[group]))


if __name__ == "__main__":
    folder = Path(sys.argv[1])
    with open_store(backup := folder.parent / "backup.db") as store:
        store.commit(results("backup"))
    with open_store(folder / "store.db") as store:
        store.commit(results("present"))
        store.restore(backup)
        store.restore(kept_copies(folder / "store.db")[-1])
        store.erase(everything=True)
