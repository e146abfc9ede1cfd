"""The mode of a game in progress."""

from collections.abc import Sequence

from companion.contract.events import Arrived, Chose, Move, Say, Surface, Woke
from companion.contract.journal import Effects, Journal
from companion.contract.names import PAD, Button, Card, Place, Uid
from companion.contract.prompt import Icon, Prompt, Screen, message
from companion.engine.box import Box
from companion.engine.referee.referee import Referee, RefereeConfig
from companion.modes.boxes import Boxes, full_name_of
from companion.modes.mode import UNKNOWN_TAG, DeviceConfig, Go, GoHome, Mode
from companion.modes.spare import Spare


class Play(Mode):
    """Passes inputs to the referee, with tags turned into cards, and lets a spare tag be added in mid-game."""

    def __init__(
        self, box: Box, boxes: Boxes, journal: Journal, config: DeviceConfig, surface: Surface, now_ms: int
    ) -> None:
        self.box, self._boxes, self._tags, self._surface = box, boxes, boxes.tags, surface
        self.setup = journal.header.setup
        self._spare: Spare | None = None
        game = box.game(journal.header.pack, journal.header.setup)
        self.mat = box.game.info.mat
        referee_config = RefereeConfig(config.layout.wired, self.mat, config.network, for_children=config.kiosk)
        self.referee = Referee(game, journal, referee_config, self._in_cards(surface), now_ms)
        self.console = self.referee.console

    @property
    def takes_new_tags(self) -> bool:
        return self._spare is not None

    @property
    def follows_turns(self) -> bool:
        """Whether the companion hears of every turn. A way to play without its dice may not need it for many."""
        ways = self.box.game.ways(self.box.pack)
        return next((way.dice for way in ways if self.setup.way in ("", way.id)), True)

    @property
    def can_show_bulletin(self) -> bool:
        """Whether a bulletin would be seen now, and hide nothing that matters."""
        screen = self.screen()
        busy = self._spare or self.console.is_nested or self.console.notice or screen.question
        return not (busy or screen.private or screen.prompt.firm)

    def catch_up(self, surface: Surface, now_ms: int, effects: Effects) -> None:
        """Look at the table after a pause. Cards that were moved meanwhile are asked back, as after a power cut."""
        moved = _off_the_pad(surface) != _off_the_pad(self._surface)
        self._surface = surface
        self.console.reset()
        if moved:
            self.referee.begin_again(self._in_cards(surface), now_ms, effects)
        else:
            self.referee.sense(self._in_cards(surface), [], now_ms, effects)

    def overrule(self, choice: str, now_ms: int, effects: Effects) -> None:
        """Carry out, for the teacher, a choice that the menu keeps from children."""
        self._spare, self.console = None, self.referee.console
        self.console.reset()
        if self.referee.take(Chose(choice), now_ms, effects, by_teacher=True):
            self._offer_spare()

    def open_menu(self, effects: Effects) -> None:
        """Open the game's menu, giving up any spare that was being chosen."""
        if self._spare:
            self._spare.done = True
            self._leave_spare(effects)
        self.console.open_menu()

    def home_of(self, uid: Uid) -> Place | None:
        return self.referee.position.homes.get(self._card(uid))

    def sense(self, surface: Surface, moves: Sequence[Move], now_ms: int, effects: Effects) -> None:
        self._surface = surface
        if self._spare:
            self._spare.sense(surface, moves, now_ms, effects)
            moves = [move for move in moves if move.place != PAD]
        known = []
        for move in (move for move in moves if self.mat.uses(move.place)):
            if card := self._tags.card(self.box, move.card):
                known.append(type(move)(card, move.place, move.since_ms))
            elif isinstance(move, Arrived):
                self.console.say(self._foreign_tag(move.card), now_ms, effects)
        self.referee.sense(self._in_cards(surface), known, now_ms, effects)
        self._leave_spare(effects)

    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None:
        if self._spare:
            self._spare.press(button, now_ms, effects)
            self._leave_spare(effects)
        elif self.referee.press(button, now_ms, effects):
            self._offer_spare()
        return GoHome(self.box.play_id) if self.referee.finished else None

    def tick(self, now_ms: int, effects: Effects) -> None:
        super().tick(now_ms, effects)
        self.referee.tick(now_ms, effects)

    def deadlines_ms(self) -> list[int | None]:
        return [*super().deadlines_ms(), self.referee.deadline_ms]

    def screen(self) -> Screen:
        return self._spare.screen() if self._spare else self.referee.screen()

    def _foreign_tag(self, uid: Uid) -> Say:
        """Return the notice for a tag from outside this box. It names no card, which may be face down nearby."""
        if holder := self._boxes.holder(uid):
            return Say(Prompt(message("stranger.other"), (Icon.WARNING, full_name_of(holder[0]))))
        return UNKNOWN_TAG

    def _offer_spare(self) -> None:
        self._spare = Spare(self.box, self._tags, self.referee.scene())
        self.console = self._spare.console

    def _leave_spare(self, effects: Effects) -> None:
        if self._spare and self._spare.done:
            self._spare, self.console = None, self.referee.console
            self.referee.start_afresh(self._in_cards(self._surface), Woke(), effects)

    def _in_cards(self, surface: Surface) -> Surface:
        cards = self._tags.cards(self.box)
        resting = {cards.get(uid) or self._card(uid): place for uid, place in surface.resting.items()}
        glimpsed = {self._card(uid): place for uid, place in surface.glimpsed.items()}
        return Surface(resting, glimpsed, surface.faults, surface.shaken)

    def _card(self, uid: Uid) -> Card:
        """Return the tag's card. An unknown tag gets a name too: it belongs nowhere, but takes up a place."""
        return self._tags.card(self.box, uid) or f"stranger-{uid}"


def _off_the_pad(surface: Surface) -> dict[Uid, Place]:
    return {uid: place for uid, place in surface.resting.items() if place != PAD}
