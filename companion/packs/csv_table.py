"""Reads users' tables, from CSV files and workbooks, and makes cells that are safe to hand to a spreadsheet."""

import csv
import re
import unicodedata
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from difflib import get_close_matches
from io import StringIO
from itertools import islice
from pathlib import Path

from companion.contract.pack import Problem, ProblemsError, Row
from companion.packs import workbooks
from companion.packs.text import MEGABYTE, accent_warning, check_letters, decode, read_bytes, too_large
from companion.packs.workbooks import DateCell, Grid

MOST_BYTES = 2 * MEGABYTE  # of a text file
MOST_ROWS = 5000
HEADER_WITHIN = 50  # rows, of which the others are titles and notes
FENCE = "```"  # round a table that was pasted from a page
SEPARATORS = ",;\t|"
# A spreadsheet that expects another separator begins a new cell after each of those.
CELL_START = r'(^|[,;|]"*)'
FORMULA = r"(?='*[-=+@\uff0d\uff1d\uff0b\uff20])"  # the last four are the full-width forms of the first
UNSEEN = re.compile(r"\x1b\[[0-9;]*m|[\x00-\x08\x0e-\x1b\x7f\xad\u200b\u2060\ufeff]")  # first, a terminal's colours


@dataclass(frozen=True, eq=False)
class Sheet:
    """A CSV file, or one sheet of a workbook."""

    name: str  # as messages give it
    content: str | Grid
    title: str = ""  # on its tab in a workbook
    code_page: str | None = None

    def has(self, known: Collection[str], required: Collection[str]) -> bool:
        """Return whether it has the required headings."""
        return set(required) <= set(_header(self.content, known).names)

    def read(self, known: Collection[str], required: Collection[str] = ()) -> tuple[tuple[Row, ...], list[Problem]]:
        """Return the rows under the header, and their problems. It raises only if no row can be read.

        A row has a trimmed cell for each known column that the sheet has. Columns are named in small letters.
        """
        header = _header(self.content, known)
        _check_header(self.name, header.row, header.names, known, required)
        rows: list[Row] = []
        problems = list(_misspelt(self.name, header.row, header.names, known))
        for number, cells in enumerate(self._cells(header.separator), 1):
            if number <= header.row or not any(cells) or cells[0].startswith(FENCE):
                continue
            if len(rows) == MOST_ROWS:
                cause = f"it has more than {MOST_ROWS} rows. Check that it is the right file."
                raise ProblemsError(Problem(self.name, None, cause))
            if _names(cells, known) != header.names:
                padded = zip(header.names, [*cells, *[""] * len(header.names)], strict=False)
                row = Row(self.name, number, {name: cell for name, cell in padded if name in known})
                problems += _row_problems(row, cells[len(header.names) :], header.separator)
                if any(row.cells.values()):
                    rows.append(Row(self.name, number, {name: str(cell) for name, cell in row.cells.items()}))
        problems += accent_warning(self.name, self.code_page, (cell for row in rows for cell in row.cells.values()))
        return tuple(rows), problems

    def _cells(self, separator: str) -> Iterable[list[str]]:
        if isinstance(self.content, str):
            return _records(self.name, _without_sep_line(self.content)[0], separator)
        return ([cell if isinstance(cell, DateCell) else _cell(cell) for cell in row] for row in self.content)


@dataclass(frozen=True)
class TableFile:
    """An opened CSV file or workbook."""

    name: str
    sheets: list[Sheet]
    warnings: list[Problem] = field(default_factory=list)

    def sheet_for(self, table: str, known: Collection[str], required: Collection[str]) -> Sheet:
        """Return its only sheet, or the one with the table's name, or the only one with the table's headings."""
        titled = [sheet for sheet in self.sheets if tidy(sheet.title).casefold() == table]
        fitting = titled or [sheet for sheet in self.sheets if sheet.has(known, required)] or self.sheets
        if len(fitting) == 1:
            return fitting[0]
        titles = " or ".join(repr(sheet.title) for sheet in fitting[:10])
        cause = f"the table could be on the sheet {titles}. Call the right one {table}."
        raise ProblemsError(Problem(self.name, None, cause if fitting else "it is empty. Fill it in, and save it."))


def read_tables(file: Path) -> TableFile:
    """Open a CSV file or a workbook, whatever its name ends in."""
    data = read_bytes(file, workbooks.MOST_BYTES)
    if data.startswith(workbooks.SIGNATURES):
        book = workbooks.read_workbook(file, data)
        label = "{}, sheet {}" if len(book.sheets) > 1 else "{}"
        sheets = [Sheet(label.format(file.name, tidy(title)), grid, title) for title, grid in book.sheets.items()]
        return TableFile(file.name, sheets, [Problem(file.name, None, text, warning=True) for text in book.warnings])
    if len(data) > MOST_BYTES:
        raise too_large(file, MOST_BYTES)
    text = decode(file, data)
    check_letters(file, text.content)
    return TableFile(file.name, [Sheet(file.name, text.content, code_page=text.code_page)])


def safe_cell(text: str) -> str:
    """Return text for `csv.writer` that no spreadsheet takes for a formula. `Sheet.read` undoes the change."""
    text = tidy(text)
    return text if re.fullmatch("-[0-9]+", text) else re.sub(CELL_START + FORMULA, r"\1'", text)


def tidy(text: str) -> str:
    """Return text on one line, with single spaces, and with no invisible characters."""
    return unicodedata.normalize("NFC", " ".join(UNSEEN.sub("", text).split()))


def _cell(saved: str) -> str:
    """Return a cell tidied, and without the marks that kept a spreadsheet from taking it for a formula."""
    cell = tidy(saved)
    if kept_as_text := re.fullmatch('="([^"]*)"', cell):
        return kept_as_text[1].strip()
    return re.sub(f"{CELL_START}'{FORMULA}", r"\1", cell)


def _names(cells: Sequence[str], known: Collection[str]) -> list[str]:
    """Return a row's cells as headings, less any empty ones at its end."""
    spelt = {_bare(name): name for name in known}
    names = [spelt.get(_bare(cell), cell) for cell in cells]
    while names and not names[-1]:
        names.pop()
    return names


def _bare(heading: str) -> str:
    return re.sub(r"[\W_]", "", heading.casefold())


@dataclass(frozen=True)
class _Header:
    row: int
    names: list[str]
    separator: str = ""  # none in a workbook


def _header(content: str | Grid, known: Collection[str]) -> _Header:
    """Find the row, and the separator, that give the most known headings. A tie goes to the earliest."""
    found = [_Header(1, [])]
    for separator, rows in _possible_rows(content):
        try:
            for number, cells in enumerate(islice(rows, HEADER_WITHIN), 1):
                found.append(_Header(number, _names([_cell(cell) for cell in cells], known), separator))
        except csv.Error:
            continue  # with the wrong separator, a quote can seem to run on for ever
    return max(found, key=lambda header: len(set(header.names) & set(known)))


def _possible_rows(content: str | Grid) -> Iterator[tuple[str, Iterable[list[str]]]]:
    """Yield each separator that the table might have, with the rows that it gives."""
    if isinstance(content, str):
        text, stated = _without_sep_line(content)
        for separator in stated + SEPARATORS:
            yield separator, csv.reader(StringIO(text), delimiter=separator, skipinitialspace=separator != " ")
    else:
        yield "", content


def _without_sep_line(text: str) -> tuple[str, str]:
    """Return the text below a `sep=;` line, which a spreadsheet does not count as a row, and that separator."""
    stated = re.match(r'(?i)\s*"?sep ?=([^"\n])"?[,;\t ]*\n', text)
    return (text[stated.end() :], stated[1]) if stated else (text, "")


def _row_problems(row: Row, beyond: Sequence[str], separator: str) -> Iterator[Problem]:
    if stray := next(filter(None, beyond), None):
        cause = f"{stray[:40]!r} is under no heading"
        if separator:  # it may be the rest of a cell that was split
            remedy = f"Put quotes round a cell that has {separator!r} in it, or give the column a heading."
            yield Problem(row.file, row.line, f"{cause}. {remedy}")
        else:
            yield row.warning(f"{cause}, and is not read. Move it into its column, or remove it.")
    for column, cell in row.cells.items():
        if isinstance(cell, DateCell):
            cause = f"the spreadsheet took the {column} for a date or time, so it is read as {cell!r}"
            yield row.warning(f"{cause}. Format the column as text, and type it again.")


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
