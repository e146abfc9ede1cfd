"""Games played into a store that outlasts them, for the tests of what reads it."""

import random
from contextlib import contextmanager, suppress

from companion.catalog import shipped_boxes
from companion.contract.errors import CompanionError
from companion.contract.journal import Acted
from companion.sim.scripts.lines import lines_of
from companion.sim.scripts.runner import Script
from companion.sim.slot_readers import SlotReaders
from companion.store.archive import Archive


class Sitting:
    """Takes a table script a few lines at a time."""

    def __init__(self, path):
        self.path, self.script = path, Script("test.table", shipped_boxes(), None, path, SlotReaders)

    def do(self, text):
        for line in lines_of(text.replace(";", "\n")):
            self.script.do(line)
        return self.script.record

    @property
    def table(self):
        return self.script._recorder.table

    @property
    def rulings(self):
        entries = Archive(self.path).journal(1).entries
        return [ruling.rule for entry in entries if isinstance(entry, Acted) for ruling in entry.rulings]


@contextmanager
def sitting(path, text):
    made = Sitting(path)
    try:
        made.do(text)
        yield made
    finally:
        made.script.close()


def muddle(game, seed, steps):
    """Plays on at random: moves, undos, corrections, peeks and power cuts, with fixes mostly made."""
    chance, record = random.Random(seed), game.script.record
    for _ in range(steps):
        for text in [*_mending(game, record, chance), _whim(record["state"], chance)]:
            with suppress(CompanionError):  # it is not on offer just now
                game.do(text)
        record = game.do("wait 0.1")


def _mending(game, record, chance):
    referee = game.table.station._device.referee
    for fix in referee.fixes() if chance.random() < 0.9 else ():
        yield f"put {fix.card} {chance.choice(fix.targets or ['park'])}"


def _whim(state, chance):
    seat, number = state["turn"] or 1, chance.randint(1, 12)
    caged = [female for cage in state["cages"] for female in cage]
    sought = state["pawns"][seat - 1] or number  # the males are dealt in order
    female = chance.choice([sought, sought, number, *caged[:2]])
    moves = {
        "roll": [
            f"choose roll-{number % 6 + 1}",
            "choose roll",
            f"tap male-{number}",
            f"put pawn-{seat} track-{number}",
        ],
        "try": [*[f"tap female-{female}"] * 6, "choose unseen-miss", f"tap male-{number}"],
        "release": [f"tap female-{chance.choice(state['cages'][seat - 1] or [1])}"],
        "over": ["choose undo"],
    }[state["step"]]
    slips = [
        *["choose undo", "choose undo; choose undo", "choose yes", "choose no"] * 2,
        f"choose put-right; tap female-{female}; choose {chance.choice(['yellow', 'cage-1', 'cage-2'])}; choose cancel",
        f"lift female-{number}",
        f"put female-{number} cage-{seat}-{number % 3 + 1}",
        "power off; power on",
        "choose stop",
    ]
    return chance.choice(slips if chance.random() < 0.25 else moves)
