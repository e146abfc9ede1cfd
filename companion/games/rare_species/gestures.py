"""What hands mean by what they do: a small function for each row of "At the table" in docs/rare-species.md."""

from collections.abc import Mapping
from dataclasses import dataclass, replace

from companion.contract.events import (
    Act,
    Answered,
    Arrived,
    Ask,
    Chose,
    Cleared,
    Event,
    Foul,
    Hold,
    Intent,
    Leave,
    Left,
    Question,
    Refused,
    Rolled,
    Ruled,
    Throw,
    WakeAt,
)
from companion.contract.game import Scene
from companion.contract.names import PAD, Card, Place, Sound
from companion.games.rare_species import aftermath, dealing, notices
from companion.games.rare_species.board import FEMALES, MALES, MIDDLE, cages, female, male, on_tray
from companion.games.rare_species.memory import Memory, Reaction
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.rules import (
    DIE,
    Land,
    Release,
    Roll,
    Species,
    State,
    Step,
    Stop,
    Try,
    UnseenMiss,
    may_steal,
)

CLAIM_MS = 1000  # a male picked up for a look is put down sooner than this
ENTERED = {f"roll-{number}": number for number in DIE}


def recall(scene: Scene) -> Memory:
    """Nobody saw what happened before, so a card that is out of place needs a fix and nothing more."""
    astray = frozenset(fix.card for fix in scene.fixes)
    return Memory(excused=astray, left_on_pad=aftermath.female_on_pad(scene))


def in_play(state: State, memory: Memory) -> frozenset[Card]:
    """One lifted female may be the move, with the male that she is tried against. A second must go back."""
    females = {card for card in memory.lifted_ms if card in FEMALES}
    moving = memory.declared or frozenset(females if len(females) == 1 else ())
    return moving | {card for card in memory.lifted_ms if card in MALES and MALES[card] == state.sought}


@dataclass(frozen=True)
class Gestures:
    animals: Mapping[Species, Animal]
    real_die: bool
    state: State
    scene: Scene

    def read(self, memory: Memory, event: Event) -> Reaction:
        if self.state.step is Step.DEAL:
            return memory, dealing.read(self.state, self.scene, event)
        memory, intents = self._react(aftermath.end_verdict(memory, self.scene), event)
        if any(isinstance(intent, Act) for intent in intents):
            return memory, intents
        memory, claims = self._claim_pair(memory)
        return memory, [*intents, *claims]

    def _react(self, memory: Memory, event: Event) -> Reaction:
        match event:
            case Chose(choice):
                return self._chose(memory, choice)
            case Rolled((number,)):
                return memory, [Act(Roll(number))]
            case Ruled(action, rulings):
                return aftermath.ruled(self.state, memory, self.scene, action, rulings)
            case Refused(action, rule):
                return self._refused(memory, action, rule)
            case Answered(question, yes):
                return self._answered(memory, question, yes)
            case Cleared(card):
                return self._cleared(replace(memory, declared=memory.declared - {card}), card)
            case Arrived(card, place, since_ms) if place == PAD:
                return self._tapped(self._note_lift(memory, card, since_ms), card)
            case Arrived(card, place) if self.state.step is not Step.OVER:
                return self._set_down(memory, card, place)
            case Left(card, place, since_ms) if place == PAD:
                gone_before_the_roll = card == memory.left_on_pad and since_ms <= memory.rolled_ms
                return replace(memory, left_on_pad=None) if gone_before_the_roll else memory, []
            case Left(card, _, since_ms):
                return self._lifted(self._note_lift(memory, card, since_ms), card)
        return memory, []

    def _chose(self, memory: Memory, choice: str) -> Reaction:
        match choice:
            case "roll":
                return memory, [Throw(dice=1)]
            case _ if choice in ENTERED:
                return memory, [Act(Roll(ENTERED[choice]))]
            case "unseen-miss" if self.state.mover.caged and may_steal(self.state):
                return memory, [Ask(notices.was_it_a_rivals(self.state.turn))]
            case "unseen-miss":
                return memory, [Act(UnseenMiss(rivals=False))]
            case "stop":
                return memory, [Act(Stop())]
            case "go-on":
                return replace(memory, verdict=None), []
            case "leave":
                return memory, [Leave()]
        return memory, []

    def _answered(self, memory: Memory, question: Question, yes: bool) -> Reaction:
        card = question.about
        if card is None:
            return memory, [Act(UnseenMiss(rivals=yes))]
        if yes:
            return memory, [Act(Try(FEMALES[card]))]
        if card == memory.left_on_pad:  # a wobble on the pad breaks no rule
            return memory, []
        return memory, [Foul("R16", card), notices.no_peeking(self.state.turn)]

    def _refused(self, memory: Memory, action: object, rule: str) -> Reaction:
        seat = self.state.turn
        match action:
            case Land():
                return memory, [notices.count_again(seat)]
            case Try(species):
                return self._foul(memory, rule, female(species), notices.own_cages_only(seat))
        return memory, [notices.cannot_miss(seat)]

    def _cleared(self, memory: Memory, card: Card) -> Reaction:
        if self.state.step is Step.TRY:
            return memory, [Act(Try(FEMALES[card]))]
        # The try went to another card meanwhile. No notice, which would cover that card's verdict.
        return memory, [] if card == memory.last_ruled else [Foul("R7", card)]

    # Cards on the pad

    def _tapped(self, memory: Memory, card: Card) -> Reaction:
        state, species = self.state, MALES.get(card) or FEMALES[card]
        if card == memory.last_ruled:
            return self._excuse(memory, card), []
        if species in state.paired:
            return memory, [notices.a_paired_card(self.animals[species])]
        if card in MALES:
            return self._male_tapped(memory, species)
        match state.step:
            case Step.TRY if card == memory.left_on_pad:
                return memory, [Ask(notices.was_that_your_try(state.turn, card))]
            case Step.TRY:
                return self._declare(memory, card)
            case Step.RELEASE if species in state.mover.caged:
                return memory, [Act(Release(species))]
            case Step.RELEASE:
                return self._foul(memory, "R7", card, notices.release_your_own(state.turn))
            case Step.ROLL:
                return self._foul(memory, "R7", card, notices.roll_first(state.turn))
        return memory, [notices.GAME_OVER]

    def _male_tapped(self, memory: Memory, species: Species) -> Reaction:
        """With a real die and no tray, the male that the pawn reached stands for the roll."""
        state = self.state
        correcting = state.step is Step.TRY and state.counted_from and memory.untouched and species != state.sought
        if self.real_die and not on_tray(self.scene) and (state.step is Step.ROLL or correcting):
            return memory, [Act(Land(state.males.index(species) + 1))]
        return memory, [notices.a_male(self.animals[species])]

    # Cards on a tray

    def _note_lift(self, memory: Memory, card: Card, since_ms: int) -> Memory:
        if card not in self.scene.homes or card in memory.excused or card in memory.lifted_ms:
            return memory
        untouched = memory.untouched and card in MALES
        return replace(memory, lifted_ms={**memory.lifted_ms, card: since_ms}, untouched=untouched)

    def _lifted(self, memory: Memory, card: Card) -> Reaction:
        if card in MALES or card not in memory.lifted_ms or self.state.step is Step.TRY or self._releasable(card):
            return memory, []
        return self._foul(memory, "R16", card, Sound.OOPS)

    def _set_down(self, memory: Memory, card: Card, place: Place) -> Reaction:
        state = self.state
        if card == memory.left_on_pad:
            memory = replace(memory, left_on_pad=None)
        if self.scene.is_home(card):
            return self._put_back(memory, card)
        if self._releasable(card) and place in MIDDLE.places and place not in self.scene.homes.values():
            return memory, [Act(Release(FEMALES[card]))]
        if card in memory.excused or card in memory.declared or card not in self.scene.homes:
            return memory, []
        not_theirs = card in FEMALES and FEMALES[card] not in state.mover.caged
        if state.step is Step.TRY and not_theirs and place in cages(state.turn).places:
            return self._declare(memory, card)
        return self._foul(memory, "R16", card, Sound.OOPS)

    def _put_back(self, memory: Memory, card: Card) -> Reaction:
        unshown = card in FEMALES and card in memory.lifted_ms and self.state.step is Step.TRY
        memory = replace(aftermath.forget_lift(memory, card), excused=memory.excused - {card})
        return memory, [Ask(notices.was_that_your_try(self.state.turn, card))] if unshown else []

    def _claim_pair(self, memory: Memory) -> Reaction:
        """One of the mover's caged females and the male beside the pawn are both off their places."""
        sought = self.state.sought
        off_ms = {card: since_ms for card, since_ms in memory.lifted_ms.items() if not self.scene.is_home(card)}
        own = [card for card in map(female, self.state.mover.caged) if card in off_ms]
        if sought is None or male(sought) not in off_ms or len(own) != 1 or memory.declared:
            return memory, []
        due_ms = max(off_ms[own[0]], off_ms[male(sought)]) + CLAIM_MS
        return self._declare(memory, own[0]) if self.scene.now_ms >= due_ms else (memory, [WakeAt(due_ms)])

    # Shared

    def _releasable(self, card: Card) -> bool:
        return self.state.step is Step.RELEASE and FEMALES.get(card) in self.state.mover.caged

    def _declare(self, memory: Memory, card: Card) -> Reaction:
        return replace(self._excuse(memory, card), declared=memory.declared | {card}, untouched=False), [Hold(card)]

    def _excuse(self, memory: Memory, card: Card) -> Memory:
        return aftermath.excuse(memory, self.scene, {card})

    def _foul(self, memory: Memory, rule: str, card: Card, tell: Intent) -> Reaction:
        return self._excuse(memory, card), [Foul(rule, card), tell]
