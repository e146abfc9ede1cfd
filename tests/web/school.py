"""A real kiosk behind the real server, on loopback, and browsers without a window to visit it."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import replace
from functools import cache
from http.client import HTTPConnection
from http.cookies import SimpleCookie
from secrets import token_hex
from urllib.parse import urlsplit

from companion.catalog import shipped_boxes
from companion.contract.classroom import Pin
from companion.contract.prompt import Qr
from companion.contract.teacher import Approve, Hotspot
from companion.modes.kiosk.approval import READING_MS
from companion.sim.virtual_table import TEACHER, stick_tags
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.web.network import Lan, OwnerNetwork, TeacherNetwork
from companion.web.server import serving_pages
from companion.web.source import Source
from companion.web.teacher import pins
from companion.web.teacher.backups import PART_BYTES
from tests.harness import Rig
from tests.web.seats import Reply

PIN = "480913"
HOTSPOT = Hotspot("Companion-wmwm", "k7wmwmwmw4xa")
hashed = cache(pins.hashed)


class Visitor:
    def __init__(self, url, address="127.0.0.1"):
        self._host, self._address, self.cookies = urlsplit(url).netloc, address, SimpleCookie()
        self.tab = token_hex()

    def ask(self, method, path, body=None, **headers):
        """The reply's text is bytes."""
        cookies = "; ".join(f"{name}={cookie.value}" for name, cookie in self.cookies.items())
        headers = {
            name: value for name, value in {"Cookie": cookies, "X-Teacher": self.tab, **headers}.items() if value
        }
        with closing(HTTPConnection(self._host, timeout=20, source_address=(self._address, 0))) as connection:
            connection.request(method, path, body, headers)
            reply = connection.getresponse()
            for cookie in reply.headers.get_all("Set-Cookie", ()):
                self.cookies.load(cookie)
            return Reply(reply.status, reply.read(), {name.lower(): value for name, value in reply.getheaders()})

    def get(self, what):
        return self.ask("GET", f"/teacher/do/{what}")

    def post(self, what, **sent):
        return self.ask("POST", f"/teacher/do/{what}", json.dumps(sent))

    def unlock(self, pin=PIN):
        return self.post("unlock", pin=pin).status

    def upload(self, file, size=None):
        """Return the last reply."""
        size, name = size or len(file), ""
        for at in range(0, len(file) or 1, PART_BYTES):
            path = f"/teacher/do/upload?at={at}&size={size}&upload={name}"
            reply = self.ask("POST", path, file[at : at + PART_BYTES])
            if reply.status != 200:
                return reply
            name = json.loads(reply.text)["upload"]
        return reply

    def preview(self, file, size=None):
        """Return what names the file to a restore, and the reply to its preview or to a part that was refused."""
        if (reply := self.upload(file, size)).status != 200:
            return None, reply
        return json.loads(reply.text), self.post("preview", **json.loads(reply.text))


class School:
    """As in the daemon, the station has one thread and the server another. Both go by the table's clock."""

    def __init__(self, folder, thread, build):
        self.rig, self._thread, self.lan = Rig(folder / "store.db", build, shipped_boxes(), seed=1), thread, Lan()
        table, self.posted, self.archive = self.rig.table, [], Archive(self.rig.path)
        networks = {"teacher_network": TeacherNetwork(self.lan), "owner_network": OwnerNetwork(self.lan)}
        table.config = replace(self.rig.config, kiosk=True, hotspot=HOTSPOT, **networks)
        self.source = Source(
            table.config.boxes, table.config.layout, self.archive, None, self._post, lambda: table.now_ms
        )
        table._watch = lambda snapshot: setattr(self.source, "snapshot", snapshot)

    def do(self, act, *values):
        return self._thread.submit(act, *values).result()

    def choose(self, *choices):
        for choice in choices:
            self.do(self.rig.hands.choose, choice)

    def play(self):
        self.choose("play", "players:2")
        box = self.rig.config.boxes[0]
        self.do(box.game.script_words(box.pack).start, self.rig.hands, 2, box.game.lesson(box.pack).setup.house)

    def play_as(self, teacher, group):
        """Begin a game under this group's name, end it, and clear the table."""
        assert teacher.post("command", command="group", group=group).status == 200
        self.play()
        assert teacher.post("command", command="end").status == 200
        self.clear_table()

    def miss(self):
        self.choose("roll", "unseen-miss")

    def cage_one_and_miss(self):
        """Play a round in which Red cages a female, and Blue misses."""
        self.choose("roll")
        sought = self.source.snapshot.view.seats[0].pawn  # the males are dealt in order
        self.do(self.rig.tap, f"female-{sought}")
        self.do(self.rig.table.wait, 5000)
        self.miss()

    def clear_table(self):
        """From the last screen of a game to the welcome."""
        for _ in range(5):
            if self.source.snapshot.private.teacher.stage == "over":
                self.do(self.rig.press, "ok")
        self.tap_card()
        self.choose("skip-count")

    def tap_card(self):
        self.do(self.rig.tap, TEACHER)

    @contextmanager
    def asking(self, visitor, what, **sent):
        """Send a request that needs the card, and give its future reply once the station has it waiting."""
        before = len(self.posted)
        with ThreadPoolExecutor(1) as browser:
            reply = browser.submit(visitor.post, what, **sent)
            while not any(isinstance(asked.command, Approve) for asked in self.posted[before:]):
                assert not reply.done(), reply.result()
                time.sleep(0.005)
            try:
                yield reply
            finally:
                if not reply.done():
                    visitor.post("cancel")

    def lay_card(self):
        self.do(self.rig.put, TEACHER, "pad")
        self.do(self.rig.table.wait, READING_MS)

    def lift_card(self):
        self.do(self.rig.table.lift, TEACHER)
        self.do(self.rig.table.wait, 1000)

    def answer(self, *buttons):
        self.lay_card()
        self.do(self.rig.press, *buttons)
        self.lift_card()

    def approve(self):
        self.answer("next", "ok")

    def approved(self, visitor, what, **sent):
        """Return the reply to a request that the teacher says yes to."""
        with self.asking(visitor, what, **sent) as reply:
            self.approve()
            return reply.result()

    def restore(self, visitor, file):
        return self.approved(visitor, "restore", **visitor.preview(file)[0])

    def link(self):
        self.tap_card()
        self.choose("pin")
        return self._code()

    def owners_link(self):
        self.tap_card()
        self.choose("boxes", "page")
        return self._code()

    def _code(self):
        return next(part.url for part in self.source.snapshot.panel.prompt.body if isinstance(part, Qr))

    def pass_time(self, seconds):
        self.rig.table.now_ms += int(seconds * 1000)

    def visitor(self, number=1):
        """Each number has an address of its own, on loopback."""
        return Visitor(self.url, f"127.0.0.{number}")

    def teacher(self):
        teacher = self.visitor()
        assert teacher.unlock() == 200
        return teacher

    def _post(self, asked):
        self._thread.submit(self._hear, asked)
        self.posted.append(asked)

    def _hear(self, asked):
        self.rig.table.send_request(asked)
        while not self.rig.table.station.is_awake:
            self.rig.table.wait(50)


@contextmanager
def school_in(folder, build="pad", pin=PIN):
    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor(1) as thread:
        school = School(folder, thread, build)
        with open_store(school.rig.path) as store:
            stick_tags(store, school.rig.config.boxes, teacher=True)
            store.commit([Pin(hashed(pin) if pin else "")])
        school.do(school.rig.hands.switch_on)
        try:
            with serving_pages(school.source, "127.0.0.1", 0, school.lan) as school.url:
                yield school
        finally:
            school.do(school.rig.table.power_off)
