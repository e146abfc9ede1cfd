"""A pack as people save it is the same pack."""

import os
import re

import pytest

from companion.catalog import box_from
from companion.contract.errors import CompanionError
from companion.contract.pack_form import Cell
from companion.games.endangered.pack import read_pack
from companion.packs import cells
from tests.packs.folders import OURS, begun, cells_of, edit, grid, ring, said, written


def retyped(holds, cell):
    match holds:
        case Cell.WORD:
            return cell.upper().replace("-", " ")
        case Cell.WORDS:
            return cell.title().replace(" ", ", ")
        case Cell.NUMBER:
            return f"{cell}.0"
        case Cell.PICTURE:
            return f"{cell}.0" if cell.isdecimal() else cell.lower()
    return cell


@pytest.mark.parametrize("game", OURS)
@pytest.mark.parametrize(
    ("separator", "encoding", "ending"), [(",", "utf-8", ".csv"), (";", "cp1252", ".CSV"), ("\t", "utf-16", ".txt")]
)
def test_a_pack_that_has_been_through_a_spreadsheet_is_unchanged(tmp_path, game, separator, encoding, ending):
    begun(tmp_path, game)
    for table in OURS[game].kind.pack_form.tables:
        header, *rows = grid(file := tmp_path / f"{table.name}.csv")
        rows = [list(map(retyped, table.columns.values(), row)) for row in rows]
        rows = [["Our box"], [], *(row[::-1] for row in [[name.title() for name in header], *rows])]
        file.unlink()
        (tmp_path / (table.name.title() + ending)).write_bytes(written(rows, delimiter=separator).encode(encoding))
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS[game].pack)


def test_squares_may_be_sorted_by_any_column_and_their_values_typed_loosely(tmp_path):
    squares = begun(tmp_path) / "squares.csv"
    edit(squares, 3, value="1,0")
    edit(squares, 39, value="Boat")
    header, *rows = grid(squares)
    squares.write_text(written([header, *sorted(rows, key=lambda row: row[2])]))
    assert read_pack(box_from(tmp_path).pack).tracks == read_pack(OURS["endangered"].pack).tracks


@pytest.mark.parametrize("typed", ["Go To", "go_to", "go\u2013to", "go-to.", "\uff47\uff4f-to"])
def test_a_keyword_may_be_typed_loosely(typed):
    assert cells.word(typed) == "go-to"


@pytest.mark.parametrize(
    ("typed", "meant"),
    [("8.0", "8"), ("8,00", "8"), ("08", "8"), ("+8", "8"), ("8.00E+00", "8"), ("\u22123", "-3"), ("8.5", "8.5")],
)
def test_a_number_may_be_typed_loosely_but_is_never_rounded(typed, meant):
    assert cells.number(typed) == meant


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("🐅", "1F405"),
        ("⚖\ufe0f", "2696"),
        ("u+1f405", "1F405"),
        ("2696-FE0F", "2696"),
        ("2,696", "2696"),
        ("2696,00", "2696"),
        ("2.60E+10", "26E9"),
        ("26000000000", "26E9"),
    ],
)
def test_a_picture_may_be_an_emoji_or_a_code_that_became_a_number(typed, meant):
    assert cells.emoji_code(typed) == meant


@pytest.mark.slow
@pytest.mark.parametrize(
    ("column", "typed", "cause"),
    [
        ("copies", "1.000", "could mean 1 or 1000"),
        ("picture", "??", "an emoji was lost"),
        ("picture", "🐻\u200d❄\ufe0f", "several emoji"),
        ("picture", "1FFFF", "no such picture"),
        ("picture", "12", "it is a number"),
        ("picture", "tent.png", "no file in the pack's folder"),
        ("name", "a" * 2001, "too long"),
    ],
    ids=lambda value: value[:20],
)
def test_a_cell_in_doubt_is_one_mistake(tmp_path, column, typed, cause):
    edit(begun(tmp_path) / "cards.csv", 3, **{column: typed})
    with pytest.raises(CompanionError, match=f"cards.csv, row 3: .*{cause}") as raised:
        box_from(tmp_path)
    assert len(raised.value.problems) == 1


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
def test_pack_toml_may_be_saved_loosely(tmp_path, encoding):
    (begun(tmp_path) / "pack.toml").unlink()
    text = '```toml\nFormat = 1.0\nGAME =\xa0" Endangered."\nId = "Our Zoo"\nname = "Zoé"\ntables = ["Cards.csv"]\n```'
    (tmp_path / "Pack.TOML").write_bytes(text.replace("\n", "\r\n").encode(encoding))
    box = box_from(tmp_path)
    assert (box.kind.id, box.id, box.label, list(box.pack.tables)) == ("endangered", "pack-our-zoo", "Zoé", ["cards"])


@pytest.mark.slow
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "it names no game"),
        ('game = "chess"', "no game called 'chess'"),
        ('game = "endangered"\nname = "Zoo', "line 2: the value of name cannot be read"),
        ('game = "endangered"\nnmae = "x"', "Did you mean name?"),
        ('game = "endangered"\nGame = "rare-species"', "also set on line 1"),
        ('game = "endangered"\nformat = 2', "reads format 1"),
        ('game = "endangered"\nid = "a.b"', "the id 'a.b' will not do"),
        ('game = "endangered"\nname = [1]', "not text"),
        ('game = "endangered"\ntables = ["../cards"]', "no table called"),
    ],
)
def test_a_mistake_in_pack_toml_is_named(tmp_path, text, cause):
    (begun(tmp_path) / "pack.toml").write_text(text, "utf-8")
    with pytest.raises(CompanionError, match=f"pack.toml: .*{re.escape(cause)}"):
        box_from(tmp_path)


def test_an_owners_id_is_never_a_shipped_boxs(tmp_path):
    assert box_from(begun(tmp_path / "endangered")).id not in [box.id for box in OURS.values()]


@pytest.mark.parametrize("other", ["CARDS.csv", "cards.tsv"])
def test_two_files_for_one_table_are_refused(tmp_path, other):
    (begun(tmp_path) / other).write_text("id,deck,copies\n")
    with pytest.raises(CompanionError, match="Keep only one"):
        box_from(tmp_path)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("typed", "name"),
    [("“Mon zoo”", "Mon zoo"), ("Mon zoo", "Mon zoo"), ('"“Big” cats"', "“Big” cats"), ('"""\nMon\nzoo"""', "Mon zoo")],
)
def test_pack_toml_takes_the_quotes_that_the_settings_take(tmp_path, typed, name):
    (begun(tmp_path) / "pack.toml").write_text(f"name = {typed}\ngame = “endangered”\n", "utf-8")
    assert box_from(tmp_path).label == name


@pytest.mark.parametrize("name", ["Guêpe", "Løve", "Æbler", "Ocelot\u2019s"])
def test_one_accent_in_pack_toml_is_read_as_windows_1252_and_shown(tmp_path, name):
    (begun(tmp_path, "rare-species") / "pack.toml").write_text(f'game = "rare-species"\nname = "{name}"\n', "cp1252")
    assert box_from(tmp_path).label == name
    assert f"read as Windows-1252: {name}." in said(tmp_path)[0]


@pytest.mark.parametrize("blank", [False, True])
@pytest.mark.parametrize(("game", "table"), [("rare-species", "species"), ("endangered", "squares")])
def test_rows_with_no_numbers_are_numbered_in_order(tmp_path, game, table, blank):
    header, *rows = grid(file := begun(tmp_path, game) / f"{table}.csv")
    at = header.index("number")
    rows = [[*row[:at], *row[at + 1 :]] for row in [header, *rows]]
    rows[0] += ["number"] * blank
    file.write_text(written(rows), "utf-8")
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS[game].pack)


def test_one_missing_number_is_not_guessed(tmp_path):
    edit(begun(tmp_path, "rare-species") / "species.csv", 4, number="")
    assert said(tmp_path) == ["species.csv, row 4: there is no number. Fill in that column, or remove the row."]


def test_a_thirteenth_animal_with_no_number_is_one_too_many(tmp_path):
    (begun(tmp_path, "rare-species") / "species.csv").write_text("\n".join(["name", *"abcdefghijklm"]))
    assert said(tmp_path) == ["species.csv, row 14: the game has 12 animals, and this is one more. Remove a row."]


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["../out.png", "..\\out.png", "{outside}/out.png", "C:\\out.png", "link.png", "up/out"]
)
def test_a_picture_cannot_be_outside_the_folder(tmp_path, name):
    ring().save(tmp_path / "out.png")
    folder = begun(tmp_path / "pack")
    (folder / "link.png").symlink_to(tmp_path / "out.png")
    (folder / "up").symlink_to(tmp_path)
    edit(folder / "cards.csv", 2, picture=name.format(outside=tmp_path))
    with pytest.raises(CompanionError, match="outside the pack's folder"):
        box_from(folder)


@pytest.mark.slow
@pytest.mark.parametrize("name", ["pack.toml", "cards.csv", "own.png"])
@pytest.mark.parametrize("kind", ["link", "loop", "pipe", "folder"])
def test_only_an_ordinary_file_within_the_folder_is_opened(tmp_path, name, kind):
    folder = begun(tmp_path / "pack")
    ring().save(folder / "own.png")
    edit(folder / "cards.csv", 2, picture="own.png")
    moved = (file := folder / name).rename(tmp_path / name)
    if kind in ("link", "loop"):
        file.symlink_to(moved if kind == "link" else file)
    else:
        (os.mkfifo if kind == "pipe" else os.mkdir)(file)
    with pytest.raises(CompanionError, match=r"leads outside|not an ordinary file"):
        box_from(folder)
