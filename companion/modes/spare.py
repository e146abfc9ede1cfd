"""Puts a spare tag in the place of a card that is lost or dead, in the middle of a game."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.contract.events import Say
from companion.contract.game import Face, Scene
from companion.contract.journal import Effects, Replaced
from companion.contract.names import PAD, Card, Sound, Uid
from companion.contract.prompt import Choice, Icon, Map, Prompt, Screen, Via, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.engine.referee.menu import missing
from companion.modes.enrolment.learning import USED
from companion.modes.mode import CHANGEABLE, MenuMode, Tags
from companion.modes.random_uids import is_changeable

TAP_THE_SPARE = Prompt(message("spare.tap"), (Icon.TAP, message("spare.tap-text")))
NONE_MISSING = Prompt(message("spare.none"), (Icon.CARD, message("spare.none-text")))
ALONE = Prompt(message("spare.alone"), (Icon.CARD, message("spare.alone-text")))
WHICH = message("spare.which")
BACK = Choice("back", message("key.back"), Via.BACK)


class Spare(MenuMode):
    def __init__(self, box: Box, tags: Tags, scene: Scene) -> None:
        super().__init__()
        self.done = False
        self._box, self._tags = box, tags
        self._chosen: Card | None = None
        faces = tags.faces(box)
        self._in_piles = self._hushing = any(face.pile for face in faces)
        if self._in_piles:
            self._cards = dict(_by_pile(faces, box, tags))
        else:  # picking by name on a tray would have the fix that follows point at where that card lies
            self._cards = dict(_by_name(faces) if scene.wired == {PAD} else _by_place(scene))

    def screen(self) -> Screen:
        """Which of several like cards has failed is the secret of whoever holds it."""
        return replace(super().screen(), private=self._in_piles and not self._hushing)

    def offer(self) -> Offer:
        if self._hushing:
            return Offer(ALONE, [Choice("ready", message("key.next")), BACK])
        if self._chosen:
            return Offer(TAP_THE_SPARE, [BACK])
        cards = [Choice(key, message("key.next"), shows=shows, default=True) for key, (_, shows) in self._cards.items()]
        return Offer(NONE_MISSING, [*cards, BACK])

    def chose(self, choice: str, effects: Effects) -> None:
        if choice == BACK.id:
            self.done = True
        elif self._hushing:
            self._hushing = False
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


def _by_name(faces: Sequence[Face]) -> Iterator[tuple[str, tuple[Card, Prompt]]]:
    for face in faces:
        yield face.card, (face.card, Prompt(WHICH, (*face.pictures, face.name)))


def _by_pile(faces: Sequence[Face], box: Box, tags: Tags) -> Iterator[tuple[str, tuple[Card, Prompt]]]:
    """Nobody can tell which copy is lost, so the spare is one more."""
    for name, face in {face.pile or face.card: face for face in faces}.items():
        card = f"{name}-{tags.copies(box, name) + 1}" if face.pile else face.card
        yield name, (card, Prompt(WHICH, (*face.pictures, face.name)))


def _by_place(scene: Scene) -> Iterator[tuple[str, tuple[Card, Prompt]]]:
    """The cards that no reader sees, each known by where it belongs."""
    unseen = [(fix.home or fix.zone.name, fix.card, fix.targets) for fix in missing(scene.fixes)]
    unseen += sorted((home, card, (home,)) for card, home in scene.homes.items() if home not in scene.sensed)
    for name, card, places in unseen:
        yield name, (card, Prompt(WHICH, (Map(places), message("spare.missing"))))
