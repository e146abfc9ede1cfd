"""Boots a box that was installed with --hotspot, and sets it up from a phone, as far as the first ruling.

It runs in the namespaces of `school_network`, with Chromium on the phone's side of the hotspot and a model PN532.
It prints, as JSON, the answers to the phones' probes, and how many touches it all took.
"""

import json
import os
import re
import shutil
import socket
import subprocess
import sys
from contextlib import closing
from http.client import HTTPConnection
from pathlib import Path
from threading import Thread

from playwright.sync_api import sync_playwright

from companion.store.archive import Archive
from tests.deploy.school_network import HOTSPOT, PROFILE, mount_the_card, plug_in, socket_on, start_the_hotspot
from tests.plug_ins import Pn532, until
from tests.sim.demo.serving import PHONE, open_page
from tests.web.panel import Hands

PROBES = {
    "connectivitycheck.gstatic.com": "/generate_204",
    "captive.apple.com": "/hotspot-detect.html",
    "www.msftconnecttest.com": "/connecttest.txt",
}
OFF_THE_PAGE = 4  # power, the phone's Wi-Fi settings, the network, and its "Sign in"


def look_up(name):
    labels = b"".join(bytes([len(label)]) + label.encode() for label in name.split("."))
    with socket_on("pupil") as client:
        client.settimeout(10)
        client.sendto(b"\0\1\1\0\0\1\0\0\0\0\0\0" + labels + b"\0\0\1\0\1", (HOTSPOT, 53))
        return socket.inet_ntoa(client.recv(512)[-4:])


def probe(name):
    with closing(HTTPConnection(name)) as connection:
        connection.sock = socket_on("pupil", socket.SOCK_STREAM)
        connection.sock.connect((look_up(name), 80))
        connection.request("GET", PROBES[name])
        reply = connection.getresponse()
        return reply.status, reply.getheader("Location") or re.sub(
            "<[^>]*>", "\n", reply.read().decode()
        ).strip().split("\n")[0]


def serve_admin(root):
    """Do as systemd does with the admin socket."""
    with socket.create_server("/run/admin", family=socket.AF_UNIX) as listener:
        while True:
            with listener.accept()[0] as connection:
                subprocess.run(
                    [sys.executable, "-m", "companion.admin.jobs", root], stdin=connection, stdout=connection
                )


def set_up(hands):
    hands.sees("English")
    hands.click("Français")
    hands.sees("maison")
    hands.click("À la maison")
    hands.prove()
    hands.sees("Notez le mot de passe")
    password = hands.page.inner_text("#wifi-password")
    hands.click("C’est noté")  # noqa: RUF001
    hands.sees("Réglages")
    hands.press("ok")
    for number in range(1, 13):
        hands.tap(f"male-{number}", f"female-{number}")
    hands.page.wait_for_selector("#screen.bright")
    while not hands.page.locator("#parts svg.large").count():  # the map, for laying the males out
        hands.sees(".")
        hands.press("ok")
    hands.tap(*(f"male-{number}" for number in range(1, 13)))
    for _ in ("ready", "roll"):
        hands.page.wait_for_timeout(500)
        hands.sees(".")
        hands.press("ok")
    hands.sees(".")
    hands.tap("female-1")
    return password


def boot(root):
    mount_the_card(root)
    plug_in()
    start_the_hotspot()
    Thread(target=serve_admin, args=[root], daemon=True).start()
    drop_in = (root / "etc/systemd/system/companion.service.d/portal.conf").read_text()
    environ = os.environ | dict(re.findall(r"(?m)^Environment=(\w+)=(.*)", drop_in))
    environ |= {"CREDENTIALS_DIRECTORY": "/run/credentials", "COMPANION_LOCKS": "/run", "COMPANION_ADMIN": "/run/admin"}
    environ["COMPANION_SETTINGS"] = str(root / "etc/companion/settings.toml")
    chip = Pn532("/run/ttyUSB0")  # a pty has no USB name to be recognised by

    def start():
        daemon = subprocess.Popen([sys.executable, "-m", "companion", "run", f"--reader-port={chip.port}"], env=environ)
        until(lambda: "01002A0A:0050 00000000:0000 0A" in Path("/proc/net/tcp").read_text(), "the portal")
        return daemon

    daemon = start()
    found = {"new": [probe(name) for name in PROBES]}
    phone = Path("/run/phone")
    phone.write_text(f'#!/bin/sh\nexec ip netns exec pupil {shutil.which("chromium-headless-shell")} "$@"\n')
    phone.chmod(0o755)
    with sync_playwright() as playwright, closing(playwright.chromium.launch(executable_path=phone)) as browser:
        hands = Hands(open_page(browser, found["new"][0][1], viewport=PHONE), chip)
        found["password"] = set_up(hands)
        store = Archive(root / "var/lib/companion/companion.db")
        until(lambda: {"R8", "R9"} & set(re.findall(r"R\d+", str(store.journal(1)))), "a ruling")
        hands.sees(".")
        hands.page.set_viewport_size({"width": 800, "height": 390})
        hands.sees(".")
        found |= {"playing": [probe(name) for name in PROBES], "touches": hands.touches + OFF_THE_PAGE}
    daemon.kill()
    daemon.wait()
    shutil.copy(root / PROFILE, "/run/credentials/hotspot")
    start()
    print(json.dumps(found | {"next day": [probe(name) for name in PROBES]}))


if __name__ == "__main__":
    assert os.getpid() == 1, "this is only for new namespaces"
    boot(Path(sys.argv[1]))
