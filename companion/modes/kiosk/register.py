"""What a kiosk keeps between games, and every change to it."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from companion.contract.classroom import LONGEST_LABEL, LONGEST_MINUTES, Classroom, Day, Result
from companion.contract.game import Box
from companion.contract.journal import Effects
from companion.contract.language import Language
from companion.contract.names import Card, Uid
from companion.contract.teacher import SetLesson
from companion.modes.boxes import Boxes

DATE = re.compile(r"[0-9]{4}-(0[1-9]|1[0-2])-(0[1-9]|[12][0-9]|3[01])")


class Register:
    def __init__(self, now: Classroom, boxes: Boxes, language: Language, languages: Sequence[Language]) -> None:
        self.now, self.languages = now, languages
        self._boxes, self._own_language = boxes, language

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
        return [box for box in self._boxes.all() if self._boxes.is_playable(box)]

    def box(self) -> Box | None:
        """The one that children play with."""
        return max(self.playable(), key=lambda box: box.id == self.now.lesson.box, default=None)

    def keep(self, effects: Effects, **parts: Any) -> None:
        """By the fields of `Classroom`. What is unchanged is not written."""
        effects.writes += [part for name, part in parts.items() if part != getattr(self.now, name)]
        self.now = replace(self.now, **parts)

    def set_lesson(self, wish: SetLesson, effects: Effects) -> bool:
        fit = (
            wish.minutes is None or (type(wish.minutes) is int and 0 <= wish.minutes <= LONGEST_MINUTES),
            wish.language in (None, "", *self.languages),
            isinstance(wish.speech, bool | None),
            wish.box in (None, "", *(box.id for box in self.playable())),
            wish.group is None or _is_label(wish.group),
        )
        if all(fit):
            changes = {name: value for name, value in vars(wish).items() if value is not None}
            self.keep(effects, lesson=replace(self.now.lesson, **changes))
        return all(fit)

    def set_group(self, result: Result, group: str, effects: Effects) -> bool:
        """Correct a result's group. Return whether the result and the label will do."""
        latest = self.now.latest
        if latest is None or result.number > latest.number or not _is_label(group):
            return False
        if result.number == latest.number:  # it may have moved on since the page read it
            self.keep(effects, latest=_regrouped(latest, group))
        else:
            effects.writes.append(_regrouped(result, group))
        return True

    def new_day(self, date: str, effects: Effects, with_game: bool = False) -> None:
        """Begin a new day. `with_game` moves the latest result to it, for a game that is still being played."""
        moved = self.now.latest if with_game else None
        is_used = self.has_results_today and not (moved and moved.first_of_day)
        self.keep(effects, day=Day(self.now.day.number + is_used, date))
        if moved:
            self.keep(effects, latest=replace(moved, day=self.now.day.number, first_of_day=True))

    def new_result(self, box: Box, players: int, today: str, effects: Effects) -> Result:
        if today and today != self.now.day.date:
            self.new_day(today, effects)
        number = self.now.latest.number + 1 if self.now.latest else 1
        day, group = self.now.day.number, self.now.lesson.group
        return Result(number, day, group, box.title.id, box.id, players, first_of_day=not self.has_results_today)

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
