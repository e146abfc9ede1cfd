"""The teacher's page as JSON, all of it plain text: the kiosk's state, and the results by group."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from math import ceil

from companion.contract.classroom import LONGEST_LABEL, LONGEST_MINUTES, Day, GroupResult
from companion.contract.drawing import SEAT_COLOURS
from companion.contract.prompt import message, seat_name
from companion.contract.teacher import Health, Reader, Stage, TeacherView
from companion.engine.box import Box, by_game
from companion.packs.languages import languages
from companion.screens.words import Words
from companion.web.pages import Json
from companion.web.teacher.client import word

COLUMNS = ("number", "winners", "points", "ending", "game", "players", "turns", "minutes")
SEATS = range(1, len(SEAT_COLOURS) + 1)


def state_json(view: TeacherView, now_ms: int, words: Words) -> Json:
    """Return how the lesson, the game and the readers stand."""
    say, left_ms = words.say, view.left_ms(now_ms)
    faults = [_fault_text(reader, words) for reader in view.readers if reader.health is not Health.WELL]
    return {
        "language": words.language,
        "stage": view.stage,
        "headline": say(
            word(f"stage.{'dealing' if view.stage is Stage.PLAYING and not view.has_begun else view.stage}")
        ),
        "hasBegun": view.has_begun,
        "isLastRound": view.current is not None and view.current.time_up,
        "group": view.current.group if view.current else "",
        "left": say(word("left", minutes=ceil(left_ms / 60_000))) if left_ms else "",
        "lost": say(word("missing", cards=", ".join(map(say, view.lost)))) if view.lost else "",
        "readers": say(word("reader.count", well=len(view.readers) - len(faults), all=len(view.readers))),
        "faults": faults,
        "hasCard": view.has_card,
        "lesson": vars(view.lesson),
        "longest": {"minutes": LONGEST_MINUTES, "group": LONGEST_LABEL},
        "languages": languages(),
        "boxes": [{"id": box.box, "name": " · ".join({say(box.game): 0, say(box.name): 0})} for box in view.boxes],
        # The page asks for the results when this changes. A phone in a pocket may have slept through whole games.
        "results": [vars(view.day), view.latest and vars(view.latest)],
    }


def _fault_text(reader: Reader, words: Words) -> str:
    where = word("reader.pad")
    if reader.hub is not None:
        where = word("reader.wired", place=reader.place, hub=reader.hub, port=reader.port or 0)
    return words.say(word(f"reader.{reader.health}", reader=where))


class ResultsReport:
    """Puts results into words, for the page and for a spreadsheet."""

    def __init__(self, boxes: Iterable[Box], words: Words) -> None:
        self._say, self._knows = words.say, words.knows
        self._titles = {game: words.say(box.game.info.name) for game, box in by_game(boxes).items()}

    def table(self, days: Sequence[Day], day: int, results: Iterable[GroupResult]) -> Json:
        """Return one day's results by group, with the list of days."""
        groups: dict[str, list[Json]] = {}
        for result in _spelt_alike(results):
            row = {"number": result.number, "group": result.group, "cells": self._row(result)}
            row["playedAs"] = self._played_as(result) and self._say(word("played-as", group=self._played_as(result)))
            groups.setdefault(result.group, []).append(row)
        return {
            "day": day,
            "days": [{"id": each.number, "name": self._day(each)} for each in reversed(days)],
            "columns": self._headings(COLUMNS),
            "groups": [{"name": name or self._say(word("no-group")), "rows": rows} for name, rows in groups.items()],
        }

    def csv_rows(self, days: Sequence[Day], results: Iterable[GroupResult]) -> list[list[str]]:
        """Return the headings and the results, for a spreadsheet."""
        by_number = {day.number: day for day in days}
        rows = [self._headings(("day", "date", "group", *COLUMNS, "played-as"))]
        for result in sorted(
            _spelt_alike(results), key=lambda result: (result.day, result.group.casefold(), result.number)
        ):
            date = result.date_in(by_number.get(result.day, Day()))
            rows.append([str(result.day), date, result.group, *self._row(result), self._played_as(result)])
        return rows

    def _headings(self, columns: Iterable[str]) -> list[str]:
        return [self._say(word(f"column.{column}")) for column in columns]

    def _day(self, day: Day) -> str:
        date = self._say(word("day-begun", date=day.date)) if day.undated else day.date
        return " · ".join(filter(None, [self._say(word("day", number=day.number)), date]))

    def _played_as(self, result: GroupResult) -> str:
        """Return the group that a corrected result was played under, or nothing if it was never corrected."""
        return "" if result.played_as is None else result.played_as or self._say(word("no-group"))

    def _row(self, result: GroupResult) -> list[str]:
        say = self._say
        return [
            str(result.number),
            ", ".join(say(seat_name(seat)) for seat in SEATS if seat in result.earned_wins),
            self._by_seat(result.points),
            ". ".join(filter(None, [say(word(f"ending.{result.ending}")), self._tie_break(result)])),
            self._titles.get(result.game, result.game),
            str(result.players),
            str(result.turns),
            str(round(result.played_ms / 60_000)),
        ]

    def _by_seat(self, counts: Sequence[int | None]) -> str:
        by_seat = zip(SEATS, counts, strict=False)
        return ", ".join(f"{self._say(seat_name(seat))} {count}" for seat, count in by_seat if count is not None)

    def _tie_break(self, result: GroupResult) -> str:
        """Return what decided a game, if a seat with most points did not win. An older result lacks the counts."""
        if not result.tied_on_points:
            return ""
        rule = f"{result.game}.tie-break"
        said = self._say(message(rule) if self._knows(rule) else word("tie-break"))
        return f"{said} ({self._by_seat(result.tie_break)})" if result.tie_break else said


def _spelt_alike(results: Iterable[GroupResult]) -> list[GroupResult]:
    """Give groups that differ only in capitals the spelling that came first."""
    spellings: dict[str, str] = {}
    return [replace(each, group=spellings.setdefault(each.group.casefold(), each.group)) for each in results]
