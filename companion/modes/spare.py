"""Puts a spare tag in the place of a card that is lost or dead, in the middle of a game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.contract.events import Say
from companion.contract.game import Scene
from companion.contract.journal import Effects, Replaced
from companion.contract.names import PAD, Card, Place, Sound, Uid
from companion.contract.prompt import Choice, Icon, Map, Prompt, Screen, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.engine.referee.menu import missing
from companion.modes.boxes import Tags, one_of_each
from companion.modes.enrolment.base import USED
from companion.modes.mode import BACK, Overlay
from companion.modes.random_uids import CHANGEABLE, is_changeable

TAP_THE_SPARE = Prompt(message("spare.tap"), (Icon.TAP, message("spare.tap-text")))
NONE_MISSING = Prompt(message("spare.none"), (Icon.CARD, message("spare.none-text")))
ALONE = Prompt(message("spare.alone"), (Icon.CARD, message("spare.alone-text")))
WHICH = message("spare.which")


class Spare(Overlay):
    """Asks which card is lost, and then for a tap of its spare."""

    def __init__(
        self, box: Box, tags: Tags, scene: Scene, unfound: Sequence[tuple[Card, tuple[Place, ...]]] = ()
    ) -> None:
        """Offer the box's cards or, after sorting, just those that were not found, each with where it belongs."""
        super().__init__()
        self._box, self._tags = box, tags
        self._chosen: Card | None = None
        self._in_piles = self._asking_privacy = any(face.pile for face in tags.faces(box))
        # On a tray, picking a single card by name would have the fix that follows point at where that card lies.
        by_name = self._in_piles or (scene.wired == {PAD} and not unfound)
        self._cards = dict(_by_name(box, tags) if by_name else _by_place(scene, unfound))

    def screen(self) -> Screen:
        """Keep the screen private for a box of piles, where the failed card is the secret of whoever holds it."""
        return replace(super().screen(), private=self._in_piles and not self._asking_privacy)

    def offer(self) -> Offer:
        if self._asking_privacy:
            return Offer(ALONE, [Choice("ready", message("key.next")), BACK])
        if self._chosen:
            return Offer(TAP_THE_SPARE, [BACK])
        cards = [Choice(key, message("key.next"), shows=shows, default=True) for key, (_, shows) in self._cards.items()]
        return Offer(NONE_MISSING, [*cards, BACK])

    def chose(self, choice: str, effects: Effects) -> None:
        if choice == BACK.id:
            self.done = True
        elif self._asking_privacy:
            self._asking_privacy = False
        else:
            self._chosen = self._cards[choice][0]

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self._chosen is None:
            return super().tapped(uid, effects)
        if self._tags.is_used(uid):
            return USED  # to say where would tell what a face-down card is
        if is_changeable(uid):
            return CHANGEABLE
        self._tags.set(self._box, self._chosen, uid, effects)
        effects.writes.append(Replaced(self._chosen))
        effects.sounds.append(Sound.MATCH)
        self.done = True
        return None


def _by_name(box: Box, tags: Tags) -> Iterator[tuple[str, tuple[Card, Prompt]]]:
    """Yield each kind of card, shown by its name and picture."""
    for name, face in one_of_each(tags.faces(box)).items():
        yield name, (tags.next_card(box, face), Prompt(WHICH, (*face.pictures, face.name)))


def _by_place(
    scene: Scene, unfound: Sequence[tuple[Card, tuple[Place, ...]]]
) -> Iterator[tuple[str, tuple[Card, Prompt]]]:
    """Yield each card that no reader sees, shown by where it belongs."""
    unseen = [(fix.home or fix.zone.name, fix.card, fix.targets) for fix in missing(scene.fixes)]
    unseen += sorted((home, card, (home,)) for card, home in scene.homes.items() if home not in scene.sensed)
    for name, card, places in sorted((places[0], card, places) for card, places in unfound) or unseen:
        yield name, (card, Prompt(WHICH, (Map(places), message("spare.missing"))))
