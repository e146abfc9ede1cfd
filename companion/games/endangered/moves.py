"""The legal moves, made from the table's view.

Corrections are not moves: a missed tap, a recount, a pawn put right, a changed tick or a passed card taken back.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import combinations

from companion.contract.events import Refusal
from companion.contract.game import Zone
from companion.contract.names import Card, Place, Seat
from companion.contract.prompt import Message, message, seat_name, verbatim
from companion.engine.moves import LegalMove, Press, RollDice, Several, TapFrom, Value
from companion.games.endangered import mat, rules
from companion.games.endangered.mat import DISCARD_SLOTS, SEAT_SLOTS
from companion.games.endangered.pack import HAND, Contents, Deck, Does
from companion.games.endangered.rules import actions
from companion.games.endangered.rules.cards import Holder
from companion.games.endangered.rules.claims import claimed_deck
from companion.games.endangered.rules.state import ChecklistMedium, Stage, State, Step, Way
from companion.games.endangered.view import View
from companion.games.endangered.words import word

FREE_DRAWS = (1, 2, 3)  # how many cards a free board's squares may ask for
UNNAMED = (Does.START, Does.DRAW, Does.MOVE, Does.GO_TO, Does.LOSE)  # squares that a free board has no plain choice for


@dataclass(frozen=True)
class Touch(TapFrom):
    """Take one card from a zone to a place, and touch it to a slot, or to the pad, on the way."""

    target: Place
    slot: Place
    otherwise: str | None = None  # the choice for a player with no such card. The action is then made from nothing


def legal_moves(contents: Contents, view: View) -> list[LegalMove]:
    """Return what may be done now, between set-up and the end."""
    return [*_step_moves(contents, view), *_claims(view)]


def move_values(state: State, move: LegalMove) -> list[Value]:
    """Return what a move can be made with, by what the referee believes. The cards are secret."""
    seat = move.seat
    match move.gesture:
        case Touch(otherwise=otherwise):
            cards = state.pack.cards(state.player(seat).deck)
            return [card for card in cards if _may_move(state, move.action(card))] or [None] * bool(otherwise)
        case Several(zone=Zone(name)):
            deck = next(deck for deck in Deck if mat.hand(seat, deck) == name)
            return list(_possible_hands(state, Holder(deck, seat)))
        case Several():
            deck = claimed_deck(state, seat) or Deck.EQUIPMENT
            return list(combinations(state.pack.allowed(state.player(seat).animal, deck), HAND))
    return move.values({})


def _may_move(state: State, action: actions.Action) -> bool:
    """Return whether the rules accept a card's move. Only a card that was discarded shows a shuffle."""
    if isinstance(action, actions.Draw) and action.shuffled and not state.cards.holder_of(action.card or ""):
        return False
    return not isinstance(rules.apply(state, action), Refusal)


def _possible_hands(state: State, hand: Holder) -> Sequence[tuple[Card, ...]]:
    """Return the hand or, if some of it is unseen, two of the millions that it might be."""
    seen = tuple(filter(None, state.cards[hand]))
    spare = [card for card in state.pack.cards(hand.deck) if not state.cards.holder_of(card)]
    return list(dict.fromkeys((*seen, *cards)[:HAND] for cards in (spare, spare[::-1])))


def _step_moves(contents: Contents, view: View) -> Iterator[LegalMove]:
    seat, deck = view.actor, view.deck
    match view.step:
        case Step.ANIMAL | Step.CHECKLIST | Step.PHONES | Step.DEAL:
            yield from _joining(view)
        case Step.TURN | Step.ROLL | Step.SQUARE:
            yield from _landings(contents, view) if view.way is Way.FREE else [_roll(seat)]
            if view.step is Step.TURN and view.has_discards:
                yield _gain(seat, deck, mat.discards(deck), actions.Retrieve, word("hint.roll-or-take"))
        case Step.RISK:
            yield LegalMove(seat, RollDice(1), _risk, word("hint.risk", lost=_lost(view)))
        case Step.SWITCH:
            for rival in view.company[1:]:
                yield _press(seat, [f"seat-{rival}"], partial(actions.Switch, rival), word("hint.switch"))
        case Step.ENTER:
            yield _press(seat, ["no"], actions.Done, word("hint.stay-out"))
        case Step.OTHER:
            yield _press(seat, ["done"], actions.Done, verbatim(view.text) if view.text else word("other.how"))
        case Step.TALLY if view.lesson.may_lack_hand:
            yield _press(seat, ["not-drawn"], actions.Done, word("tally.none-text"))
        case Step.PLAY:
            yield from _calls(contents, view)
        case _:
            yield from _card_moves(view)


def _joining(view: View) -> Iterator[LegalMove]:
    """Yield a newcomer's steps (T6). Sealing a list is left out, since it is done in secret."""
    seat = view.actor
    if view.step is Step.DEAL:
        yield from _draws(view, word("hint.deal"))
    elif view.step is Step.ANIMAL:
        for animal in view.options:
            yield _press(seat, [f"animal-{animal.id}"], partial(actions.Adopt, seat, animal.id), word("hint.animal"))
    else:
        paper = ChecklistMedium.PAPER.value
        yield _press(seat, [paper], partial(actions.Keep, seat, paper), word("hint.keeping"))


def _card_moves(view: View) -> Iterator[LegalMove]:
    """Yield the moves that carry a card, with the presses that go with them (E4, E7 and E10 to E16)."""
    seat, deck, count = view.actor, view.deck, view.count
    match view.step:
        case Step.DRAW:
            yield from _draws(view, word("hint.draw", count=count))
        case Step.DISCARD:
            hint = word("hint.lost", lost=_lost(view)) if view.lost else word("hint.discard", count=count)
            yield _discard(view, hint)
            yield from [_press(seat, ["thrown"], actions.ThrowBack, hint)] * view.may_throw_back
        case Step.RUMMAGE:
            name = "dug" if count > 0 else "dig-more" if count else "dig" if view.has_discards else "dig-none"
            hint = word(f"hint.{name}", count=abs(count))
            yield from [_gain(seat, deck, mat.discards(deck), actions.Retrieve, hint)] * view.has_discards
            yield from [_discard(view, hint)] * (count > -HAND)
            yield from [_press(seat, ["done"], actions.Done, hint)] * (not count)
        case Step.TRADE:
            hint = word("hint.trading", count=count) if count else word("hint.trade")
            yield _discard(view, hint)
            yield from _draws(view, hint) if count else ()
            yield _press(seat, ["done"], actions.Done, hint)
        case Step.LOSE_WILD:  # it is one move, since whether the hand has a WILD is secret
            touch = Touch(Zone(mat.hand(seat, deck)), mat.discards(deck), DISCARD_SLOTS[deck], otherwise="none")
            yield LegalMove(seat, touch, _lose_wild, word("hint.lose-wild"))
        case Step.TAKE:
            for rival in view.company[1:]:
                yield _gain(seat, deck, mat.hand(rival, deck), partial(actions.Steal, seat=rival), word("hint.take"))
        case Step.PASS:
            yield from (_pass(view, giver) for giver in view.awaited)
        case Step.JOIN:
            for taker in view.awaited:
                yield _gain(taker, deck, mat.MIX, partial(actions.Receive, seat=taker), word("hint.mix"))


def _landings(contents: Contents, view: View) -> Iterator[LegalMove]:
    """Yield the kinds of square that a mover may name on a free board, and the double six that is said first."""
    seat, hint, is_inner = view.actor, word("square.title"), view.deck is Deck.REMEDY
    for count in FREE_DRAWS:
        yield _press(seat, [f"square-draw-{count}"], partial(actions.Land, Does.DRAW.value, count), hint)
    for does in Does:
        if does not in UNNAMED and not (is_inner and does is Does.ENTER):
            yield _press(seat, [f"square-{does}"], partial(actions.Land, does.value), hint)
    for kind in contents.allowed(None, Deck.EQUIPMENT) if is_inner else ():
        yield _press(seat, ["square-lose", f"kind-{kind}"], partial(actions.Land, Does.LOSE.value, 0, kind), hint)
    if view.step is not Step.SQUARE:
        yield _press(seat, ["double-six"], actions.DoubleSix, word("square.double"))


def _calls(contents: Contents, view: View) -> Iterator[LegalMove]:
    """Yield what players may call the companion for with claims only, apart from a claim."""
    for seat in view.playing:
        player = view.seats[seat - 1]
        show = Several(("wild", f"seat-{seat}"), HAND, Zone(mat.hand(seat, player.deck)))
        yield LegalMove(seat, show, partial(actions.ShowHand, seat), word("menu.wild-text"))
        for kind in contents.allowed(None, Deck.EQUIPMENT) if player.stage is Stage.INNER else ():
            choices = ["lose", f"seat-{seat}", f"kind-{kind}"]
            yield _press(seat, choices, partial(actions.Lose, seat, kind), word("menu.lose-text"))
    if view.lesson.last_round:
        yield _press(view.actor, ["round-done"], actions.EndRound, word("last.how"))


def _claims(view: View) -> Iterator[LegalMove]:
    """Yield each seat's claim (E18 and E21 to E23). A checklist that is on paper is copied in first."""
    for seat, player in enumerate(view.seats, 1):
        if (deck := player.may_claim) is None:
            continue
        choices: tuple[str, ...] = ("claim", f"seat-{seat}")
        hint = word("hint.win" if deck is Deck.REMEDY else "hint.go-back")
        if view.step is Step.TALLY:
            choices, hint = ("count",), word("hint.count")
        elif view.step is Step.ENTER:
            choices, hint = ("yes",), word("hint.enter")
        if player.must_copy:
            yield LegalMove(seat, Several(choices, HAND), partial(actions.Copy, seat), hint)
        else:
            show = Several(choices, HAND, Zone(mat.hand(seat, deck)))
            yield LegalMove(seat, show, partial(actions.Claim, seat), hint)


def _draws(view: View, hint: Message) -> Iterator[LegalMove]:
    """Yield a draw with and without a shuffle, since the table may shuffle the discards in when it likes (E8)."""
    for shuffled in [False] * (view.has_pile or not view.has_discards) + [True] * view.has_discards:
        yield _gain(view.actor, view.deck, mat.draw_pile(view.deck), partial(actions.Draw, shuffled=shuffled), hint)


def _pass(view: View, giver: Seat) -> LegalMove:
    left = view.company[(view.company.index(giver) + 1) % len(view.company)]
    touch = Touch(Zone(mat.hand(giver, view.deck)), mat.passed_to(left), SEAT_SLOTS[left])
    return LegalMove(giver, touch, partial(actions.Pass, seat=giver), word("hint.pass", name=seat_name(left)))


def _gain(seat: Seat, deck: Deck, source: Place, action: Callable[[Card], actions.Action], hint: Message) -> LegalMove:
    return LegalMove(seat, Touch(Zone(source), mat.hand(seat, deck), SEAT_SLOTS[seat]), action, hint)


def _discard(view: View, hint: Message) -> LegalMove:
    touch = Touch(Zone(mat.hand(view.actor, view.deck)), mat.discards(view.deck), DISCARD_SLOTS[view.deck])
    return LegalMove(view.actor, touch, actions.Discard, hint)


def _press(seat: Seat, choices: Sequence[str], action: Callable[[], actions.Action], hint: Message) -> LegalMove:
    return LegalMove(seat, Press(choices[0], message("key.choose"), tuple(choices[1:])), action, hint)


def _roll(seat: Seat) -> LegalMove:
    return LegalMove(seat, RollDice(2), actions.Roll, word("hint.roll"))


def _risk(number: int) -> actions.Risk:
    return actions.Risk(odd=number % 2 == 1)


def _lose_wild(card: Card | None = None) -> actions.Action:
    return actions.Discard(card) if card else actions.Done()


def _lost(view: View) -> Message:
    return verbatim(view.lost.name if view.lost else "")
