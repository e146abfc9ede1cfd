"""The demo on a loopback port, and a browser to look at it."""

import shutil
import threading
import time
from contextlib import closing, contextmanager
from random import Random

import pytest
from playwright.sync_api import sync_playwright

from companion.catalog import shipped_boxes
from companion.sim.demo.app import Demo
from companion.sim.demo.scenarios import scenarios_for
from companion.web.server import listen, server_for

LAPTOP, TABLET = {"width": 1366, "height": 720}, {"width": 820, "height": 1180}
PHONE = {"width": 390, "height": 800}
# The first has no window around the page, so it opens one with a third of the work.
BROWSERS = ("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome")


@contextmanager
def serving(folder, port=0, speed=8, seed=1):
    """The table's clock runs `speed` times as fast as the real one."""
    demo = Demo(scenarios_for(shipped_boxes()), folder, Random(seed), lambda: time.monotonic() * speed)
    server = server_for(demo.app())
    demo.is_stopping = lambda: server.should_exit

    def serve():
        with closing(demo):
            server.run([listener])

    with listen(port) as listener:
        thread = threading.Thread(target=serve)
        thread.start()
        try:
            yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        finally:
            server.should_exit = True
            thread.join()


@contextmanager
def chromium():
    if not (path := next(filter(None, map(shutil.which, BROWSERS)), None)):
        pytest.skip("needs Chromium: apt install chromium-headless-shell")
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=path)) as browser:
        yield browser


def open_page(browser, url, **options):
    """`page.problems` gathers console errors, and requests to anywhere else."""
    page = browser.new_context(**{"viewport": LAPTOP, "reduced_motion": "reduce", **options}).new_page()
    page.set_default_timeout(15_000)
    page.problems = []
    home = "/".join(url.split("/")[:3])
    page.on("console", lambda said: said.type == "error" and page.problems.append(said.text))
    page.on("pageerror", lambda error: page.problems.append(str(error)))
    page.on("request", lambda sent: sent.url.startswith((home, "data:")) or page.problems.append(sent.url))
    page.goto(url)
    return page
