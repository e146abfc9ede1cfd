import json

import pytest

from companion.catalog import box_from
from companion.cli import main
from companion.screens import lettering
from companion.sim.scripts.runner import play
from tests.harness import SCRIPTS
from tests.packs.folders import OURS, begun, cells_of, edit, grid, in_place_of_ours, said, written


@pytest.mark.slow
@pytest.mark.parametrize("game", OURS)
@pytest.mark.parametrize("options", [[], ["--semicolons"]])
def test_a_new_pack_is_ours_and_has_nothing_to_report(tmp_path, capsys, game, options):
    assert main(["pack", "new", game, str(tmp_path / "zoo"), *options]) == 0
    assert main(["pack", "check", str(tmp_path / "zoo")]) == 0
    assert capsys.readouterr().out.endswith("The pack is ready, as pack-zoo: no mistakes, no warnings.\n")
    assert cells_of(box_from(tmp_path / "zoo").pack) == cells_of(OURS[game].pack)
    assert all(file.read_bytes().startswith(b"\xef\xbb\xbf") for file in (tmp_path / "zoo").glob("*.csv"))


def test_a_new_pack_overwrites_nothing(tmp_path, capsys):
    (tmp_path / "Squares.CSV").write_text("mine")
    assert main(["pack", "new", "endangered", str(tmp_path)]) == 2
    assert "already has Squares.CSV" in capsys.readouterr().err
    assert [(file.name, file.read_text()) for file in tmp_path.iterdir()] == [("Squares.CSV", "mine")]


@pytest.mark.parametrize("arguments", ["new chess .", "check .", "check nowhere"])
def test_what_cannot_be_begun_or_checked_exits_with_2(tmp_path, monkeypatch, arguments):
    monkeypatch.chdir(tmp_path)
    assert main(["pack", *arguments.split()]) == 2


def test_every_mistake_is_reported_at_once_and_only_once(tmp_path, capsys):
    edit(begun(tmp_path) / "cards.csv", 2, copies="many", picture="nowhere.png")
    edit(tmp_path / "cards.csv", 3, deck="tools")
    edit(tmp_path / "squares.csv", 3, track="outter")
    edit(tmp_path / "squares.csv", 6, square="jail")
    edit(tmp_path / "pamphlets.csv", 4, country="", remedies="habitat hunting traps laws spells wishes")
    (tmp_path / "cards.csv").rename(tmp_path / "Cards.csv")
    assert main(["pack", "check", str(tmp_path), "--json"]) == 1
    report = json.loads(capsys.readouterr().out)
    places = [("Cards.csv", 2)] * 2 + [("Cards.csv", 3)] + [("pamphlets.csv", 4)] * 3
    assert [(each["file"], each["row"]) for each in report["problems"]] == [
        *places,
        ("squares.csv", 3),
        ("squares.csv", 6),
    ]
    assert {each["level"] for each in report["problems"]} == {"mistake"}
    assert not report["ok"]


def test_a_mistake_comes_first_and_like_warnings_are_one_line(tmp_path, capsys):
    header, *rows = grid(file := begun(tmp_path) / "cards.csv")
    file.write_text(written([header, *([*row[:3], "5", row[4]] for row in rows)]), "utf-8")
    edit(tmp_path / "squares.csv", 6, square="jail")
    assert main(["pack", "check", str(tmp_path)]) == 1
    mistake, warnings, verdict = capsys.readouterr().out.splitlines()
    assert mistake.startswith("squares.csv, row 6: the square 'jail'")
    assert "could tick 'camera'" in warnings
    assert "The same goes for 'tent' (row 3), 'boat' (row 4)" in warnings
    assert verdict == "The pack cannot be used yet: 1 mistake, 20 warnings."


def test_an_accent_that_may_be_misread_is_shown_as_it_was_read(tmp_path):
    edit(file := begun(tmp_path, "rare-species") / "species.csv", 2, name="Guépard")
    file.write_text(file.read_text("utf-8"), "mac-roman")
    (line,) = said(tmp_path)
    assert f": {box_from(tmp_path).pack.tables['species'][0].cells['name']}. Check those words." in line


def test_a_table_that_cannot_be_read_is_one_mistake(tmp_path):
    (begun(tmp_path) / "cards.csv").unlink()
    assert [line[:32] for line in said(tmp_path)] == ["cards.csv: there is no such file"]


def test_json_has_the_pack_as_understood_and_a_warning_is_no_failure(tmp_path, capsys):
    edit(begun(tmp_path / "zoo", "rare-species") / "species.csv", 2, number="1.0", name=" 虎 ", picture="🐯", fact="")
    assert main(["pack", "check", str(tmp_path / "zoo"), "--json"]) == 0
    report = json.loads(capsys.readouterr().out)
    assert report.pop("tables")["species"][0] == {"number": "1", "name": "虎", "picture": "1F42F", "fact": ""}
    assert [problem["level"] for problem in report.pop("problems")] == ["warning"]
    assert report == {"ok": True, "game": "rare-species", "id": "zoo", "box": "pack-zoo", "name": "zoo", "pictures": {}}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("table", "row", "cells", "cause"),
    [
        ("cards", 2, {"copies": "7"}, "row 2: warning: 8 players could tick 'camera'"),
        ("cards", 3, {"name": "camera"}, "row 3: warning: row 2 is also called"),
        ("cards", 3, {"name": "Expeditionszeltstangen " * 3}, "row 3: warning: the name 'Expeditionszeltstangen"),
        ("cards", 3, {"name": "Tent خيمة"}, "row 3: warning: the OLED cannot draw 'خيمة'"),
        ("cards", 3, {"name": "?????"}, "row 3: warning: the name '?????' seems to have lost letters"),
        ("cards", 12, {"id": "explorer"}, "row 12: the id 'explorer' is the pawns' own"),
        ("squares", 2, {"reader": "cage-1-1"}, "row 2: warning: 'cage-1-1' is no pawn reader"),
        ("squares", 9, {"reader": "Track 3"}, "row 9: warning: track-3 is also under the square in row 2"),
        ("squares", 40, {"reader": "track-1"}, "row 40: warning: pawns are not sensed on the inner track"),
        ("squares", 24, {"value": "2"}, "row 24: warning: a 'miss' square has no use for a value"),
        ("squares", 3, {"square": "other", "value": "Sing a song. " * 9}, "row 3: warning: the value 'Sing"),
        ("squares", 3, {"number": "40"}, "squares.csv: the outer track has no square 2, 37"),
        (
            "pamphlets",
            2,
            {"country": "The Democratic Republic of the Congo, Gabon, Cameroon, Equatorial Guinea and Angola"},
            "row 2: warning: the animal 'Tiger'",
        ),
    ],
)
def test_one_cell_gives_one_report(tmp_path, table, row, cells, cause):
    edit(begun(tmp_path) / f"{table}.csv", row, **cells)
    (line,) = said(tmp_path)
    assert cause in line


@pytest.mark.parametrize(("pamphlets", "players"), [(24, 2), (7, 3), (0, 8)])
def test_a_kind_needs_a_copy_for_each_player_who_could_tick_it(tmp_path, pamphlets, players):
    header, *rows = grid(file := begun(tmp_path) / "pamphlets.csv")
    for row in rows[2:]:
        row[header.index("equipment")] = "tent boat rope torch map boots"
    file.write_text(written([header, *rows[:pamphlets]]))
    edit(tmp_path / "cards.csv", 2, copies=str(players))
    assert said(tmp_path) == []
    edit(tmp_path / "cards.csv", 2, copies=str(players - 1))
    assert f"{players} players could tick 'camera'" in said(tmp_path)[0]


def test_a_thin_deck_without_wilds_is_warned_of(tmp_path):
    file = begun(tmp_path) / "cards.csv"
    rows = [row for row in grid(file) if row[0] != "wild-remedy"]
    file.write_text(written([[*row[:3], "3", row[4]] if row[1] == "remedy" else row for row in rows]))
    deal, stall = said(tmp_path)[:2]
    assert "the remedy deck's 30 cards are enough to deal and draw for only 4 players" in deal
    assert "the remedy deck has no WILDs" in stall


def test_a_track_that_brings_no_cards_is_warned_of(tmp_path):
    squares = "track,number,square,value\nouter,1,start\nouter,2,draw,1\nouter,3,enter,1\ninner,1,pass\n"
    (begun(tmp_path) / "squares.csv").write_text(squares)
    (line,) = said(tmp_path)
    assert "no square of the inner track brings new cards" in line


@pytest.mark.parametrize("name", ["Τίγρη", "Тигр", "Hổ", "Łoś", "E\u0301lan", "<b>{0}"])
def test_these_names_are_drawn(name):
    assert lettering.unshowable(name) == ""
    assert lettering.line("虎").tobytes() not in [
        lettering.line(letter).tobytes() for letter in name if letter.isalpha()
    ]


@pytest.mark.parametrize("name", ["虎", "נמר", "बाघ", "🐅"])
def test_these_names_cannot_be(name):
    assert lettering.unshowable(f"A {name}{name}") == name


@pytest.mark.parametrize("pair", ["ÉE", "ŻZ", "ЙИ", "Ё\u0415"])
def test_a_capital_keeps_its_accent(pair):
    assert lettering.line(pair[0]).tobytes() != lettering.line(pair[1]).tobytes()


@pytest.mark.slow
@pytest.mark.parametrize("name", ["Black rhino", "Northern hairy-nosed wombat", "A b c d e f g h i j " * 4])
def test_a_name_is_reported_if_a_game_would_cut_it_off(tmp_path, name):
    species = begun(tmp_path, "rare-species") / "species.csv"
    for row in range(2, 14):
        edit(species, row, name=name)
    steps = play("", (SCRIPTS / "pad-companion-die.table").read_text("utf-8"), [in_place_of_ours(tmp_path)])
    cut_off = not all(step.frame.fits for step in steps if step.frame)
    assert any("cut off" in line for line in said(tmp_path)) == cut_off


def test_ordinary_long_names_get_no_warning(tmp_path):
    species = begun(tmp_path, "rare-species") / "species.csv"
    edit(species, 2, name="les chaussures")
    edit(species, 3, name="Great spotted woodpecker")
    assert not any("cut off" in line for line in said(tmp_path))


def test_a_fact_is_tried_under_its_name_which_may_take_two_lines(tmp_path):
    species = begun(tmp_path, "rare-species") / "species.csv"
    fact = "It drums on dead trees in spring, so that every other bird knows who lives there."
    edit(species, 2, name="Woodpecker", fact=fact)
    edit(species, 3, name="Great spotted woodpecker", fact=fact)
    (warning,) = (line for line in said(tmp_path) if "cut off" in line)
    assert "row 3" in warning


def test_play_takes_a_pack_in_place_of_ours(tmp_path, capsys):
    edit(begun(tmp_path, "rare-species") / "species.csv", 2, name="Тигр")
    script = ["play", "--pack", str(tmp_path), str(SCRIPTS / "basic-whole-game.table")]
    assert main(script) == 0
    out = capsys.readouterr().out
    assert "Тигр" in out
    assert "Tiger" not in out
    edit(tmp_path / "species.csv", 2, number="13")
    assert main(script) == 2
    assert capsys.readouterr().err.startswith(f"{tmp_path / 'species.csv'}, row 2: the number '13'")
