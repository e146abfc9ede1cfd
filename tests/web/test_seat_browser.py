"""A seat's page in a real browser, at the size of a phone."""

from dataclasses import replace

import pytest
from playwright.sync_api import expect

from companion.contract.phones import Item, SeatContent, Section
from companion.contract.prompt import verbatim
from companion.games.endangered.gestures.reader import EndangeredGestures
from tests.sim.demo.serving import open_page
from tests.web.access import barriers
from tests.web.seats import PHONE_SIZE, room_in

pytestmark = pytest.mark.slow

expect.set_options(timeout=15_000)


@pytest.fixture
def room(browser, tmp_path):
    with room_in(tmp_path) as room:
        yield room
        for context in browser.contexts:
            context.close()


def scan(browser, url, **options):
    """A camera gives the link in capitals."""
    return open_page(browser, url.upper().replace("HTTP", "http", 1), **(PHONE_SIZE | options))


def button(page, name):
    return page.get_by_role("button", name=name)


def fits(page):
    assert barriers(page) == []
    return page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"]


def test_a_child_refuses_one_look_allows_the_next_and_sees_it_listed(browser, room):
    page = scan(browser, room.link("animal-tiger", "phone"))
    button(page, "Yes, open my page").tap()
    expect(button(page, "Seal my list")).to_be_visible()
    room.choose("take-back", "seat-1")
    expect(page.get_by_text("Clear your animal and your list")).to_be_visible()
    assert fits(page)
    page.get_by_role("button", name="No", exact=True).tap()
    expect(page.get_by_role("dialog")).to_be_hidden()
    room.do(room.rig.press, "back")
    room.choose("animal-panda", "paper", "phone")
    expect(page.get_by_text("Show a new code for your page?")).to_be_visible()
    page.wait_for_timeout(800)  # a yes that comes sooner is taken for a slip
    page.get_by_role("button", name="Yes", exact=True).tap()
    page.get_by_text("Who has looked").tap()
    expect(page.get_by_text("A new code for Red's page was shown")).to_be_visible()
    assert fits(page)
    assert room.rig.table.snapshot.private.screen


def test_a_child_ticks_seals_and_watches_the_cards_come_through_a_restart(browser, room):
    url = room.link("animal-tiger", "phone")
    page, neighbour = scan(browser, url), scan(browser, url)
    expect(neighbour.get_by_role("heading", name="Are you Red")).to_be_visible()
    assert room.posted == []
    button(page, "Yes, open my page").tap()
    expect(page.get_by_text("No two tigers have the same stripes")).to_be_visible()
    expect(neighbour.get_by_text("Another phone or browser has this page")).to_be_visible()
    assert "tiger" not in neighbour.content().lower()
    assert page.evaluate("document.cookie") == ""

    equipment, remedies = (page.get_by_role("region", name=name) for name in ("Equipment", "Reasons"))
    for box in equipment.get_by_role("checkbox").all():
        assert min(box.bounding_box()[side] for side in ("width", "height")) > 80
        box.tap()
    expect(equipment.get_by_role("alert")).to_contain_text("You have 6 already")
    page.reload()
    expect(equipment.get_by_role("status")).to_have_text("6 of 6")
    expect(button(page, "Seal my list")).to_be_disabled()
    for box in remedies.get_by_role("checkbox").all()[1:]:
        box.tap()
    assert fits(page)
    button(page, "Seal my list").tap()
    expect(page.get_by_role("dialog")).to_contain_text("you can correct it only in front of everyone")
    button(page, "Not yet").tap()
    assert room.truth["checklists"][0] == []
    button(page, "Seal my list").tap()
    button(page, "Yes, seal it").tap()
    expect(page.get_by_role("status").first).to_contain_text("Your list is sealed")
    ticked = "boots breeding camera hunting laws map radio rangers reserves tent torch traps"
    assert room.truth["checklists"][0] == ticked.split()

    room.choose("animal-panda", "paper")
    room.deal(1, "tent-1", "boat-1")
    expect(page.get_by_role("listitem").filter(has_text="Got it!")).to_have_text(["TentGot it!"])
    assert page.problems == []

    room.switch_off()
    expect(page.get_by_role("alert")).to_contain_text("not answering")
    room.switch_on()
    room.deal(1, "map-1")
    expect(page.get_by_text("Got it!")).to_have_count(2)
    expect(page.get_by_role("alert")).to_have_count(0)

    room.choose("stop")
    expect(page.get_by_text("This link opens nothing")).to_be_visible()
    assert "tiger" not in page.content().lower()


def test_the_keyboard_alone_seals_a_list(browser, room):
    def press(*keys):
        for key in keys:
            page.keyboard.press(key)

    page = scan(browser, room.link("animal-tiger", "phone"))
    expect(page.get_by_role("heading", name="Are you Red")).to_be_focused()
    press("Tab", "Enter")
    expect(page.get_by_role("heading", name="Tiger, India")).to_be_focused()
    press("Tab", *["Tab", "Space"] * 6, *["Tab"] * 9, "Enter")
    expect(page.get_by_role("heading", name="Reasons and remedies")).to_be_focused()
    press(*["Tab", "Space"] * 6, "Tab", "Tab", "Enter", "Tab", "Tab", "Enter")
    expect(page.get_by_role("status").first).to_contain_text("Your list is sealed")
    expect(page.get_by_role("heading", name="Tiger, India")).to_be_focused()


def test_a_packs_text_is_never_markup_and_fits_the_narrowest_phone(browser, room, monkeypatch):
    text = verbatim(markup := "<em>{x}</em>&amp;" + "W" * 40)
    item = Item('"><em>', text, '"><em>', marked=True, note=text)
    part = Section(text, (item,), note=text)
    content = SeatContent(text, '"><em>', text, (text,), (replace(part, to_tick=1), part), text)
    monkeypatch.setattr(EndangeredGestures, "seat_content", lambda self, view: content)
    page = scan(browser, room.link("animal-tiger", "phone"), viewport={"width": 320, "height": 568})
    button(page, "Yes, open my page").tap()
    page.get_by_role("checkbox").tap()
    button(page, "Seal my list").tap()
    assert page.locator("body").text_content().count(markup) == 13
    assert page.locator("em").count() == 0
    assert fits(page)


def test_a_press_with_no_network_is_said_not_to_be_done(browser, room):
    page = scan(browser, room.link("animal-tiger", "phone"))
    expect(button(page, "Yes, open my page")).to_be_visible()
    page.context.set_offline(True)
    button(page, "Yes, open my page").tap()
    expect(page.get_by_role("alert")).to_contain_text("That was not done")
