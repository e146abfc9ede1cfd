"""The base class of the enrolment modes."""

from abc import abstractmethod

from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Card, Sound, Uid
from companion.contract.owner import STOP
from companion.contract.prompt import Choice, Icon, Prompt, Via, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, name_of
from companion.modes.mode import BACK, CHOOSE, Go, GoHome, MenuMode
from companion.modes.random_uids import CHANGEABLE, is_changeable

USED = Say(Prompt(message("enrol.used"), (Icon.WARNING, message("enrol.used-text"))))
NEXT = Choice("next", message("key.next"), default=True)
PAUSE = Choice(STOP, CHOOSE, shows=Prompt(message("enrol.pause"), (Icon.TICK, message("enrol.pause-text"))))
# Where nothing else is on offer, a stray press of `ok` would take it.
PAUSE_IF_SURE = Choice(STOP, message("key.stop"), confirm=Prompt(message("enrol.pause-ask"), (Icon.TAP,)))
MOVE = Choice("move", message("key.move-it"), confirm=Prompt(message("enrol.move-ask"), (Icon.WARNING,)))
KEEP = Choice("keep", message("key.keep"), Via.BACK)
FORGET = Choice("forget", message("key.forget-it"))
LEAVE = Choice(STOP, message("key.stop"), Via.BACK)  # so that pressing `back` again and again only leaves


class EnrolmentMode(MenuMode):
    """A mode that edits one box. This class handles stopping, going back, and a tag that is in use or unusable."""

    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__()
        self._boxes, self._tags, self._box_id = boxes, boxes.tags, box.id
        self._clash: Uid | None = None  # a tag that is on another card, while the owner is asked whether to move it
        self._tapped: set[Uid] = set()  # since this mode began. Only these are taken back with no question
        self._forgetting: Card | None = None  # while the owner is asked whether to forget its tag

    @property
    def box(self) -> Box:
        """The box as it is now, since its owner may be naming it on the page meanwhile."""
        return self._boxes[self._box_id]

    @abstractmethod
    def _step(self) -> Offer:
        """Return the screen of the current step."""

    @abstractmethod
    def _take(self, choice: str, effects: Effects) -> Go | None:
        """Carry out one of that step's choices."""

    @abstractmethod
    def _wants_a_tag(self) -> bool: ...

    @abstractmethod
    def _learn(self, uid: Uid, effects: Effects) -> None:
        """Put a free tag on the card that is being asked for."""

    def _is_repeat(self, card: Card) -> bool:
        """Return whether this card was tapped a moment ago, so that tapping it again is only a slip."""
        return False

    def _back_forgets(self) -> Card | None:
        """Return the card whose tag `back` would forget now, if any."""
        return None

    def offer(self) -> Offer:
        if self._forgetting:
            face = self._boxes.face(self.box, self._forgetting)
            where = message("enrol.in-this", card=face.name) if face else Icon.WARNING
            return Offer(Prompt(message("enrol.forget-ask"), (where,)), [FORGET, LEAVE])
        return Offer(self._whereabouts(self._clash), [MOVE, KEEP]) if self._clash else self._step()

    def chose(self, choice: str, effects: Effects) -> Go | None:
        uid, self._clash, self._forgetting = self._clash, None, None
        if choice == STOP:
            return GoHome(self._box_id)
        if choice == BACK.id and (card := self._back_forgets()) and self._is_from_earlier(card):
            self._forgetting = card
            effects.sounds.append(Sound.ASK)
            return None
        if uid is None:
            return self._take(BACK.id if choice == FORGET.id else choice, effects)
        if choice == MOVE.id:
            known = self._boxes.identify(uid)
            self._tags.free(uid, bool(known and known.face.pile), effects)
            self._accept(uid, effects)
        return None

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        if self._clash or self._forgetting:
            self._clash = self._forgetting = None
            self.console.reset()
        if not self._wants_a_tag():
            return super().tapped(uid, effects)
        if (card := self._tags.card(self.box, uid)) and self._is_repeat(card):
            return USED
        if self._tags.is_used(uid):
            self._clash = uid
            self.console.reset()
            effects.sounds.append(Sound.ASK)
        elif is_changeable(uid):
            return CHANGEABLE
        else:
            self._accept(uid, effects)
        return None

    def _is_from_earlier(self, card: Card) -> bool:
        """Return whether the card got its tag before this mode began."""
        return any(its == card and uid not in self._tapped for uid, its in self._tags.cards(self.box).items())

    def _accept(self, uid: Uid, effects: Effects) -> None:
        self._tapped.add(uid)
        self._learn(uid, effects)
        self.console.reset()
        effects.sounds.append(Sound.TICK)

    def _picked(self) -> str | None:
        """Return the id of the choice that is showing."""
        return self.console.screen(self._step()).keys.picked

    def _whereabouts(self, uid: Uid) -> Prompt:
        """Return the screen that says which card a tag is already on."""
        known = self._boxes.identify(uid)
        if known is None:
            where = message("enrol.in-gone")
        elif known.box.id == self._box_id:
            where = message("enrol.in-this", card=known.face.name)
        else:
            where = message("enrol.in-other", card=known.face.name, game=known.box.kind.name, box=name_of(known.box))
        return Prompt(message("enrol.used"), (where,))
