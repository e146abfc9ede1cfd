"""The teacher's whole day in a real browser. With $SCREENSHOTS set, it leaves pictures in that folder."""

import os

import pytest
from playwright.sync_api import expect

from companion.contract.classroom import Lesson
from companion.contract.teacher import NewDay
from companion.sim.readers import Dead
from companion.web.teacher.sessions import IDLE_S
from tests.sim.demo.serving import LAPTOP, open_page
from tests.web.access import barriers
from tests.web.school import PIN, school_in
from tests.web.seats import PHONE_SIZE

pytestmark = pytest.mark.slow

expect.set_options(timeout=15_000)
LABEL = "<img src=x onerror=alert(1)> Otters"


def press(page, name):
    page.get_by_role("button", name=name, exact=True).last.press("Enter")


def enter(field, text):
    """Fill a field in and send it. Unlike typing, this waits for the page to show the field."""
    field.fill(text)
    field.press("Enter")


def look(page, name):
    for size, viewport in {"laptop": LAPTOP, "phone": PHONE_SIZE["viewport"]}.items():
        page.set_viewport_size(viewport)
        assert page.evaluate("document.documentElement.scrollWidth") <= viewport["width"]
        if folder := os.environ.get("SCREENSHOTS"):
            page.screenshot(path=f"{folder}/{name}-{size}.png", full_page=True)
    assert barriers(page) == []


def approve(school, page):
    """Say yes on the OLED, having checked that it asks what the page says it will."""
    expect(page.locator("#approving")).to_be_visible()
    job, number = (page.locator(part).text_content() for part in ("#job", "#number"))
    school.lay_card()
    snapshot = school.source.snapshot
    shown = school.rig.painter.in_language(snapshot.language).paint(snapshot.panel).text
    assert (shown[0].split(), number in " ".join(shown)) == (job.split(), True)
    school.do(school.rig.press, "next", "ok")
    school.lift_card()
    expect(page.locator("#approving")).to_be_hidden()


def test_a_whole_day_by_keyboard(browser, tmp_path):
    with school_in(tmp_path / "kiosk", pin="") as school:
        page = open_page(browser, school.link().upper().replace("HTTP", "http"))
        headline, table = page.locator("#headline"), page.get_by_role("table")
        expect(page.get_by_label("New PIN").first).to_be_focused()
        look(page, "login")
        page.keyboard.type(f"{PIN}\n")
        expect(headline).to_have_text("Waiting for players")
        assert (page.url, page.evaluate("document.cookie")) == (f"{school.url}teacher/", "")
        school.choose("resume")

        page.get_by_label("Minutes for each game").fill("10")
        page.get_by_label("Read the screen aloud").press("Space")
        page.get_by_label("Minutes for each game").press("Enter")
        expect(page.locator("#lesson .note")).to_have_text("Saved.")
        for group, is_last in (("Table 1", False), (LABEL, True)):
            page.get_by_label("Who plays next?").fill(group)
            page.keyboard.press("Enter")
            expect(page.locator("#group .note")).to_have_text("Saved.")
            school.play()
            expect(page.get_by_text(f"{group} · 10 min left")).to_be_visible()
            if not is_last:
                press(page, "End now")
                press(page, "End now")
                expect(table).to_contain_text("Ended by the teacher")
                school.clear_table()
        assert school.archive.classroom().lesson == Lesson(10, "", False, "", LABEL)

        press(page, "Pause")
        expect(headline).to_have_text("Paused")
        page.keyboard.press("Enter")
        expect(headline).to_have_text("A game is on")
        press(page, "Last round")
        expect(headline).to_have_text("The last round")
        school.do(school.rig.table.set_fault, "pad", Dead())
        school.do(school.rig.table.wait, 3000)
        expect(page.get_by_text("The pad does not answer")).to_be_visible()
        expect(table.get_by_role("rowheader")).to_have_text(["Table 1", LABEL])
        look(page, "dashboard")
        school.do(school.rig.table.set_fault, "pad", None)
        school.do(school.rig.table.wait, 3000)

        with page.expect_download() as download:
            page.get_by_role("link", name="This day as CSV").press("Enter")
        download.value.save_as(tmp_path / "day.csv")
        with page.expect_download() as download:
            press(page, "Download a backup")
            approve(school, page)
        assert download.value.suggested_filename == "companion-backup-day-1.db"
        download.value.save_as(tmp_path / "backup.db")
        assert LABEL in (tmp_path / "day.csv").read_text("utf-8-sig")
        press(page, "Start a new day")
        press(page, "Start a new day")
        expect(page.get_by_label("Day", exact=True).locator("option")).to_have_count(2)

        page.locator("summary", has_text="Erase").press("Enter")
        enter(page.locator("#erase").get_by_label("Your present PIN"), PIN)
        expect(page.get_by_role("button", name="Cancel")).to_be_focused()
        press(page, "Erase")
        approve(school, page)
        expect(page.get_by_text("Erased.")).to_be_visible()
        assert school.archive.results() == ()
        for file, said in (("day.csv", "not a companion's backup"), ("backup.db", "Would be lost")):
            page.locator("[type=file]").set_input_files(tmp_path / file)
            press(page, "Restore")
            expect(page.get_by_text(said)).to_be_visible()
        press(page, "Restore")
        approve(school, page)
        expect(page.get_by_text("The backup is restored.")).to_be_visible()
        expect(table).to_contain_text("Table 1")

        page.get_by_label("Language").select_option("fr")
        press(page, "Save")
        expect(page.locator("html")).to_have_attribute("lang", "fr")
        expect(table).to_be_visible()
        look(page, "french")
        page.locator("#lock").press("Enter")
        expect(page.locator("#unlock input")).to_be_focused()
        assert "Table 1" not in page.content()
        page.keyboard.type(f"{PIN}\n")
        expect(table).to_be_visible()
        assert [said for said in page.problems if "status of 40" not in said] == []


def test_the_record_has_no_barrier_in_play_or_when_the_teacher_opens_it(browser, tmp_path):
    with school_in(tmp_path) as school:
        school.play()
        page = open_page(browser, school.url)
        expect(page.locator("#seats li")).to_have_count(2)
        assert barriers(page) == []
        school.teacher().post("command", command="end")
        school.clear_table()
        page.goto(f"{school.url}teacher")
        enter(page.get_by_label("PIN", exact=True), PIN)
        page.get_by_role("link", name="See every move").press("Enter")
        expect(page.get_by_role("slider")).to_be_visible()
        assert barriers(page) == []


def test_a_phone_that_slept_through_a_game_shows_its_result(browser, tmp_path):
    with school_in(tmp_path) as school:
        page = open_page(browser, f"{school.url}teacher")
        enter(page.get_by_label("PIN", exact=True), PIN)
        expect(page.get_by_text("No game has been played")).to_be_visible()
        page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
        school.play()
        school.teacher().post("command", command="end")
        school.clear_table()
        page.evaluate("delete document.hidden")
        expect(page.get_by_role("table")).to_contain_text("Ended by the teacher")


@pytest.fixture
def page(browser, school):
    page = open_page(browser, f"{school.url}teacher")
    unlock(page)
    expect(page.locator("#headline")).to_have_text("Waiting for players")
    yield page
    page.context.close()


def unlock(page):
    enter(page.locator("#unlock input"), PIN)


def speak(page, language):
    page.locator("[name=language]").select_option(language)
    page.locator("#lesson button").click()
    expect(page.locator("html")).to_have_attribute("lang", language or "en")


@pytest.mark.parametrize("then", ["stays open", "is closed"])
def test_lock_works_at_once_with_no_network(school, page, then):
    context, copy = page.context, school.visitor()
    copy.cookies.load({cookie["name"]: cookie["value"] for cookie in context.cookies()})
    context.set_offline(True)
    press(page, "Lock")
    expect(page.locator("#dashboard")).to_be_hidden(timeout=2000)
    if then == "is closed":
        page.close()
        context.set_offline(False)
        page = context.new_page()
        page.goto(f"{school.url}teacher/do/csv")
    else:
        with page.expect_response("**/lock"):
            context.set_offline(False)
    expect(page.get_by_label("PIN", exact=True)).to_be_visible()
    assert copy.get("state").status == 401
    unlock(page)
    expect(page.locator("#headline")).to_have_text("Waiting for players")


def test_what_was_asked_with_no_network_or_no_session_is_said_not_to_be_done(school, page):
    page.get_by_label("Who plays next?").fill("Otters")
    page.context.set_offline(True)
    page.keyboard.press("Enter")
    expect(page.locator("#group .note")).to_contain_text("That was not done")
    page.evaluate("Object.defineProperty(document, 'hidden', {value: true, configurable: true})")
    expect(page.locator("#trouble")).to_be_visible()
    page.context.set_offline(False)
    school.pass_time(IDLE_S)
    page.keyboard.press("Enter")
    expect(page.get_by_text("This page had locked, so that was not done")).to_be_visible()
    unlock(page)
    expect(page.get_by_label("Who plays next?")).to_have_value("Otters")
    assert school.archive.classroom().lesson.group == ""


def test_typed_text_outlasts_a_change_of_language_or_of_another_setting(school, page):
    page.get_by_label("Who plays next?").fill("Otters")
    speak(page, "fr")
    expect(page.locator("#group input")).to_have_value("Otters")
    expect(page.locator("#group").get_by_text("Pas encore enregistré.")).to_be_visible()
    expect(page.locator("#lesson .note")).to_have_text("Enregistré.")
    page.locator("[name=minutes]").fill("7")
    school.tap_card()
    school.choose("speech")
    expect(page.locator("[name=speech]")).not_to_be_checked()
    expect(page.locator("[name=minutes]")).to_have_value("7")


def test_a_phone_shows_every_column_and_corrects_a_group(school, page):
    teacher = school.teacher()
    school.play_as(teacher, "Otters")
    teacher.post("command", command="group", group="Oters")
    school.play()
    teacher.post("command", command="last-round")
    school.cage_one_and_miss()
    expect(page.get_by_role("table")).to_contain_text("Red 0, Blue 0", use_inner_text=True)
    for language in ("fr", ""):
        speak(page, language)
        expect(page.get_by_role("rowheader")).to_have_text(["Otters", "Oters"])
        look(page, f"results-{language or 'en'}")
        for width in (320, 390, 820, 980):
            page.set_viewport_size({"width": width, "height": 800})
            edges = page.locator("tbody td").evaluate_all(
                "(cells) => cells.map((c) => c.getBoundingClientRect().right)"
            )
            assert len(edges) >= 16
            assert max(edges) <= width
    press(page, "Change group: game 2")
    look(page, "regroup")
    page.keyboard.type("otters\n")
    expect(page.get_by_role("rowheader")).to_have_text(["Otters"])
    expect(page.get_by_text("The group is changed.")).to_be_visible()


def test_the_page_asks_first_or_says_what_it_did(school, page):
    note, dialog = page.locator("#game .note"), page.get_by_role("dialog")
    school.choose("play", "players:2")
    expect(page.locator("#headline")).to_have_text("A game is being set up")
    press(page, "Last round")
    expect(note).to_contain_text("Nothing was changed")
    press(page, "End now")
    expect(dialog).to_contain_text("cancelled and has no result")
    press(page, "End now")
    expect(page.locator("#headline")).to_have_text("Waiting for players")
    school.play()
    expect(page.locator("#headline")).to_have_text("A game is on")
    page.locator("#pause").dblclick(delay=150)
    expect(page.locator("#headline")).to_have_text("Paused")
    press(page, "Last round")
    expect(note).to_contain_text("still paused")
    press(page, "Start a new day")
    expect(dialog).to_contain_text("its result moves to the new day")
    look(page, "new-day")
    press(page, "Cancel")
    assert not any(isinstance(asked.command, NewDay) for asked in school.posted)


@pytest.mark.parametrize("everything", [False, True])
def test_erasing_says_so_though_it_changes_the_language_or_locks_the_page(school, page, everything):
    speak(page, "fr")
    page.locator("details:has(#erase) summary").click()
    page.locator("[name=everything]").set_checked(everything)
    enter(page.locator("#erase [name=pin]"), PIN)
    page.locator("#yes").click()
    approve(school, page)
    expect(page.get_by_text("Effacé." if everything else "Erased.")).to_be_visible()
    look(page, f"erased-{everything}")


@pytest.mark.parametrize("language", ["", "fr"])
def test_a_restore_is_previewed_approved_and_undone(school, page, tmp_path, language):
    teacher, name = school.teacher(), language or "en"
    speak(page, language)
    school.play_as(teacher, "Otters")
    (file := tmp_path / "last-week.db").write_bytes(school.approved(teacher, "backup").text)
    school.play_as(teacher, "Wolves")
    school.play()
    expect(page.locator("#tables tbody tr:has(td)")).to_have_count(3)
    page.locator("[type=file]").set_input_files(file)
    page.locator("#restore button").click()
    expect(page.locator("#details tbody tr").first.locator("td")).to_have_text(["2", "1"])
    expect(page.locator("#details .warning")).to_be_visible()
    look(page, f"losses-{name}")
    page.locator("#yes").click()
    expect(page.locator("#approving")).to_be_visible()
    look(page, f"approving-{name}")
    approve(school, page)
    expect(page.locator("#tables tbody tr:has(td)")).to_have_count(1)
    page.locator("#undo button").click()
    expect(page.locator("#details tbody tr").first.locator("td")).to_have_text(["0", "3"])
    page.locator("#yes").click()
    approve(school, page)
    expect(page.locator("#tables tbody tr:has(td)")).to_have_count(3)

    pupil = school.visitor(2)
    pupil.unlock()
    pupil.post("regroup", day=1, number=1, group="Hares")
    expect(page.locator("#devices")).to_contain_text("127.0.0.2")
    expect(page.get_by_role("rowheader").first).to_have_text("Hares")
    look(page, f"undone-{name}")


def test_a_wait_for_the_card_ends_with_cancel_or_with_the_tab(school, page):
    press(page, "Download a backup")
    expect(page.locator("#approving")).to_be_visible()
    press(page, "Cancel")
    expect(page.locator("#backup .note")).to_have_text("Cancelled. Nothing was done.")
    press(page, "Download a backup")
    expect(page.locator("#approving")).to_be_visible()
    page.reload()
    page.locator("summary", has_text="Change the PIN").click()
    page.locator("#pin [name=pin]").fill(PIN)
    enter(page.locator("#pin [name=new]"), "739150")
    approve(school, page)
    expect(page.get_by_text("The PIN is changed.")).to_be_visible()


def test_the_record_asks_for_the_pin_when_the_session_ends_and_comes_back(school, page):
    school.play_as(school.teacher(), "Otters")
    page.get_by_role("link", name="See every move").click()
    for reload in (False, True):
        expect(page.get_by_role("slider")).to_be_visible()
        school.pass_time(IDLE_S)
        if reload:
            page.goto("about:blank")
            page.goto(f"{school.url}teacher/record/#moves")
        expect(page.get_by_label("PIN", exact=True)).to_be_visible()
        unlock(page)
    expect(page.get_by_role("slider")).to_be_visible()
