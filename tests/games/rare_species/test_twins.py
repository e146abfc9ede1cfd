"""Two games that differ only in what players may not know give the same outputs at the same times."""

import logging
import re
from dataclasses import replace

import pytest

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.events import Left, WakeAt
from companion.contract.names import Sound
from companion.games.rare_species.gestures import reader
from companion.modes.mode import DeviceConfig
from companion.sim.scripts.lines import duration_ms, lines_of
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.steps import StepRunner
from companion.sim.soak.game import BUILDS, play_game
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot, painter_for
from companion.store.database import memory_store

pytestmark = pytest.mark.slow

BOX = next(box for box in shipped_boxes() if box.kind.id == "rare-species")


def miss(number):
    return f"roll {number}\ntap female-10\nput female-10 yellow-10\n"


# {x} and {y} are 1 and 2 in one game, and 2 and 1 in its twin. Outputs count from `compare`. Each history gives
# where the two females end up, and the roll that then takes seat 2 to male 1: her mate in only one of the games.
HISTORIES = {
    "unturned": ("compare\n" + miss(3) + miss(1) + miss(1), "yellow-1", "yellow-2", 6),
    "seen and turned back": (
        """roll 3\ntap female-{x}\nput female-{x} yellow-1
        roll 1\ntap female-{y}\nput female-{y} yellow-2
        roll 1\ncompare\ntap female-10\nput female-10 yellow-10\n""",
        "yellow-1",
        "yellow-2",
        6,
    ),
    "caged": (
        "roll {x}\ntap female-{x}\nput female-{x} cage-1-1\n"
        + miss(1)
        + "roll {y}\ntap female-10\nput female-10 yellow-10\n"
        + miss(1)
        + "compare\n"
        + miss(1),
        "cage-1-1",
        "yellow-2",
        5,
    ),
    "released": (
        """roll 1\ntap female-1\nput female-1 cage-1-{x}
        roll 1\ntap female-7\nput female-7 cage-2-1
        roll 1\ntap female-2\nput female-2 cage-1-{y}
        roll 1\ncompare\ntap female-10\nput female-10 yellow-10
        roll 1\ntap female-7\nput female-7 cage-2-1
        tap female-{x}\nwait 3\nput female-{x} yellow-7\n""",
        "yellow-7",
        "cage-1-2",
        5,
    ),
}
THROUGH_THE_MENU = "press back\n" + "press next\n" * 10 + "press back\n"
MESS = f"""
    choose why\npress ok
    choose undo\nchoose why\npress ok
    power off\npower on
    {{again}}
    tap female-{{y}}\nput female-{{y}} {{y_home}}
    roll {{roll}}
    lift female-{{x}}\n{THROUGH_THE_MENU}put female-{{x}} {{x_home}}
    tray: choose no
    lift female-{{x}}\nput female-{{y}} {{x_home}}\nput female-{{x}} {{y_home}}
    power off\npower on\n{THROUGH_THE_MENU}
    lift female-{{y}}\nput female-{{x}} {{x_home}}\nput female-{{y}} {{y_home}}
    put female-{{x}} yellow-11\nwait 3\nput female-{{x}} {{x_home}}
    tray: choose no
    tray: pace 0\ntray: lift female-{{x}}\ntray: lift female-{{y}}\ntray: lift female-12\ntray: pace 1\ntray: wait 1
    tray: tap female-{{x}}\ntray: put female-{{x}} {{x_home}}\ntray: put female-{{y}} {{y_home}}
    tray: put female-12 yellow-12
    fault {{x_home}} dead\nwait 5\nfault {{x_home}} clear\nfault pad ghost female-{{x}}\nwait 2\nfault pad clear
    tray: fault {{y_home}} dropout 4\ntray: choose it-is-there\ntray: wait 4
    choose put-right\ntap female-{{x}}\npress next\npress back\nput female-{{x}} {{x_home}}
    tap female-10\nput female-10 yellow-10\nchoose why\npress ok
    tap female-{{x}}\nput female-{{x}} {{x_home}}
    choose undo\nchoose undo\npower off\nput female-{{y}} park\npower on\nput female-{{y}} {{y_home}}
    choose score\nchoose pawns\nchoose stop\nwait 9
"""


class Outputs(logging.Handler):
    """Everything that leaves the device, each with its time."""

    def __init__(self, text):
        super().__init__()
        self.all = []
        self._lines = list(lines_of(text))

    def emit(self, record):
        self.all.append((self._stage.table.now_ms, record.levelname, record.getMessage()))

    def play(self):
        start = next(index for index, line in enumerate(self._lines) if line.verb == "start")
        opening = Opening(BOX)
        for line in self._lines[:start]:
            opening.take(line)
        config = DeviceConfig([BOX], load_layout(opening.build), lambda: opening.seed or 0)
        self._painter, pace_ms = painter_for(config), 1000
        with memory_store() as store:
            stick_tags(store, config.boxes)
            self._stage = StepRunner(opening, VirtualTable(config, store, self._publish))
            for line in self._lines[start:]:
                if line.verb == "pace":
                    pace_ms = duration_ms(line.words[0])
                elif line.verb == "compare":
                    self.all.clear()
                else:
                    self._stage.act(line, 0 if line.verb == "wait" else pace_ms)
                yield

    def _publish(self, snapshot):
        pixels = self._painter.paint(snapshot.screen).digest
        self.all.append((self._stage.table.now_ms, snapshot, snapshot.public(), pixels))


@pytest.fixture
def outputs_of(caplog):
    caplog.set_level(logging.DEBUG, "companion")

    def outputs_of(text, enough=lambda outputs: False):
        outputs, log = Outputs(text), logging.getLogger("companion")
        log.addHandler(outputs)
        try:
            for _ in outputs.play():
                if enough(outputs.all):
                    break
        finally:
            log.removeHandler(outputs)
        return outputs.all

    return outputs_of


def script(history, build, x, y):
    lines, x_home, y_home, roll = HISTORIES[history]
    again = "tap female-10\nput female-10 yellow-10"  # the move that the first undo takes back
    if history == "released":
        again = "put female-{x} cage-1-1\ntap female-{x}\nput female-{x} yellow-7"
    opening = f"game rare-species\nbuild {build}\nfemales {x} {y} 3 4 5 6 7 8 9 10 11 12\nstart\n"
    text = (lines + MESS.replace("{again}", again)).format(x=x, y=y, x_home=x_home, y_home=y_home, roll=roll)
    return opening + re.sub("tray: (.*)", "" if build == "pad" else r"\1", text)


def snapshots(outputs):
    return [output[1] for output in outputs if isinstance(output[1], Snapshot)]


@pytest.mark.parametrize("build", BUILDS)
@pytest.mark.parametrize("history", HISTORIES)
def test_a_mess_looks_the_same_whichever_female_is_which(outputs_of, history, build):
    one, other = outputs_of(script(history, build, 1, 2)), outputs_of(script(history, build, 2, 1))
    assert one == other
    assert any(seen.view and seen.view.sought and seen.view.sought.name == "Tiger" for seen in snapshots(one))
    assert any(seen.fouls for seen in snapshots(one))
    assert build == "pad" or any(seen.view and seen.view.spill for seen in snapshots(one))


def named(outputs):
    """For each female, the first output that is her verdict."""
    first = {}
    for index, (_, seen, *_) in enumerate(outputs):
        if isinstance(seen, Snapshot) and seen.view and seen.view.verdict and seen.view.verdict.animal:
            first.setdefault(seen.view.verdict.animal.name, index)
    return first


@pytest.mark.parametrize("number", [1, 5, 9, 13, 20])
def test_a_soak_game_is_the_same_until_one_of_two_exchanged_females_has_her_verdict(outputs_of, number):
    text = play_game(BOX, 7, number)[1].text("")
    one = outputs_of(text, lambda outputs: len(named(outputs)) > 10)
    *earlier, (_, end) = list(named(one).items())[:11]
    x, y = (row.need("number") for row in BOX.pack.tables["species"] if row.need("name") not in dict(earlier))
    swap = {x: y, y: x}
    twin = re.sub(r"(?<=female-)\d+", lambda found: swap.get(found[0], found[0]), text)
    twin = re.sub("females .*", lambda found: " ".join(swap.get(word, word) for word in found[0].split()), twin)
    other = outputs_of(twin, lambda outputs: len(outputs) > end)
    assert one[:end] == other[:end]
    assert one[end] != other[end]


def by_sound(recent, intents, now):
    return recent, [*intents, Sound.TICK]


def by_delay(recent, intents, now):
    return recent, [*intents, WakeAt(now.scene.now_ms + 77)]


def by_log(recent, intents, now):
    logging.getLogger("companion.games").debug("warm")
    return recent, intents


def by_screen(recent, intents, now):
    return replace(recent, number=6), intents


@pytest.mark.parametrize("give_away", [by_sound, by_delay, by_log, by_screen])
def test_the_twins_differ_if_lifting_the_right_female_gives_her_away(outputs_of, monkeypatch, give_away):
    read = reader.read

    def telling(now, recent, event):
        is_warm = isinstance(event, Left) and event.card == f"female-{now.state.sought}"
        return give_away(*read(now, recent, event), now) if is_warm else read(now, recent, event)

    monkeypatch.setattr(reader, "read", telling)
    assert outputs_of(script("unturned", "tray", 1, 2)) != outputs_of(script("unturned", "tray", 2, 1))
