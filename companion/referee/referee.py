"""Hands events to a game, and carries out what it asks for."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, assert_never

from companion.contract.events import (
    Act,
    Answered,
    Ask,
    Cleared,
    Event,
    Foul,
    Hold,
    Intent,
    Leave,
    Move,
    Question,
    Refusal,
    Refused,
    Rolled,
    Ruled,
    Say,
    Surface,
    Throw,
    WakeAt,
    Woke,
)
from companion.contract.game import AnyGame, Fix, Scene
from companion.contract.journal import Closed, Effects, Evidence, Fouled, Journal
from companion.contract.names import Button, Card, Place, Sound
from companion.contract.prompt import Screen
from companion.referee.console import Console, Offer
from companion.referee.evidence import evidence_of
from companion.referee.fixes import find_fixes, fix_prompt, lying_cards
from companion.referee.position import Position


@dataclass(frozen=True)
class Cause:
    """The input that is being worked through."""

    evidence: Evidence
    effects: Effects


class Referee:
    def __init__(self, game: AnyGame, journal: Journal, wired: frozenset[Place], surface: Surface, now_ms: int) -> None:
        self.console = Console()
        self.finished = False
        self.awaited: frozenset[Place] = frozenset()  # where the open fixes send cards
        self._game = game
        self._position = Position(game, journal)
        self._wired, self._surface, self._now_ms = wired, surface, now_ms
        self._questions: list[Question] = []
        self._held: dict[Card, Evidence] = {}
        self._wakes_ms: set[int] = {now_ms}  # the first look at the table may find homes to journal
        self._memory = game.recall(self._position.state, self._scene())

    @property
    def deadline_ms(self) -> int | None:
        return min(self._wakes_ms, default=None)

    def sense(self, surface: Surface, moves: Sequence[Move], now_ms: int, effects: Effects) -> None:
        self._surface = surface
        events: Sequence[Event] = moves or [Woke()]
        for event in events:
            self._handle(event, now_ms, effects)

    def press(self, button: Button, now_ms: int, effects: Effects) -> None:
        if event := self.console.press(button, self._offer(), now_ms, effects):
            if isinstance(event, Answered):
                self._questions.remove(event.question)
            self._handle(event, now_ms, effects)

    def tick(self, now_ms: int, effects: Effects) -> None:
        self._wakes_ms = {at_ms for at_ms in self._wakes_ms if at_ms > now_ms}
        self._handle(Woke(), now_ms, effects)

    def screen(self) -> Screen:
        return self.console.screen(self._offer())

    def view(self) -> Any:
        return self._game.view(self._position.state, self._memory, self._scene(), None)

    def fixes(self) -> list[Fix]:
        """The moves that the table is asked for."""
        in_play = self._game.in_play(self._position.state, self._memory)
        return [fix for fix in self._scene().fixes if fix.card not in in_play and fix.card not in self._held]

    def truth(self) -> dict[str, object]:
        return dict(self._game.truth(self._position.state))

    def _scene(self) -> Scene:
        faults, lying = self._surface.faults, lying_cards(self._position, self._surface)
        fixes = find_fixes(self._position, lying, self._wired.difference(faults))
        return Scene(self._now_ms, self._wired, faults, lying, dict(self._position.homes), fixes)

    def _offer(self) -> Offer:
        view = self.view()
        prompt = self._game.prompt(view)
        if not prompt.firm and (fixes := self.fixes()):
            prompt = fix_prompt(fixes, self._scene().lying)
        return Offer(prompt, self._game.choices(view), next(iter(self._questions), None))

    def _handle(self, event: Event, now_ms: int, effects: Effects) -> None:
        self._now_ms = now_ms
        effects.writes += self._position.make_homes(self._surface.resting)
        self._tell(event, Cause(evidence_of(event), effects))
        while self._held and self._is_tidy():
            self._clear_oldest(effects)
        self.awaited = frozenset(place for fix in self.fixes() for place in fix.targets)

    def _is_tidy(self) -> bool:
        # A glimpse closes a fix, but the card's coming to rest may yet raise a question.
        landing = lying_cards(self._position, self._surface) != self._surface.resting
        return not (self._questions or landing or self.fixes())

    def _clear_oldest(self, effects: Effects) -> None:
        card = next(iter(self._held))
        self._tell(Cleared(card), Cause(self._held.pop(card), effects))

    def _tell(self, event: Event, cause: Cause) -> None:
        self._memory, intents = self._game.read(self._position.state, self._memory, self._scene(), event)
        for intent in intents:
            self._carry_out(intent, cause)

    def _carry_out(self, intent: Intent, cause: Cause) -> None:
        effects = cause.effects
        match intent:
            case Act(action):
                self._act(action, cause)
            case Ask(question):
                self._ask(question, effects)
            case Foul(rule, card):
                effects.writes.append(Fouled(rule, card, cause.evidence))
            case Say():
                self.console.say(intent, self._now_ms, effects)
            case Sound():
                effects.sounds.append(intent)
            case Hold(card):
                self._held.setdefault(card, cause.evidence)
                self.console.dismiss()
            case Throw(dice):
                threw = self._position.throw(dice)
                effects.writes.append(threw)
                self._tell(Rolled(threw.numbers), cause)
            case WakeAt(at_ms):
                self._wakes_ms.add(at_ms)
            case Leave():
                effects.writes.append(Closed())
                self.finished = True
            case _:
                assert_never(intent)

    def _ask(self, question: Question, effects: Effects) -> None:
        if not self._questions:
            self.console.reset()
            effects.sounds.append(Sound.ASK)
        if question not in self._questions:
            self._questions.append(question)

    def _act(self, action: object, cause: Cause) -> None:
        outcome = self._position.act(action, cause.evidence)
        if isinstance(outcome, Refusal):
            self._tell(Refused(action, outcome.rule), cause)
            return
        cause.effects.writes += [outcome, *self._position.make_homes(self._surface.resting)]
        self._questions.clear()
        self.console.reset()
        self._tell(Ruled(action, outcome.rulings), cause)
        while self._held:  # a gesture must not outlive the step it was made in
            self._clear_oldest(cause.effects)
