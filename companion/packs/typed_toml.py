"""Reads TOML that a person typed, one `key = value` at a time, so that each mistake has a line and hides no other."""

import re
import tomllib
import unicodedata
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from companion.contract.errors import CompanionError
from companion.packs.isolated import isolated
from companion.packs.text import MEGABYTE, decode, read_bytes, refusal

MAX_CHARACTERS = 100_000  # thirty times our own layout
MAX_VALUE_LINES = 200
MOST_SHOWN = 50
CODE_PAGES = ("cp1252",)  # an accent or two in a path is too little to tell code pages apart

_HEADING = re.compile(r"""\[([\w\s"'.+-]+)\]\s*(#.*)?""")
_ASSIGNMENT = re.compile(r"""([\w\s"'+.\u2010-\u2015\u2018\u2019\u201c\u201d-]+)=(.*)""")
_BARE_WORD = re.compile(r"""([^"'\[\]{}#=\n]+)(\s#.*)?""")
_PLAIN = str.maketrans(
    dict.fromkeys("\u201c\u201d\u201e\u00ab\u00bb", '"')
    | dict.fromkeys("\u2018\u2019\u201a", "'")
    | dict.fromkeys("\u00a0\u202f\u3000", " ")
    | dict.fromkeys("\u2010\u2011\u2013\u2212", "-")
)


@dataclass(frozen=True)
class Assignment:
    """One `key = value`, with its line and section."""

    line: int
    section: str
    key: str
    value: object


@dataclass
class Mistakes:
    """Gathers the mistakes in one file, each with its line."""

    file: Path
    found: list[tuple[int, str]] = field(default_factory=list)
    code_page: str | None = None  # that of a file which turned out not to be Unicode

    def add(self, line: int, text: str) -> None:
        """Note a mistake. Line 0 stands for the file as a whole."""
        self.found.append((line, text))

    def raise_any(self) -> None:
        lines = [f"{self.file}{f', line {line}' if line else ''}: {text}" for line, text in sorted(self.found)]
        if len(lines) > MOST_SHOWN:
            lines[MOST_SHOWN:] = [f"{self.file}: there are {len(lines) - MOST_SHOWN} more mistakes."]
        if lines:
            raise CompanionError("\n".join(lines))


def assignments(mistakes: Mistakes, code_pages: Collection[str] = CODE_PAGES) -> Iterator[Assignment]:
    """Yield the assignments in `mistakes.file`, with keys and sections folded.

    A key that is given twice is a mistake, unless both say the same.
    """
    seen: dict[tuple[str, str], Assignment] = {}
    for found in _all_assignments(mistakes, code_pages):
        first = seen.setdefault((found.section, found.key), found)
        if first is found:
            yield found
        elif first.value != found.value:
            mistakes.add(found.line, f"{found.key} is also set on line {first.line}. Keep one of them.")


def folded(word: str) -> str:
    """Return a name in one form, whatever its case, quotes, spaces and hyphens."""
    plain = unicodedata.normalize("NFKC", word.translate(_PLAIN)).strip().strip("\"'").strip().casefold()
    return re.sub(r"[\s_-]+", "_", plain)


def nearest(word: str, known: Collection[str]) -> str:
    """Return the remedy for an unknown word: the known one that it is most like, or else a list of them."""
    by_fold = {folded(name): name for name in known}
    if close := get_close_matches(folded(word)[:80], by_fold, n=1, cutoff=0.5):
        return f"Did you mean {by_fold[close[0]]}?"
    return f"Use one of: {', '.join(list(known)[:12])}{'…' if len(known) > 12 else '.'}"


def shown(value: object) -> str:
    """Return a value as it is quoted in a message."""
    text = str(value).lower() if isinstance(value, bool) else repr(value)
    return text if len(text) <= 60 else f"{text[:60]}…"


def number_in(value: object, unit: str = "") -> float | None:
    """Return the number in a value, quoted or not and with or without its unit, or else None.

    `1,200` is no number: it may be more than a thousand, or less than two.
    """
    if isinstance(value, bool) or not isinstance(value, int | float | str):
        return None
    text = unicodedata.normalize("NFKC", re.sub(rf"(?i){unit}$", "", str(value).rstrip())).translate(_PLAIN).strip()
    return float(text) if re.fullmatch(r"[+-]?\d{1,15}(\.\d+)?", text) else None


def _all_assignments(mistakes: Mistakes, code_pages: Collection[str]) -> Iterator[Assignment]:
    data = read_bytes(mistakes.file, MEGABYTE)
    saved = isolated(lambda: decode(mistakes.file, data, code_pages))
    text, mistakes.code_page = saved.content.replace("\ufeff", "").replace("\u200b", ""), saved.code_page
    if len(text) > MAX_CHARACTERS:
        raise refusal(mistakes.file, f"it is longer than {MAX_CHARACTERS} characters. Is it the right file?")
    lines = [line.strip() for line in text.split("\n")]
    section, at = "", 0
    while at < len(lines):
        line, at = lines[at], at + 1
        if heading := _HEADING.fullmatch(line):
            section = folded(heading[1])
        elif assignment := _ASSIGNMENT.fullmatch(line):
            key = folded(assignment[1])
            value, more = _value(assignment[2].strip(), lines[at : at + MAX_VALUE_LINES])
            if value is None:
                mistakes.add(at, f"the value of {key} cannot be read. {_remedy(assignment[2])}")
            else:
                yield from _flattened(Assignment(at, section, key, value))
            at += more
        elif line and not line.startswith(("#", "```")):  # a fence comes with text that is copied from a manual
            mistakes.add(at, f"{shown(line)} sets nothing. Write it as key = value, or begin it with # as a comment.")


def _value(first: str, following: list[str]) -> tuple[object, int]:
    """Return the value that begins with `first`, or None, and how many more lines it took."""
    if (value := _parsed(first)) is not None:
        return value, 0
    if bare := _BARE_WORD.fullmatch(first):
        return bare[1].strip(), 0
    if first.startswith(('"""', "'''")):
        end = next((more for more, line in enumerate(following, 1) if first[:3] in line), 0)
        return _parsed("\n".join([first, *following[:end]])), end
    if not first.startswith("["):
        return None, 0
    for more, line in enumerate(following, 1):
        if "]" in line and (value := _parsed("\n".join([first, *following[:more]]))) is not None:
            return value, more
        if _HEADING.fullmatch(line) or (_ASSIGNMENT.fullmatch(line) and not line.startswith(('"', "'"))):
            return None, more - 1
    return None, len(following)


def _parsed(text: str) -> object:
    """Return a TOML value, or None. It is tried as typed first, so that a curly quote in a folder's name is kept."""
    for attempt in (text, text.translate(_PLAIN)):
        with suppress(ValueError, RecursionError):
            return tomllib.loads(f"value = {attempt}")["value"]
    return None


def _flattened(found: Assignment) -> Iterator[Assignment]:
    """Yield plain assignments for a dotted key or a table in braces, TOML's two other ways to write a section."""
    section, dot, key = found.key.partition(".")
    if dot and not found.section:
        yield Assignment(found.line, folded(section), folded(key), found.value)
    elif isinstance(found.value, dict) and found.value and not found.section:
        yield from (Assignment(found.line, found.key, folded(key), value) for key, value in found.value.items())
    else:
        yield found


def _remedy(value: str) -> str:
    if not value.partition("#")[0].strip():
        return "Give one, or remove the line."
    if "\\" in value:
        return "Write / for each \\ in a path."
    if "[" in value:
        return 'Write a list in brackets with commas, as in ["a", "b"] or [1, 2].'
    return "Put text in one pair of quotes, and # before a comment."
