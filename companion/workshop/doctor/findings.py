"""What a check found, and how it is printed."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import asdict, dataclass
from enum import StrEnum
from itertools import groupby
from typing import Any

from companion.contract.errors import CompanionError
from companion.devices.diagnosis import one_line

FORMAT = 1
ID_WIDTH = 18


class Status(StrEnum):
    OK = "ok"
    WARN = "warn"  # a game can be played
    FAIL = "fail"
    UNCHECKED = "unchecked"


@dataclass(frozen=True)
class Finding:
    id: str  # public
    status: Status
    detail: str  # for a failure, its cause
    remedy: str = ""
    needed: bool = True  # False for a part that the settings leave unused


def passed(check: str, detail: str) -> Finding:
    return Finding(check, Status.OK, detail)


def warned(check: str, cause: str, remedy: str) -> Finding:
    return Finding(check, Status.WARN, cause, remedy)


def failed(check: str, cause: str, remedy: str) -> Finding:
    return Finding(check, Status.FAIL, cause, remedy)


def unchecked(check: str, why: str, remedy: str = "") -> Finding:
    return Finding(check, Status.UNCHECKED, why, remedy)


def unused(check: str, why: str) -> Finding:
    return Finding(check, Status.UNCHECKED, why, needed=False)


def from_error(check: str, error: CompanionError | str) -> Finding:
    """Return a failure made from an error, whose first sentence is the cause and whose rest is the remedy.

    An error of several lines has a mistake in each, and is kept whole.
    """
    text = str(error)
    cause, _, remedy = text.partition(". ")
    if "\n" in text or not remedy:
        return failed(check, text, "Put that right, and run `companion doctor` again.")
    return failed(check, f"{cause}.", remedy)


def run_check(check: str, find: Callable[[], Iterable[Finding]]) -> list[Finding]:
    """Return a check's findings. An exception becomes one more finding, so that it stops no other check."""
    findings: list[Finding] = []
    try:
        for finding in find():
            findings.append(finding)
    except CompanionError as error:
        findings.append(from_error(check, error))
    except BrokenPipeError:
        raise
    except Exception as error:
        cause = f"The check itself broke ({type(error).__name__}: {one_line(error)})."
        findings = [finding for finding in findings if finding.id != check]
        findings.append(failed(check, cause, "Reboot and try again. If it stays so, report it."))
    return findings


def verdict(findings: Iterable[Finding]) -> Status:
    """Return FAIL if anything failed, else UNCHECKED if anything that is needed was not checked, else OK."""
    statuses = {finding.status for finding in findings if finding.needed}
    return next((status for status in (Status.FAIL, Status.UNCHECKED) if status in statuses), Status.OK)


def as_json(findings: Sequence[Finding], build: str) -> dict[str, Any]:
    status, checks = verdict(findings), list(map(asdict, findings))
    return {"format": FORMAT, "ok": status is Status.OK, "status": status, "build": build, "checks": checks}


def as_lines(findings: Sequence[Finding]) -> Iterator[str]:
    """Yield the findings as text. Readers with the same harmless result share a line."""
    readers = [finding for finding in findings if finding.id.startswith("reader.") and finding.status in _QUIET]
    for finding in findings:
        if finding not in readers:
            yield from _lines(finding)
    for (status, detail), same in groupby(sorted(readers, key=_status_and_detail), _status_and_detail):
        first, *others = same
        yield from _lines(Finding(f"{1 + len(others)} readers", status, detail, first.remedy) if others else first)


def summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.status for finding in findings if finding.needed)
    return (
        f"{counts[Status.FAIL]} failed, {counts[Status.WARN]} warned of, "
        f"{counts[Status.UNCHECKED]} not checked, {counts[Status.OK]} sound."
    )


_QUIET = (Status.OK, Status.UNCHECKED)


def _status_and_detail(finding: Finding) -> tuple[Status, str]:
    return finding.status, finding.detail


def _lines(finding: Finding) -> Iterator[str]:
    status = finding.status.upper() if finding.status is Status.FAIL else finding.status
    head = f"{status:<10} {finding.id:<{ID_WIDTH}} "
    for number, line in enumerate([*finding.detail.splitlines(), *finding.remedy.splitlines()]):
        yield (" " * len(head) if number else head) + line
