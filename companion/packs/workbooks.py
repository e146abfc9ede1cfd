"""Reads an xlsx, xls or ods workbook as sheets of text cells."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING
from zipfile import ZipFile, is_zipfile

from companion.contract.pack import ProblemsError
from companion.packs.isolated import TooHeavyError, isolated
from companion.packs.text import MEGABYTE, refusal

if TYPE_CHECKING:
    from python_calamine import CalamineSheet

SIGNATURES = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # of xlsx and ods; of xls
MOST_BYTES = 20 * MEGABYTE  # of the file, and of its sheets when unpacked
MOST_CELLS = 1_000_000  # from each sheet's first cell to its last, in all
MOST_CHARACTERS = 4_000_000
MOST_MEMORY = 150 * MEGABYTE
MOST_S = 20
EXACT_DIGITS = 15  # a spreadsheet rounds a longer number
# A cell of an xlsx that holds an error, or a formula that was never worked out. calamine gives both as empty.
NO_RESULT = re.compile(rb'<c r="(\w+)"(?:[^<>]*t="e"|(?![^<>]*t="str")[^<>]*><f[^<]*</f>(?:<v ?/>|<v></v>)?</c>)')


class DateCell(str):
    """A date or time. What was typed, and how the spreadsheet showed it, are not known."""


Grid = list[list[str]]


@dataclass(frozen=True)
class Workbook:
    sheets: dict[str, Grid]  # those with anything in them, each from its cell A1
    warnings: list[str]


def read_workbook(file: Path, data: bytes) -> Workbook:
    try:
        return isolated(lambda: _read(file, data), most_bytes=MOST_MEMORY, most_s=MOST_S)
    except TooHeavyError as error:  # calamine makes room for every cell up to the last before it can be asked how many
        raise _too_large(file) from error


def _read(file: Path, data: bytes) -> Workbook:
    from python_calamine import CalamineWorkbook, PasswordError, SheetTypeEnum

    try:
        warnings = list(_check_archive(file, data)) if is_zipfile(BytesIO(data)) else []
        book = CalamineWorkbook.from_filelike(BytesIO(data))
        names = [sheet.name for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
        sheets = [book.get_sheet_by_name(name) for name in names]
    except (ProblemsError, MemoryError):
        raise
    except PasswordError as error:
        raise refusal(file, "it is locked with a password. Save it again without one.") from error
    except BaseException as error:  # a damaged file can make calamine panic, which is no Exception
        if "limit exceeded" in str(error):
            raise _too_large(file) from error
        cause = "it is damaged or locked with a password, or is no xlsx, xls or ods workbook"
        raise refusal(file, f"{cause}. Open it in a spreadsheet, and save it again as xlsx.") from error
    if sum((sheet.end[0] + 1) * (sheet.end[1] + 1) for sheet in sheets if sheet.end) > MOST_CELLS:
        raise _too_large(file)
    grids = {sheet.name: _grid(sheet) for sheet in sheets}
    if sum(len(cell) for grid in grids.values() for row in grid for cell in row) > MOST_CHARACTERS:
        raise _too_large(file)
    return Workbook({name: grid for name, grid in grids.items() if any(map(any, grid))}, warnings)


def _check_archive(file: Path, data: bytes) -> Iterator[str]:
    """Refuse a workbook that unpacks to too much, and warn of what calamine passes over."""
    with ZipFile(BytesIO(data)) as archive:
        parts = [part for part in archive.infolist() if part.filename.endswith(".xml")]
        if sum(part.file_size for part in parts) > MOST_BYTES:
            raise _too_large(file)
        if any(re.match("(xl/media|Pictures)/.", name) for name in archive.namelist()):
            yield "the pictures in it are not read. Save each as a file in the folder, and type its name in the cell."
        sheets = (archive.read(part) for part in parts if part.filename.startswith("xl/worksheets/"))
        if cells := [cell.decode() for sheet in sheets for cell in NO_RESULT.findall(sheet)]:
            where = ", ".join(cells[:10]) + " and more" * (len(cells) > 10)
            cause = f"a formula with an error or no saved result is read as empty, in {where}"
            yield f"{cause}. Correct it in a spreadsheet, or type its value, and save."


def _grid(sheet: "CalamineSheet") -> Grid:
    """Return a sheet's cells as text, from its cell A1."""
    grid = [list(map(_text, row)) for row in sheet.to_python(skip_empty_area=False)]
    for (top, left), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in grid[top + 1 : bottom + 1]:  # a cell that is merged down several rows stands for each
            row[left : left + 1] = grid[top][left : left + 1]
    return grid


def _text(value: object) -> str:
    match value:
        case str():
            return value
        case bool():
            return str(value).upper()
        case int() | float():
            return f"{value:.{EXACT_DIGITS}G}"  # 1 for 1.0, and 1E+15 for what may have been rounded
    return DateCell(value)


def _too_large(file: Path) -> ProblemsError:
    limits = f"{MOST_CELLS:,} cells up to the last that is used, {MOST_CHARACTERS:,} characters"
    return refusal(
        file,
        f"it is too large: the limits are {limits} and {MOST_BYTES // MEGABYTE} MB unpacked. "
        "Look for a stray cell far down or far to the right, or copy the table to a new workbook.",
    )
