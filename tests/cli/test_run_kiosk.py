"""`companion run --kiosk` on the bench: where the page, the station, the panel and the speaker meet."""

import logging
import os
import re
import signal
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from shutil import copyfile
from unittest.mock import Mock

import pytest

from companion.cli import main
from companion.contract.classroom import Pin
from companion.modes.kiosk import approval, idle
from companion.sim.chip import TagModel
from companion.sim.virtual_table import TEACHER, uid_of
from companion.store.database import open_store
from tests.bench import PATIENCE_S, Bench
from tests.harness import rig_in
from tests.web.school import PIN, Visitor, hashed

pytestmark = pytest.mark.slow


def soon(look):
    give_up_s = time.monotonic() + 2 * PATIENCE_S
    while not (found := look()):
        assert time.monotonic() < give_up_s
        time.sleep(0.05)
    return found


def test_the_page_drives_the_panel_and_the_speaker(monkeypatch, tmp_path, caplog):
    def reaches(stage):
        soon(lambda: f'"stage":"{stage}"'.encode() in teacher.get("state").text)

    def approved(what, **sent):
        """Lay the card on the pad afresh, and say yes. The spy tells when the station is ready for each step."""
        spy.reset_mock()
        if laid:
            bench.chip.clear()
            soon(lambda: spy.card_left.called)
        with ThreadPoolExecutor(1) as browser:
            reply = browser.submit(teacher.post, what, **sent)
            soon(lambda: spy.wait_for_card.called)
            bench.chip.place(TagModel(bytes.fromhex(uid_of(TEACHER))))
            laid.append(what)
            soon(lambda: spy.card_arrived.called)
            bench.press("next")
            bench.press("ok")
            return reply.result()

    def day():
        nonlocal teacher
        teacher = Visitor(soon(lambda: re.search(r"http://\S+", caplog.text))[0])
        assert teacher.unlock() == 200
        reaches("playing")
        assert teacher.post("command", command="lesson", minutes=5, language="fr", speech=True, box="").status == 200
        assert teacher.post("command", command="pause").status == 200
        soon(lambda: re.search(r"-v fr .*\n.*[Pp]ause", said.read_text()))
        backup = approved("backup").text

        monkeypatch.setattr(idle, "DARK_MS", 1000)
        teacher.post("command", command="pause")
        soon(lambda: bench.panel.image().getbbox() is None)
        bench.press("ok")
        bench.panel.wait_for(lambda: bench.panel.image().getbbox())

        assert approved("erase", pin=PIN, everything=False).status == 200
        reaches("idle")
        assert approved("restore", **teacher.preview(backup)[0]).status == 200
        reaches("paused")  # with the card still on the pad, which must not have opened her menu
        assert teacher.post("command", command="end").status == 200
        reaches("over")

    def day_and_stop():
        try:
            day()
        finally:
            signal.pthread_kill(threading.main_thread().ident, signal.SIGTERM)

    bench, teacher, store, said = Bench(monkeypatch), None, tmp_path / "real.db", tmp_path / "said"
    said.touch()
    real, laid = approval.Approval(), []
    spy = Mock(wraps=real)
    type(spy).is_asking = property(lambda _: real.is_asking)
    monkeypatch.setattr(approval, "READING_MS", 0)
    (tmp_path / "espeak-ng").write_text(f'#!/bin/sh\nread -r text\nprintf "%s\\n%s\\n" "$*" "$text" >> {said}\n')
    (tmp_path / "espeak-ng").chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}:{os.environ['PATH']}")
    caplog.set_level(logging.INFO)
    with rig_in(tmp_path / "twin", kiosk=True) as twin:
        twin.begin()
        twin.table.power_off()
        copyfile(twin.path, store)
    with open_store(store) as opened:
        opened.commit([Pin(hashed(PIN))])
    monkeypatch.setattr(
        "companion.station.Approval", Mock(side_effect=[spy, approval.Approval()])
    )  # the second checks a backup
    before = signal.signal(signal.SIGTERM, lambda *_: None)  # in case the daemon has ended by itself
    try:
        with ThreadPoolExecutor(1) as pool:
            played = pool.submit(day_and_stop)
            assert main(["run", "--kiosk", "--store", str(store), "--page-port=0"]) == 0
        played.result()
    finally:
        signal.signal(signal.SIGTERM, before)
    assert PIN not in caplog.text + said.read_text()
