"""Gives a new tag to a card that is lost or dead, between games."""

from companion.contract.events import Say
from companion.contract.game import Face
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid, pile_of
from companion.contract.owner import STOP
from companion.contract.prompt import Choice, Prompt, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, one_of_each
from companion.modes.enrolment.base import EnrolmentMode
from companion.modes.mode import BACK, Go, GoHome

WHICH = message("spare.which")


class Replacing(EnrolmentMode):
    """Asks which card is lost, and then for a tap of its new tag."""

    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._chosen: str | None = None
        self._done = False

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        """Pick the tapped card in the list. So a lost card with no name is found from its mate, which is next to it."""
        if self._chosen is None and (card := self._tags.card(self.box, uid)):
            self.console.pick(card if card in self._faces() else pile_of(card))
            effects.sounds.append(Sound.TICK)
            return None
        return super().tapped(uid, effects)

    def _faces(self) -> dict[str, Face]:
        return one_of_each(self._boxes.faces(self.box))

    def _step(self) -> Offer:
        if self._chosen is None:
            cards = [
                Choice(key, message("key.next"), shows=Prompt(WHICH, (*face.pictures, face.name)), default=True)
                for key, face in self._faces().items()
            ]
            return Offer(Prompt(WHICH), [*cards, BACK])
        face = self._faces()[self._chosen]
        if self._done:
            done = Prompt(message("spare.done"), (*face.pictures, face.name), bright=True)
            return Offer(done, [Choice(STOP, message("key.done")), BACK])
        return Offer(Prompt(message("spare.tap"), (*face.pictures, face.name)), [BACK])

    def _take(self, choice: str, effects: Effects) -> Go | None:
        if choice == BACK.id and self._chosen is None:
            return GoHome(self.box.id)
        self._chosen, self._done = None if choice == BACK.id else choice, False
        return None

    def _wants_a_tag(self) -> bool:
        return self._chosen is not None and not self._done

    def _learn(self, uid: Uid, effects: Effects) -> None:
        face = self._faces()[self._chosen or ""]
        self._tags.set(self.box, self._tags.next_card(self.box, face), uid, effects)
        self._done = True
