"""`python -m tests.screenshots FOLDER` pictures each stage of a game on the virtual table, at both sizes."""

import sys
from pathlib import Path
from tempfile import TemporaryDirectory
from unittest import mock

from companion.sim.demo.app import Live
from tests.sim.demo.serving import LAPTOP, TABLET, chromium, open_page, serving
from tests.sim.demo.visitor import Visitor


def main(folder):
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory() as home, serving(Path(home), speed=2) as url, chromium() as browser:
        page = open_page(browser, url)

        def picture(stage):
            with mock.patch.object(Live, "catch_up"):  # holds the table still
                for name, size in (("tablet", TABLET), ("laptop", LAPTOP)):
                    page.set_viewport_size(size)
                    page.screenshot(path=folder / f"{stage}-{name}.png")

        picture("front")
        page.locator(".door").first.click()
        page.get_by_role("button", name="Blue take over").click()
        Visitor(page, picture).play_to_the_end()


if __name__ == "__main__":
    main(Path(sys.argv[1]))
