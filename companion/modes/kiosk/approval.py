"""Asks the teacher to approve a request from her page, for as long as her card lies on the pad.

A request shows nothing by itself, and a tap approves nothing by itself. So whoever has the PIN can neither cover the
screen nor borrow a tap that was meant for the menu.
"""

from dataclasses import replace

from companion.contract.events import Answered, Question
from companion.contract.journal import Effects
from companion.contract.names import Button, Sound
from companion.contract.prompt import Choice, Prompt, Screen, Via, message
from companion.contract.teacher import Answer, Approve
from companion.engine.referee.console import Console, Offer

READING_MS = 2000  # a press sooner than this was meant for the menu, where ▶ ✓ is a habit
REFUSE = Choice("refuse", message("key.no"), Via.BACK)


class Approval:
    """The one request that awaits the teacher's card, and the answers that the page has yet to be told."""

    def __init__(self) -> None:
        self._waiting: tuple[int, Approve] | None = None  # with its ticket
        self._shown_ms: int | None = None
        self._console = Console()
        self._answers: list[tuple[int, Answer]] = []
        self._owes_tap = False

    @property
    def is_asking(self) -> bool:
        return self._shown_ms is not None

    def wait_for_card(self, ticket: int, request: Approve) -> None:
        """Keep a request until the card next arrives. It never takes over an earlier one's question."""
        self._finish(Answer.NOT_NOW)
        self._waiting = (ticket, request)

    def withdraw(self, ticket: int) -> None:
        if self._waiting and self._waiting[0] == ticket:
            self._finish(Answer.NOT_NOW)

    def card_arrived(self, now_ms: int) -> bool:
        """Show the question, if a request is waiting. Return whether one is."""
        if self._waiting and not self.is_asking:
            self._shown_ms = now_ms
            self._console.reset()
        return self.is_asking

    def card_left(self) -> None:
        """Hide the question. The request waits on, since she may only have lifted the card too soon."""
        self._owes_tap |= self.is_asking
        self._shown_ms = None

    def press(self, button: Button, now_ms: int, effects: Effects) -> None:
        assert self._shown_ms is not None
        if button is not Button.BACK and now_ms < self._shown_ms + READING_MS:
            return
        outcome = self._console.press(button, self._offer(), now_ms, effects)
        if isinstance(outcome, Answered) and outcome.yes:
            effects.sounds.append(Sound.MATCH)
            self._shown_ms = None
            self._finish(Answer.DONE)
        elif outcome:
            self._finish(Answer.REFUSED)

    def screen(self) -> Screen:
        """Return the question, as a private screen. The public page mirrors the OLED, and must not show the number."""
        return replace(self._console.screen(self._offer()), private=True)

    def take_tap(self) -> bool:
        """Return, once, whether a question has closed with no yes. The card's arrival is then an ordinary tap."""
        owed, self._owes_tap = self._owes_tap, False
        return owed

    def take_answers(self) -> list[tuple[int, Answer]]:
        """Return, once, what has come of requests, by ticket."""
        answers, self._answers = self._answers, []
        return answers

    def _finish(self, answer: Answer) -> None:
        self.card_left()
        if self._waiting:
            self._answers.append((self._waiting[0], answer))
        self._waiting = None

    def _offer(self) -> Offer:
        assert self._waiting
        request = self._waiting[1]
        prompt = Prompt(
            message(f"teacher.oled.{request.job}"), (message("teacher.oled.number", number=request.number),)
        )
        return Offer(prompt, [REFUSE], Question(f"approve-{request.job}", prompt))
