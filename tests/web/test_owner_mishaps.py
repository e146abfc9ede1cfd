"""The owner's page off the happy path: no network, a reload, a double tap, like names, and a kiosk that locks."""

import json

import pytest
from playwright.sync_api import expect

from companion.modes.kiosk.idle import LONG_TASK_MS
from companion.store.archive import Archive
from tests.modes.own_boxes import PAIRS, cells
from tests.sim.demo.serving import open_page
from tests.web.seats import PHONE_SIZE
from tests.web.test_owner import Owner, room_in
from tests.web.test_teacher_browser import look

expect.set_options(timeout=15_000)


@pytest.fixture
def room(tmp_path):
    with room_in(tmp_path) as room:
        yield room


@pytest.fixture
def page(browser, room):
    page = open_page(browser, room.link(), **PHONE_SIZE)
    tap(page, "Open the page")
    yield page
    page.context.close()


def tap(page, name):
    page.get_by_role("button", name=name).first.click()


def type_name(page, number, name):
    page.get_by_label(f"Name {number}", exact=True).fill(name)
    page.keyboard.press("Enter")


def wait_until_saved(page, count=1):
    expect(page.locator(".field.saved")).to_have_count(count)


@pytest.mark.slow
@pytest.mark.parametrize("reload", [False, True])
def test_a_name_typed_with_no_network_is_saved_when_it_is_back(room, page, reload):
    tap(page, "Rare Species")
    type_name(page, 1, "Lynx")
    wait_until_saved(page)
    page.route("**/{name,state}", lambda route: route.abort())
    type_name(page, 2, "Okapi")
    expect(page.get_by_text("Not saved yet")).to_be_visible()
    look(page, "owner-offline")
    if reload:
        page.reload()
    page.unroute_all()
    wait_until_saved(page, 1 if reload else 2)
    assert room.do(cells, room.rig, "name")[:2] == ["Lynx", "Okapi"]
    expect(page.get_by_text("Not saved yet")).to_be_hidden()


@pytest.mark.slow
def test_a_button_pressed_with_no_network_is_said_not_to_be_done(page):
    expect(page.locator(".box")).to_have_count(2)
    page.context.set_offline(True)
    tap(page, "Add a copy")
    expect(page.locator("#trouble")).to_contain_text("That was not done")
    with page.expect_response("**/state"):
        page.context.set_offline(False)
    assert "That was not done" in page.locator("#trouble").inner_text()


@pytest.mark.slow
def test_a_double_tap_adds_one_copy_with_no_error(room, page):
    page.get_by_role("button", name="Add a copy").first.dblclick()
    expect(page.locator("#step-title")).to_have_text("Tap card 1 of 24")
    type_in = page.get_by_label("Name of this box")
    type_in.fill("Spare")
    type_in.press("Enter")  # requests are answered in turn, so any second one has been by now
    wait_until_saved(page)
    assert (len(Archive(room.rig.path).shelf().boxes), page.problems) == (1, [])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("first", "picked", "corrected", "picture"),
    [
        ("Linx", "Tiger", "Lynx", "1F405"),
        ("", "Tiger", "Lynx", "1F405"),
        ("Tiger", None, "Bengal tiger", "1F405"),
        ("Tiger", None, "Okapi", ""),
    ],
)
def test_correcting_a_name_after_a_reload_keeps_a_picture_that_was_chosen(
    room, page, first, picked, corrected, picture
):
    tap(page, "Rare Species")
    if first:
        type_name(page, 1, first)
        wait_until_saved(page)
    if picked:
        page.get_by_label("Picture 1", exact=True).select_option(label=picked)
        wait_until_saved(page)
    page.reload()
    expect(page.get_by_label("Picture 1", exact=True)).to_have_value("1F405")
    type_name(page, 1, corrected)
    wait_until_saved(page)
    assert [room.do(cells, room.rig, column)[0] for column in ("name", "picture")] == [corrected, picture]


@pytest.mark.slow
def test_like_names_are_warned_of_until_one_is_changed(room):
    owner = room.owner()
    owner.post("choose", choice="own:rare-species")

    def warned(name, kind):
        box = next(box for box in json.loads(owner.name(name, kind).text)["boxes"] if box["id"] == PAIRS)
        return [each["id"] for each in (box, *box["kinds"]) if "this name too" in (each["warning"] or "")]

    assert warned("Lynx", "1") == []
    assert warned("lynx ", "3") == ["1", "3"]
    assert warned("Okapi", "1") == []
    assert warned("Pair 7", "2") == ["2"]
    assert warned("box 1", None) == [PAIRS, "2"]


@pytest.mark.slow
@pytest.mark.parametrize(
    ("close", "reason"),
    [
        (lambda school: school.do(school.rig.table.wait, LONG_TASK_MS), "Nothing was done for 5 minutes"),
        (lambda school: school.tap_card(), "The little screen went back to the kiosk"),
        (lambda school: school.choose("play:rare-species", "players:2", "dice:real", "start"), "A game began"),
    ],
)
def test_a_kiosk_says_why_it_closed_the_link_and_the_way_back(school, close, reason):
    owner = Owner(school.owners_link()).join()
    close(school)
    refusal = owner.look()
    assert (refusal.status, refusal.text.startswith(reason)) == (404, True)
    assert "“Boxes and games”" in refusal.text
    assert owner.post("choose", choice="own:rare-species").status == 404


def test_using_the_page_keeps_a_kiosk_unlocked(school):
    owner = Owner(school.owners_link()).join()
    for choice in ("replace:rare-species", "pause"):
        school.do(school.rig.table.wait, LONG_TASK_MS - 10_000)
        assert owner.post("choose", choice=choice).status == 200


@pytest.mark.slow
def test_a_closed_page_names_what_it_did_not_save_and_its_way_back_works(browser, school):
    page = open_page(browser, school.owners_link(), **PHONE_SIZE)
    tap(page, "Open the page")
    tap(page, "Rare Species")
    page.route("**/name", lambda route: route.abort())
    type_name(page, 1, "Lynx")
    school.do(school.rig.table.wait, LONG_TASK_MS)
    expect(page.get_by_text("Not saved: Lynx")).to_be_visible()
    look(page, "owner-closed")
    page.goto(school.owners_link())
    tap(page, "Open the page")
    expect(page.locator(".box")).to_have_count(3)
    page.context.close()
