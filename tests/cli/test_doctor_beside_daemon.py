"""`companion doctor` beside the real `companion run`, on the bench."""

import json
import signal
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from companion.cli import main
from companion.cli.lock import claim_readers, locks_folder
from companion.config.settings import Settings
from companion.daemon import Daemon
from companion.devices import checkup, oled, pad, speaker
from companion.sim.chip import TagModel
from companion.sim.hubs.ptys import on_ptys
from companion.sim.readers import Dead
from companion.station import Station
from tests.bench import PATIENCE_S, Bench, until
from tests.workshop.owner import CARD, Tray


@pytest.fixture
def bench(monkeypatch, tmp_path):
    return Bench(monkeypatch).with_files(tmp_path / "root")


@pytest.fixture
def store(tmp_path):
    return tmp_path / "data" / "store.db"


@pytest.fixture
def doctor(bench, store, capsys):
    def run():
        """Return the exit status, and each check's status. `run.said` is all that was printed."""
        status = main(["doctor", "--json", f"--store={store}"])
        report = json.loads(out := capsys.readouterr().out)
        run.said, checks = out, {check["id"]: check["status"] for check in report["checks"]}
        assert (report["ok"], len(checks)) == (False, len(report["checks"]))
        return status, checks

    return run


@pytest.fixture
def beside_daemon(bench, store, monkeypatch):
    """Run `visit` while the daemon has the main thread."""
    ready, run = threading.Event(), Daemon.run
    monkeypatch.setattr(Daemon, "run", lambda daemon, station: (ready.set(), run(daemon, station)))

    def beside(visit, *options):
        def visit_and_stop():
            assert ready.wait(PATIENCE_S)
            try:
                visit()
            finally:
                signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)

        with ThreadPoolExecutor(1) as pool:
            visited = pool.submit(visit_and_stop)
            assert main(["run", f"--store={store}", "--page-port=0", *options]) == 0
        visited.result()

    return beside


def having(checks, status):
    return [check for check in checks if checks[check] == status]


@pytest.mark.slow
def test_it_reports_each_part_as_it_is_now_and_writes_nothing(bench, store, doctor, beside_daemon):
    def files():
        return {
            file: file.stat().st_mtime_ns for file in (*locks_folder().iterdir(), store, *store.parent.glob("*wal"))
        }

    def visit():
        bench.chip.place(TagModel(bytes.fromhex(CARD)))
        before = files()
        status, checks = doctor()
        assert (status, checks["daemon"], checks["pad"], checks["oled"]) == (3, "ok", "ok", "ok")
        assert {"button.ok", "oled.picture", "sound", "card"} <= set(having(checks, "unchecked"))
        with_a_card = doctor.said
        bench.chip.clear()
        bench.panel.unplug()
        bench.no_reader()
        status, checks = doctor()
        assert (status, having(checks, "fail")) == (1, ["oled", "pad"])
        bench.panel.plug_in()
        bench.chip.unplugged = None
        doctor()
        assert doctor.said == with_a_card
        assert files() == before

    beside_daemon(visit)


@pytest.mark.slow
def test_it_names_a_missing_hub_and_a_dead_reader_of_the_daemons_own_build(doctor, beside_daemon):
    def visit():
        status, checks = doctor()
        assert (status, having(checks, "fail")) == (1, ["hub.4", "reader.green-4"])
        assert sum(check.startswith("reader.") for check in having(checks, "ok")) == 26
        assert "Cannot open /dev/gone" in doctor.said

    readers = Tray().readers
    readers.set_fault("green-4", Dead(), 0)
    with on_ptys(list(readers.picos.values())[:3]) as ports:
        beside_daemon(visit, "--build=tray", *(f"--port={port}" for port in (*ports, "/dev/gone")))


@pytest.mark.slow
def test_speech_that_fails_in_the_daemon_is_warned_of(doctor, beside_daemon, monkeypatch, caplog):
    def visit():
        until(lambda: "without speech" in caplog.text)
        assert doctor()[1]["speaker"] == "warn"
        assert "was not spoken" in doctor.said

    monkeypatch.setattr(speaker, "WORDS_A_MINUTE", "\0")
    beside_daemon(visit, "--speech")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("owner", "method", "unheard"),
    [
        (Station, "next_deadline_ms", []),
        (pad.Pad, "poll_quietly", ["pad"]),
        (oled._Panel, "refresh", ["oled"]),
    ],
)
def test_a_thread_that_has_hung_does_not_pass_on_its_old_word(
    doctor, beside_daemon, monkeypatch, owner, method, unheard
):
    hung, released, real = threading.Event(), threading.Event(), getattr(owner, method)

    def hang(*args, **kwargs):
        hung.set()
        released.wait()
        return real(*args, **kwargs)

    def visit():
        monkeypatch.setattr(checkup, "LONGEST_S", 1.5)
        monkeypatch.setattr(owner, method, hang)
        try:
            assert hung.wait(PATIENCE_S)
            status, checks = doctor()
        finally:
            released.set()
        assert (status, having(checks, "fail")) == (1, ["daemon"])
        assert set(unheard) <= set(having(checks, "unchecked"))

    beside_daemon(visit)


def test_a_daemon_that_is_frozen_whole_fails(doctor, store, monkeypatch):
    monkeypatch.setattr(checkup, "REPLY_TIMEOUT_S", 0.1)
    with claim_readers(Settings(store=store)), socket.socket(socket.AF_UNIX) as frozen:
        frozen.bind(checkup._address(locks_folder()))
        frozen.listen()
        status, checks = doctor()
    assert (status, having(checks, "fail"), checks["pad"]) == (1, ["daemon"], "unchecked")
