"""Learns which tag is on which card, a tap each. Every tap is saved, so it can be stopped and taken up again."""

from companion.contract.events import Say
from companion.contract.game import Box
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid
from companion.contract.prompt import Choice, Icon, Prompt, Via, message
from companion.modes.mode import Go, GoHome, GoSetUp, MenuMode, Tags
from companion.referee.console import Offer

USED = Say(Prompt(message("enrol.used"), (Icon.WARNING, message("enrol.used-text"))))
CHANGEABLE = Say(Prompt(message("enrol.changeable"), (Icon.WARNING, message("enrol.changeable-text"))))


class Enrol(MenuMode):
    def __init__(self, box: Box, tags: Tags) -> None:
        super().__init__()
        self._box, self._tags = box, tags
        self._faces = tags.faces(box)

    def offer(self) -> Offer:
        back = Choice("back", message("key.back"), Via.BACK)
        done, total = self._done(), len(self._faces)
        if done == total:
            ready = Prompt(message("enrol.done"), (Icon.TICK, message("enrol.done-text", total=total)), bright=True)
            return Offer(ready, [Choice("play", message("key.new-game")), back])
        face = self._faces[done]
        title = message("enrol.title", number=done + 1, total=total)
        return Offer(Prompt(title, (*face.pictures, face.name)), [back])

    def chose(self, choice: str, effects: Effects) -> Go | None:
        if choice == "play":
            return GoSetUp(self._box)
        if not self._done():
            return GoHome()
        self._tags.set(self._box, self._faces[self._done() - 1].card, None, effects)
        return None

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self._done() == len(self._faces):
            return super().tapped(uid, effects)
        if complaint := unfit(uid, self._tags):
            return complaint
        self._tags.set(self._box, self._faces[self._done()].card, uid, effects)
        effects.sounds.append(Sound.TICK)
        return None

    def _done(self) -> int:
        untagged = self._tags.untagged(self._box)
        return self._faces.index(untagged[0]) if untagged else len(self._faces)


def unfit(uid: Uid, tags: Tags) -> Say | None:
    """Why this tag cannot go on a card, if it cannot."""
    if tags.is_used(uid):
        return USED
    return CHANGEABLE if _is_changeable(uid) else None


def _is_changeable(uid: Uid) -> bool:
    """ISO 14443-3 keeps four-byte UIDs that begin with 08 for those made up anew at each read, as a phone's is."""
    return len(uid) == 8 and uid.startswith("08")
