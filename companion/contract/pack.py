"""A pack: the animals, cards and squares of one box, as read from its files."""

from collections.abc import Mapping
from dataclasses import dataclass, field

from companion.contract.errors import CompanionError
from companion.contract.pictures import remember


@dataclass(frozen=True)
class Problem:
    """A mistake or a warning about one of an owner's files."""

    file: str
    row: int | None  # None: the file as a whole
    text: str  # the cause, then the remedy
    warning: bool = False  # the file can be used all the same

    def __str__(self) -> str:
        where = self.file if self.row is None else f"{self.file}, row {self.row}"
        return f"{where}: {'warning: ' * self.warning}{self.text}"


class ProblemsError(CompanionError):
    """One or more mistakes in an owner's files, a line for each."""

    def __init__(self, *problems: Problem) -> None:
        super().__init__(*problems)
        self.problems = problems

    def __str__(self) -> str:
        return "\n".join(map(str, self.problems))


@dataclass(frozen=True)
class Row:
    """One row of a pack's table, with its cells by column."""

    file: str
    line: int  # the row's number in a spreadsheet
    cells: Mapping[str, str]

    def error(self, problem: str) -> ProblemsError:
        return ProblemsError(Problem(self.file, self.line, problem))

    def warning(self, problem: str) -> Problem:
        return Problem(self.file, self.line, problem, warning=True)

    def missing(self, column: str) -> Problem:
        return Problem(self.file, self.line, f"there is no {column}. Fill in that column, or remove the row.")

    def need(self, column: str) -> str:
        """Return a cell, or raise ProblemsError if it is empty."""
        if not (cell := self.cells.get(column)):
            raise ProblemsError(self.missing(column))
        return cell


@dataclass(frozen=True)
class Pack:
    """The tables that describe one box."""

    name: str
    tables: Mapping[str, tuple[Row, ...]]
    pictures: Mapping[str, str] = field(default_factory=dict, repr=False)  # its own, by code: small WebP, in base64

    def __post_init__(self) -> None:
        remember(self.pictures)
