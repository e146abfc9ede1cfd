"""Chooses the mode, and speaks up for the readers whatever the mode is."""

from dataclasses import replace

from companion.contract.errors import CompanionError
from companion.contract.events import Say
from companion.contract.game import Box
from companion.contract.inputs import Attention, Fault, Input, Polled, Pressed, Tick, Unreadable
from companion.contract.journal import Effects, Header, Journal, Saved
from companion.contract.layout import place_name
from companion.contract.names import PAD, Place
from companion.contract.prompt import Icon, Keys, Map, Prompt, Screen, message
from companion.modes.enrol import Enrol
from companion.modes.home import Home
from companion.modes.mode import Go, GoEnrol, GoHome, GoPlay, GoSetUp, Kit, Mode, Tags
from companion.modes.new_game import NewGame
from companion.modes.play import Play
from companion.referee.referee import Referee
from companion.table.settling import Table

WAKING_MS = 800  # for every reader to settle, so that cards already on the table are not taken for moves
PAD_REMINDER_MS = 10_000  # a press puts the pad's warning aside for this long, so that the menu can be reached
WAKING = Screen(Prompt(message("waking.title"), (Icon.PAD, message("waking.text"))), Keys())
CANNOT_RESUME = Prompt(message("resume.title"), (Icon.WARNING, message("resume.text")))


class Device:
    def __init__(self, kit: Kit, saved: Saved, now_ms: int) -> None:
        self._kit, self._journal = kit, saved.journal
        self._tags = Tags(saved.tags)
        self._table = Table()
        self._mode: Mode | None = None
        self._awake_ms = now_ms + WAKING_MS
        self._remind_ms: int | None = None

    @property
    def referee(self) -> Referee | None:
        return self._mode.referee if isinstance(self._mode, Play) else None

    @property
    def faults(self) -> list[Place]:
        return sorted(self._table.surface.faults)

    def deadline_ms(self) -> int | None:
        deadlines_ms = [*self._mode.deadlines_ms(), self._remind_ms] if self._mode else [self._awake_ms]
        return min((at_ms for at_ms in deadlines_ms if at_ms is not None), default=None)

    def attention(self) -> Attention:
        referee = self.referee
        awaited = referee.awaited if referee else frozenset()
        return Attention(playing=self._mode is None or referee is not None, urgent=self._table.unsettled() | awaited)

    def handle(self, event: Input, now_ms: int) -> Effects | None:
        """None if nothing came of it, as with nearly every poll."""
        effects = Effects()
        match event:
            case Polled():
                return effects if self._sense(event, now_ms, effects) else None
            case Tick() if self._mode:
                if self._remind_ms is not None and now_ms >= self._remind_ms:
                    self._remind_ms = None
                self._mode.tick(now_ms, effects)
            case Tick() if now_ms >= self._awake_ms:
                self._mode = self._first_mode(now_ms, effects)
            case Pressed(button) if self._mode:
                warned = self._pad_warning() is not None
                self._remind_ms = now_ms + PAD_REMINDER_MS if PAD in self.faults else None
                if not warned and (go := self._mode.press(button, now_ms, effects)):
                    self._mode = self._enter(go, now_ms, effects)
        return effects

    def screen(self) -> Screen:
        if self._mode is None:
            return WAKING
        screen = self._mode.screen()
        if warning := self._pad_warning():
            return replace(screen, prompt=warning, keys=Keys(ok=message("key.hide")))
        return screen

    def _sense(self, polled: Polled, now_ms: int, effects: Effects) -> bool:
        was = self._table.surface
        moves = self._table.take(polled, now_ms)
        surface = self._table.surface
        if surface is was or self._mode is None:
            return False
        self._mode.sense(surface, moves, now_ms, effects)
        for place in surface.faults.keys() - was.faults.keys() - {PAD}:
            self._mode.console.say(Say(_trouble(place, surface.faults[place])), now_ms, effects)
        return True

    def _pad_warning(self) -> Prompt | None:
        fault = self._table.surface.faults.get(PAD)
        return _trouble(PAD, fault) if fault and self._remind_ms is None else None

    def _first_mode(self, now_ms: int, effects: Effects) -> Mode:
        if self._journal is None:
            box, *others = self._kit.boxes
            first_use = not others and self._tags.untagged(box)
            return self._enter(GoEnrol(box) if first_use else GoHome(), now_ms, effects)
        try:
            return self._play(self._box_of(self._journal), self._journal, now_ms)
        except CompanionError:
            home = Home(self._kit, self._tags)
            home.console.say(Say(CANNOT_RESUME), now_ms, effects)
            return home

    def _box_of(self, journal: Journal) -> Box:
        for box in self._kit.boxes:
            if box.title.id == journal.header.game:
                return box
        raise CompanionError(f"The stored game, {journal.header.game}, is not installed. Start a new game.")

    def _enter(self, go: Go, now_ms: int, effects: Effects) -> Mode:
        match go:
            case GoHome():
                return Home(self._kit, self._tags)
            case GoEnrol(box):
                return Enrol(box, self._tags)
            case GoSetUp(box):
                return NewGame(box)
            case GoPlay(box, setup):
                header = Header(box.title.id, setup, self._kit.new_seed(), box.pack, self._kit.layout)
                effects.writes.append(header)
                return self._play(box, Journal(header), now_ms)

    def _play(self, box: Box, journal: Journal, now_ms: int) -> Play:
        return Play(box, self._tags, journal, self._kit.layout, self._table.surface, now_ms)


def _trouble(place: Place, fault: Fault | Unreadable) -> Prompt:
    picture = Icon.PAD if place == PAD else Map((place,))
    if isinstance(fault, Unreadable):
        return Prompt(message("reader.stack"), (picture, message("reader.stack-text")))
    return Prompt(message("reader.dead", place=place_name(place)), (picture, message("reader.dead-text")))
