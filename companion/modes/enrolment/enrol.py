"""Learns which tag is on which card. Every tap is saved, so it can be stopped and taken up again.

A card that is one of a kind takes one tap. A pile of like cards takes any number, and then `ok`: if it went on by
itself at the pack's count, a ninth camera would be learned as the first tent. In an own box, the last card of each
lot is followed by the list of names.
"""

from collections import Counter
from dataclasses import replace

from companion.contract.game import Face
from companion.contract.journal import Effects
from companion.contract.names import Card, Uid, pile_of
from companion.contract.own_box import CardKind
from companion.contract.owner import STOP
from companion.contract.prompt import Choice, Icon, Prompt, Screen, Via, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes
from companion.modes.enrolment.learning import BACK, NEXT, PAUSE, PAUSE_IF_SURE, Learning
from companion.modes.enrolment.naming import naming_offer, take_name
from companion.modes.mode import Go, GoHome, GoSetUp

PLAY = Choice("play", message("key.new-game"), default=True)


class Enrol(Learning):
    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._expected = Counter(face.pile or face.card for face in boxes.faces(box))
        self._at = self._next_unlearned()
        self._naming: Card | None = None  # the card that ends the lot whose name is being picked
        self._latest: Card | None = None
        if 0 < self._at < len(self._kinds):
            before = self._kinds[self._at - 1]
            self._latest = before.card
            if self._is_short(before):
                self._at -= 1
            elif (lot := self._lot_ending(before.card)) and not lot.name:
                self._naming = before.card

    @property
    def _kinds(self) -> list[Face]:
        return list({face.pile or face.card: face for face in self._boxes.faces(self.box)}.values())

    def screen(self) -> Screen:
        """A pile's title counts its own cards, so the note counts the piles."""
        screen, piles = super().screen(), [kind for kind in self._kinds if kind.pile]
        if screen.prompt.title.id != "enrol.pile":
            return screen
        number = piles.index(self._kinds[self._at]) + 1
        return replace(screen, note=message("enrol.progress", number=number, total=len(piles)))

    def _step(self) -> Offer:
        if lot := self._lot_ending(self._naming):
            return naming_offer(self._boxes, self.box, lot, PAUSE)
        if self._at == len(self._kinds):
            return self._summary()
        face = self._kinds[self._at]
        if not face.pile:
            return Offer(self._ask_for(face), [PAUSE_IF_SURE, BACK])
        count = self._count(face)
        title = message("enrol.pile", count=count, total=self._expected[face.pile])
        go_on = [NEXT, PAUSE] if count else [PAUSE_IF_SURE]
        return Offer(Prompt(title, (*face.pictures, message("enrol.pile-text", name=face.name))), [*go_on, BACK])

    def _ask_for(self, face: Face) -> Prompt:
        singles = [kind for kind in self._kinds if not kind.pile]
        title = message("enrol.title", number=singles.index(face) + 1, total=len(singles))
        unnamed = {card: ask for lot in self._boxes.card_kinds(self.box) if not lot.name for card, ask in lot.cards}
        # Any pair will do for a new lot. One that has lost a tag is known by its number, which its other cards tell.
        is_new = not any(map(self._count, self._kinds[self._at + 1 :]))
        if face.card in unnamed and is_new:
            return Prompt(title, (Icon.TAP, *face.pictures[1:], unnamed[face.card]))
        return Prompt(title, (*face.pictures, face.name))

    def _take(self, choice: str, effects: Effects) -> Go | None:
        if choice == BACK.id:
            return self._go_back(effects)
        if self._naming:
            self._take_name(choice, effects)
        elif choice == PLAY.id:
            return GoSetUp(self.box)
        elif choice == NEXT.id:
            self._at = self._next_unlearned()
        else:
            self._at = [kind.pile for kind in self._kinds].index(choice.partition(":")[2])
        return None

    def _wants_a_tag(self) -> bool:
        return self._at < len(self._kinds)

    def _is_repeat(self, card: Card) -> bool:
        pile = self._kinds[self._at].pile
        return pile_of(card) == pile if pile else card == self._latest

    def _learn(self, uid: Uid, effects: Effects) -> None:
        if self._naming:  # going straight on to the next card takes the name that is showing
            self._take_name(self._picked(), effects)
        face = self._kinds[self._at]
        self._latest = copy_of(face, self._count(face) + 1)
        self._tags.set(self.box, self._latest, uid, effects)
        if not face.pile:
            self._at = self._next_unlearned()
            self._naming = face.card if self._lot_ending(face.card) else None

    def _take_name(self, choice: str | None, effects: Effects) -> None:
        if lot := self._lot_ending(self._naming):
            take_name(self._boxes, self.box, lot, choice, effects)
        self._naming = None

    def _lot_ending(self, card: Card | None) -> CardKind | None:
        lots = self._boxes.card_kinds(self.box) if card else ()
        return next((lot for lot in lots if lot.cards and lot.cards[-1][0] == card), None)

    def _summary(self) -> Offer:
        total, short = len(self._tags.cards(self.box)), list(filter(self._is_short, self._kinds))
        if not short:
            done = Prompt(message("enrol.done"), (Icon.TICK, message("enrol.done-text", total=total)), bright=True)
            return Offer(done, [PLAY, PAUSE, BACK])
        some = Prompt(message("enrol.some"), (Icon.WARNING, message("enrol.some-text", total=total)))
        return Offer(some, [PLAY, *map(self._top_up, short), Choice(STOP, BACK.label, Via.BACK)])

    def _top_up(self, face: Face) -> Choice:
        text = message("enrol.short", name=face.name, count=self._count(face), total=self._expected[face.pile or ""])
        shows = Prompt(message("enrol.some"), (*face.pictures, text))
        return Choice(f"pile:{face.pile}", message("enrol.add"), shows=shows)

    def _back_to(self) -> int | None:
        """Return which kind's last tap `back` forgets. None if it leaves, or first offers a list of names again."""
        kinds = self._kinds
        if self._naming:
            return [kind.card for kind in kinds].index(self._naming)
        if self._at < len(kinds) and self._count(kinds[self._at]):
            return self._at
        return None if self._at == 0 or self._lot_ending(kinds[self._at - 1].card) else self._at - 1

    def _back_forgets(self) -> Card | None:
        at = self._back_to()
        return None if at is None else copy_of(self._kinds[at], self._count(self._kinds[at]))

    def _go_back(self, effects: Effects) -> Go | None:
        """Forget the last tap or, if a name was picked since, offer the list again."""
        kinds, at, card = self._kinds, self._back_to(), self._back_forgets()
        if at is None or card is None:
            if self._at == 0:
                return GoHome(self.box.id)
            self._naming = kinds[self._at - 1].card
            return None
        self._tags.set(self.box, card, None, effects)
        self._at, self._naming, self._latest = at, None, kinds[at - 1].card if at else None
        return None

    def _count(self, face: Face) -> int:
        if face.pile:
            return self._tags.copies(self.box, face.pile)
        return int(face.card in self._tags.cards(self.box).values())

    def _is_short(self, face: Face) -> bool:
        return bool(face.pile) and self._count(face) < self._expected[face.pile or ""]

    def _next_unlearned(self) -> int:
        return next((at for at, face in enumerate(self._kinds) if not self._count(face)), len(self._kinds))


def copy_of(face: Face, number: int) -> Card:
    return f"{face.pile}-{number}" if face.pile else face.card
