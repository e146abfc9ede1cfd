"""The cues of the steps in which cards move."""

from collections.abc import Callable

from companion.contract.names import Card, Seat, pile_of
from companion.contract.prompt import Message, seat_name, verbatim
from companion.engine.demo import Carry, Click, HandStep, Shuffle, Tabletop
from companion.games.endangered import places
from companion.games.endangered.cueing import Mover, card_tile, choose, discard_tile
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.notices import word
from companion.games.endangered.pack import HAND, Contents, Deck
from companion.games.endangered.rules.state import Step
from companion.games.endangered.view import View

MOST_DUG = 6  # over a full hand, before some must be thrown away


def step(mover: Mover) -> list[Click]:
    """If the card that is asked for is not there, as after a wrong answer, the referee is told that it missed one."""
    cues = _STEPS[mover.view.step](mover)
    if any(cue.lit for cue in cues):
        return cues
    from_whom = [choose(f"seat-{other}") for other in mover.view.company[1:2]]
    return [mover.button("no-tap", word("cue.no-tap"), choose("no-tap"), *from_whom)]


def top_discard(contents: Contents, mover: Mover) -> list[Click]:
    sight, pile = mover.sight, places.discards(mover.sight.deck)
    if mover.view.step is not Step.TURN or not sight.discards:
        return []
    card = sight.discards[-1]
    label = word("button.take-top", name=verbatim(contents.kinds[pile_of(card)].name))
    deeds = mover.gain(pile, card), choose("take")  # which only the pad asks for
    return [mover.cue(pile, word("cue.roll-or-take"), *deeds, lit=sight.helps(card), label=label)]


def next_to_give(view: View, top: Tabletop) -> Seat | None:
    if len(top.piles.get(places.MIX, ())) >= len(view.awaited):
        return None
    return next((seat for seat in view.company if len(top.piles.get(places.hand(seat, view.deck), ())) >= HAND), None)


def join(mover: Mover) -> list[Click]:
    if next_to_give(mover.view, mover.top):
        return _from_hand(mover, word("cue.join"), lambda card: Carry(mover.hand, places.MIX, card))
    return step(mover)


def _deal_back(mover: Mover) -> list[Click]:
    dealing = [mover.gain(places.MIX, seat=seat) for seat in mover.view.awaited]
    cue = mover.cue(places.MIX, word("cue.mix"), Shuffle(places.MIX), *dealing, label=word("button.mix"))
    return [cue] if mover.count(places.MIX) else []


def _deal(mover: Mover) -> list[Click]:
    view, pile = mover.view, places.draw_pile(Deck.EQUIPMENT)
    seats = [view.actor] * view.count + [
        seat for seat in range(view.actor + 1, len(view.seats) + 1) for _ in range(HAND)
    ]
    return [
        mover.cue(pile, word("cue.deal"), *(mover.gain(pile, seat=seat) for seat in seats), label=word("button.deal"))
    ]


def _draw(mover: Mover, hint: Message | None = None) -> list[Click]:
    sight, count = mover.sight, mover.view.count
    pile, discards = places.draw_pile(sight.deck), places.discards(sight.deck)
    if not mover.count(pile):
        turning: list[HandStep] = [*[Carry(discards, pile)] * len(sight.discards), Shuffle(pile)]
        return [mover.cue(pile, word("cue.shuffle"), *turning, label=word("button.shuffle"))] if sight.discards else []
    hint, label = hint or word("cue.draw", count=count), word("button.draw", count=count)
    wrong = [places.draw_pile(deck) for deck in Deck if deck is not sight.deck]  # for the referee to turn away
    return [
        mover.cue(pile, hint, *[mover.gain(pile)] * count, label=label),
        *(mover.cue(other, hint, mover.gain(other), lit=False) for other in wrong),
    ]


def _discard(mover: Mover) -> list[Click]:
    view, hand = mover.view, mover.sight.hand
    if view.lost:
        only = [card for card in hand if pile_of(card) == view.lost.id]
        return _from_hand(mover, word("cue.lost", lost=verbatim(view.lost.name)), mover.discard, only)
    others = list(hand[:-1]) if view.rule == "E4" else None
    return _from_hand(mover, word("cue.discard", count=view.count), mover.discard, others)


def _rummage(mover: Mover) -> list[Click]:
    sight, over = mover.sight, mover.view.count
    name = "dug" if over > 0 else "dig-more" if over else "dig" if sight.discards else "dig-none"
    hint = word(f"cue.{name}", count=abs(over))
    topmost = {pile_of(card): card for card in sight.discards} if over < MOST_DUG else {}
    pile = places.discards(sight.deck)
    return [
        *(
            mover.cue(discard_tile(kind), hint, mover.gain(pile, card), lit=over < 0 or sight.helps(card))
            for kind, card in topmost.items()
        ),
        *(_from_hand(mover, hint, mover.discard) if over > 0 else []),
        *[mover.button("done", hint, choose("done"))] * (not over),
    ]


def _trade(mover: Mover) -> list[Click]:
    count = mover.view.count
    hint = word("cue.trading", count=count) if count else word("cue.trade")
    ending = _draw(mover, hint) if count else [mover.button("keep", hint, choose("done"))]
    if count and not mover.count(places.draw_pile(mover.sight.deck)):
        return ending  # a card thrown after the shuffle would be taken for one that went into it
    return [*_from_hand(mover, hint, mover.discard), *ending]


def _lose_wild(mover: Mover) -> list[Click]:
    if wilds := [card for card in mover.sight.hand if pile_of(card) == mover.sight.deck.wild]:
        return _from_hand(mover, word("cue.lose-wild"), mover.discard, wilds)
    return [mover.button("no-wild", word("cue.no-wild"), choose("none"))]


def _pass(mover: Mover) -> list[Click]:
    company = mover.view.company
    left = company[(company.index(mover.seat) + 1) % len(company)]
    hint, reader = word("cue.pass", name=seat_name(left)), mover.reader(SEAT_SLOTS[left])
    return _from_hand(mover, hint, lambda card: Carry(mover.hand, places.passed_to(left), card, reader))


def _take(mover: Mover) -> list[Click]:
    hands = {rival: places.hand(rival, mover.sight.deck) for rival in mover.view.company[1:]}
    hint = word("cue.take")
    return [
        mover.cue(
            SEAT_SLOTS[rival], hint, Shuffle(hand), mover.gain(hand), label=word("button.take", name=seat_name(rival))
        )
        for rival, hand in hands.items()
        if mover.count(hand)
    ]


def _from_hand(
    mover: Mover, hint: Message, deed: Callable[[Card], HandStep], right: list[Card] | None = None
) -> list[Click]:
    """A wrong card may be tried too, for the referee to turn away."""
    return [
        mover.cue(card_tile(index), hint, deed(card), lit=right is None or card in right)
        for index, card in enumerate(mover.sight.hand)
    ]


_STEPS: dict[Step, Callable[[Mover], list[Click]]] = {
    Step.DEAL: _deal,
    Step.DRAW: _draw,
    Step.DISCARD: _discard,
    Step.RUMMAGE: _rummage,
    Step.TRADE: _trade,
    Step.LOSE_WILD: _lose_wild,
    Step.PASS: _pass,
    Step.JOIN: _deal_back,
    Step.TAKE: _take,
}
