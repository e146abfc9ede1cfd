"""A game in progress: turns tags into cards for the referee."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Arrived, Move, Surface
from companion.contract.game import Box
from companion.contract.journal import Effects, Journal
from companion.contract.layout import Layout
from companion.contract.names import Button, Card, Uid
from companion.contract.prompt import Screen
from companion.modes.mode import STRANGER, Go, GoHome, Mode, Tags
from companion.referee.referee import Referee


class Play(Mode):
    def __init__(self, box: Box, tags: Tags, journal: Journal, layout: Layout, surface: Surface, now_ms: int) -> None:
        self._box, self._tags = box, tags
        game = box.title.open(journal.header.pack, journal.header.setup)
        self.referee = Referee(game, journal, layout.wired, self._in_cards(surface), now_ms)
        self.console = self.referee.console

    def sense(self, surface: Surface, moves: Sequence[Move], now_ms: int, effects: Effects) -> None:
        known = []
        for move in moves:
            if card := self._tags.card(self._box, move.card):
                known.append(replace(move, card=card))
            elif isinstance(move, Arrived):
                self.console.say(STRANGER, now_ms, effects)
        self.referee.sense(self._in_cards(surface), known, now_ms, effects)

    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None:
        self.referee.press(button, now_ms, effects)
        return GoHome() if self.referee.finished else None

    def tick(self, now_ms: int, effects: Effects) -> None:
        super().tick(now_ms, effects)
        self.referee.tick(now_ms, effects)

    def deadlines_ms(self) -> list[int | None]:
        return [*super().deadlines_ms(), self.referee.deadline_ms]

    def screen(self) -> Screen:
        return self.referee.screen()

    def _in_cards(self, surface: Surface) -> Surface:
        resting = {self._card(uid): place for uid, place in surface.resting.items()}
        glimpsed = {self._card(uid): place for uid, place in surface.glimpsed.items()}
        return Surface(resting, glimpsed, surface.faults)

    def _card(self, uid: Uid) -> Card:
        """A stranger belongs nowhere, but it does take up a place."""
        return self._tags.card(self._box, uid) or f"stranger-{uid}"
