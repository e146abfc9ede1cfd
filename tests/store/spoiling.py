"""Spoils one byte of a store at a time, and finds what that costs.

`python -m tests.store.spoiling` does it to 1,000 random bytes of a store of 200 games, and then to each byte that
SQLite finds its way by at the start of the file, and to a sample of those of every inner page.
"""

import logging
import random
import re
import sqlite3
import sys
from collections import Counter
from contextlib import closing
from dataclasses import replace
from itertools import cycle
from pathlib import Path
from tempfile import TemporaryDirectory

from companion.catalog import shipped_boxes
from companion.contract.journal import Closed, Scored
from companion.contract.result import Result
from companion.engine.referee.record import Record
from companion.store.archive import Archive
from companion.store.backup import open_backup
from companion.store.database import open_store
from companion.store.errors import StoreError
from tests.power.cuts import MEMORY
from tests.store.released import played

PAGE = 4096
FORMAT_NUMBER = (62, 63)  # spoilt, these can make the store look like a later version's, which is refused untouched
TABLES = ("games", "entries", "tags", "boxes", "classroom", "days", "results")


def fill(path, games):
    """Store a release's games over and over, each with a result. The last is being played."""
    played(path, 2)
    with open_store(path) as store:
        archive = Archive(path)
        journals = [archive.journal(number) for number in range(1, archive.latest() + 1)]
        results = [Record(shipped_boxes(), journal).result for journal in journals]
        result, more = archive.results()[-1], cycle(zip(journals, results, strict=True))
        store.fill_results(lambda journal: results[journals.index(journal)])
        store.commit([Closed()])
        for number in range(len(journals) + 1, games + 1):
            journal, scored = next(more) if number < games else (journals[-1], results[-1])
            result = replace(result, number=result.number + 1)
            ending = [Closed()] * (number < games and Closed() not in journal.entries)
            store.commit([replace(journal.header, seed=number), *journal.entries, Scored(scored), *ending, result])
    return path


def contents(path):
    """Return every row but the summaries and packs, grouped as a game's, in order, or standing alone."""
    found = {}
    with closing(sqlite3.connect(path)) as database:
        for table in TABLES:
            for key, body in database.execute(f"SELECT id, CAST(body AS BLOB) FROM {table} ORDER BY id"):
                owner = {"games": key, "entries": table == "entries" and key // 1_000_000}.get(table, (table, key))
                found.setdefault(owner, []).append(body)
    found.pop(("classroom", "pin"), None)  # a backup leaves it out
    return found


class Victim:
    def __init__(self, path):
        self.bytes, self._contents = path.read_bytes(), contents(path)
        self._listed = Archive(path).summaries(None)
        self._first = Archive(path).journal(1)
        self._owners = {}
        for owner, bodies in self._contents.items():
            for body in bodies:
                self._owners.setdefault(body[:8], set()).add(owner)

    def inner_pages(self):
        return [at for at in range(PAGE, len(self.bytes), PAGE) if self.bytes[at] in (2, 5)]

    def in_page(self, at):
        """Return whose rows lie in this byte's page. A row begins with its checksum, and may run over pages."""
        page = self.bytes[at - at % PAGE :][:PAGE]
        owners = {owner for start in re.findall(rb"(?=([0-9a-f]{8}) )", page) for owner in self._owners.get(start, ())}
        if page[0] == 0:
            tail = page[4:].rstrip(b"\0")
            owners |= {owner for owner, bodies in self._contents.items() if tail and tail in bodies[0]}
        return owners

    def cost(self, at, value):
        """Spoil a byte, and return who lost anything. It fails if one of them does not lie in that page."""
        with TemporaryDirectory(dir=MEMORY) as folder:
            path, backup, other = (Path(folder, name) for name in ("a.db", "backup", "other.db"))
            path.write_bytes(self.bytes[:at] + bytes([value]) + self.bytes[at + 1 :])
            listed = Archive(path).summaries(lambda journal: None)
            marked = {game.number for game in listed if game.damaged}
            assert len(listed) == len(self._listed)
            lost = self._lost_by_backup(path, backup, other)
            assert marked == {owner for owner in lost if isinstance(owner, int)}, "the list marks other games"
            with open_store(path) as store:  # playing on must do no more harm
                self._play_on(store)
            assert self._lost_by_backup(path, backup, other) == lost, "playing on lost more"
        assert lost <= self.in_page(at), "it cost more than its page"
        return lost

    def _play_on(self, store):
        """Store a game as at a table, where "Not saved" is followed by a press and the move again."""
        game = [self._first.header, *self._first.entries, Scored(Result())]
        store.load()
        try:
            store.commit(game)
        except StoreError:
            assert store.load().set_aside
            store.commit(game)

    def _lost_by_backup(self, path, backup, other):
        file, _ = open_backup(path)
        with file:
            backup.write_bytes(file.read())
        with open_store(other) as store:
            store.restore(backup)
            store.load()
        now = contents(other)
        for file in other.parent.glob("other*"):
            file.unlink()
        lost = {owner for owner, bodies in self._contents.items() if now.get(owner) != bodies}
        for owner in lost:
            kept = [body for body in now.get(owner, ()) if not re.search(rb" (damaged|closed|opened) {}$", body)]
            assert kept == self._contents[owner][: len(kept)], "what was kept is not as it was"
        return lost

    def spoil(self, places, chance):
        """Return how many of these bytes cost what."""
        costs = Counter()
        for at in places:
            value = self.bytes[at] ^ chance.choice([1 << chance.randrange(8), chance.randrange(1, 256)])
            try:
                lost = self.cost(at, value)
            except Exception as error:
                costs[f"FAILED: byte {at} set to {value}: {error!r}"] += 1
                continue
            games = sum(isinstance(owner, int) for owner in lost)
            costs[f"{games} games and {len(lost) - games} other rows"] += 1
        return costs

    def signposts(self, chance, each):
        """Return where the file's header is, and some bytes of its list of tables and of each inner page."""
        header = [at for at in range(108) if at not in FORMAT_NUMBER]
        places = [*header, *chance.sample(range(PAGE - 900, PAGE), 2 * each)]
        for start in self.inner_pages():
            cells = int.from_bytes(self.bytes[start + 5 : start + 7])
            places += [start + at for at in chance.sample([*range(16), *range(cells, PAGE)][:40], each)]
        return places


if __name__ == "__main__":
    logging.disable(logging.WARNING)
    with TemporaryDirectory() as scratch:
        victim, dice = Victim(fill(Path(scratch, "store.db"), 200)), random.Random(int((sys.argv[1:] or [2026])[0]))
        print(f"The store has {len(victim.bytes):,} bytes.")
        anywhere, found = [dice.randrange(len(victim.bytes)) for _ in range(1000)], Counter()
        for what, places in {"Anywhere": anywhere, "Header and inner pages": victim.signposts(dice, 12)}.items():
            found += (costs := victim.spoil(places, dice))
            print(f"{what}:", *(f"{count:6}  {cost}" for cost, count in sorted(costs.items())), sep="\n", flush=True)
    sys.exit(any("FAILED" in cost for cost in found))
