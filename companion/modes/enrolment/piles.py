"""Makes an own box out of sorted piles: say what a pile is, tap its cards, and so on through each deck."""

from dataclasses import replace
from itertools import count

from companion.contract.journal import Effects
from companion.contract.names import Card, Sound, Uid, pile_of
from companion.contract.own_box import CardKind, NameSuggestion, OwnDeck, is_draft
from companion.contract.prompt import Art, Choice, Icon, Prompt, message, verbatim
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, editor_of
from companion.modes.enrolment.base import NEXT, PAUSE, PAUSE_IF_SURE, EnrolmentMode
from companion.modes.enrolment.enrol import Enrol
from companion.modes.enrolment.naming import name_choices, names_for
from companion.modes.mode import BACK, Go, GoHome

NO_MORE = "no-more"
GO_ON = Choice("go-on", message("enrol.add"))


class Piles(EnrolmentMode):
    """Asks for a pile's name, then for its cards, until the owner ends the last deck."""

    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._decks = list(editor_of(box).decks)
        self._deck = self._decks[0]
        self._pile: str | None = None  # being tapped. With none, the next is being named
        self._too_few = False  # the deck was ended with too few kinds
        if is_draft(box.pack) and (kinds := boxes.card_kinds(box)):
            # Nothing tells whether the last pile was finished, so it is taken up again.
            self._deck, self._pile = next(deck for deck in self._decks if deck.id == kinds[-1].deck), kinds[-1].id

    def _step(self) -> Offer:
        if self._too_few:
            title = message("piles.too-few", count=self._count_kinds(self._deck), least=self._deck.least)
            return Offer(Prompt(title, (self._deck.too_few,)), [GO_ON, BACK])
        if self._pile:
            kind, tapped = next(kind for kind in self._card_kinds() if kind.id == self._pile), self._count(self._pile)
            body = (Art(kind.art), message("enrol.pile-text", name=verbatim(kind.shown)))
            go_on = [NEXT, PAUSE] if tapped else [PAUSE_IF_SURE]
            return Offer(Prompt(message("piles.tap", count=tapped), body), [*go_on, BACK])
        title = message("piles.which", deck=self._deck.name, number=len(self._card_kinds()) + 1)
        ended = Prompt(message("piles.no-more"), (Icon.TICK, message("piles.no-more-text", deck=self._deck.name)))
        no_more = Choice(NO_MORE, message("key.done"), shows=ended)
        unnamed, *names = name_choices(title, self._names(), None)
        unnamed = replace(unnamed, shows=Prompt(title, (message("piles.how"),)))
        return Offer(Prompt(title, (editor_of(self.box).question,)), [unnamed, *names, PAUSE, no_more, BACK])

    def _take(self, choice: str, effects: Effects) -> Go | None:
        if self._too_few:
            self._too_few = False
        elif choice == BACK.id:
            return self._go_back(effects)
        elif choice == NEXT.id:
            self._pile = None
        elif choice == NO_MORE:
            return self._end_deck(effects)
        else:
            self._begin_pile(self._names()[choice], effects)
        return None

    def _wants_a_tag(self) -> bool:
        return not self._too_few and (self._pile is not None or self._picked() in self._names())

    def _is_repeat(self, card: Card) -> bool:
        return pile_of(card) == self._pile

    def _learn(self, uid: Uid, effects: Effects) -> None:
        """Add the tag to the pile. A tap at the list of names first takes the one that is showing."""
        pile = self._pile or self._begin_pile(self._names()[self._picked() or ""], effects)
        self._tags.set(self.box, f"{pile}-{self._count(pile) + 1}", uid, effects)

    def _begin_pile(self, suggestion: NameSuggestion, effects: Effects) -> str:
        kinds = self._card_kinds()
        numbered = (f"pile-{number}" for number in count(1))
        self._pile = suggestion.special or next(free for free in numbered if all(kind.id != free for kind in kinds))
        new = CardKind(self._pile, deck=self._deck.id).named(suggestion)
        self._boxes.set_card_kinds(self.box, [*kinds, new], effects, draft=True)
        return self._pile

    def _end_deck(self, effects: Effects) -> Go | None:
        """Go on to the next deck, or finish. Earlier decks are counted again, since one may have lost a tag."""
        reached = self._decks.index(self._deck) + 1
        if lacking := [deck for deck in self._decks[:reached] if self._count_kinds(deck) < deck.least]:
            self._deck, self._too_few = lacking[0], True
            effects.sounds.append(Sound.OOPS)
        elif reached < len(self._decks):
            self._deck = self._decks[reached]
        else:
            counted = [replace(kind, copies=self._count(kind.id)) for kind in self._card_kinds()]
            self._boxes.set_card_kinds(self.box, [kind for kind in counted if kind.copies], effects, draft=False)
            return Enrol(self._boxes, self.box)
        return None

    def _back_forgets(self) -> Card | None:
        tapped = self._count(self._pile) if self._pile and not self._too_few else 0
        return f"{self._pile}-{tapped}" if tapped else None

    def _go_back(self, effects: Effects) -> Go | None:
        """Go back a step: through the taps of a pile, then its name, then to the pile before."""
        kinds = self._card_kinds()
        if not is_draft(self.box.pack):  # it was opened for more piles, and none has been added
            return GoHome(self.box.id)
        if card := self._back_forgets():
            self._tags.set(self.box, card, None, effects)
        elif self._pile:
            self._boxes.set_card_kinds(self.box, [kind for kind in kinds if kind.id != self._pile], effects, draft=True)
            self._pile = None
        elif earlier := [kind for kind in kinds if kind.deck == self._deck.id]:
            self._pile = earlier[-1].id
        elif self._deck != self._decks[0]:
            self._deck = self._decks[self._decks.index(self._deck) - 1]
        else:
            return GoHome(self.box.id)
        return None

    def _card_kinds(self) -> list[CardKind]:
        return self._boxes.card_kinds(self.box)

    def _names(self) -> dict[str, NameSuggestion]:
        return names_for(self._boxes, self.box, self._deck.id, None)

    def _count(self, pile: str) -> int:
        return self._tags.copies(self.box, pile)

    def _count_kinds(self, deck: OwnDeck) -> int:
        """Count the deck's piles that have cards, leaving out special ones."""
        return sum(
            kind.deck == deck.id and not kind.special and self._count(kind.id) > 0 for kind in self._card_kinds()
        )
