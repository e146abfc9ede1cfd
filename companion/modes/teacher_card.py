"""Learns which tag is the teacher's card. It is tapped twice, so that neither a slip nor a changing UID is taken."""

from collections.abc import Callable

from companion.contract.classroom import TeacherCard
from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid
from companion.contract.prompt import Art, Choice, Icon, Prompt, Via, message
from companion.engine.referee.console import Offer
from companion.modes.mode import CHANGEABLE, Go, GoHome, MenuMode, Tags
from companion.modes.random_uids import is_changeable

TEACHER = Art("1F511")
TITLE = message("kiosk.card.title")
MENU_ITEM = Choice(
    "teacher-card", message("key.choose"), shows=Prompt(TITLE, (TEACHER, message("kiosk.card.menu-text")))
)
LATER = Choice("later", message("kiosk.card.later"), Via.BACK)
DONE = Choice("done", message("key.done"))
USED = Say(Prompt(message("kiosk.card.used"), (Icon.WARNING, message("kiosk.card.used-text"))))


class LearnCard(MenuMode):
    def __init__(self, tags: Tags, keep: Callable[[TeacherCard, Effects], None]) -> None:
        super().__init__()
        self._tags, self._keep = tags, keep
        self._first: Uid | None = None
        self.is_learnt = False

    def offer(self) -> Offer:
        if self.is_learnt:
            return Offer(Prompt(TITLE, (TEACHER, message("kiosk.card.done")), bright=True), [DONE])
        return Offer(
            Prompt(TITLE, (Icon.TAP, message("kiosk.card.again" if self._first else "kiosk.card.tap"))), [LATER]
        )

    def chose(self, choice: str, effects: Effects) -> Go:
        return GoHome()

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self.is_learnt:
            return super().tapped(uid, effects)
        if self._tags.is_used(uid):
            return USED
        if is_changeable(uid):
            return CHANGEABLE
        self._first, self.is_learnt = uid, uid == self._first
        effects.sounds.append(Sound.MATCH if self.is_learnt else Sound.TICK)
        if self.is_learnt:
            self._keep(TeacherCard(uid), effects)
        return None
