"""Readiness and the watchdog, heard on a real socket as systemd hears them."""

import os
import signal
import socket
import threading
import uuid
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from unittest.mock import Mock

import pytest

from companion.cli import main
from companion.contract.inputs import Pressed
from companion.contract.teacher import Erase, TeacherRequest
from companion.daemon import Daemon
from companion.devices.pad import Pad
from companion.devices.systemd import Watchdog
from companion.station import Station
from tests.bench import PATIENCE_S, Bench

READY, FED = b"READY=1", b"WATCHDOG=1"
EXTENSIONS = [b"EXTEND_TIMEOUT_USEC=7200000000", b"EXTEND_TIMEOUT_USEC=180000000"]  # for the store, then the rest
SILENCE_S = 0.6  # three turns of an idle main loop, each of which would feed it


class Systemd:
    def __init__(self, listener, name):
        self._listener, self.environ = listener, {"NOTIFY_SOCKET": name, "WATCHDOG_USEC": "30000000"}

    def hear(self, wait_s=PATIENCE_S):
        self._listener.settimeout(wait_s)
        with suppress(TimeoutError, BlockingIOError):
            return self._listener.recv(100)
        return None

    def hear_start(self):
        assert [self.hear() for _ in range(3)] == [*EXTENSIONS, READY]

    def heard(self):
        return list(iter(lambda: self.hear(0), None))


@pytest.fixture
def systemd(request, tmp_path):
    abstract = getattr(request, "param", "") == "abstract"
    name = f"@companion-test-{uuid.uuid4()}" if abstract else str(tmp_path / "notify")
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as listener:
        listener.bind("\0" + name[1:] if abstract else name)
        yield Systemd(listener, name)


@pytest.fixture
def bench(monkeypatch, systemd):
    monkeypatch.setenv("NOTIFY_SOCKET", systemd.environ["NOTIFY_SOCKET"])
    monkeypatch.setenv("WATCHDOG_USEC", "300000")
    monkeypatch.setenv("WATCHDOG_PID", str(os.getpid()))
    return Bench(monkeypatch)


def run_daemon(tmp_path, watch, *options):
    def watch_and_stop():
        try:
            watch()
        finally:
            while not ended.wait(0.1):  # a daemon that is still starting does not hear it
                signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)

    ended = threading.Event()
    before = signal.signal(signal.SIGTERM, lambda *_: None)  # in case the daemon has ended by itself
    try:
        with ThreadPoolExecutor(1) as pool:
            watched = pool.submit(watch_and_stop)
            try:
                assert main(["run", "--store", str(tmp_path / "a.db"), "--page-port=0", *options]) == 0
            finally:
                ended.set()
        watched.result()
    finally:
        signal.signal(signal.SIGTERM, before)


@pytest.mark.slow
@pytest.mark.parametrize("systemd", ["path", "abstract"], indirect=True)
def test_the_daemon_says_when_it_is_ready_and_goes_on_feeding(bench, systemd, tmp_path):
    def watch():
        systemd.hear_start()
        assert (tmp_path / "a.db").exists()
        assert [systemd.hear() for _ in range(2)] == [FED] * 2

    run_daemon(tmp_path, watch)


@pytest.mark.slow
def test_unplugged_parts_are_no_reason_for_a_restart(bench, systemd, tmp_path):
    def watch():
        systemd.hear_start()
        bench.no_reader()
        bench.no_oled()
        assert [systemd.hear() for _ in range(4)] == [FED] * 4

    run_daemon(tmp_path, watch, "--build=tray", f"--port={tmp_path / 'no-hub'}")


def test_a_daemon_that_cannot_start_is_never_ready(bench, systemd, tmp_path):
    bench.no_reader()
    assert main(["run", "--store", str(tmp_path / "a.db"), "--reader=rc522", "--panel=oled"]) == 2
    assert systemd.heard() == EXTENSIONS


@pytest.mark.slow
@pytest.mark.parametrize(("owner", "method"), [(Station, "handle"), (Pad, "poll")], ids=["main loop", "reader"])
def test_a_hang_stops_the_feeding(bench, systemd, tmp_path, monkeypatch, owner, method):
    armed, hung, freed = threading.Event(), threading.Event(), threading.Event()
    real = getattr(owner, method)

    def hanging(self, *args):
        if armed.is_set() and (not args or isinstance(args[0], Pressed)):
            hung.set()
            freed.wait()
        return real(self, *args)

    def watch():
        try:
            systemd.hear_start()
            assert systemd.hear() == FED
            armed.set()
            bench.press("next")
            assert hung.wait(PATIENCE_S)
            systemd.heard()
            # The reader's last time round may still earn one.
            assert systemd.hear(SILENCE_S) is None or (owner is Pad and systemd.hear(SILENCE_S) is None)
        finally:
            freed.set()
        assert systemd.hear() == FED

    monkeypatch.setattr(owner, method, hanging)
    run_daemon(tmp_path, watch)


def test_it_is_fed_six_times_a_timeout_and_names_a_stuck_reader_once(systemd, caplog):
    now_s, woken = 0, []
    watchdog = Watchdog(systemd.environ, lambda: now_s)
    heartbeat = watchdog.watch("hubs", lambda: woken.append(now_s))
    for now_s in range(60):
        if now_s < 30:
            heartbeat()
        watchdog.feed()
    assert systemd.heard() == [READY, *[FED] * 6]
    assert woken == [0, 5, 10, 15, 20, 25, 30]
    (line,) = caplog.messages
    assert "hubs" in line


@pytest.mark.parametrize("change", [{"WATCHDOG_PID": "0"}, {"WATCHDOG_USEC": "soon"}, {"WATCHDOG_USEC": "0"}])
def test_a_watchdog_that_is_not_ours_is_not_fed(systemd, change):
    times_s = iter(range(0, 1000, 100))
    watchdog = Watchdog(systemd.environ | change, lambda: next(times_s))
    for _ in range(3):
        watchdog.feed()
    assert systemd.heard() == [READY]


def test_a_socket_that_is_gone_is_logged_once_and_tried_again(systemd, tmp_path, caplog):
    watchdog = Watchdog(systemd.environ)
    away = (tmp_path / "notify").rename(tmp_path / "away")
    watchdog.feed()
    watchdog.feed()
    away.rename(tmp_path / "notify")
    watchdog.feed()
    assert (systemd.heard(), len(caplog.messages)) == ([READY], 1)


def test_rewriting_the_store_is_given_longer_than_a_hang_and_only_while_it_lasts(systemd):
    daemon, during = Daemon(Watchdog(systemd.environ)), []
    station = Mock(next_deadline_ms=lambda: None, handle=lambda *_: (during.extend(systemd.heard()), daemon.stop()))
    daemon.post(TeacherRequest(Erase()))
    daemon.run(station)
    assert (during, systemd.heard()) == ([READY, b"WATCHDOG_USEC=600000000"], [b"WATCHDOG_USEC=30000000"])
