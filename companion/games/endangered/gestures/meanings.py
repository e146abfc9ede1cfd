"""What a card may mean, from the step and from where it was touched down. Doubt becomes a question."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from companion.contract.events import Refusal
from companion.contract.names import PAD, Card, Place, Seat
from companion.games.endangered import rules
from companion.games.endangered.mat import DISCARD_SLOTS, SEAT_SLOTS
from companion.games.endangered.rules.actions import Action, Discard, Draw, Pass, Receive, Retrieve, Steal
from companion.games.endangered.rules.exchanges import awaited
from companion.games.endangered.rules.state import State, Step

Move = Draw | Discard | Retrieve | Steal | Pass | Receive


@dataclass(frozen=True)
class Meaning:
    """One move that a tap may be."""

    question: str  # that settles it
    seat: Seat  # whom the question names
    slot: Place  # where the card is going
    move: Move
    missed: tuple[Action, ...] = ()  # what must have gone unseen before it

    @property
    def is_plain(self) -> bool:
        """Whether nothing need have happened that the referee did not see."""
        return not self.missed and not (isinstance(self.move, Draw) and self.move.shuffled)

    @property
    def once_confirmed(self) -> tuple[Action, ...]:
        return *self.missed, self.move if self.missed else replace(self.move, vouched=True)


def meanings(state: State, card: Card, place: Place) -> list[Meaning]:
    """Return what a tap may mean, in the order in which to ask. On the pad, a card may be going to any slot."""
    found = [meaning for meaning in _all(state, card, place) if place in (PAD, meaning.slot)]
    return found[:1] if state.task.step is Step.JOIN else found


def slots(state: State, card: Card) -> tuple[Place, ...]:
    """Return the slots to which this card could be touched now."""
    return tuple(dict.fromkeys(meaning.slot for meaning in _all(state, card, PAD) if meaning.is_plain))


def beyond_doubt(state: State, found: Sequence[Meaning]) -> list[Meaning]:
    """Return the meanings that fit all that is believed."""
    return [meaning for meaning in found if meaning.is_plain and not refusal(state, [meaning.move])]


def worth_asking(state: State, found: Sequence[Meaning]) -> list[Meaning]:
    """Return the meanings that a "yes" would make legal, with those that fit what is believed first."""
    likely = beyond_doubt(state, found)
    return [*likely, *(m for m in found if m not in likely and not refusal(state, m.once_confirmed))]


def refusal(state: State, actions: Sequence[Action]) -> Refusal | None:
    """Return the rule, if any, that would refuse these actions of the game's own."""
    for action in actions:
        outcome = rules.apply(state, action)
        if isinstance(outcome, Refusal):
            return outcome
        state = outcome[0]
    return None


def _all(state: State, card: Card, place: Place) -> Iterator[Meaning]:
    task, seat = state.task, state.task.seat
    own, company = SEAT_SLOTS[seat], state.company(seat)
    discard = Meaning("from-hand", seat, DISCARD_SLOTS[state.player(seat).deck], Discard(card))
    match task.step:
        case Step.TURN:
            yield Meaning("top-discard", seat, own, Retrieve(card))
        case Step.DEAL | Step.DRAW:
            if task.rule == "E7" and (place != PAD or state.cards.holder_of(card) == state.hand(seat)):
                yield replace(discard, question="drew", missed=(Draw(None),) * task.count)
            yield from _draws(state, card)
        case Step.DISCARD | Step.LOSE_WILD:
            yield discard
        case Step.RUMMAGE:
            yield from (Meaning("from-discards", seat, own, Retrieve(card)), discard)
        case Step.TRADE:
            yield from (*_draws(state, card), discard) if task.count else (discard,)
        case Step.TAKE:
            yield from (Meaning("from-hand", rival, own, Steal(card, rival)) for rival in company[1:])
        case Step.PASS:
            passes = zip(company, [*company[1:], seat], strict=True)
            for giver, left in sorted(passes, key=lambda pair: pair[0] not in awaited(state)):
                yield Meaning("from-hand", giver, SEAT_SLOTS[left], Pass(card, giver))
        case Step.JOIN:
            yield from (Meaning("dealt-back", to, SEAT_SLOTS[to], Receive(card, to)) for to in awaited(state))


def _draws(state: State, card: Card) -> Iterator[Meaning]:
    seat = state.task.seat
    if state.cards.holder_of(card) == state.discards(seat):
        yield Meaning("shuffled", seat, SEAT_SLOTS[seat], Draw(card, shuffled=True))
    yield Meaning("from-pile", seat, SEAT_SLOTS[seat], Draw(card))
