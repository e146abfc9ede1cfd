"""A page as the screen and buttons."""

import json
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from dataclasses import replace
from http.client import HTTPConnection
from socketserver import StreamRequestHandler, UnixStreamServer

import pytest

from companion.catalog import shipped_boxes
from companion.contract.classroom import Pin
from companion.contract.inputs import Empty, Tag
from companion.contract.names import Button
from companion.contract.prompt import Icon, Keys, Prompt, Screen, as_typed
from companion.devices.threads import background
from companion.modes.kiosk.approval import READING_MS
from companion.screens.art import svg_file
from companion.sim.virtual_table import stick_tags, uid_of
from companion.station import LOOK_AWAY, Private, Snapshot
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.web.panel import state
from companion.web.panel.page_json import ICONS
from companion.web.panel.state import Panel, Proof
from tests.plug_ins import Pcscd, Pn532, until
from tests.sim.demo.serving import PHONE, chromium, open_page
from tests.web.panel import Hands, running
from tests.web.school import PIN, hashed

SECRET = Screen(Prompt(as_typed("Red's list")), Keys(), private=True)


@pytest.fixture
def chip(tmp_path):
    with closing(Pn532(tmp_path / "tty")) as chip:
        yield chip


def ask(url, what, body=None, key="", tab="a"):
    with closing(HTTPConnection(url.removeprefix("http://"), timeout=30)) as connection:
        headers = {"X-Teacher": tab, "Cookie": key}
        connection.request("GET" if body is None else "POST", what, None if body is None else json.dumps(body), headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode(), reply.getheader("Set-Cookie", "").partition(";")[0]


def test_every_icon_has_a_picture():
    assert [icon for icon in Icon if not svg_file(ICONS.get(icon, "none"))] == [Icon.CAGE]


@pytest.mark.parametrize(("has_oled", "on_the_page", "is_shown"), [(0, 0, 1), (1, 1, 1), (1, 0, 0)])
def test_a_private_screen_goes_to_a_page_beside_an_oled_only_if_the_page_led_to_it(
    tmp_path, has_oled, on_the_page, is_shown
):
    panel, pressed = Panel(tmp_path / "panel", False), []
    panel.has_oled, panel.press = lambda: has_oled, pressed.append
    panel.pressed(Button.OK, on_the_page)
    panel.show(snapshot := Snapshot(LOOK_AWAY, private=Private(SECRET)))
    panel.pressed(Button.NEXT, on_the_page=True)
    assert (panel.screen(snapshot), len(pressed)) == (SECRET if is_shown else LOOK_AWAY, 1 + is_shown)
    panel.show(replace(snapshot, private=Private(replace(SECRET, question="other"))))
    assert panel.version == 2


@pytest.mark.parametrize(("taps", "card", "count"), [("aaa", None, 3), ("aaa", "bb", 0), ("abbb", "bb", 3)])
def test_a_proof_is_one_card_three_times_running_and_the_game_sees_none_of_it(tmp_path, monkeypatch, taps, card, count):
    monkeypatch.setattr(state, "LIFTED_S", -1)
    panel = Panel(tmp_path / "panel", False)
    panel.proof = Proof("tab", card and card * 4)
    passed = {panel.overhear(reading) for letter in taps for reading in (Tag(letter * 8), Tag(letter * 8), Empty())}
    assert (panel.proof.taps, passed - {Empty()}) == (count, {Tag("a" * 8)} if card else set())


@pytest.mark.parametrize("is_open", [False, True])
def test_a_key_outlasts_a_power_cut_unless_it_crossed_an_open_hotspot(tmp_path, is_open):
    Panel(tmp_path / "panel", is_open).pair("KEY")
    again = Panel(tmp_path / "panel", False)
    assert (again.knows("KEY"), again.knows(""), "KEY" in (tmp_path / "panel").read_text()) == (
        not is_open,
        False,
        False,
    )


@pytest.mark.slow
def test_a_stranger_can_neither_see_nor_press_nor_get_the_taps_that_were_meant_for_another(tmp_path, chip):
    stick_tags(tmp_path / "store.db", shipped_boxes())
    with running(tmp_path, f"--reader-port={chip.port}", "--reader=pn532") as url, ThreadPoolExecutor() as pool:
        assert "screen" not in json.loads(ask(url, "/panel/do/state")[1])
        jobs = [
            "press",
            "begin",
            "lock",
            "save",
            "wifi",
            "package",
            "upgrade",
            "backup",
            "upload",
            "preview",
            "restore",
            "reader",
        ]
        assert {ask(url, f"/panel/do/{job}", {"button": "ok"}, "panel=A")[0] for job in jobs} == {403}
        assert {ask(url, f"/panel/do/{look}")[0] for look in ("overview", "findings")} == {403}
        first = pool.submit(ask, url, "/panel/do/pair", {})
        until(lambda: json.loads(ask(url, "/panel/do/waiting")[1])["taps"] == 0)
        for _ in range(2):
            chip.tap(uid_of("male-1"), 0.6)
        assert (ask(url, "/panel/do/pair", {}, tab="b")[::2], first.result()[::2]) == ((409, ""), (409, ""))


@pytest.mark.slow
def test_a_whole_game_through_pcscd_from_a_phone_with_the_reader_unplugged_and_back(tmp_path):
    stick_tags(tmp_path / "store.db", shipped_boxes())
    with (
        closing(Pcscd(tmp_path / "pcscd")) as reader,
        running(tmp_path, "--reader=pcsc", "--panel=page", environ=reader.environ) as url,
        chromium() as browser,
    ):
        hands = Hands(page := open_page(browser, f"{url}/panel/", viewport=PHONE), reader)
        reader.lay("00", Pcscd.BANK_CARD)
        page.wait_for_timeout(1000)
        reader.lift()
        assert reader.commands == []
        hands.pair()
        for choice in ("play:pairs", "players:2", "house:six-species", "start", "begin"):
            hands.choose(choice)
        hands.tap("male-1", "female-1", "male-2")

        reader.start(with_reader=False)
        hands.sees("no answer[^$]*No reader is plugged in")
        reader.close()
        hands.sees("pcscd, is not answering")
        reader.start()
        page.wait_for_selector("#readers", state="hidden")
        page.reload()
        hands.tap("female-2")

        reader.answering.clear()
        reader.lay(uid_of("male-3"))
        hands.sees("Virtual PCD has stopped answering")
        reader.lift()
        page.wait_for_selector("#readers", state="hidden")
        hands.tap("male-3", "female-3", *(f"{sex}-{number}" for number in (4, 5, 6) for sex in ("male", "female")))
        hands.sees("Red: You win")
        assert (page.problems, set(reader.commands)) == ([], {"ffca000000"})
    summary = Archive(tmp_path / "store.db").summary(1)
    assert (summary.result.points, summary.result.over, summary.fouls) == ((6, 0), True, 0)


@pytest.mark.slow
def test_the_owner_checks_the_box_keeps_a_backup_restores_it_and_changes_the_language(tmp_path, chip):
    stick_tags(tmp_path / "store.db", shipped_boxes())
    with running(tmp_path, f"--reader-port={chip.port}", "--reader=pn532") as url, chromium() as browser:
        hands = Hands(page := open_page(browser, f"{url}/panel/", viewport=PHONE), chip)
        hands.pair()
        page.get_by_role("link", name="Settings").click()
        hands.click("Check the box")
        hands.sees("To mend: 0")
        with page.expect_download() as download:
            hands.click("Download a backup")
            hands.prove(where="dialog")
        download.value.save_as(tmp_path / "backup.db")
        page.set_input_files("#restore", tmp_path / "backup.db")
        hands.click("Go on")
        hands.prove(where="dialog")
        hands.sees("It has been restored")
        page.select_option("[name=language]", "fr")
        hands.click("Save")
        hands.prove(where="dialog")
        page.wait_for_selector("html[lang=fr] #settings:not([hidden])")
        page.get_by_role("link", name="Retour").click()
        hands.sees("Réglages[^$]*$")
    assert 'language = "fr"\n' in (tmp_path / "settings.toml").read_text()


@pytest.mark.slow
def test_a_kiosks_screen_needs_the_pin_and_the_teachers_card_and_its_settings_are_hers(tmp_path, chip):
    stick_tags(tmp_path / "store.db", shipped_boxes(), teacher=True)
    with open_store(tmp_path / "store.db") as store:
        store.commit([Pin(hashed(PIN))])
    with running(tmp_path, f"--reader-port={chip.port}", "--reader=pn532", "--kiosk") as url, chromium() as browser:
        hands = Hands(page := open_page(browser, f"{url}/panel/", viewport=PHONE), chip)
        hands.click("I am ready to tap")
        hands.sees("PIN", "#trouble")
        page.fill("#pin", PIN)
        hands.pair("teacher")
        key = "panel=" + next(each["value"] for each in page.context.cookies() if each["name"] == "panel")
        assert {ask(url, f"/panel/do/{job}", {}, key)[0] for job in ("save", "wifi", "backup", "upgrade")} == {403}
        assert ask(url, "/teacher/do/save", {}, key)[0] == 401

        hers = Hands(open_page(browser, f"{url}/teacher/", viewport=PHONE), chip)
        hers.page.request.post(f"{url}/teacher/do/unlock", data={"pin": PIN}, headers={"X-Teacher": "t"})
        hers.page.goto(f"{url}/teacher/settings")
        hers.sees("Working now: PN532")
        hers.page.uncheck("[name=sound]")
        hers.click("Save")
        hers.sees("Lay your card", "dialog")
        chip.uid = uid_of("teacher")
        hands.sees("Change settings")
        page.wait_for_timeout(READING_MS)
        hands.press("next", "ok")
        hers.sees("Saved")
    assert "\nsound = false\n" in (tmp_path / "settings.toml").read_text()


@pytest.mark.slow
def test_the_page_hands_root_a_network_and_a_whole_package_and_names_what_went_wrong(tmp_path, chip):
    asked, status = [], {"hotspot": {"name": "Companion-acde", "password": "otter347"}, "is_home": False, "news": ""}

    class Root(StreamRequestHandler):
        def handle(self):
            if (request := json.loads(self.rfile.readline())) != {"job": "status"}:
                asked.append((request, self.rfile.read()))
                status["news"] = f"{request['job']}-failed"
            self.wfile.write(json.dumps(status).encode() + b"\n")

    stick_tags(tmp_path / "store.db", shipped_boxes())
    package, environ = b"!<arch>\ndebian-binary" + bytes(range(256)) * 1000, {"COMPANION_ADMIN": str(tmp_path / "root")}
    with (
        UnixStreamServer(environ["COMPANION_ADMIN"], Root) as root,
        background("root", root.serve_forever, root.shutdown),
        running(tmp_path, f"--reader-port={chip.port}", "--reader=pn532", environ=environ) as url,
        chromium() as browser,
    ):
        hands = Hands(page := open_page(browser, f"{url}/panel/", viewport=PHONE), chip)
        hands.pair()
        page.get_by_role("link", name="Settings").click()
        page.fill("[name=network]", "Home")
        page.fill("[name=password]", "not the one")
        hands.click("Join it")
        hands.prove(where="dialog")
        hands.sees("could not join that Wi-Fi")
        page.set_input_files("#package", {"name": "a.deb", "mimeType": "image/jpeg", "buffer": b"a photograph"})
        hands.sees("not the companion's package", "#trouble")
        page.set_input_files("#package", {"name": "a.deb", "mimeType": "application/x-deb", "buffer": package})
        hands.prove(where="dialog")
        hands.sees("The upgrade failed")
    assert asked == [({"job": "wifi", "name": "Home", "password": "not the one"}, b""), ({"job": "upgrade"}, package)]
    assert list(tmp_path.glob("*-package*")) == []


def test_a_second_card_ends_a_proof_and_is_played(tmp_path):
    panel = Panel(tmp_path / "panel", False)
    panel.proof = Proof("tab", None)
    assert ([panel.overhear(Tag(letter * 8)) for letter in "ab"], panel.proof) == ([Empty(), Tag("b" * 8)], None)


@pytest.mark.slow
def test_a_new_classroom_box_learns_the_teachers_card_and_will_not_go_on_without_a_pin(tmp_path, chip):
    with running(tmp_path, f"--reader-port={chip.port}", "--reader=pn532") as url, chromium() as browser:
        hands = Hands(page := open_page(browser, f"{url}/panel/", viewport=PHONE), chip)
        hands.click("English")
        hands.click("In a classroom")
        hands.prove()
        page.wait_for_function("() => document.getElementById('heading').textContent.match(/eacher|ready/)")
        if "ready" in page.inner_text("#heading"):
            hands.press("ok")
        hands.tap("teacher", "teacher", away_s=0.8)
        hands.sees("Choose the teacher's PIN")
        page.fill("#pin", PIN)
        hands.pair("teacher")
        assert [cookie["name"] for cookie in page.context.cookies()] == ["panel"]
    assert Archive(tmp_path / "store.db").classroom().pin.hashed
