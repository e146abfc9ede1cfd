"""The four buttons and the screen: picking, questions, the menu and notices, the same in every mode."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from companion.contract.events import Answered, Chose, Question, Say
from companion.contract.journal import Effects
from companion.contract.names import Button, Sound
from companion.contract.prompt import Choice, Icon, Keys, Message, Prompt, Screen, Via, YesNo, message

NOTICE_MS = 3000  # long enough for a grown-up to read it out
YES, NO = Choice("yes", message("key.yes")), Choice("no", message("key.no"))
NOT_NOW = Say(Prompt(message("button.not-now"), (Icon.WARNING, message("button.see-below"))))
PICK_FIRST = Say(Prompt(message("button.pick-first"), (Icon.WARNING, message("button.use-arrows"))))


@dataclass(frozen=True)
class Offer:
    """What a mode has to show and to choose from."""

    prompt: Prompt
    choices: Sequence[Choice] = ()
    question: Question | None = None

    def by(self, via: Via) -> list[Choice]:
        return [choice for choice in self.choices if choice.via is via]


class Console:
    def __init__(self) -> None:
        self._in_menu = False
        self._confirming: Question | None = None
        self._picked: str | None = None
        self._notice: Prompt | None = None
        self.deadline_ms: int | None = None

    def reset(self) -> None:
        """Back to the mode's own screen: whatever was half chosen has been overtaken."""
        self._in_menu, self._confirming, self._picked = False, None, None
        self.dismiss()

    def dismiss(self) -> None:
        self._notice = self.deadline_ms = None

    def say(self, say: Say, now_ms: int, effects: Effects) -> None:
        self._notice, self.deadline_ms = say.prompt, now_ms + NOTICE_MS
        self._picked = None  # `ok` must not take something that the notice hides
        effects.sounds.append(say.sound)

    def tick(self, now_ms: int) -> None:
        if self.deadline_ms is not None and now_ms >= self.deadline_ms:
            self.dismiss()

    def press(self, button: Button, offer: Offer, now_ms: int, effects: Effects) -> Chose | Answered | None:
        self.dismiss()
        outcome: Chose | Answered | Say | None
        match button:
            case Button.OK:
                outcome = self._take(offer)
            case Button.BACK:
                outcome = self._go_back(offer)
            case _:
                outcome = self._pick(offer, 1 if button is Button.NEXT else -1)
        if isinstance(outcome, Say):
            self.say(outcome, now_ms, effects)
            return None
        if outcome is None:
            effects.sounds.append(Sound.TICK)
        return outcome

    def screen(self, offer: Offer) -> Screen:
        options, focus, question = self._options(offer), self._focus(offer), self._question(offer)
        if question:
            answer = YesNo(focus is YES if focus else None)
            prompt = replace(question.prompt, body=(*question.prompt.body, answer))
        else:
            prompt = (focus and focus.shows) or offer.prompt
        keys = Keys(
            pick=message("key.pick") if len(options) > 1 else None,
            ok=focus.label if focus else None,
            back=self._back_label(offer),
            options=tuple(choice.id for choice in options),
            picked=focus.id if focus else None,
        )
        asked = self._confirming or offer.question
        return Screen(self._notice or prompt, keys, asked.id if asked else None)

    def _question(self, offer: Offer) -> Question | None:
        return self._confirming or (None if self._in_menu else offer.question)

    def _options(self, offer: Offer) -> list[Choice]:
        return [YES, NO] if self._question(offer) else offer.by(Via.MENU if self._in_menu else Via.OK)

    def _focus(self, offer: Offer) -> Choice | None:
        options = self._options(offer)
        picked = [choice for choice in options if choice.id == self._picked]
        defaults = [choice for choice in options if choice.default or len(options) == 1]
        return next(iter(picked or defaults), None)

    def _back_label(self, offer: Offer) -> Message | None:
        if self._confirming or self._in_menu:
            return message("key.back")
        if backs := offer.by(Via.BACK):
            return backs[0].label
        return message("key.menu") if offer.by(Via.MENU) else None

    def _pick(self, offer: Offer, step: int) -> Say | None:
        options, focus = self._options(offer), self._focus(offer)
        if len(options) < 2:
            return NOT_NOW
        if focus is None or self._question(offer):  # No is drawn on the left and Yes on the right
            self._picked = options[0 if step > 0 else -1].id
        else:
            self._picked = options[(options.index(focus) + step) % len(options)].id
        return None

    def _take(self, offer: Offer) -> Chose | Answered | Say | None:
        focus, question, confirming = self._focus(offer), self._question(offer), self._confirming
        if focus is None:
            return PICK_FIRST if self._options(offer) else NOT_NOW
        self.reset()
        if confirming:
            return Chose(confirming.id) if focus is YES else None
        if question:
            return Answered(question, focus is YES)
        if focus.confirm:
            self._confirming = Question(focus.id, focus.confirm)
            return None
        return Chose(focus.id)

    def _go_back(self, offer: Offer) -> Chose | Say | None:
        nested = self._confirming or self._in_menu
        self.reset()
        if nested:
            return None
        if backs := offer.by(Via.BACK):
            return Chose(backs[0].id)
        self._in_menu = bool(offer.by(Via.MENU))
        return None if self._in_menu else NOT_NOW

    def pick(self, choice: str) -> None:
        """Keep a choice picked after it was taken, as a switch is."""
        self._picked = choice
