"""A script's text into lines, and a line's words into values."""

import math
import re
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from difflib import get_close_matches

from companion.contract.errors import CompanionError

# A comment runs from a # to the end of the line, unless the # is within a JSON string.
BEFORE_COMMENT = re.compile(r'(?:[^"#]|"(?:\\.|[^"\\])*"|")*')
INVISIBLE = dict.fromkeys(map(ord, "\ufeff\u200b\x1a"))
LONGEST_S = 365 * 24 * 60 * 60


@dataclass(frozen=True)
class Line:
    number: int
    text: str

    @property
    def verb(self) -> str:
        return self.text.split()[0].lower()

    @property
    def words(self) -> list[str]:
        return self.text.lower().split()[1:]


def lines_of(text: str) -> Iterator[Line]:
    for number, raw in enumerate(text.translate(INVISIBLE).split("\n"), 1):
        if (code := BEFORE_COMMENT.match(raw)) and code[0].strip():
            yield Line(number, code[0].strip())


def expect_words(line: Line, form: str) -> Sequence[str]:
    """The line's words, if there are as many as in a form such as "CARD PLACE"."""
    if len(line.words) != len(form.split()):
        raise CompanionError(f"Write this line as `{f'{line.verb} {form}'.strip()}`.")
    return line.words


def one_of(word: str, known: Collection[str], what: str) -> str:
    if word in known:
        return word
    if len(known) <= 12:
        raise CompanionError(f"This version knows no {what} {word!r}. Use one of: {', '.join(known)}.")
    near = get_close_matches(word, known, 1)
    remedy = f"Did you mean {near[0]!r}?" if near else "See docs/table-scripts.md."
    raise CompanionError(f"This version knows no {what} {word!r}. {remedy}")


def duration_ms(word: str) -> int:
    try:
        seconds = float(word)
    except ValueError:
        seconds = math.nan
    if not 0 <= seconds <= LONGEST_S:
        raise CompanionError(f"{word!r} is not a time. Give seconds with a decimal point, as in 2.5, up to a year.")
    return round(seconds * 1000)
