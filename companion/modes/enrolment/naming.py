"""Picks names for an own box's kinds of card from a list, while the box is learned or later."""

from collections.abc import Mapping

from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid, pile_of
from companion.contract.own_box import NO_NAME, CardKind, NameSuggestion
from companion.contract.prompt import Art, Choice, Icon, Message, Prompt, message, verbatim
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, editor_of
from companion.modes.enrolment.base import EnrolmentMode
from companion.modes.mode import BACK, UNKNOWN_TAG, Go, GoHome

UNNAMED, AS_TYPED = "unnamed", "as-typed"


def names_for(boxes: Boxes, box: Box, deck: str, kind: CardKind | None) -> dict[str, NameSuggestion]:
    """Return the names on offer, by choice id. Each is used once in a box, and only a new pile can be special."""
    others = [other for other in boxes.card_kinds(box) if other.deck == deck and not (kind and other.id == kind.id)]
    taken = {name for other in others for name in (other.id, other.name.casefold()) if name}

    def is_free(name: NameSuggestion) -> bool:
        return (kind is None and name.special not in taken) if name.special else name.name.casefold() not in taken

    free = list(filter(is_free, boxes.suggestions(box, deck)))
    present = NameSuggestion(kind.name, kind.picture, kind.note) if kind else NO_NAME
    typed = {} if present in (NO_NAME, *free) else {AS_TYPED: present}
    return {UNNAMED: NO_NAME, **typed, **{f"name:{suggestion.id}": suggestion for suggestion in free}}


def name_choices(title: Message, names: Mapping[str, NameSuggestion], kind: CardKind | None) -> list[Choice]:
    def choice(key: str, suggestion: NameSuggestion) -> Choice:
        picture = Art(suggestion.picture) if suggestion.picture else Icon.CARD
        shows = Prompt(title, (picture, verbatim(suggestion.name) if suggestion.name else message("name.none")))
        return Choice(key, message("key.next"), shows=shows, default=suggestion.name == (kind.name if kind else ""))

    return [choice(key, suggestion) for key, suggestion in names.items()]


def naming_offer(boxes: Boxes, box: Box, kind: CardKind, *more: Choice) -> Offer:
    """Return the screen that asks for one kind's name."""
    question = editor_of(box).question
    choices = name_choices(question, names_for(boxes, box, kind.deck, kind), kind)
    return Offer(Prompt(question, (Art(kind.art), verbatim(kind.shown))), [*choices, *more, BACK])


def take_name(boxes: Boxes, box: Box, kind: CardKind, choice: str | None, effects: Effects) -> None:
    """Give a kind the name that was chosen, if the choice is one."""
    if suggestion := names_for(boxes, box, kind.deck, kind).get(choice or ""):
        boxes.name_card_kind(box, kind.id, suggestion, effects)


class Naming(EnrolmentMode):
    """Names a finished box. A kind with no name is found by tapping one of its cards."""

    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._kind_id: str | None = None

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        card = self._tags.card(self.box, uid) or ""
        for kind in self._card_kinds().values():
            if card in dict(kind.cards) or (not kind.cards and pile_of(card) == kind.id):
                self._kind_id = kind.id
                self.console.reset()
                effects.sounds.append(Sound.TICK)
                return None
        return super().tapped(uid, effects) if card else UNKNOWN_TAG

    def _card_kinds(self) -> dict[str, CardKind]:
        return {kind.id: kind for kind in self._boxes.card_kinds(self.box) if not kind.special}

    def _step(self) -> Offer:
        if self._kind_id:
            return naming_offer(self._boxes, self.box, self._card_kinds()[self._kind_id])
        title = message("name.which")
        kinds = [
            Choice(f"lot:{kind.id}", message("key.name"), shows=Prompt(title, (Art(kind.art), verbatim(kind.shown))))
            for kind in self._card_kinds().values()
        ]
        return Offer(Prompt(title, (Icon.TAP, message("name.which-text"))), [*kinds, BACK])

    def _take(self, choice: str, effects: Effects) -> Go | None:
        kind_id, self._kind_id = self._kind_id, None
        if kind_id:
            take_name(self._boxes, self.box, self._card_kinds()[kind_id], choice, effects)
            self.console.pick(f"lot:{kind_id}")
        elif choice == BACK.id:
            return GoHome(self.box.id)
        else:
            self._kind_id = choice.partition(":")[2]
        return None

    def _wants_a_tag(self) -> bool:
        return False

    def _learn(self, uid: Uid, effects: Effects) -> None:
        """Do nothing, since no tag is ever wanted."""
