"""Stores that earlier versions wrote, which must never be edited.

Each `format-N.db.xz` was played by the release that brought that format, and `format-N.json.xz` is what that release
said of it: its list of games, each game's export, its tags and its classroom. `rest` holds the moves that finish the
latest game, from the model of the rules, and `end` the state that they lead to. The `.sql` files are smaller samples;
that of format 2 is from before the kiosk.
"""

import json
import lzma
import sqlite3
from contextlib import closing
from pathlib import Path

HERE = Path(__file__).parent


def played(path, number):
    """Write the store of this format at `path`, and return what its release said of it."""
    path.write_bytes(lzma.decompress((HERE / f"format-{number}.db.xz").read_bytes()))
    return json.loads(lzma.decompress((HERE / f"format-{number}.json.xz").read_bytes()))


def sample(path, number):
    with closing(sqlite3.connect(path)) as database:
        database.executescript((HERE / f"format-{number}.sql").read_text("utf-8") + "PRAGMA journal_mode = WAL;")
    return path
