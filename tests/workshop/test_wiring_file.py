"""The file that calibration leaves, and what a table makes of it."""

import os
from dataclasses import replace

import pytest

from companion.config.calibrated import wiring_file, write_sockets
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.errors import CompanionError
from companion.contract.inputs import Attention, Fault
from companion.contract.wiring import UNKNOWN, Socket
from companion.sim.hubs import ChipReaders
from tests.bench import raising
from tests.workshop.owner import shuffled

LAYOUT, DEFAULT = layout_and_wiring(Settings("tray"), learnt=False)


@pytest.fixture
def file(tmp_path):
    return wiring_file(tmp_path / "store.db")


def wiring(file, build="tray"):
    return layout_and_wiring(Settings(build, file.with_name("store.db")))[1]


def test_what_is_written_is_what_the_settings_then_give(file):
    write_sockets(file, shuffled(DEFAULT, 1).sockets, LAYOUT)
    assert wiring(file) == shuffled(DEFAULT, 1)
    assert not wiring(file, "pad").sockets
    assert list(file.parent.iterdir()) == [file]


def test_a_grown_build_has_the_default_for_its_new_places_only_if_those_ports_are_free(file):
    swapped = DEFAULT.sockets | {"green-1": DEFAULT.sockets["green-9"], "green-9": DEFAULT.sockets["green-1"]}
    write_sockets(file, swapped, LAYOUT)
    assert wiring(file, "tray+track").sockets["track-1"] == Socket("1", 11)
    assert wiring(file, "tray+track").sockets.items() >= swapped.items()
    write_sockets(file, swapped | {"green-2": Socket("2", 10)}, LAYOUT)
    assert sorted(wiring(file, "tray+track").places_on(UNKNOWN.hub)) == sorted(f"track-{n}" for n in range(1, 13))


def test_an_unknown_place_counts_as_dead_and_the_rest_are_read():
    readers = ChipReaders(LAYOUT, replace(DEFAULT, sockets=DEFAULT.sockets | {"green-1": UNKNOWN}), physical=DEFAULT)
    readers.power_on(0)
    polls = [poll for _, poll in iter(lambda: readers.next_poll(800, lambda: Attention(playing=True)), None)]
    assert {poll.place for poll in polls} == LAYOUT.wired
    assert {poll.place for poll in polls if poll.reading == Fault()} == {"green-1"}
    assert list(readers.warnings) == ["No reader is known for green-1. Run `companion calibrate --missing`."]


@pytest.mark.parametrize("error", [OSError(28, "No space left on device"), KeyboardInterrupt()])
def test_a_save_that_is_cut_short_leaves_the_old_file(file, monkeypatch, error):
    write_sockets(file, DEFAULT.sockets, LAYOUT)
    monkeypatch.setattr(os, "fsync", raising(error))
    with pytest.raises((CompanionError, KeyboardInterrupt)):
        write_sockets(file, shuffled(DEFAULT, 1).sockets, LAYOUT)
    assert (wiring(file), list(file.parent.iterdir())) == (DEFAULT, [file])


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("green-2 =", "gren-2 =", "line 7: no hub has a place called 'gren-2'. Did you mean green-2?"),
        ('"1", port = 6', '"1", port = 13', "line 7: green-2 needs a value"),
        ('"1", port = 6', '"1", port = true', "line 7: green-2 needs a value"),
        ('"1", port = 6', '"A B", port = 6', "line 7: green-2 needs a value"),
        ('"1", port = 6', '"1", port = 5', "green-2 and green-1 are both on hub 1, port 5"),
        ("format = 1", "format = 2", "newer companion"),
        ("format = 1", "", "lacks the line"),
        ("[places]", "", "not under [places]"),
    ],
)
def test_a_spoilt_file_is_refused_with_the_line_and_the_way_out(file, old, new, cause):
    write_sockets(file, DEFAULT.sockets, LAYOUT)
    file.write_text(file.read_text().replace(old, new))
    with pytest.raises(CompanionError, match="companion calibrate") as caught:
        wiring(file)
    assert cause in str(caught.value)
