"""Leads a visitor through a staged dispute, a click a step."""

from typing import Any

from companion.contract.prompt import message
from companion.sim.demo.session import Session
from companion.station import words_for


class Guide:
    def __init__(self, session: Session) -> None:
        self._session, self._beats = session, session.door.box.game.info.dispute
        self._words = words_for([session.door.box])
        self._done = 0
        self.strayed = False  # the visitor has touched the table since the last step
        self.go_on()

    def go_on(self) -> None:
        """After the last step comes the first. The visitor is free to meddle, so the story is then staged afresh."""
        self._done = self._done % len(self._beats) + 1
        afresh = self.strayed or self._done == 1
        if afresh:
            self._session.set_stage()
        for beat in self._beats[0 if afresh else self._done - 1 : self._done]:
            beat.act(self._session.hands)
            self._session.advance(0)
        self.strayed = False

    def now(self) -> dict[str, Any]:
        say, count = self._words.say, len(self._beats)
        return {
            "story": say(message("hint.strayed") if self.strayed else self._beats[self._done - 1].story),
            "button": say(self._beats[self._done % count].button),
            "step": self._done,
            "steps": count,
        }
