import gc
import os
import signal

import chardet
import pytest
from hypothesis import settings

from companion.store import database
from companion.store.database import SYNCHRONOUS

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")

# Under nohup or in the background these are ignored, and would be by the commands that tests send them to.
for number in (signal.SIGHUP, signal.SIGINT):
    if signal.getsignal(number) is signal.SIG_IGN:
        signal.signal(number, lambda *_: None)


@pytest.fixture(scope="session", autouse=True)
def _nobodys_settings(tmp_path_factory):
    """No test, nor any command that it starts, reads the user's settings or meets a real daemon or pcscd."""
    folder = tmp_path_factory.mktemp("settings")
    (folder / "settings.toml").touch()
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("COMPANION_SETTINGS", str(folder / "settings.toml"))
        patch.setenv("COMPANION_LOCKS", str(folder))
        patch.setenv("PCSCLITE_CSOCK_NAME", str(folder / "no-pcscd"))
        patch.setenv("XDG_DATA_HOME", str(folder))  # the default store, and the wiring that is kept beside it
        yield


@pytest.fixture(scope="session", autouse=True)
def _no_syncs():
    """This process does not wait for the disk. `tests/power` logs its games in another, which does."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(database, "SYNCHRONOUS", "OFF")
        patch.setattr(os, "fsync", os.fstat)  # which still refuses a file that is not open
        yield


@pytest.fixture
def synced_commits(monkeypatch):
    """Commits wait for the disk, as they do in the product."""
    monkeypatch.setattr(database, "SYNCHRONOUS", SYNCHRONOUS)


def pytest_collection_finish():
    """Do once what would otherwise be done again and again."""
    chardet.detect(b"a = 1")  # or each child that is forked to read a file would load its tables
    gc.freeze()  # or each collection would walk through every module and test
    gc.set_threshold(20_000)


@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport():
    """Under CI a skip is a failure: a missing tool must not pass for a tested one."""
    report = yield
    if report.skipped and os.environ.get("CI"):
        report.outcome = "failed"
        report.longrepr = f"Skipped under CI: {report.longrepr}"
    return report
