"""Makes an own box out of sorted piles: say what a pile is, tap its cards, and so on through each deck."""

from dataclasses import replace
from itertools import count

from companion.contract.journal import Effects
from companion.contract.names import Card, Sound, Uid, pile_of
from companion.contract.own_box import CardKind, NameSuggestion, OwnDeck, is_draft
from companion.contract.prompt import Art, Choice, Icon, Prompt, message, verbatim
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, maker_of
from companion.modes.enrolment.learning import BACK, NEXT, PAUSE, PAUSE_IF_SURE, Learning
from companion.modes.enrolment.naming import name_choices, names_for
from companion.modes.mode import Go, GoEnrol, GoHome

NO_MORE = "no-more"
GO_ON = Choice("go-on", message("enrol.add"))


class Piles(Learning):
    def __init__(self, boxes: Boxes, box: Box) -> None:
        super().__init__(boxes, box)
        self._decks = list(maker_of(box).decks)
        self._deck = self._decks[0]
        self._pile: str | None = None  # being tapped. With none, the next is being named
        self._refused = False
        if is_draft(box.pack) and (lots := boxes.card_kinds(box)):
            # Nothing tells whether the last pile was finished, so it is taken up again.
            self._deck, self._pile = next(deck for deck in self._decks if deck.id == lots[-1].deck), lots[-1].id

    def _step(self) -> Offer:
        if self._refused:
            title = message("piles.too-few", count=self._kinds(self._deck), least=self._deck.least)
            return Offer(Prompt(title, (self._deck.too_few,)), [GO_ON, BACK])
        if self._pile:
            lot, tapped = next(lot for lot in self._lots() if lot.id == self._pile), self._count(self._pile)
            body = (Art(lot.art), message("enrol.pile-text", name=verbatim(lot.shown)))
            go_on = [NEXT, PAUSE] if tapped else [PAUSE_IF_SURE]
            return Offer(Prompt(message("piles.tap", count=tapped), body), [*go_on, BACK])
        title = message("piles.which", deck=self._deck.name, number=len(self._lots()) + 1)
        ended = Prompt(message("piles.no-more"), (Icon.TICK, message("piles.no-more-text", deck=self._deck.name)))
        no_more = Choice(NO_MORE, message("key.done"), shows=ended)
        unnamed, *names = name_choices(title, self._names(), None)
        unnamed = replace(unnamed, shows=Prompt(title, (message("piles.how"),)))
        return Offer(Prompt(title, (maker_of(self.box).question,)), [unnamed, *names, PAUSE, no_more, BACK])

    def _take(self, choice: str, effects: Effects) -> Go | None:
        if self._refused:
            self._refused = False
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
        return not self._refused and (self._pile is not None or self._picked() in self._names())

    def _is_repeat(self, card: Card) -> bool:
        return pile_of(card) == self._pile

    def _learn(self, uid: Uid, effects: Effects) -> None:
        """A tap at the list of names takes the one that is showing."""
        pile = self._pile or self._begin_pile(self._names()[self._picked() or ""], effects)
        self._tags.set(self.box, f"{pile}-{self._count(pile) + 1}", uid, effects)

    def _begin_pile(self, idea: NameSuggestion, effects: Effects) -> str:
        lots = self._lots()
        numbered = (f"pile-{number}" for number in count(1))
        self._pile = idea.special or next(free for free in numbered if all(lot.id != free for lot in lots))
        self._boxes.put_lots(
            self.box, [*lots, CardKind(self._pile, deck=self._deck.id).named(idea)], effects, draft=True
        )
        return self._pile

    def _end_deck(self, effects: Effects) -> Go | None:
        """Earlier decks are counted again, since a tag may have been moved out of one."""
        reached = self._decks.index(self._deck) + 1
        if lacking := [deck for deck in self._decks[:reached] if self._kinds(deck) < deck.least]:
            self._deck, self._refused = lacking[0], True
            effects.sounds.append(Sound.OOPS)
        elif reached < len(self._decks):
            self._deck = self._decks[reached]
        else:
            counted = [replace(lot, copies=self._count(lot.id)) for lot in self._lots()]
            self._boxes.put_lots(self.box, [lot for lot in counted if lot.copies], effects, draft=False)
            return GoEnrol(self.box)
        return None

    def _back_forgets(self) -> Card | None:
        tapped = self._count(self._pile) if self._pile and not self._refused else 0
        return f"{self._pile}-{tapped}" if tapped else None

    def _go_back(self, effects: Effects) -> Go | None:
        """Through the taps of a pile, then its name, then the pile before."""
        lots = self._lots()
        if not is_draft(self.box.pack):  # it was opened for more piles, and none has been added
            return GoHome(self.box.id)
        if card := self._back_forgets():
            self._tags.set(self.box, card, None, effects)
        elif self._pile:
            self._boxes.put_lots(self.box, [lot for lot in lots if lot.id != self._pile], effects, draft=True)
            self._pile = None
        elif earlier := [lot for lot in lots if lot.deck == self._deck.id]:
            self._pile = earlier[-1].id
        elif self._deck != self._decks[0]:
            self._deck = self._decks[self._decks.index(self._deck) - 1]
        else:
            return GoHome(self.box.id)
        return None

    def _lots(self) -> list[CardKind]:
        return self._boxes.card_kinds(self.box)

    def _names(self) -> dict[str, NameSuggestion]:
        return names_for(self._boxes, self.box, self._deck.id, None)

    def _count(self, pile: str) -> int:
        return self._tags.copies(self.box, pile)

    def _kinds(self, deck: OwnDeck) -> int:
        return sum(lot.deck == deck.id and not lot.special and self._count(lot.id) > 0 for lot in self._lots())
