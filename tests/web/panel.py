"""A real `companion run` with a plug-in reader, and a phone that is its screen."""

import os
import re
import subprocess
import sys
from contextlib import contextmanager

from playwright.sync_api import expect

from companion.sim.virtual_table import uid_of
from companion.web.server import listen
from tests.plug_ins import PATIENCE_S, until


@contextmanager
def running(folder, *options, environ=()):
    """Yield the daemon's address. Its settings are in `folder`, and the port stays the same when it restarts."""
    with listen(0) as free:
        port = free.getsockname()[1]
    (folder / "settings.toml").touch()
    command = [
        sys.executable,
        "-m",
        "companion",
        "run",
        f"--store={folder / 'store.db'}",
        f"--page-port={port}",
        *options,
    ]
    environ = (
        os.environ
        | {"COMPANION_SETTINGS": str(folder / "settings.toml"), "COMPANION_LOCKS": str(folder)}
        | dict(environ)
    )
    log = folder / "log"
    with log.open("w") as file, subprocess.Popen(command, env=environ, stderr=file) as daemon:
        try:
            until(lambda: "Ready" in log.read_text() or daemon.poll())
            assert daemon.poll() is None, log.read_text()
            yield f"http://127.0.0.1:{port}"
        finally:
            daemon.terminate()
            daemon.wait(PATIENCE_S)
    assert (daemon.returncode, "Traceback" in log.read_text()) == (0, False), log.read_text()


class Hands:
    """Does what the page says, and counts each press and each tap of a card."""

    def __init__(self, page, reader):
        self.page, self.reader, self.touches = page, reader, 0

    def sees(self, text, where="main"):
        found = expect(self.page.locator(where))
        found.to_contain_text(re.compile(text), use_inner_text=True, timeout=PATIENCE_S * 1000)
        if folder := os.environ.get("PICTURES"):
            self.page.screenshot(path=f"{folder}/{len(os.listdir(folder)):03}.png")  # noqa: PTH208

    def click(self, name):
        self.page.get_by_role("button", name=name).click()
        self.touches += 1

    def press(self, *buttons):
        for button in buttons:
            was = self.page.inner_html("#table")
            self.page.click(f"#{button}")
            self.page.wait_for_function("was => document.getElementById('table').innerHTML !== was", arg=was)
            self.touches += 1

    def choose(self, choice):
        for _ in range(30):
            if self.page.get_attribute("#screen", "data-picked") == choice:
                return self.press("ok")
            self.press("next")
        raise AssertionError(f"{choice} is not offered")

    def tap(self, *cards, away_s=0.05):
        for card in cards:
            self.reader.tap(uid_of(card), away_s)
            self.touches += 1

    def prove(self, card="female-1", where="main"):
        self.sees("○○○", where)
        self.tap(card, card, card, away_s=0.6)

    def pair(self, card="female-1"):
        self.click("I am ready to tap")
        self.prove(card)
        self.page.wait_for_selector("#table:not([hidden])")
