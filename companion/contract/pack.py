"""A pack: the animals, cards and squares of one box, as read from its files."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.contract.errors import CompanionError


@dataclass(frozen=True)
class Row:
    file: str
    line: int
    cells: Mapping[str, str]

    def error(self, problem: str) -> CompanionError:
        return CompanionError(f"{self.file}, line {self.line}: {problem}")

    def need(self, column: str) -> str:
        if not (cell := self.cells.get(column)):
            raise self.error(f"there is no {column}. Fill in that column.")
        return cell


@dataclass(frozen=True)
class Pack:
    name: str
    tables: Mapping[str, tuple[Row, ...]]
