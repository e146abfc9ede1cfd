"""Turns the problems of a pack or a tag list into lines to read."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace

from companion.contract.pack import Problem

MOST_NAMED = 10
QUOTED = re.compile(r"""(?<!\w)('.*?'|".*?")(?!\w)""")


def report_lines(problems: Iterable[Problem]) -> list[str]:
    """Return a line for each mistake, then one for each set of warnings that differ only in values and numbers."""
    lines: list[str] = []
    alike: dict[tuple[str, str], list[Problem]] = {}
    for problem in problems:
        if problem.warning:
            wording = re.sub(r"\d+", "", QUOTED.sub("", problem.text)) if problem.row else problem.text
            alike.setdefault((problem.file if problem.row else "", wording), []).append(problem)
        else:
            lines.append(str(problem))
    return lines + [_one_line(warnings) for warnings in alike.values()]


def _one_line(warnings: Sequence[Problem]) -> str:
    first, *others = warnings
    if first.row is None:
        return str(replace(first, file=_listed([warning.file for warning in warnings])))
    return f"{first} The same goes for {_listed(list(map(_subject, others)))}." if others else str(first)


def _subject(warning: Problem) -> str:
    value = QUOTED.search(warning.text)
    return f"{value[0]} (row {warning.row})" if value else f"row {warning.row}"


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - MOST_NAMED} more" if len(names) > MOST_NAMED else ""
    return ", ".join(names[:MOST_NAMED]) + more
