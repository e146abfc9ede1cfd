"""Finds the file or sheet that holds each of a pack's tables, and warns of whatever else is in its folder."""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path

from companion.contract.pack import Problem, ProblemsError
from companion.contract.pack_form import Table
from companion.packs.csv_table import Sheet, TableFile, read_tables
from companion.packs.folder import MOST_FILES, TEXT_ENDINGS, WORKBOOK_ENDINGS, Folder, NotUsableError, comparable
from companion.packs.pictures import ENDINGS as PICTURE_ENDINGS

MOST_TABLE_FILES = 20  # that are opened to see what they hold
LOCK_FILE = re.compile(r"~\$(.+)|\.~lock\.(.+)#")  # Excel's, and LibreOffice's
SYSTEM_FILE = re.compile(r"\..*|thumbs\.db|desktop\.ini|icon")


class TableFinder:
    """Finds each table in a folder. A text file with just its name wins, so its workbook can stay beside it."""

    def __init__(self, folder: Folder, tables: Collection[Table]) -> None:
        self._folder, self._tables = folder, tables
        self._opened: dict[Path, TableFile | ProblemsError] = {}
        self._taken: list[Sheet] = []  # each was read, or a problem names it
        self._named: set[Path] = set()  # so was each of these
        self._left_out: dict[str, str] = {}  # the remedy, by table
        self.passed_over: list[Problem] = []

    def find(self, table: Table) -> Sheet | None:
        """Return the sheet that holds a table, or None. Raises if it cannot be read, or if there are several."""
        exact = self._folder.find(*(table.name + ending for ending in TEXT_ENDINGS))
        others = [sheet for file in self._candidates() if file != exact for sheet in self._sheets_for(table, file)]
        self._taken += others
        if exact:
            self._named.add(exact)
            chosen = self._open(exact).sheet_for(table.name, table.columns, table.required)
            self._taken.append(chosen)
            self.passed_over += [_passed_over(other, chosen, table) for other in others]
            return chosen
        if len(others) > 1:
            raise NotUsableError(f"it could be {' or '.join(sheet.name for sheet in others)}. Keep only one of them.")
        if others:
            return others[0]
        for file in self._candidates():
            if _is_named_after(file, table):  # it cannot be read, or has no such table: either is a mistake
                self._named.add(file)
                self._taken.append(chosen := self._open(file).sheet_for(table.name, table.columns, table.required))
                return chosen
        return None if table.optional else self._by_headings(table)

    def leave_out(self, table: Table, remedy: str) -> None:
        """Note that a table is not to be read, with the remedy to give if the folder has it all the same."""
        self._left_out[table.name] = remedy

    def unread(self, used: Collection[Path]) -> Iterator[Problem]:
        """Warn of each file and sheet that is no table and is not among those used."""
        if len(self._folder.files) > MOST_FILES:
            cause = f"the folder has more than {MOST_FILES} files, and not all were looked at"
            yield Problem(self._folder.root.name, None, f"{cause}. Give the pack a folder of its own.", warning=True)
        for file in self._folder.files[:MOST_FILES]:
            name = file.relative_to(self._folder.root).as_posix()
            if lock := LOCK_FILE.fullmatch(file.name):
                cause = "it is open in a spreadsheet, and edits count only once saved. Save and close it."
                yield Problem(lock[1] or lock[2], None, cause, warning=True)
            elif isinstance(opened := self._opened.get(file), TableFile):
                if any(sheet in self._taken for sheet in opened.sheets):
                    yield from opened.warnings
                yield from (self._unread_sheet(sheet) for sheet in opened.sheets if sheet not in self._taken)
            elif file in used or file in self._named or SYSTEM_FILE.fullmatch(comparable(file.name)):
                continue
            elif opened and not comparable(file.name).endswith(".txt"):
                yield Problem(name, None, f"it is not read: {opened.problems[0].text}", warning=True)
            else:
                yield Problem(name, None, f"it is not read. {self._remedy(file)}", warning=True)

    def _candidates(self) -> list[Path]:
        """Return the files that may hold tables, those named after one first."""
        files = [
            file
            for file in self._folder.files
            if file.parent == self._folder.root
            and comparable(file.name).endswith(TEXT_ENDINGS + WORKBOOK_ENDINGS)
            and not comparable(file.name).startswith((".", "~$", "pack.toml"))
        ]
        files.sort(key=lambda file: not any(_is_named_after(file, table) for table in self._tables))
        return files[:MOST_TABLE_FILES]

    def _open(self, file: Path) -> TableFile:
        if file not in self._opened:
            try:
                self._folder.check(file)
                self._opened[file] = read_tables(file)
            except NotUsableError as error:
                self._opened[file] = ProblemsError(Problem(file.name, None, str(error)))
            except ProblemsError as error:
                self._opened[file] = ProblemsError(*(replace(problem, file=file.name) for problem in error.problems))
        if isinstance(opened := self._opened[file], ProblemsError):
            raise opened
        return opened

    def _sheets(self, file: Path) -> list[Sheet]:
        try:
            return self._open(file).sheets
        except ProblemsError:
            return []

    def _sheets_for(self, table: Table, file: Path) -> list[Sheet]:
        sheets = self._sheets(file)
        if titled := [sheet for sheet in sheets if comparable(sheet.title) == table.name]:
            return titled
        fitting = [
            sheet for sheet in sheets if _is_named_after(file, table) and sheet.has(table.columns, table.required)
        ]
        return fitting if len(fitting) == 1 else []

    def _by_headings(self, table: Table) -> Sheet | None:
        """Return the one sheet that has a table's headings, for a table that is not there by name."""
        sheets = [sheet for file in self._candidates() for sheet in self._sheets(file) if sheet not in self._taken]
        fitting = [sheet for sheet in sheets if sheet.has(table.columns, table.required)]
        if len(fitting) != 1:
            return None
        self._taken += fitting
        return fitting[0]

    def _unread_sheet(self, sheet: Sheet) -> Problem:
        like = next((table.name for table in self._tables if sheet.has(table.columns, table.required)), None)
        remedy = f"It has the headings of {like}. To use it, make it the only table of that name."
        remedy = self._left_out.get(like, remedy) if like else self._not_a_table()
        return Problem(sheet.name, None, f"it is not read. {remedy}", warning=True)

    def _remedy(self, file: Path) -> str:
        if comparable(file.name).endswith(sum(PICTURE_ENDINGS, ())):
            return "To use a picture, type its file's name in the picture column."
        return self._not_a_table()

    def _not_a_table(self) -> str:
        names = ", ".join(table.name for table in self._tables)
        return f"Tables are CSV files, workbooks or sheets beside pack.toml, with these names: {names}."


def _is_named_after(file: Path, table: Table) -> bool:
    """Return whether a file is named after a table, as `Zoo - cards.csv` and `cards (1).csv` are by a download."""
    pattern = rf"(.* - )?{table.name}( - [^\W\d]+ ?1)?( ?\(\d+\))?(\.[a-z]+){{1,2}}"
    return re.fullmatch(pattern, comparable(file.name)) is not None


def _passed_over(other: Sheet, chosen: Sheet, table: Table) -> Problem:
    cause = f"there are two {table.name} tables, and only {chosen.name} is read"
    remedy = f"Remove {chosen.name} to use this one, or else remove {other.name}."
    return Problem(other.name, None, f"{cause}. {remedy}", warning=True)
