"""Puts a spare tag in the place of a card that is lost or dead, in the middle of a game."""

from collections.abc import Sequence

from companion.contract.events import Say
from companion.contract.game import Box, Fix
from companion.contract.journal import Effects, Replaced
from companion.contract.names import Card, Sound, Uid
from companion.contract.prompt import Choice, Icon, Map, Prompt, Via, message
from companion.modes.enrol import unfit
from companion.modes.mode import MenuMode, Tags
from companion.referee.console import Offer

TAP_THE_SPARE = Prompt(message("spare.tap"), (Icon.TAP, message("spare.tap-text")))
BACK = Choice("back", message("key.back"), Via.BACK)


class Spare(MenuMode):
    def __init__(self, box: Box, tags: Tags, missing: Sequence[Fix]) -> None:
        """A card that a tray misses is offered by its place, so that nobody learns which it was."""
        super().__init__()
        self.done = False
        self._box, self._tags = box, tags
        self._chosen: Card | None = None
        which = message("spare.which")
        self._cards: dict[str, tuple[Card, Prompt]] = {}
        for fix in missing:
            shows = Prompt(which, (Map(fix.targets), message("spare.missing")))
            self._cards.setdefault(fix.home or fix.zone.name, (fix.card, shows))
        self._cards |= {face.card: (face.card, Prompt(which, (*face.pictures, face.name))) for face in tags.faces(box)}

    def offer(self) -> Offer:
        if self._chosen:
            return Offer(TAP_THE_SPARE, [BACK])
        cards = [Choice(key, message("key.next"), shows=shows, default=True) for key, (_, shows) in self._cards.items()]
        return Offer(TAP_THE_SPARE, [*cards, BACK])

    def chose(self, choice: str, effects: Effects) -> None:
        if choice == BACK.id:
            self.done = True
        else:
            self._chosen = self._cards[choice][0]

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self._chosen is None:
            return super().tapped(uid, effects)
        if complaint := unfit(uid, self._tags):
            return complaint
        self._tags.set(self._box, self._chosen, uid, effects)
        effects.writes.append(Replaced(self._chosen))
        effects.sounds.append(Sound.MATCH)
        self.done = True
        return None
