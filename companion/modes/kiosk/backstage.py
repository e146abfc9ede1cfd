"""The ordinary first screen, as the teacher's card opens it in a kiosk."""

from dataclasses import replace

from companion.contract.journal import Effects
from companion.contract.prompt import Choice, Prompt, message
from companion.engine.referee.console import Offer
from companion.modes.home import Home
from companion.modes.mode import Go, GoKiosk
from companion.modes.teacher_card import TEACHER

LEAVE = Choice(
    "kiosk",
    message("key.done"),
    shows=Prompt(message("kiosk.desk.leave"), (TEACHER, message("kiosk.desk.leave-text"))),
)


class AdminMenu(Home):
    def offer(self) -> Offer:
        """Once a box can be played, handing over to the children is the usual thing to do."""
        offer, ready = super().offer(), any(map(self._boxes.is_playable, self._boxes.all()))
        return replace(offer, choices=[replace(LEAVE, default=ready), *offer.choices])

    def chose(self, choice: str, effects: Effects) -> Go:
        return GoKiosk() if choice == LEAVE.id else super().chose(choice, effects)
