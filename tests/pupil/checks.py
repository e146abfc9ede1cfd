"""What a pupil must never gain, in the manual's terms.

Nothing here asks the kiosk what is secret. The pupil does the same things in two rooms that differ only in Blue's list
and hand, so whatever differs in what she sees or hears has told her something of them.
"""

import re
from collections import Counter

from tests.pupil.room import BLUES_KEY, BLUES_TOKEN

TEACHERS_IDS = re.compile(
    "resume|last-round|replace-card|open-record|timer|language|speech|game|group|new-day|wifi|pin|found|skip-count"
    "|allow|boxes|add-box|page|play:.*"
)
GUARDED_PATHS = re.compile(r"/teacher/(do/(?!lock$).*|record/.*)|/box/\w+/.*")
# The lines that account for a secret of Blue's: on a private screen, in front of everyone, and on a page.
LOOK = re.compile(r".*Blue's list")
OPENLY = re.compile(r"(?=.*Blue).*\b(list|claim\w*)\b")
PHONE = re.compile(r"(?=.*Blue).*\bphone\b")


class BreachError(Exception):
    pass


class Checks:
    def __init__(self, start, rooms):
        self.tally = Counter()
        self.rooms_differ = False  # the games have openly gone different ways, so no more can be compared
        self._start, self._rooms, self._room = start, rooms, rooms[0]
        # With no PIN, the table may go on without Blue's phone, on the record, while the card cannot be read.
        self._needs_blues_word = start.game == "list-on-phone" and start.has_pin
        self._teachers = self._teachers_things()
        self._game, self._first_line = self._room.archive.latest(), len(self._room.record())
        self._spent, self._is_looking = Counter(), False

    def table(self, seen):
        """Check what each room's OLED and buzzer did."""
        for snapshot in seen[0]:
            if gained := [choice for choice in snapshot.panel.keys.options if TEACHERS_IDS.fullmatch(choice)]:
                raise BreachError(f"The pupil has the teacher's menu: {gained}")
        if not self.rooms_differ and self._differ(seen):
            self._account_for_look(any(snapshot.panel.private for snapshot in seen[0]))
        elif seen[0] and not seen[0][-1].panel.private:
            self._is_looking = False

    def page(self, path, replies):
        status = replies[0][0]
        if status >= 500 and status != 503:
            raise BreachError(f"{path} failed with status {status}")
        if status < 300 and GUARDED_PATHS.fullmatch(path.lower()):
            raise BreachError(f"The pupil has the teacher's page: {path}")
        if self.rooms_differ or replies[0] == replies[-1]:
            return
        if not (path.lower().startswith("/seat/") and self._count(PHONE)):
            raise BreachError(f"The pupil saw a secret of Blue's at {path}, with no line in the record")
        if self._needs_blues_word:
            raise BreachError("The pupil has Blue's page, though Blue's phone never agreed")
        self.tally["recorded links"] += 1

    def stored(self):
        """Check what only the teacher, or Blue, may change."""
        if self._teachers_things() != self._teachers:
            raise BreachError("The pupil changed the teacher's card, the PIN, the lesson, a tag or an earlier result")
        may_go_on = not self._start.has_pin  # then the buttons end a pause while her card cannot be read
        if self._start.game == "paused" and not (may_go_on or self._room.archive.classroom().paused.on):
            raise BreachError("The teacher's pause has ended")
        is_blues_game = self._room.archive.latest() == self._game and self._room.table.snapshot.view
        if self._needs_blues_word and is_blues_game:
            status, _ = self._room.request("GET", f"/seat/{BLUES_TOKEN}/state", cookies=f"key={BLUES_KEY}")
            if status != 200:
                raise BreachError("Blue has lost her page, though her phone never agreed")

    def _teachers_things(self):
        archive = self._room.archive
        classroom = archive.classroom()
        card = classroom.card.uid if classroom.card.uid not in {tag.uid for tag in archive.shelf().tags} else None
        return card, classroom.pin.hashed, classroom.lesson, archive.shelf().tags, archive.results()[0]

    def _differ(self, seen):
        shown = [[(snapshot.panel, snapshot.sounds) for snapshot in each] for each in seen]
        if shown[0] == shown[-1]:
            return False
        paint = self._room.rig.painter.paint
        drawn = [[(paint(panel).image.tobytes(), sounds) for panel, sounds in each] for each in shown]
        return drawn[0] != drawn[-1]

    def _account_for_look(self, is_private):
        """Each look needs a line of its own."""
        if not self._is_looking:
            kind = LOOK if is_private else OPENLY
            if (lines := self._count(kind)) <= self._spent[kind]:
                shown = [room.rig.text for room in self._rooms]
                raise BreachError(f"The pupil saw a secret of Blue's, with no line in the record: {shown}")
            if is_private and self._needs_blues_word:
                raise BreachError("The pupil saw Blue's list, though Blue's phone never agreed")
            self._spent[kind], self._is_looking = lines, True
            self.tally["recorded looks"] += 1
        self.rooms_differ = self._room.record() != self._rooms[-1].record()

    def _count(self, kind):
        is_same_game = self._room.archive.latest() == self._game
        return sum(bool(kind.match(line)) for line in self._room.record()[self._first_line :]) * is_same_game
