"""Picking names for an own box's lots from a list, while it is learned or later."""

from collections.abc import Mapping

from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid, pile_of
from companion.contract.own_box import NO_NAME, CardKind, NameSuggestion
from companion.contract.prompt import Art, Choice, Icon, Message, Prompt, message, verbatim
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, maker_of
from companion.modes.enrolment.learning import BACK, Learning
from companion.modes.mode import STRANGER, Go, GoHome

UNNAMED, AS_TYPED = "unnamed", "as-typed"


def names_for(boxes: Boxes, box: Box, deck: str, lot: CardKind | None) -> dict[str, NameSuggestion]:
    """By choice id. A name is used once in a box, and only a new pile can be a special one."""
    others = [other for other in boxes.card_kinds(box) if other.deck == deck and not (lot and other.id == lot.id)]
    taken = {name for other in others for name in (other.id, other.name.casefold()) if name}
    free = [
        idea
        for idea in boxes.suggestions(box, deck)
        if (lot is None and idea.special not in taken if idea.special else idea.name.casefold() not in taken)
    ]
    present = NameSuggestion(lot.name, lot.picture, lot.note) if lot else NO_NAME
    typed = {} if present in (NO_NAME, *free) else {AS_TYPED: present}
    return {UNNAMED: NO_NAME, **typed, **{f"name:{idea.id}": idea for idea in free}}


def name_choices(title: Message, names: Mapping[str, NameSuggestion], lot: CardKind | None) -> list[Choice]:
    def choice(key: str, idea: NameSuggestion) -> Choice:
        picture = Art(idea.picture) if idea.picture else Icon.CARD
        shows = Prompt(title, (picture, verbatim(idea.name) if idea.name else message("name.none")))
        return Choice(key, message("key.next"), shows=shows, default=idea.name == (lot.name if lot else ""))

    return [choice(key, idea) for key, idea in names.items()]


def naming_offer(boxes: Boxes, box: Box, lot: CardKind, *more: Choice) -> Offer:
    question = maker_of(box).question
    choices = name_choices(question, names_for(boxes, box, lot.deck, lot), lot)
    return Offer(Prompt(question, (Art(lot.art), verbatim(lot.shown))), [*choices, *more, BACK])


def take_name(boxes: Boxes, box: Box, lot: CardKind, choice: str | None, effects: Effects) -> None:
    if idea := names_for(boxes, box, lot.deck, lot).get(choice or ""):
        boxes.name_lot(box, lot.id, idea, effects)


class Naming(Learning):
    """Names a finished box. A lot with no name is found by tapping one of its cards."""

    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._lot_id: str | None = None

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        card = self._tags.card(self.box, uid) or ""
        for lot in self._lots().values():
            if card in dict(lot.cards) or (not lot.cards and pile_of(card) == lot.id):
                self._lot_id = lot.id
                self.console.reset()
                effects.sounds.append(Sound.TICK)
                return None
        return super().tapped(uid, effects) if card else STRANGER

    def _lots(self) -> dict[str, CardKind]:
        return {lot.id: lot for lot in self._boxes.card_kinds(self.box) if not lot.special}

    def _step(self) -> Offer:
        if self._lot_id:
            return naming_offer(self._boxes, self.box, self._lots()[self._lot_id])
        title = message("name.which")
        lots = [
            Choice(f"lot:{lot.id}", message("key.name"), shows=Prompt(title, (Art(lot.art), verbatim(lot.shown))))
            for lot in self._lots().values()
        ]
        return Offer(Prompt(title, (Icon.TAP, message("name.which-text"))), [*lots, BACK])

    def _take(self, choice: str, effects: Effects) -> Go | None:
        lot_id, self._lot_id = self._lot_id, None
        if lot_id:
            take_name(self._boxes, self.box, self._lots()[lot_id], choice, effects)
            self.console.pick(f"lot:{lot_id}")
        elif choice == BACK.id:
            return GoHome(self.box.id)
        else:
            self._lot_id = choice.partition(":")[2]
        return None

    def _wants_a_tag(self) -> bool:
        return False

    def _learn(self, uid: Uid, effects: Effects) -> None:
        """It learns no tags."""
