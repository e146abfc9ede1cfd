"""Packs whose tables are in workbooks. `species.xls` was written with xlwt, and has twelve numbered names."""

import shutil
from datetime import date
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile

import pytest
from openpyxl import load_workbook
from openpyxl.drawing.image import Image

from companion.catalog import box_from, check_pack
from tests.packs.folders import OURS, begun, cells_of, grid, ring, said, workbook

ANIMALS = [["number", "name"], *([number, f"Bête {number}"] for number in range(1, 13))]


def taken(file):
    """Remove a CSV file and return its rows. Digits become numbers, as they do in a spreadsheet."""
    rows = [[float(cell) if cell.lstrip("-").isdecimal() else cell or None for cell in row] for row in grid(file)]
    file.unlink()
    return rows


@pytest.fixture
def zoo(tmp_path):
    (begun(tmp_path, "rare-species") / "species.csv").unlink()
    return tmp_path


def ods(file, rows, more=""):
    def cell(value):
        kind = (
            f'"string" office:string-value="{value}"' if isinstance(value, str) else f'"float" office:value="{value}"'
        )
        return f"<table:table-cell office:value-type={kind}/>"

    body = "".join(f"<table:table-row>{''.join(map(cell, row))}</table:table-row>" for row in rows) + more
    with ZipFile(file, "w", ZIP_DEFLATED) as archive:
        archive.writestr("mimetype", "application/vnd.oasis.opendocument.spreadsheet")
        archive.writestr("META-INF/manifest.xml", "<manifest:manifest/>")
        archive.writestr(
            "content.xml", f'<office:body><table:table table:name="Sheet1">{body}</table:table></office:body>'
        )


def repeated(rows, columns, value=""):
    cell = f'<table:table-cell table:number-columns-repeated="{columns}" {value}/>'
    return f'<table:table-row table:number-rows-repeated="{rows}">{cell}</table:table-row>'


def names(folder):
    return [[int(row["number"]), row["name"]] for row in cells_of(box_from(folder).pack)["species"]]


@pytest.mark.slow
@pytest.mark.parametrize("game", OURS)
def test_a_workbook_for_each_table_is_the_same_pack(tmp_path, game):
    for file in list(begun(tmp_path, game).glob("*.csv")):
        workbook(file.with_suffix(".XLSX"), Sheet1=[["Our box"], [], *taken(file)], Sheet2=[])
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS[game].pack)
    assert said(tmp_path) == []


def test_a_sheet_for_each_table_is_the_same_pack_and_a_sheet_of_notes_is_mentioned(tmp_path):
    sheets = {file.stem.title(): taken(file) for file in list(begun(tmp_path).glob("*.csv"))}
    workbook(tmp_path / "Class 4.xlsx", Notes=[["Ask about the boat"]], **sheets)
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS["endangered"].pack)
    (line,) = said(tmp_path)
    assert line.startswith("Class 4.xlsx, sheet Notes: warning: it is not read.")


SAVED = {
    "xls": lambda zoo: shutil.copy(Path(__file__).with_name("species.xls"), zoo),
    "ods": lambda zoo: ods(zoo / "species.ods", ANIMALS),
    "ods, formatted to its last cell": lambda zoo: ods(zoo / "species.ods", ANIMALS, repeated(1_048_000, 1024)),
    "under any name": lambda zoo: workbook(zoo / "Book1.xlsx", Sheet1=ANIMALS),
    "called a CSV file": lambda zoo: workbook(zoo / "species.csv", Sheet1=ANIMALS),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", SAVED)
def test_a_workbook_is_read_however_it_was_saved(zoo, way):
    SAVED[way](zoo)
    assert names(zoo) == ANIMALS[1:]
    assert said(zoo) == []


def test_a_mistake_names_its_sheet_and_the_row_that_the_spreadsheet_shows(zoo):
    workbook(zoo / "zoo.xlsx", Notes=[["x"]], species=[[], [], *([None, *row] for row in [*ANIMALS[:-1], [1.5, "Ox"]])])
    assert said(zoo)[0].startswith("zoo.xlsx, sheet species, row 15: the number '1.5' will not do")


def test_a_cell_merged_down_several_rows_stands_for_each(tmp_path):
    workbook(tmp_path / "squares.xlsx", merged=["A2:A37", "A38:A61"], Sheet1=taken(begun(tmp_path) / "squares.csv"))
    assert cells_of(box_from(tmp_path).pack) == cells_of(OURS["endangered"].pack)


@pytest.mark.parametrize(
    ("cells", "warning"),
    [
        ([date(2025, 3, 1)], "row 13: warning: the spreadsheet took the name for a date or time"),
        (["=A1"], "no saved result is read as empty, in B13"),
        (["#REF!"], "an error or no saved result is read as empty, in B13"),
        (["Ox", "check this"], "row 13: warning: 'check this' is under no heading, and is not read"),
    ],
)
def test_a_cell_that_is_not_read_as_it_was_typed_is_warned_of(zoo, cells, warning):
    workbook(zoo / "species.xlsx", Sheet1=[*ANIMALS[:-1], [12, *cells]])
    (line,) = said(zoo)
    assert warning in line


def test_a_picture_pasted_into_a_workbook_is_warned_of(zoo, tmp_path_factory):
    ring().save(picture := tmp_path_factory.mktemp("art") / "ring.png")
    book = load_workbook(file := workbook(zoo / "species.xlsx", Sheet1=ANIMALS))
    book.active.add_image(Image(picture), "C2")
    book.save(file)
    (line,) = said(zoo)
    assert "the pictures in it are not read" in line


def stray_cell(place):
    def write(file):
        book = load_workbook(workbook(file, Sheet1=ANIMALS))
        book.active[place] = "x"
        book.save(file)

    return write


def zip_bomb(file):
    with ZipFile(workbook(file, Sheet1=ANIMALS), "a", ZIP_DEFLATED) as archive:
        archive.writestr("xl/worksheets/sheet2.xml", bytes(21 * 2**20))


REFUSED = {
    "a cell in the far corner": (stray_cell("XFD1048576"), "it is too large"),
    "a cell far down": (stray_cell("C500000"), "it is too large"),
    "a zip bomb": (zip_bomb, "20 MB unpacked"),
    "one cell many times": (
        lambda file: ods(file, ANIMALS, repeated(90_000, 1000, 'office:value-type="float" office:value="1"')),
        "it is too large",
    ),
    "cut short": (lambda file: file.write_bytes(workbook(file, Sheet1=ANIMALS).read_bytes()[:2000]), "it is damaged"),
    "empty": (lambda file: workbook(file, Sheet1=[]), "it is empty"),
    "two sheets that fit": (lambda file: workbook(file, Old=ANIMALS, New=ANIMALS), "on the sheet 'Old' or 'New'"),
    "no headings": (lambda file: workbook(file, Sheet1=ANIMALS[1:]), "no row of headings"),
}


@pytest.mark.slow
@pytest.mark.parametrize("way", REFUSED)
def test_a_workbook_that_cannot_be_read_is_one_mistake(zoo, way):
    write, cause = REFUSED[way]
    write(zoo / "species.xlsx")
    (mistake,) = check_pack(zoo).mistakes
    assert mistake.file == "species.xlsx"
    assert cause in mistake.text
