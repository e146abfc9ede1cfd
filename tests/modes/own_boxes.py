"""Own boxes made with buttons and taps, and the tours that meet each of their screens."""

from dataclasses import replace

from companion.contract.journal import Tagged
from companion.sim.virtual_table import uid_of
from companion.store.archive import Archive
from companion.store.database import open_store
from tests.harness import rig_in

CARDS = [f"{sex}-{n}" for n in range(1, 13) for sex in ("male", "female")]
PAIRS, PILES = "rare-species.own-1", "endangered.own-1"
DECKS = ("kit", "cure")


class Wifi:
    def __init__(self, address="http://192.168.100.100:8413/box/"):
        self.address = lambda: address

    def new_token(self):
        return "MW4K" * 4


def choose(rig, *choices):
    for choice in choices:
        rig.hands.choose(choice)


def tags_of(rig, box):
    return {tag.card: tag.uid for tag in Archive(rig.path).shelf().tags if tag.box == box}


def cells(rig, column, box=0):
    (rows,) = filter(None, Archive(rig.path).shelf().boxes[box].pack.tables.values())
    return [row.cells[column] for row in rows]


def make_pairs(rig, names=()):
    """The first pairs get these names, and the rest none. It ends at "All learned!"."""
    choose(rig, "add-box", "own:rare-species")
    for n in range(1, 13):
        rig.tap(f"male-{n}", f"female-{n}")
        choose(rig, f"name:{names[n - 1]}" if n <= len(names) else "unnamed")


def pile(rig, name, *cards):
    choose(rig, name)
    rig.tap(*cards)
    choose(rig, "next")


def make_piles(rig, copies=2, wilds=True):
    """Six unnamed kinds, called `kit1` to `cure6` by the hands, and a WILD in each deck."""
    choose(rig, "add-box", "own:endangered")
    for deck in DECKS:
        for kind in range(1, 7):
            pile(rig, "unnamed", *(f"{deck}{kind}-{copy}" for copy in range(copies)))
        if wilds:
            pile(rig, "name:wild", f"{deck}-wild")
        choose(rig, "no-more")


def flicker(rig, reads=6):
    """A tag that gives a new seven-byte UID at each read."""
    for n in range(reads):
        rig.table.readers.lay("pad", [uid_of(f"{rig.table.now_ms} {n}")], rig.table.now_ms)
        rig.table.wait(25)
    rig.table.readers.lay("pad", [], rig.table.now_ms)
    rig.table.wait(700)


def browse(rig):
    rig.press(*["next"] * len(rig.hands.offered()))


def pairs_tour(folder):
    with rig_in(folder, tagged=False) as rig:
        browse(rig)
        rig.tap("male-1")
        choose(rig, "own:rare-species")
        rig.tap("male-1", "female-1")
        browse(rig)
        choose(rig, "name:hedgehog", "pause", f"remove:{PAIRS}")
        make_pairs(rig, ["orangutan"])
        choose(rig, "pause", f"name:{PAIRS}", "lot:2")
        rig.press("back", "back")
        choose(rig, f"replace:{PAIRS}", "male-12")
        rig.tap("spare")
        choose(rig, "pause", f"play:{PAIRS}", "players:2", "dice:real", "start")
        rig.tap(*CARDS[:-2:2], "spare")
        choose(rig, "begin", "roll-3")
        rig.table.wait(4000)
        rig.tap("female-3")
        rig.table.wait(4000)
        choose(rig, "roll-1")
        rig.tap("female-2")


def piles_tour(folder):
    with rig_in(folder, tagged=False) as rig:
        choose(rig, "own:endangered", "no-more", "go-on")
        browse(rig)
        rig.press("back")
        choose(rig, f"remove:{PILES}")
        make_piles(rig, 1)
        choose(rig, "pause", f"piles:{PILES}", "no-more")
        browse(rig)
        choose(rig, "no-more", "play", "players:2", "way:claims", "start", "screen")


def shelf_tour(folder):
    with open_store(folder / "store.db") as store:
        store.commit([Tagged("gone", "male-1", uid_of("orphan"))])
    with rig_in(folder) as rig:
        choose(rig, "add-box")
        browse(rig)
        choose(rig, "copy:rare-species")
        rig.tap("a", "b", "a", "orphan", "female-10")
        choose(rig, "move", "pause", "play:rare-species")
        rig.press("back", "back")
        for _ in range(2):
            choose(rig, "add-box", "own:rare-species", "pause")
        for wifi in (Wifi(None), Wifi()):
            rig.table.config = replace(rig.config, owner_network=wifi)
            rig.restart()
            choose(rig, "page")
            rig.press("next", "back")
        browse(rig)
        rig.press("back")
        browse(rig)
        rig.press("back")
        rig.new_game(game="endangered")
        rig.tap("a")
