"""A real station behind the real server, on loopback, and phones to visit it."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, closing, contextmanager
from dataclasses import replace
from http.client import HTTPConnection
from typing import NamedTuple
from urllib.parse import urlsplit

from companion.catalog import shipped_boxes
from companion.contract.prompt import Qr
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.scripts.lines import touch
from companion.sim.virtual_table import stick_tags
from companion.store.archive import Archive
from companion.web.network import new_token
from companion.web.server import serving_pages
from companion.web.source import Source
from tests.harness import Rig

PHONE_SIZE = {"viewport": {"width": 360, "height": 700}, "has_touch": True, "is_mobile": True}


class Reply(NamedTuple):
    status: int
    text: str
    headers: dict

    @property
    def content(self):
        return json.loads(self.text)["content"]


class Phone:
    def __init__(self, url, key=None):
        self.url, self.key = url, key
        self.host, self.path = urlsplit(url)[1:3]

    def get(self, path, method="GET", body=None, **headers):
        with closing(HTTPConnection(self.host, timeout=20)) as connection:
            connection.request(method, path, body, {**({"Cookie": f"key={self.key}"} if self.key else {}), **headers})
            reply = connection.getresponse()
            if cookie := reply.getheader("Set-Cookie"):
                self.key = cookie.partition(";")[0].removeprefix("key=")
            return Reply(reply.status, reply.read().decode(), {k.lower(): v for k, v in reply.getheaders()})

    def look(self):
        return self.get(f"{self.path}/state")

    def take(self):
        return self.get(f"{self.path}/take", "POST", "{}")

    def send(self, ticks):
        return self.get(f"{self.path}/ticks", "POST", json.dumps({"ticks": ticks}))

    def answer(self, yes, request=None):
        request = request or json.loads(self.look().text)["request"]["id"]
        return self.get(f"{self.path}/answer", "POST", json.dumps({"request": request, "yes": yes}))

    def join(self):
        self.look()
        assert self.take().status == 200
        return self

    def six_of_each(self, first=0):
        return [item["id"] for part in self.look().content["sections"] for item in part["items"][first : first + 6]]


class Room:
    """It is also the station's network. As in the daemon, the station has one thread and the server another."""

    def __init__(self, folder, thread, boxes):
        self.rig, self._thread = Rig(folder / "store.db", "pad", boxes, seed=1), thread
        self.posted, self.is_deaf, self.port = [], False, 0
        self.rig.table.config = replace(self.rig.config, network=self)
        self._source = Source(boxes, self.rig.config.layout, Archive(self.rig.path), post=self._post)
        self.rig.table._watch = lambda snapshot: setattr(self._source, "snapshot", snapshot)
        self._serving = ExitStack()

    new_token = staticmethod(new_token)

    def address(self):
        return f"{self.url}seat/"

    def do(self, act, *values, **named):
        return self._thread.submit(act, *values, **named).result()

    def switch_on(self, wake=True):
        self.url = self._serving.enter_context(serving_pages(self._source, "127.0.0.1", self.port))
        self.port = urlsplit(self.url).port
        self.do(self.rig.hands.switch_on if wake else self.rig.table.power_on)

    def switch_off(self):
        self._serving.close()
        self.do(self.rig.table.power_off)

    def new_game(self, players=2):
        self.do(self.rig.new_game, players, "endangered", way="full")

    def choose(self, *choices):
        for choice in choices:
            self.do(self.rig.hands.choose, choice)

    def link(self, *choices):
        """The link that the OLED shows after these."""
        self.choose(*choices)
        return next(part.url for part in self.rig.table.snapshot.panel.prompt.body if isinstance(part, Qr))

    def seat(self, animal):
        return Phone(self.link(f"animal-{animal}", "phone")).join()

    def deal(self, seat, *cards):
        for card in cards:
            self.do(touch, self.rig.hands, card, SEAT_SLOTS[seat])

    @property
    def truth(self):
        return self.do(self.rig.hands.truth)

    @property
    def journal(self):
        return self.do(lambda: Archive(self.rig.path).journal(1).entries)

    def _post(self, phoned):
        self.posted.append(phoned)
        if not self.is_deaf:
            self._thread.submit(self.rig.table.send_request, phoned)


@contextmanager
def room_in(folder, boxes=None):
    folder.mkdir(exist_ok=True)
    with ThreadPoolExecutor(1) as thread:
        room = Room(folder, thread, boxes or shipped_boxes())
        stick_tags(room.rig.path, room.rig.config.boxes)
        room.switch_on()
        try:
            room.new_game()
            yield room
        finally:
            room.switch_off()
