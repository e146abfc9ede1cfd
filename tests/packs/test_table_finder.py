"""Every file in a pack's folder is read or mentioned."""

import shutil

import pytest

from companion.catalog import box_from, check_pack
from companion.cli import main
from tests.packs.folders import OURS, begun, cells_of, edit, grid, ring, said, workbook


@pytest.mark.slow
@pytest.mark.parametrize(
    "name", ["pamphlets - pamphlets.csv", "Zoo - Pamphlets (2).csv", "pamphlets - Sheet1.csv", "pamphlets(1).tsv"]
)
def test_a_table_is_read_under_the_name_that_a_download_gives_it(tmp_path, name):
    (begun(tmp_path) / "pamphlets.csv").rename(tmp_path / name)
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS["endangered"].pack)
    assert said(tmp_path) == []


def test_an_optional_table_under_another_name_is_mentioned_and_not_read(tmp_path):
    (begun(tmp_path) / "squares.csv").rename(tmp_path / "old board.csv")
    (line,) = said(tmp_path)
    assert line.startswith("old board.csv: warning: it is not read. It has the headings of squares.")
    assert "squares" not in box_from(tmp_path).pack.tables


@pytest.mark.slow
@pytest.mark.parametrize("other", ["species.xlsx", "zoo.xlsx", "species (1).csv"])
def test_a_second_copy_of_a_table_is_named_with_the_one_to_remove(tmp_path, caplog, other):
    file = begun(tmp_path, "rare-species") / "species.csv"
    shutil.copy(file, tmp_path / other) if other.endswith(".csv") else workbook(tmp_path / other, species=grid(file))
    edit(file, 2, name="Ox")
    (line,) = said(tmp_path)
    assert line.startswith(f"{other}: warning: there are two species tables, and only species.csv is read. Remove")
    assert box_from(tmp_path).pack.tables["species"][0].cells["name"] == "Ox"
    assert line in caplog.text


def test_two_downloads_of_a_table_are_not_chosen_between(tmp_path):
    shutil.copy((begun(tmp_path) / "cards.csv").rename(tmp_path / "cards (1).csv"), tmp_path / "cards (2).csv")
    assert said(tmp_path) == ["cards.csv: it could be cards (1).csv or cards (2).csv. Keep only one of them."]


def test_a_table_that_pack_toml_leaves_out_is_mentioned(tmp_path):
    (begun(tmp_path) / "pack.toml").write_text('game = "endangered"\nname = "Zoo"\ntables = ["cards", "squares"]')
    (line,) = said(tmp_path)
    assert line.startswith("pamphlets.csv: warning: it is not read. Add pamphlets to the tables in pack.toml")


def test_a_workbook_that_cannot_be_read_stops_no_pack_that_has_its_tables(tmp_path):
    (begun(tmp_path) / "cards.numbers").write_bytes(b"PK\x03\x04")
    (problem,) = check_pack(tmp_path).problems
    assert problem.warning
    assert "save it again as xlsx" in problem.text


def test_other_files_are_mentioned_a_line_for_each_kind_but_not_the_systems_own(tmp_path, capsys):
    (begun(tmp_path) / "art").mkdir()
    for name in ("art/used.png", "art/spare.png", "cat.jpg"):
        ring().save(tmp_path / name)
    edit(tmp_path / "cards.csv", 2, picture="art/used")
    for name in (
        "plan.docx",
        "notes.txt",
        "~$cards.xlsx",
        ".~lock.squares.csv#",
        ".DS_Store",
        "._cards.csv",
        "Thumbs.db",
    ):
        (tmp_path / name).write_text("x")
    assert main(["pack", "check", str(tmp_path)]) == 0
    assert [line.partition(". ")[0] for line in capsys.readouterr().out.splitlines()[:-1]] == [
        "squares.csv, cards.xlsx: warning: it is open in a spreadsheet, and edits count only once saved",
        "cat.jpg, art/spare.png: warning: it is not read",
        "notes.txt, plan.docx: warning: it is not read",
    ]
