"""`companion enrol`: its screens in virtual time, and the whole command at a model pad."""

import json
import os
import sys
from contextlib import ExitStack
from dataclasses import replace
from itertools import count

import pytest

from companion.catalog import shipped_boxes
from companion.cli import main
from companion.cli.enrol.terminal import TerminalEnrolment
from companion.config.builds import load_layout
from companion.contract.game import Setup
from companion.contract.inputs import Empty, Tag
from companion.contract.journal import Header, Tagged
from companion.devices.keyboard import Keyboard
from companion.engine.box import shelved
from companion.modes.enrolment.actions import BoxAction
from companion.modes.mode import DeviceConfig
from companion.sim.chip import TagModel
from companion.store.archive import Archive
from companion.store.database import memory_store, open_store
from companion.store.errors import StoreError
from tests.bench import Bench

CARDS = [f"{sex}-{n}" for n in range(1, 13) for sex in ("male", "female")]
LEARNED = [Tagged("rare-species", card, f"04aa00{n:02}") for n, card in enumerate(CARDS)]


class Session:
    def __init__(self, store, action, box, build="pad"):
        self.lines, self._store, self._clock, self._uids = [], store, count(0, 300), count(1)
        config = DeviceConfig(shipped_boxes(), load_layout(build), lambda: 0)
        self.enrolment = TerminalEnrolment(config, store, self.lines.append, lambda sound: None, 0)
        self.enrolment.polled(Empty(), 0)
        self.enrolment.begin(action, box)

    def tap(self, times=1, uid=None):
        for _ in range(times):
            for reading in [Tag(uid or f"0400{next(self._uids):04}")] * 2 + [Empty()] * 3:
                self.enrolment.polled(reading, next(self._clock))

    def type(self, *lines):
        for line in lines:
            self.enrolment.typed(line)

    @property
    def said(self):
        return next(line for line in reversed(self.lines) if not line.startswith(" "))

    @property
    def tags(self):
        return {(tag.box, tag.card): tag.uid for tag in self._store.load().tags}


@pytest.fixture
def begin():
    with memory_store() as store:

        def begin(action, box, *writes, **more):
            store.commit(writes)
            return Session(store, action, box, **more)

        begin.store = store
        yield begin


def test_a_box_is_learned_with_progress_a_step_back_and_a_pause(begin):
    first = begin(BoxAction.LEARN, "rare-species")
    first.tap(3)
    assert "4 of 24" in first.said
    first.type("B")
    assert "3 of 24" in first.said
    first.type("q")
    assert first.enrolment.is_finished
    second = begin(BoxAction.LEARN, "rare-species")
    assert "3 of 24" in second.said
    for n in range(22):
        second.tap(uid=f"04bb00{n:02}")
    assert not second.enrolment.is_finished  # the last tap can still be taken back
    second.type("")
    assert second.enrolment.is_finished
    assert {card for _, card in second.tags} == set(CARDS)
    assert begin.store.load().journal is None


def test_a_pile_takes_any_number_until_enter_and_no_hub_is_waited_for(begin):
    session = begin(BoxAction.LEARN, "endangered", build="tray+track")
    session.tap(2)
    assert "2 of" in session.said
    assert "(1/" in session.said
    assert not set("✓↩◀▶") & set("".join(session.lines))
    session.type("")
    session.tap()
    assert sorted(card[-1] for _, card in session.tags) == ["1", "1", "2"]


def test_a_tag_that_will_not_do_is_explained_each_time(begin):
    session = begin(BoxAction.LEARN, "rare-species")
    session.tap(2, "08112233")
    assert sum("keeps changing" in line for line in session.lines) >= 2
    assert not session.tags


def test_a_tag_of_another_box_is_moved_only_on_a_yes(begin):
    session = begin(BoxAction.COPY, "rare-species", *LEARNED)
    session.tap(uid=LEARNED[0].uid)
    session.type("", "n")
    assert ("rare-species", "male-1") in session.tags
    session.type("", "y")
    assert session.tags["rare-species.copy-2", "male-1"] == LEARNED[0].uid


def test_an_own_box_is_named_by_typing(begin):
    session = begin(BoxAction.OWN, "rare-species")
    session.tap(2)
    session.type("l")
    assert any("Badger | Bat" in line for line in session.lines)
    session.type("unicorn", "be")
    assert any(line.startswith("Nothing in the list") for line in session.lines)
    assert any(line.startswith("Which of these? Bear") for line in session.lines)
    session.type("BEE")
    session.tap(2)
    session.type("")
    (box,) = begin.store.load().boxes
    assert [row.cells["name"] for row in box.pack.tables["species"][:2]] == ["Bee", ""]


def test_an_own_box_of_piles_is_made_to_the_end(begin):
    session = begin(BoxAction.OWN, "endangered")
    for _deck in range(2):
        for _pile in range(6):
            session.tap(2)
            session.type("")
        session.type("no more")
    assert "24 cards" in session.said


def test_a_card_is_picked_by_name_and_replaced(begin):
    session = begin(BoxAction.REPLACE, "rare-species", *LEARNED)
    session.type("female 3")
    session.tap(uid="04ffffff")
    session.type("")
    assert session.enrolment.is_finished
    assert session.tags == {(tag.box, tag.card): tag.uid for tag in LEARNED} | {
        ("rare-species", "female-3"): "04ffffff"
    }


@pytest.mark.parametrize(("answers", "left"), [(["y"], 0), (["n"], 24), (["", "b", "b"], 24)])
def test_tags_are_forgotten_only_on_a_yes(begin, answers, left):
    session = begin(BoxAction.RELEARN, "rare-species", *LEARNED)
    session.type(*answers)
    assert len(session.tags) == left


def test_an_open_game_is_neither_resumed_nor_changed(begin):
    box = shipped_boxes()[0]
    session = begin(BoxAction.LEARN, "endangered", *LEARNED, Header(box.id, Setup(2), 1, box.pack, load_layout("pad")))
    session.tap()
    assert len(session.tags) == 25
    assert begin.store.load().journal.entries == ()


def test_a_tap_that_cannot_be_saved_ends_it(begin, monkeypatch):
    def full(writes):
        if writes:
            raise StoreError("The disk is full.")

    session = begin(BoxAction.LEARN, "rare-species")
    monkeypatch.setattr(begin.store, "commit", full)
    with pytest.raises(StoreError, match="did not count"):
        session.tap()


@pytest.fixture
def bench(monkeypatch):
    bench = Bench(monkeypatch)
    bench.i2c_off()
    return bench


@pytest.fixture
def enrol(bench, tmp_path, monkeypatch, capsys):
    """Runs the command. A step is a line to type, or a tag's bytes to hold on the pad."""

    def enrol(options, *steps):
        def doing():
            for step in steps:
                if isinstance(step, str):
                    yield step
                else:
                    bench.chip.clear()
                    bench.chip.place(TagModel(step))
                    yield from [None] * 4
            yield "q"

        script = doing()
        monkeypatch.setattr(Keyboard, "line", lambda self, wait_s=None: next(script))
        status = main(["enrol", "--store", str(tmp_path / "a.db"), "--no-sound", *options.split()])
        return status, "".join(capsys.readouterr())

    return enrol


def test_the_command_needs_only_the_pad_and_passes_over_a_card_left_on_it(enrol, bench, tmp_path):
    bench.chip.place(TagModel(b"\x04old"))
    status, said = enrol("", "RARE", b"\x04one", b"\x04seven!")
    assert status == 0
    assert said.endswith("Go on with `companion enrol rare-species`.\n")
    assert {tag.card: tag.uid for tag in Archive(tmp_path / "a.db").shelf().tags} == {
        "male-1": b"\x04one".hex(),
        "female-1": b"\x04seven!".hex(),
    }
    assert not bench.chip.field_on


@pytest.mark.slow
def test_boxes_are_added_listed_mended_and_removed(enrol, tmp_path):
    with open_store(tmp_path / "a.db") as store:
        store.commit(LEARNED)
    assert "is all learned" in enrol("rare-species")[1]
    assert "enrol rare-species.copy-2" in enrol("rare-species --copy", b"\x04one")[1]
    assert "ready to play" in enrol("rare-species --replace Male_2", b"\x04two", "")[1]
    assert Tagged("rare-species", "male-2", b"\x04two".hex()) in Archive(tmp_path / "a.db").shelf().tags
    with open_store(tmp_path / "a.db"):
        rows = [json.loads(line) for line in enrol("--list --json")[1].splitlines()]
    assert [(row["box"], row["tags"], row["cards"], row["playable"]) for row in rows[:2]] == [
        ("rare-species", 24, 24, True),
        ("rare-species.copy-2", 1, 24, False),
    ]
    assert "forgotten" in enrol("rare-species.copy --remove", "y")[1]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("rare-spices", "Did you mean rare-species?"),
        ("rare-species --replace male-13", "no one card"),
        ("endangered --replace", "not all learned"),
        ("rare-species --remove", "--again"),
        ("rare-species --list", "every box"),
        ("rare-species --overwrite", "--again"),
    ],
)
def test_what_cannot_be_done_gets_one_line_before_the_pad_is_touched(enrol, bench, tmp_path, options, cause):
    with open_store(tmp_path / "a.db") as store:
        store.commit(LEARNED)
    status, said = enrol(options)
    assert (status, said.count("\n"), bench.chip.transfers) == (2, 1, 0)
    assert cause in said


def test_a_box_is_not_removed_from_under_its_open_game(enrol, tmp_path):
    box = replace(shipped_boxes()[0], id="rare-species.copy-2")
    with open_store(tmp_path / "a.db") as store:
        store.commit([shelved(box), *(replace(tag, box=box.id) for tag in LEARNED)])
        store.commit([Header(box.kind.id, Setup(2), 1, box.pack, load_layout("pad"), box=box.id)])
    status, said = enrol("rare-species.copy --remove", "y")
    assert (status, "still open" in said) == (2, True)
    assert len(Archive(tmp_path / "a.db").shelf().tags) == 24


def test_listing_creates_no_store(enrol, tmp_path):
    assert "0 of 24" in enrol("--list")[1]
    assert not list(tmp_path.iterdir())


def test_the_keyboard_gives_whole_lines_and_stops_at_the_end(monkeypatch):
    reading, writing = os.pipe()
    with ExitStack() as stack:
        monkeypatch.setattr(sys, "stdin", stack.enter_context(os.fdopen(reading)))
        keyboard = Keyboard(sys.stdin, at_end="q")
        os.write(writing, b"b\n\nbe")
        assert [keyboard.line(0) for _ in range(3)] == ["b", "", None]
        os.close(writing)
        assert [keyboard.line(0) for _ in range(2)] == ["be", "q"]
