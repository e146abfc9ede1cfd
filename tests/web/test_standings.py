"""Avatars at the table, and the standings that they give."""

import pytest

from companion.contract.avatars import AVATARS
from companion.screens.art import svg_file
from companion.store.archive import Archive
from companion.store.backup import open_backup
from companion.web.server import serving_pages
from tests.sim.demo.serving import PHONE, open_page
from tests.stored import sitting, source_of, visiting
from tests.web.access import barriers
from tests.web.school import Visitor

LAY_OUT = "choose begin"
A_PAIR = "tap male-{0}; tap female-{0}; wait 2"
A_MISS = "tap male-11; tap female-12; wait 2"
AGAIN = "choose leave; choose play:pairs; choose players:2; choose start"


def an_evening(path):
    """Fox beats Owl, Owl ties with Frog, and a third game is put away with Owl ahead."""
    return sitting(
        path,
        f"""game pairs; start; choose avatars; choose avatar:fox; choose avatar:owl
        {A_PAIR.format(1)}; {A_PAIR.format(2)}; {A_MISS}; {A_PAIR.format(3)}; choose stop; wait 4
        {AGAIN}; choose avatar:frog; press ok; {LAY_OUT}
        {A_PAIR.format(1)}; {A_MISS}; {A_PAIR.format(3)}; choose stop; wait 4
        {AGAIN}; press ok; press ok; {LAY_OUT}; {A_MISS}; {A_PAIR.format(3)}; choose put-away""",
    )


def totals(ask, query=""):
    rows = ask.json(f"/standings.json{query}")["rows"]
    return [(row["name"], row["played"], row["won"], row["points"]) for row in rows]


def test_every_avatar_has_a_picture():
    assert [avatar for avatar, picture in AVATARS.items() if not svg_file(picture)] == []


def test_standings_count_the_finished_games_of_any_span_and_are_in_a_backup_until_erased(tmp_path):
    with an_evening(tmp_path / "a.db") as game, visiting(game) as ask:
        assert totals(ask) == [("Fox", 1, 1, 2), ("Owl", 2, 1, 2), ("Frog", 1, 1, 1)]
        assert totals(ask, "?from=2") == totals(ask, "?from=3&to=2") == [("Frog", 1, 1, 1), ("Owl", 1, 1, 1)]
        assert totals(ask, "?game=endangered") == []
        assert [ask(f"/standings.csv?to={end}")[0] for end in ("x", "-1", "1" * 10, "")] == [400, 400, 400, 200]
        assert ask("/standings.csv?to=1")[1].removeprefix("\ufeff").split() == [
            *("Player,Played,Won,Points", "Fox,1,1,2", "Owl,1,0,1")
        ]
        assert game.do("choose carry-on")["screen"][1].startswith("Frog 0, Owl 1")
        game.do("choose game-3; choose stop; wait 4; choose leave")
        assert totals(ask)[0] == ("Owl", 3, 2, 3)
        with open_backup(game.path)[0] as backup:
            (tmp_path / "backup.db").write_bytes(backup.read())
        game.do("choose erase-standings")
        assert (totals(ask), Archive(game.path).latest()) == ([], 3)
        game.do("choose play:pairs; choose players:2; choose start")
        assert game.table.snapshot.panel.prompt.title.id == "play.lay-out"
    assert Archive(tmp_path / "backup.db").with_avatars()[0].avatars == ("fox", "owl")


def test_avatars_can_be_skipped_are_never_shared_and_are_asked_of_a_newcomer(tmp_path):
    def avatars():
        return Archive(game.path).summary(Archive(game.path).current()).avatars

    with sitting(tmp_path / "a.db", "game pairs; start; choose avatars; choose avatar:fox") as game:
        assert "avatar:fox" not in game.table.snapshot.panel.keys.options
        game.do("press ok; choose join; choose avatar:cat; power off; power on")
        assert avatars() == ("fox", "", "cat")
        game.do("choose undo")
        assert avatars() == ("fox", "")
        game.do(f"choose stop; wait 4; {AGAIN}; press back")
        assert (avatars(), game.table.snapshot.panel.prompt.title.id) == ((), "play.lay-out")


def test_a_kiosk_keeps_its_standings_for_the_teacher(school):
    visitor = Visitor(school.url)
    paths = [f"{prefix}/standings.{kind}" for prefix in ("", "/teacher/record") for kind in ("json", "csv")]
    assert [visitor.ask("GET", path).status for path in paths] == [403, 403, 401, 401]
    visitor.unlock()
    assert [visitor.ask("GET", path).status for path in paths] == [403, 403, 200, 200]


@pytest.mark.slow
def test_the_page_shows_the_span_that_is_picked_on_a_phone(tmp_path, browser):
    with an_evening(tmp_path / "a.db") as game, serving_pages(source_of(game), "127.0.0.1", 0) as url:
        page = open_page(browser, url, viewport=PHONE)
        page.get_by_role("link", name="Standings").click()
        page.get_by_role("row", name="Owl 2 1 2").wait_for()
        assert (barriers(page), page.evaluate("document.documentElement.scrollWidth")) == ([], PHONE["width"])
        page.get_by_label("From").select_option("2")
        page.get_by_role("row", name="Owl 1 1 1").wait_for()
        page.reload()
        with page.expect_download() as download:
            page.get_by_role("link", name="CSV").click()
        assert download.value.path().read_text("utf-8-sig").split()[1:] == ["Frog,1,1,1", "Owl,1,1,1"]
        assert (page.get_by_label("From").input_value(), page.problems) == ("2", [])


def test_a_game_that_was_stopped_before_anyone_scored_is_nobodys_win(tmp_path):
    steps = "game pairs; start; choose avatars; choose avatar:fox; choose avatar:owl; choose stop"
    with sitting(tmp_path / "a.db", steps) as game, visiting(game) as ask:
        assert totals(ask) == [("Fox", 1, 0, 0), ("Owl", 1, 0, 0)]
