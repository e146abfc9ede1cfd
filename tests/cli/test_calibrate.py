"""`companion calibrate` itself, in real time, on the bench and hubs on ptys."""

from contextlib import nullcontext

import pytest

from companion.cli import calibrate as command
from companion.cli import main
from companion.cli.lock import claim_readers
from companion.config.calibrated import read_sockets, wiring_file, write_sockets
from companion.config.layouts import layout_and_wiring
from companion.config.settings import Settings
from companion.contract.names import Button
from companion.contract.wiring import UNKNOWN
from companion.sim.chip import TagModel
from companion.sim.hubs.ptys import on_ptys
from companion.workshop.console import Answer, Console
from tests.bench import Bench
from tests.workshop.owner import CARD, Tray


@pytest.fixture
def settings(tmp_path):
    return Settings("tray", tmp_path / "store.db")


@pytest.fixture
def tray(settings):
    """Calibrated once already, but for two places."""
    tray = Tray(seed=3)
    known = tray.physical.sockets | {"green-2": UNKNOWN, "cage-1-1": UNKNOWN}
    write_sockets(wiring_file(settings.store), known, tray.layout)
    return tray


@pytest.fixture
def calibrate(tray, settings, monkeypatch):
    def run(at_the_cage):
        bench, ask = Bench(monkeypatch), Console.ask
        chips = tray.readers.chips | {"pad": bench.chip}

        def obey(console, request):
            ask(console, request)
            bench.panel.wait_for(lambda: bench.panel.shows(console.paint(request).image))
            for chip in chips.values():
                chip.clear()
            if request.subject == "cage-1-1":
                at_the_cage(bench)
            else:
                chips[request.subject].place(TagModel(bytes.fromhex(CARD)))

        monkeypatch.setattr(Console, "ask", obey)
        with on_ptys(tray.readers.picos.values()) as ports:
            options = [f"--store={settings.store}", *(f"--port={port}" for port in ports)]
            return main(["calibrate", "--build=tray", "--missing", *options])

    return run


@pytest.mark.slow
def test_one_place_is_learnt_and_one_skipped_by_button_is_inferred(tray, settings, calibrate, capsys):
    assert calibrate(lambda bench: bench.press(Button.NEXT)) == 1
    assert "cage-1-1 was not seen" in capsys.readouterr().out
    assert layout_and_wiring(settings)[1] == tray.physical


def calibrate_two_and_stop(tray, settings, monkeypatch):
    """The owner of the model table stands in for the terminal, in model time."""
    Bench(monkeypatch)
    tray.owner.instead = {"green-3": [Answer.SKIP_THE_REST]}
    tray.owner.draw_with = lambda show: None
    tray.cables.close = lambda: None
    monkeypatch.setattr(command, "Console", lambda *_: tray.owner)
    monkeypatch.setattr(command, "SerialCables", lambda ports: tray.cables)
    monkeypatch.setattr(command, "open_reader", lambda settings: nullcontext(tray.cables.pad))
    tray.owner.press = lambda button: None
    return main(["calibrate", "--build=tray", f"--store={settings.store}", "--no-sound"])


def swapped(sockets, one, other):
    return {**sockets, one: sockets[other], other: sockets[one]}


@pytest.mark.slow
@pytest.mark.parametrize(("other", "unknown"), [("green-2", []), ("cage-1-1", ["cage-1-1"])])
def test_calibrating_two_places_keeps_the_rest(settings, monkeypatch, other, unknown):
    tray = Tray(seed=3)
    write_sockets(wiring_file(settings.store), swapped(tray.physical.sockets, "green-1", other), tray.layout)
    assert calibrate_two_and_stop(tray, settings, monkeypatch) == 1
    assert layout_and_wiring(settings)[1].sockets == tray.physical.sockets | dict.fromkeys(unknown, UNKNOWN)


@pytest.mark.slow
@pytest.mark.parametrize(("other", "unknown"), [("green-2", []), ("cage-1-1", ["cage-1-1"])])
def test_default_ports_that_were_not_seen_stay_in_use_and_are_not_saved_as_learnt(
    settings, monkeypatch, other, unknown
):
    tray = Tray(rewire=lambda sockets: swapped(sockets, "green-1", other))
    assert calibrate_two_and_stop(tray, settings, monkeypatch) == 1
    assert layout_and_wiring(settings)[1].sockets == tray.physical.sockets | dict.fromkeys(unknown, UNKNOWN)
    assert list(read_sockets(wiring_file(settings.store), tray.layout)) == ["green-1", "green-2", *unknown]


@pytest.mark.parametrize("slip", [("port = 3", "port = 33"), ("format = 1", "format = 2")])
def test_a_wiring_file_that_cannot_be_read_is_not_replaced(tray, settings, monkeypatch, capsys, slip):
    file = wiring_file(settings.store)
    file.write_text(text := file.read_text().replace(*slip, 1))
    assert calibrate_two_and_stop(tray, settings, monkeypatch) == 2
    assert "calibrate --reset" in capsys.readouterr().err
    assert file.read_text() == text


@pytest.mark.slow
def test_ctrl_c_saves_nothing(settings, calibrate, capsys):
    def interrupt(bench):
        raise KeyboardInterrupt

    before = wiring_file(settings.store).read_bytes()
    assert calibrate(interrupt) == 130
    assert "Nothing was saved" in capsys.readouterr().out
    assert wiring_file(settings.store).read_bytes() == before


def test_reset_goes_back_to_the_default_but_not_under_a_daemon(tray, settings, capsys):
    with claim_readers(settings):
        assert main(["calibrate", "--reset", f"--store={settings.store}"]) == 2
    assert "has the readers" in capsys.readouterr().err
    assert main(["calibrate", "--reset", f"--store={settings.store}"]) == 0
    assert layout_and_wiring(settings)[1] == tray.default


@pytest.mark.parametrize(("build", "cause"), [("pad", "no hubs"), ("tray", "no such port")])
def test_with_no_hub_it_says_why(monkeypatch, tmp_path, capsys, build, cause):
    Bench(monkeypatch)
    assert main(["calibrate", f"--build={build}", f"--store={tmp_path / 'a.db'}", f"--port={tmp_path / 'gone'}"]) == 2
    assert cause in capsys.readouterr().err
