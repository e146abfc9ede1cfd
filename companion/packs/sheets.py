"""Tables as people and their spreadsheets save them, and cells that are safe to hand to a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterator, Sequence
from difflib import get_close_matches
from importlib.resources.abc import Traversable
from io import StringIO
from itertools import islice

from companion.contract.pack import Problem, ProblemsError, Row
from companion.packs.text import MEGABYTE, accent_warning, decode, read_bytes

MOST_BYTES = 2 * MEGABYTE
MOST_ROWS = 5000
HEADER_WITHIN = 50  # rows, of which the others are titles and notes
FENCE = "```"  # round a table that was pasted from a page
SEPARATORS = ",;\t|"
# A spreadsheet that expects another separator begins a new cell after each of those.
CELL_START = r'(^|[,;|]"*)'
FORMULA = r"(?='*[-=+@\uff0d\uff1d\uff0b\uff20])"  # the last four are the full-width forms of the first
UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")  # first, a terminal's colours


def read_sheet(file: Traversable, known: Collection[str], required: Collection[str] = ()) -> tuple[Row, ...]:
    """The rows under the header, each with a cell for every known column that the file has.

    Columns are named in small letters. Others in the file are passed over. Cells are trimmed and keep their case.
    """
    rows, problems = survey_sheet(file, known, required)
    if mistakes := [problem for problem in problems if not problem.warning]:
        raise ProblemsError(*mistakes)
    return rows


def survey_sheet(
    file: Traversable, known: Collection[str], required: Collection[str] = ()
) -> tuple[tuple[Row, ...], list[Problem]]:
    """As `read_sheet`, but goes on past a bad row. It raises only if the file as a whole cannot be read."""
    saved = decode(file, read_bytes(file, MOST_BYTES))
    rows, problems = survey_text(file, saved.content, known, required)
    cells = (cell for row in rows for cell in row.cells.values())
    return rows, [*problems, *accent_warning(file.name, saved.code_page, cells)]


def survey_text(
    file: Traversable, text: str, known: Collection[str], required: Collection[str] = ()
) -> tuple[tuple[Row, ...], list[Problem]]:
    separators = SEPARATORS
    if stated := re.match(r'(?i)\s*"?sep ?=(.)"?[,;\t ]*\n', text):
        text, separators = text[stated.end() :], stated[1] + SEPARATORS  # a spreadsheet does not count it as a row
    separator, top, header = _header(text, separators, known)
    _check_header(file.name, top, header, known, required)
    rows: list[Row] = []
    problems = list(_misspelt(file.name, top, header, known))
    for number, cells in enumerate(_records(file.name, text, separator), 1):
        if number <= top or not any(cells) or cells[0].startswith(FENCE) or _names(cells, known) == header:
            continue
        if len(rows) == MOST_ROWS:
            cause = f"it has more than {MOST_ROWS} rows. Check that it is the right file."
            raise ProblemsError(Problem(file.name, None, cause))
        if stray := next(filter(None, cells[len(header) :]), None):
            remedy = f"Put quotes round a cell that has {separator!r} in it, or give the column a heading."
            problems.append(Problem(file.name, number, f"{stray[:40]!r} is under no heading. {remedy}"))
        filled = {name: cells[at] if at < len(cells) else "" for at, name in enumerate(header) if name in known}
        if any(filled.values()):
            rows.append(Row(file.name, number, filled))
    return tuple(rows), problems


def safe_cell(text: str) -> str:
    """Text for `csv.writer` that no spreadsheet takes for a formula. `read_sheet` gives back what was there before."""
    text = tidy(text)
    return text if re.fullmatch("-[0-9]+", text) else re.sub(CELL_START + FORMULA, r"\1'", text)


def tidy(text: str) -> str:
    """On one line, with single spaces, and with no character that only hides between letters."""
    return unicodedata.normalize("NFC", " ".join(UNSEEN.sub("", text).split()))


def _cell(saved: str) -> str:
    cell = tidy(saved)
    if kept_as_text := re.fullmatch('="([^"]*)"', cell):
        return kept_as_text[1].strip()
    return re.sub(f"{CELL_START}'{FORMULA}", r"\1", cell)


def _names(cells: Sequence[str], known: Collection[str]) -> list[str]:
    """A row read as headings. Empty ones at its end head nothing."""
    spelt = {_bare(name): name for name in known}
    names = [spelt.get(_bare(cell), cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


def _header(text: str, separators: str, known: Collection[str]) -> tuple[str, int, list[str]]:
    """The separator, row number and headings that give the most known columns. A tie goes to the earliest."""
    found: list[tuple[str, int, list[str]]] = [(separators[0], 1, [])]
    for separator in separators:
        reader = csv.reader(StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
        try:
            for number, cells in enumerate(islice(reader, HEADER_WITHIN), 1):
                found.append((separator, number, _names([_cell(cell) for cell in cells], known)))
        except (csv.Error, ValueError):
            continue  # with the wrong separator, a quote can seem to run on for ever
    return max(found, key=lambda each: len(set(each[2]) & set(known)))


def _check_header(file: str, top: int, header: list[str], known: Collection[str], required: Collection[str]) -> None:
    if not header:
        raise ProblemsError(Problem(file, None, f"it has no row of headings. Begin with: {', '.join(known)}."))
    causes = [f"two columns are headed {name}. Remove or rename one." for name in known if header.count(name) > 1]
    others = [name for name in header if name not in known]
    for name in required:
        if name not in header:
            near = get_close_matches(name, [other.casefold() for other in others], 1)
            remedy = f"If {near[0]!r} is meant, correct it." if near else "Add one."
            causes.append(f"no column is headed {name}. {remedy}")
    if causes:
        raise ProblemsError(*(Problem(file, top, cause) for cause in causes))


def _misspelt(file: str, top: int, header: list[str], known: Collection[str]) -> Iterator[Problem]:
    absent = [name for name in known if name not in header]
    for name in header:
        if name and name not in known:
            near = get_close_matches(name.casefold(), absent, 1)
            remedy = f"If it is meant as {near[0]}, correct it." if near else f"Those read are: {', '.join(known)}."
            yield Problem(file, top, f"the column {name[:40]!r} is not read. {remedy}", warning=True)


def _records(file: str, text: str, separator: str) -> Iterator[list[str]]:
    lines = StringIO(text).readlines()
    reader, number, start = csv.reader(lines, delimiter=separator, skipinitialspace=separator != " "), 1, 0
    try:
        for cells in reader:
            if any("\n" in cell for cell in cells):
                # Either a cell of several lines, or a quote left open that has swallowed the rows below it.
                whole = re.sub('" +', '"', "".join(lines[start : reader.line_num]))
                list(csv.reader(StringIO(whole), reader.dialect, strict=True))
            yield [_cell(cell) for cell in cells]
            number, start = number + 1, reader.line_num
    except csv.Error as error:
        cause = "a cell opens a quote that is not closed, or is far too long. Close the quote, or shorten the cell."
        raise ProblemsError(Problem(file, number, cause)) from error
