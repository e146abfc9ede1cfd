"""What a kiosk keeps between games, and every change to it."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

from companion.contract.classroom import LONGEST_LABEL, LONGEST_MINUTES, Classroom, Day, Result
from companion.contract.journal import Effects
from companion.contract.language import Language
from companion.contract.names import Card, Uid
from companion.contract.teacher import SetLesson
from companion.engine.box import Box
from companion.modes.boxes import Boxes
from companion.modes.kiosk.clock import Clock


@dataclass
class Undated:
    """A result of this day that was begun since the power came on, with no date. A clock may yet give it one."""

    result: Result  # as it is stored now
    began_ms: int
    last_date: str  # of the day's result before it, if that is known


class ClassroomState:
    def __init__(self, now: Classroom, boxes: Boxes, language: Language, languages: Sequence[Language]) -> None:
        self.now, self.languages = now, languages
        self._boxes, self._own_language = boxes, language
        self._clock, self._now_ms = Clock(), 0
        self._undated: dict[int, Undated] = {}  # by number

    @property
    def language(self) -> Language:
        return self.now.lesson.language if self.now.lesson.language in self.languages else self._own_language

    @property
    def card(self) -> Uid | None:
        """A tag that has since been stuck on a game's card is in children's hands, and unlocks nothing."""
        uid = self.now.card.uid
        return None if uid is None or self._boxes.tags.is_used(uid) else uid

    @property
    def needs_pin_set(self) -> bool:
        """Whether there are results to guard, and neither a card nor a PIN to tell the teacher from a pupil."""
        return self.card is None and not self.now.pin.hashed and self.now.latest is not None

    @property
    def has_results_today(self) -> bool:
        return self.now.latest is not None and self.now.latest.day == self.now.day.number

    def playable(self) -> list[Box]:
        return self._boxes.playable()

    def box(self) -> Box | None:
        """The one that children play with."""
        return max(self.playable(), key=lambda box: box.play_id == self.now.lesson.box, default=None)

    def keep(self, effects: Effects, **parts: Any) -> None:
        """By the fields of `Classroom`. What is unchanged is not written."""
        effects.writes += [part for name, part in parts.items() if part != getattr(self.now, name)]
        self.now = replace(self.now, **parts)
        if self.now.latest:
            self._remember(self.now.latest)

    def set_lesson(self, command: SetLesson, effects: Effects) -> bool:
        fit = (
            command.minutes is None or (type(command.minutes) is int and 0 <= command.minutes <= LONGEST_MINUTES),
            command.language in (None, "", *self.languages),
            isinstance(command.speech, bool | None),
            command.box in (None, "", *(box.play_id for box in self.playable())),
            command.group is None or _is_label(command.group),
        )
        if all(fit):
            changes = {name: value for name, value in vars(command).items() if value is not None}
            self.keep(effects, lesson=replace(self.now.lesson, **changes))
        return all(fit)

    def set_group(self, result: Result, group: str, effects: Effects) -> bool:
        """Correct a result's group. Return whether the result and the label will do."""
        latest = self.now.latest
        if latest is None or result.number > latest.number or not _is_label(group):
            return False
        if result.number == latest.number:  # it may have moved on since the page read it
            result = latest
        self._rewrite(_regrouped(result, group), effects)
        return True

    def read_clock(self, local_time: str, now_ms: int, effects: Effects) -> None:
        """Follow the time, with a clock's reading if there is one, and date whatever that makes certain."""
        self._clock.set(local_time, now_ms)
        self._now_ms = now_ms
        if not self.has_results_today:
            self.keep(effects, day=Day(self.now.day.number, self._today))
        elif certain := [each for each in self._undated.values() if self._clock.date_at(each.began_ms)]:
            self._date(certain, effects)

    def begin_day(self, effects: Effects, with_game: bool = False) -> None:
        """Begin a new day. `with_game` moves the latest result to it, for a game that is still being played."""
        day, moved = self.now.day, self.now.latest if with_game else None
        if moved and self.has_results_today and moved.date_in(day) != day.date:
            self.keep(effects, day=replace(day, undated=max(0, day.undated - 1)))
        is_used = self.has_results_today and not (moved and moved.first_of_day)
        self.keep(effects, day=Day(day.number + is_used, self._today))
        self._undated.clear()
        if moved:
            moved = replace(moved, day=self.now.day.number, first_of_day=True, date=self._today)
            self.keep(effects, latest=moved)
            self._await_date(moved, "")

    def new_result(self, box: Box, players: int, effects: Effects) -> Result:
        latest, today = self.now.latest, self._today
        last_date = latest.date_in(self.now.day) if latest and self.has_results_today else ""
        if today and last_date not in ("", today):
            self.begin_day(effects)
        day, group = self.now.day, self.now.lesson.group
        if day.date not in ("", today):
            self.keep(effects, day=replace(day, undated=day.undated + 1))
        result = Result(latest.number + 1 if latest else 1, day.number, group, box.game.info.id, box.id, players)
        result = replace(result, first_of_day=not self.has_results_today, date=today)
        self._await_date(result, last_date)
        return result

    @property
    def _today(self) -> str:
        return self._clock.date_at(self._now_ms)

    def _await_date(self, result: Result, last_date: str) -> None:
        if result.date:
            self._undated.clear()
        else:
            self._undated[result.number] = Undated(result, self._now_ms, last_date)

    def _date(self, certain: Sequence[Undated], effects: Effects) -> None:
        """Date the latest results. They become a new day only if the one before them is known to be of another."""
        day, first = self.now.day, certain[0]
        date = self._clock.date_at(first.began_ms)
        is_new_day = first.last_date not in ("", date)
        if is_new_day or day.date == date:
            self.keep(effects, day=replace(day, undated=max(0, day.undated - len(certain))))
        if begins_day := is_new_day or first.result.first_of_day:
            self.keep(effects, day=Day(day.number + is_new_day, date))
        for each in certain:
            number, is_first = self.now.day.number, begins_day and each is first
            self._rewrite(replace(each.result, date=date, day=number, first_of_day=is_first), effects)
        self._undated.clear()

    def _rewrite(self, result: Result, effects: Effects) -> None:
        if self.now.latest and result.number == self.now.latest.number:
            self.keep(effects, latest=result)
        else:
            effects.writes.append(result)
            self._remember(result)

    def _remember(self, result: Result) -> None:
        if result.number in self._undated:
            self._undated[result.number].result = result

    def found(self, box: Box, card: Card, effects: Effects) -> None:
        lost = self.now.lost
        missing = lost.of(box.id)
        if card in missing:
            self.keep(effects, lost=lost.with_only(box.id, (other for other in missing if other != card)))


def _regrouped(result: Result, group: str) -> Result:
    """Keep the first group beside the new one, so that no correction hides whose result it was."""
    first = result.group if result.played_as is None else result.played_as
    return replace(result, group=group, played_as=None if first == group else first)


def _is_label(text: object) -> bool:
    """Any script will do, but no control character, nor half of a surrogate pair."""
    return (
        isinstance(text, str) and len(text) <= LONGEST_LABEL and not re.search("[\0-\x1f\x7f-\x9f\ud800-\udfff]", text)
    )
