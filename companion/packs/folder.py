"""A pack's folder. Its files are found in any letter case, and nothing outside it is ever opened."""

import os
import re
import unicodedata
from functools import cached_property
from pathlib import Path

from companion.contract.errors import CompanionError

TEXT_ENDINGS = (".csv", ".tsv", ".txt", ".csv.txt", ".csv.csv")  # the last two where Windows hides endings
WORKBOOK_ENDINGS = (".xlsx", ".xlsm", ".xls", ".ods", ".numbers")  # the last is refused, with a remedy
MOST_FILES = 5000


class NotUsableError(CompanionError):
    """A file or cell cannot be used. The text gives the cause and remedy, and is shown after its name."""


class Folder:
    def __init__(self, path: Path) -> None:
        self.root = path.resolve()

    def find(self, *names: str) -> Path | None:
        """Return the one file that has any of these names, or None. A name may lead through inner folders."""
        found = [file for name in names for file in self._matches(name)]
        if len(found) > 1:
            raise NotUsableError(f"it could be {' or '.join(file.name for file in found)}. Keep only one of them.")
        return self.check(found[0]) if found else None

    def check(self, file: Path) -> Path:
        """Return the file if it is an ordinary one within the folder."""
        if not self._inside(file).is_file():
            raise NotUsableError("it is not an ordinary file. Put the file itself in the pack's folder.")
        return file

    @cached_property
    def files(self) -> list[Path]:
        """The files in it, then those in its folders that are not hidden, until there are more than `MOST_FILES`."""
        files: list[Path] = []
        for folder, folders, names in os.walk(self.root):
            folders[:] = sorted(name for name in folders if not name.startswith((".", "__MACOSX")))
            files += [Path(folder, name) for name in sorted(names)]
            if len(files) > MOST_FILES:
                break
        return files

    def _matches(self, name: str) -> list[Path]:
        steps = [step for step in re.split(r"[/\\]", name) if step not in ("", ".")]
        if ".." in steps or re.match(r"[/\\]|~[/\\]|[A-Za-z]+:", name):
            raise NotUsableError("it points outside the pack's folder. Copy the file in, and give only its name.")
        found = [self.root]
        for step in steps:
            found = [self._inside(entry) for folder in found for entry in _entries(folder, step)]
        return found

    def _inside(self, entry: Path) -> Path:
        try:
            if entry.resolve(strict=True).is_relative_to(self.root):
                return entry
        except (OSError, RuntimeError):
            pass  # a broken link, or a loop of them
        raise NotUsableError("it is a link that leads outside the pack's folder, or nowhere. Copy the file itself in.")


def _entries(folder: Path, name: str) -> list[Path]:
    try:
        return sorted(entry for entry in folder.iterdir() if comparable(entry.name) == comparable(name))
    except NotADirectoryError:
        return []
    except OSError as error:
        raise NotUsableError(f"its folder cannot be listed: {error.strerror}. Check who may read it.") from error


def comparable(name: str) -> str:
    """Return a file's name in the form in which names are compared."""
    return unicodedata.normalize("NFC", " ".join(name.split())).casefold()  # a Mac keeps accents apart from letters
