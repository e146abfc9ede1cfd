"""What start-up, a ruling, `companion games` and the list to carry on from cost with ten games, and with 10,000.

Run `python -m benchmarks.stored_games [FOLDER]`. The stores are made in FOLDER, whose disk is the one measured.
"""

import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import ExitStack
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.game import Setup
from companion.contract.inputs import Tick
from companion.contract.journal import PutAway, PutAwayBy, Scored
from companion.contract.names import Button
from companion.contract.result import Result
from companion.modes.mode import DeviceConfig
from companion.sim.hands import TableHands
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Station
from companion.store.database import open_store

SIZES = (10, 10_000)
TURNS = 60  # about as long as a real game
STARTS, RULINGS, LISTINGS = 50, 300, 5
CONFIG = DeviceConfig(shipped_boxes()[:1], load_layout("pad"), lambda: 1)


def table_at(path: Path) -> tuple[VirtualTable, TableHands]:
    table = VirtualTable(CONFIG, path, lambda snapshot: None)
    hands = TableHands(table)
    hands.switch_on()
    return table, hands


def fill(path: Path, games: int) -> None:
    """Play one game and store it over and over. The last is left in progress, and all the others are put away."""
    stick_tags(path, CONFIG.boxes)
    table, hands = table_at(path)
    box = CONFIG.boxes[0]
    hands.new_game(box.game.info.id, Setup(2, real_dice=False))
    box.game.script_words(box.pack).start(hands, 2, ())
    for _ in range(TURNS):
        hands.choose("roll")
        hands.choose("unseen-miss")
    table.power_off()
    with open_store(path) as store:
        journal = store.load().journal
        assert journal
        for _ in range(games - 1):
            store.commit(
                [
                    PutAway("", PutAwayBy.TABLE),
                    journal.header,
                    *journal.entries,
                    Scored(Result(points=(0, 0), turns=TURNS)),
                ]
            )


def start_up(path: Path) -> None:
    with open_store(path) as store:
        station = Station(CONFIG, store, lambda snapshot: None, 0)
        station.handle(Tick(), station.next_deadline_ms() or 0)
        assert station.truth()


def list_games(path: Path) -> None:
    subprocess.run([sys.executable, "-m", "companion", "games", "--store", path], stdout=subprocess.DEVNULL, check=True)


def time_ms(work: Callable[..., None], argument: object) -> float:
    began = time.perf_counter()
    work(argument)
    return (time.perf_counter() - began) * 1000


def ruling_ms(table: VirtualTable, hands: TableHands) -> float:
    """Return the time from the press that rolls to its snapshot, with the commit between."""
    taken_ms = time_ms(table.press, Button.OK)
    assert table.snapshot
    assert table.snapshot.rulings
    hands.choose("unseen-miss")
    return taken_ms


def carry_on_ms(table: VirtualTable, hands: TableHands) -> float:
    """Return the time to put a game away, count all such games on the first screen, and open the list."""

    def open_list(_: object) -> None:
        hands.choose("put-away")
        hands.choose("carry-on")

    taken_ms = time_ms(open_list, None)
    table.press(Button.OK)
    table.press(Button.BACK)  # past the sorting
    return taken_ms


def main(folder: str | None = None) -> None:
    with TemporaryDirectory(dir=folder) as scratch, ExitStack() as stack:
        paths = [Path(scratch, f"{games}.db") for games in SIZES]
        for path, games in zip(paths, SIZES, strict=True):
            fill(path, games)
        # The stores take turns, so that whatever else the machine is doing falls on both.
        starts = [[time_ms(start_up, path) for path in paths] for _ in range(STARTS)]
        listings = [[time_ms(list_games, path) for path in paths] for _ in range(LISTINGS)]
        tables = [table_at(path) for path in paths]
        for table, _ in tables:
            stack.callback(table.power_off)
        rulings = [[ruling_ms(*table) for table in tables] for _ in range(RULINGS)]
        lists = [[carry_on_ms(*table) for table in tables] for _ in range(STARTS)]
        print("games  store MB  start-up ms  ruling ms  listing ms  carry-on ms  (medians)")
        for at, (games, path) in enumerate(zip(SIZES, paths, strict=True)):
            start, ruling, listing, opening = (
                median(row[at] for row in rows) for rows in (starts, rulings, listings, lists)
            )
            size_mb = path.stat().st_size / 1e6
            print(f"{games:5}  {size_mb:8.1f}  {start:11.1f}  {ruling:9.2f}  {listing:10.0f}  {opening:11.0f}")


if __name__ == "__main__":
    main(*sys.argv[1:])
