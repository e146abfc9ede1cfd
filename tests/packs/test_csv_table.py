import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from companion.contract.errors import CompanionError
from companion.contract.pack import ProblemsError
from companion.packs.csv_table import MOST_BYTES, MOST_ROWS, read_tables, safe_cell, tidy
from tests.packs.folders import written

COLUMNS = ("id", "name", "fact")
ROWS = [COLUMNS, ("1", "Éléphant", 'Says "hello", loudly; twice'), ("2", "Löwe", "")]
CLEAN = written(ROWS)
FORMS = {
    "semicolons": written(ROWS, delimiter=";"),
    "tabs": written(ROWS, delimiter="\t"),
    "a sep line": "sep=;\n" + written(ROWS, delimiter=";"),
    "a sep line with a rare separator": '"SEP=~"\n' + written(ROWS, delimiter="~"),
    "CRLF": CLEAN.replace("\n", "\r\n"),
    "CR": CLEAN.replace("\n", "\r"),
    "CR CR LF": CLEAN.replace("\n", "\r\r\n"),
    "capitals in the headings": CLEAN.replace("id,name,fact", "ID,Name,FACT:"),
    "stray spaces": written([[f" {cell}\xa0\u200b" for cell in row] for row in ROWS]),
    "spaces round quotes": CLEAN.replace(',"Says', ', "Says').replace('twice"', 'twice" '),
    "empty rows": "\n,,\n" + CLEAN.replace("\n", "\n\n , ,\n"),
    "a title": "Our zoo, 2025\nName\n\n" + written(ROWS, delimiter=";"),
    "columns in another order": written([row[::-1] for row in ROWS]),
    "empty columns": written([("", *row, "", "") for row in ROWS]),
    "a column of notes": written([(*row, "notes") for row in ROWS]),
    "short rows": CLEAN.replace("Löwe,", "Löwe"),
    "the headings again": written([*ROWS[:2], COLUMNS, ROWS[2]]),
    "a cell of two lines": CLEAN.replace(" loudly", "\nloudly"),
    "accents apart from their letters": CLEAN.replace("É", "E\u0301"),
    "a cell kept as text": CLEAN.replace("\n1,", '\n="1",'),
    "pasted from a page": f"```csv\n{CLEAN}```\n",
    "pasted from a terminal": CLEAN.replace("Löwe", "\x1b[32mLöwe\x1b[0m"),
}
ENCODINGS = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")


def read(tmp_path, data):
    (file := tmp_path / "zoo.csv").write_bytes(data.encode() if isinstance(data, str) else data)
    rows, problems = read_tables(file).sheets[0].read(COLUMNS, ("id", "name"))
    if mistakes := [problem for problem in problems if not problem.warning]:
        raise ProblemsError(*mistakes)
    return rows


@pytest.mark.parametrize("saved", [*FORMS, *ENCODINGS])
def test_a_table_reads_the_same_however_it_was_saved(tmp_path, saved):
    rows = read(tmp_path, FORMS.get(saved) or CLEAN.encode(saved))
    assert [row.cells for row in rows] == [dict(zip(COLUMNS, row, strict=True)) for row in ROWS[1:]]


def test_rows_are_numbered_as_a_spreadsheet_shows_them(tmp_path):
    rows = read(tmp_path, 'sep=,\nOur zoo\nid,name\n1,"Two\nlines"\n\n2,Lion\n')
    assert [row.line for row in rows] == [3, 5]


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        ("", "no row of headings"),
        ("1,Tiger\n", "no row of headings"),
        ("id,nmae\n1,Tiger\n", "row 1: no column is headed name. If 'nmae' is meant"),
        ("id,name,Name\n1,Tiger,Cat\n", "two columns are headed name"),
        ("id,name,fact\n1,Tiger,Big, and striped\n", "row 2: 'and striped' is under no heading"),
        ('id,name\n1,"Tiger\n2,Lion\n', "row 2: a cell opens a quote"),
        ('id,name\n1,"Tiger\n2,"Lion"\n', "row 2: a cell opens a quote"),
        ("id,name\n1,L\ufffdwe\n", "line 2 has lost letters"),
        (b"PK\x03\x04 and so on", "no xlsx, xls or ods workbook"),
        ("id,name\n1,Ti\0ger and other animals\n", "not a text file"),
        ("id,name\n" + "1,a\n" * (MOST_ROWS + 1), "more than 5000 rows"),
        ("id,name\n" + " " * MOST_BYTES, "larger than 2 MB"),
    ],
    ids=lambda value: repr(value[:30]),
)
def test_what_is_in_doubt_is_refused_with_its_cause(tmp_path, data, cause):
    with pytest.raises(CompanionError, match=re.escape(cause)):
        read(tmp_path, data)


TABLES = {
    "cp1250": ("Żółw błotny", "Żółwie żyją bardzo długo i chowają się w skorupie.", "Ryś", "Ryś świetnie słyszy."),
    "cp1251": ("Тигр", "Полоски каждого тигра неповторимы.", "Медведь", "Медведь спит всю зиму."),
    "cp1253": ("Τίγρη", "Κάθε τίγρη έχει τις δικές της ρίγες.", "Αρκούδα", "Κοιμάται όλο τον χειμώνα."),
    "cp1252": ("Bär", "Der Bär schläft den ganzen Winter über.", "Löwe", "Löwen leben in großen Rudeln."),
    "mac-roman": ("Guépard", "Le guépard est très rapide à la course.", "Zèbre", "Le zèbre a une robe rayée."),
}


@pytest.mark.parametrize("encoding", TABLES)
def test_a_table_in_an_older_encoding_is_read_and_its_accented_words_are_shown(tmp_path, encoding):
    cells = TABLES[encoding]
    (file := tmp_path / "zoo.csv").write_text(written([COLUMNS, (1, *cells[:2]), (2, *cells[2:])]), encoding)
    rows, (warning,) = read_tables(file).sheets[0].read(COLUMNS)
    assert tuple(row.cells[column] for row in rows for column in COLUMNS[1:]) == cells
    assert warning.warning
    assert re.search(f"not Unicode.*: {cells[0]} .*{cells[2]}", warning.text)


def test_a_misspelt_optional_column_is_warned_of(tmp_path):
    (file := tmp_path / "zoo.csv").write_text("id,name,facts\n1,Tiger,Big\n")
    (warning,) = read_tables(file).sheets[0].read(COLUMNS)[1]
    assert warning.warning
    assert "If it is meant as fact" in warning.text


@settings(derandomize=True, deadline=None, max_examples=150)
@given(text=st.text("=+-@'\" ,;\t\r\n1a(\uff1d", max_size=8))
def test_a_safe_cell_is_no_formula_under_any_separator_and_reads_back(tmp_path_factory, text):
    safe = safe_cell(text)
    assert re.fullmatch("-1+", safe) or not re.search('(^|[,;]"*)[-=+@\uff1d]', safe)
    (row,) = read(tmp_path_factory.getbasetemp(), written([("id", "name"), ("1", safe)]))
    assert row.cells["name"] == tidy(text)
