"""The owner's page, over a socket and in a real browser, with a real station behind it."""

import json
import logging
import re
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from dataclasses import replace
from ipaddress import IPv4Address

import pytest
import zxingcpp
from playwright.sync_api import expect

from companion.catalog import shipped_boxes
from companion.sim.chip import TagModel
from companion.store.archive import Archive
from companion.web.network import Interface, Lan, OwnerNetwork
from companion.web.server import serving_pages
from companion.web.source import Source
from tests.bench import Bench
from tests.cli.test_run import Player, run_daemon
from tests.harness import Rig, rig_in
from tests.modes.own_boxes import PAIRS, cells, choose, make_pairs, tags_of
from tests.sim.demo.serving import chromium, open_page
from tests.web.access import barriers
from tests.web.seats import PHONE_SIZE, Phone

expect.set_options(timeout=15_000)
MARKUP = '<img src=x onerror="document.title=1">{0}'


class Owner(Phone):
    def post(self, what, **body):
        return self.get(f"{self.path}/{what}", "POST", json.dumps(body))

    def name(self, name, kind="1", picture="", box=PAIRS):
        return self.post("name", box=box, kind=kind, name=name, picture=picture)


class Room:
    def __init__(self, rig, thread):
        self.rig, self._thread = rig, thread

    def do(self, act, *values):
        return self._thread.submit(act, *values).result()

    def choose(self, *choices):
        self.do(choose, self.rig, *choices)

    def tap(self, *cards):
        self.do(self.rig.tap, *cards)

    def link(self):
        """As a camera reads it from the OLED."""
        self.choose("page")
        image = self.rig.painter.paint(self.rig.table.snapshot.panel).image.convert("L").crop((0, 0, 64, 64))
        return zxingcpp.read_barcode(image.resize((256, 256), 0)).text.replace("HTTP", "http")

    def owner(self):
        return Owner(self.link().replace("BOX", "box", 1)).join()


@contextmanager
def room_in(folder):
    rig, lan = Rig(folder / "store.db", "pad", shipped_boxes(), seed=1), Lan()
    rig.table.config = replace(rig.config, owner_network=OwnerNetwork(lan))
    with ThreadPoolExecutor(1) as thread:
        source = Source(rig.config.boxes, rig.config.layout, Archive(rig.path))
        source.post = lambda phoned: thread.submit(rig.table.send_request, phoned)
        rig.table._watch = lambda snapshot: setattr(source, "snapshot", snapshot)
        room = Room(rig, thread)
        room.do(rig.hands.switch_on)
        try:
            with serving_pages(source, "127.0.0.1", 0, lan):
                yield room
        finally:
            room.do(rig.table.power_off)


@pytest.fixture
def room(tmp_path):
    with room_in(tmp_path) as room:
        yield room


def test_a_link_opens_once_and_only_while_it_is_shown_and_the_record_does_not_mirror_it(room, caplog):
    caplog.set_level(logging.INFO)
    shown = Owner(room.link().replace("BOX", "box", 1))
    assert shown.url in caplog.text
    room.do(room.rig.press, "next")
    assert room.rig.text[1].replace(" ", "") == shown.url.removeprefix("http://")
    assert json.loads(shown.get("/live").text)["oled"]["text"][0] == "A secret"
    assert json.loads(shown.look().text)["boxes"] == []
    assert shown.post("choose", choice="own:rare-species").status == 409
    room.do(room.rig.press, "back")
    assert shown.take().status == 404

    owner = room.owner()
    pupil = Owner(owner.url, key="K" * 26)
    assert [pupil.look().status, pupil.take().status, pupil.post("choose", choice="own:endangered").status] == [403] * 3
    assert Archive(room.rig.path).shelf().boxes == ()
    room.link()
    assert owner.look().status == 404


@pytest.mark.slow
def test_the_page_starts_no_game_and_a_game_closes_it_for_good(room):
    owner = room.owner()
    room.do(make_pairs, room.rig)
    assert owner.post("choose", choice="play").status == 409
    room.choose("play")
    assert owner.post("choose", choice="players:2").status == 409
    assert owner.name("Lynx").status == 200
    room.choose("players:2", "dice:real", "start")
    assert owner.name("Okapi").status == 404
    room.choose("stop")
    assert (owner.look().status, room.owner().name("Okapi").status) == (404, 200)
    assert Archive(room.rig.path).header(1).pack.tables["species"][0].cells["name"] == "Lynx"


@pytest.mark.slow
def test_names_are_tidied_warned_of_or_refused(room):
    owner = room.owner()
    owner.post("choose", choice="own:rare-species")

    def named(*values):
        kind = json.loads(owner.name(*values).text)["boxes"][1]["kinds"][0]
        return kind["name"], (kind["warning"] or "")[:33]

    assert named("  Ry\u0301s \n iberyjski ") == ("Rýs iberyjski", "")
    assert named("Ёж") == ("Ёж", "")
    assert named("虎") == ("虎", "The little screen cannot draw 虎. ")
    assert named("Great spotted woodpecker") == ("Great spotted woodpecker", "")
    assert named("W" * 60)[1].startswith("This is too long")
    assert (named("tiger", "1", "1F405")[0], cells(room.rig, "fact")[0][:6]) == ("tiger", "No two")
    assert (named("", "1", "1F405")[0], cells(room.rig, "picture")[0], cells(room.rig, "fact")[0]) == ("", "", "")
    assert [owner.name(name).status for name in ("x" * 61, "a\0b", "\ud800", "\u202eabc", 7, None)] == [400] * 6
    elsewhere = [{"kind": "13"}, {"picture": "../x"}, {"box": "rare-species"}, {"box": "rare-species", "kind": None}]
    assert [owner.name("Lynx", **where).status for where in elsewhere] == [409] * 4
    assert cells(room.rig, "name") == [""] * 12


def test_a_link_leads_to_the_network_if_there_is_one_and_is_then_not_logged(caplog):
    caplog.set_level(logging.INFO)
    faces = [Interface("wlan0", IPv4Address("192.168.1.5"))]
    network = OwnerNetwork(lan := Lan(lambda: faces))
    assert network.address() is None
    lan.listening = ("0.0.0.0", 8413)
    assert network.address() == "http://192.168.1.5:8413/box/"
    assert network.new_token() not in caplog.text
    faces.clear()
    assert network.address() == "http://127.0.0.1:8413/box/"


@pytest.mark.slow
def test_the_daemon_prints_the_link_and_its_page_follows_the_real_reader(tmp_path, monkeypatch, caplog):
    caplog.set_level(logging.INFO)
    bench = Bench(monkeypatch)

    def until(holds):
        for _ in range(1000):
            if found := holds():
                return found
            time.sleep(0.02)  # the daemon runs in real time
        raise AssertionError("The daemon did not get there.")

    def play():
        until(lambda: "Ready" in caplog.text)
        for button in ("back", "next", "ok"):
            bench.press(button)
        owner = Owner(until(lambda: re.search(r"http://127\S+/box/\w+", caplog.text))[0])
        until(lambda: owner.look().status == 200)
        assert owner.join().post("choose", choice="own:rare-species").status == 200
        bench.chip.place(TagModel.random_uid(1))
        until(lambda: "That tag will not do" in owner.look().text)
        bench.chip.clear()
        bench.chip.place(TagModel(bytes([4, 1, 2, 3, 4, 5, 6])))
        until(lambda: "Now his mate" in owner.look().text)

    with rig_in(tmp_path / "twin", tagged=False) as twin:
        twin.table.power_off()
        assert run_daemon(tmp_path / "real.db", Player(bench, twin), play) == 0
    assert [tag.uid for tag in Archive(tmp_path / "real.db").shelf().tags] == ["04010203040506"]


def visit(browser, room, look=lambda page, name: None):
    """`look` is for taking pictures."""
    page = open_page(browser, room.link(), **PHONE_SIZE)

    def tap(name, within=page):
        within.get_by_role("button", name=name).click()

    def type_in(field, text):
        page.get_by_label(field, exact=True).fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".field.saved").filter(has=page.get_by_label(field, exact=True))).to_be_visible()

    def reach(title, name=None):
        expect(page.locator("#step-title")).to_have_text(title)
        assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]
        if name:
            assert barriers(page) == []
            look(page, name)

    tap("Open the page")
    expect(page.locator(".box")).to_have_count(2)
    look(page, "first")
    tap("Rare Species")
    reach("Tap card 1 of 24")
    room.tap("male-1", "female-1")
    reach("Which animal?")
    tap("Wolf")
    reach("Tap card 3 of 24")
    tap("Back")
    reach("Which animal?", "which")
    tap("✓ Wolf")
    reach("Tap card 3 of 24")
    page.get_by_label("Name 2", exact=True).press_sequentially("Lynx")
    room.tap("male-2")
    reach("Tap card 4 of 24")
    expect(page.get_by_label("Name 2", exact=True)).to_have_value("Lynx")
    tap("Back")
    reach("Tap card 3 of 24")
    assert (list(tags_of(room.rig, PAIRS)), room.rig.text[1]) == (["male-1", "female-1"], "Lynx, male")
    room.tap("male-1")
    reach("I know that tag", "used")
    tap("Leave it")
    type_in("Name 1", MARKUP)
    type_in("Name 3", "koala")
    type_in("Name 4", "トキ")
    type_in("Name of this box", "<b>Class 3</b>")
    expect(page.get_by_text("cannot draw ト キ")).to_be_visible()
    assert cells(room.rig, "name")[:4] == [MARKUP, "Lynx", "koala", "トキ"]
    assert cells(room.rig, "picture")[:4] == ["", "", "1F428", ""]
    reach("Tap card 3 of 24", "names")
    tap("Stop for now")
    expect(page.get_by_role("heading", name="<b>Class 3</b>")).to_be_visible()
    assert (room.rig.text[1], page.locator("b, [onerror]").count()) == ("<b>Class 3</b>: 2 learned", 0)

    tap("Endangered")
    tap("Tent")
    reach("Tap each: 0 so far")
    room.tap("a", "b")
    reach("Tap each: 2 so far", "pile")
    tap("Next")
    reach("Pile 2: Equipment", "piles")
    tap("No more piles")
    reach("Too few kinds: 1 of 6")
    tap("Stop for now")
    for answer, left in (("No", 4), ("Yes", 3)):
        expect(page.locator(".box")).to_have_count(4)
        tap("Remove", page.locator(".box").last)
        tap(answer, page.get_by_role("dialog"))
        expect(page.locator(".box")).to_have_count(left)
    look(page, "boxes")
    assert page.problems == []
    room.do(room.rig.restart)
    expect(page.get_by_role("heading", name="You need a new code")).to_be_visible()


@pytest.mark.slow
def test_an_owner_follows_enrolment_goes_back_types_names_and_stops_on_a_phone(room):
    with chromium() as browser:
        visit(browser, room)
