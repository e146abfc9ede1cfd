"""Chooses the mode, and speaks up for the readers whatever the mode is."""

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, replace

from companion.contract.classroom import Pin, TeacherCard
from companion.contract.errors import CompanionError
from companion.contract.events import Move, Surface
from companion.contract.inputs import Attention, Bell, Fault, Input, PageRequest, Polled, Pressed, Tag, Tick, Unreadable
from companion.contract.journal import Damaged, Effects, Header, Journal, Opened, Saved
from companion.contract.mat import Mat
from companion.contract.names import PAD, Button, Place, Sound, Uid
from companion.contract.owner import OwnerPage
from companion.contract.prompt import Icon, Keys, Prompt, Screen, message
from companion.contract.wiring import Wiring
from companion.engine.box import Box, by_game
from companion.engine.referee.menu import OPENED
from companion.engine.referee.referee import Referee
from companion.engine.settling import Table
from companion.modes.boxes import Boxes
from companion.modes.enrolment.enrol import Enrol
from companion.modes.enrolment.naming import Naming
from companion.modes.enrolment.owner_page import Owner, ShowLink
from companion.modes.enrolment.piles import Piles
from companion.modes.enrolment.replacing import Replacing
from companion.modes.home import AddBox, Home
from companion.modes.mode import (
    CHANGEABLE,
    DeviceConfig,
    Go,
    GoAdd,
    GoCard,
    GoEnrol,
    GoHome,
    GoKiosk,
    GoLink,
    GoName,
    GoPiles,
    GoPlay,
    GoReplace,
    GoSetUp,
    Mode,
)
from companion.modes.new_game import NewGame
from companion.modes.play import Play
from companion.modes.random_uids import RandomUidDetector
from companion.modes.teacher_card import LearnCard
from companion.modes.trouble import CANNOT_RESUME, MOVES_LOST, SET_ASIDE, trouble_prompt
from companion.modes.type_pin import TypePin

LONGEST_WAKING_MS = 6000  # the wait for every reader to settle, so that cards already there are not taken for moves
BARE_TRAY = Mat()
WAKING = Screen(Prompt(message("waking.title"), (Icon.PAD, message("waking.text"))), Keys())


@dataclass(frozen=True)
class Sensed:
    """What one reading came to."""

    was: Surface
    moves: Sequence[Move]
    restless: bool  # a tag on the pad keeps changing its UID


class Device:
    def __init__(self, kit: DeviceConfig, wiring: Wiring, saved: Saved, now_ms: int) -> None:
        self._kit, self._wiring, self._saved = kit, wiring, saved
        self._boxes = Boxes(kit, saved)
        self._owner, self._restless = Owner(self._boxes), RandomUidDetector(self._boxes.tags.is_used)
        self._table = Table(self._is_known, self._home_of, lambda place: place in self._mat.touched)
        self._mode: Mode | None = None
        self._news: Prompt | None = None  # about the game, kept until the table can see it
        self._awake_by_ms = now_ms + LONGEST_WAKING_MS

    @property
    def is_awake(self) -> bool:
        return self._mode is not None

    @property
    def referee(self) -> Referee | None:
        return self._mode.referee if isinstance(self._mode, Play) else None

    @property
    def faults(self) -> list[Place]:
        return sorted(self._minded(self._table.surface.faults))

    def owner_page(self) -> OwnerPage | None:
        return self._owner.page(self._mode)

    def deadline_ms(self) -> int | None:
        if self._mode is None:
            return self._awake_by_ms
        deadlines_ms = [at_ms for at_ms in self._mode.deadlines_ms() if at_ms is not None]
        return min(deadlines_ms) if deadlines_ms else None

    def attention(self) -> Attention:
        referee = self.referee
        awaited = {place for fix in referee.fixes() for place in fix.targets} if referee else set()
        playing = self._mode is None or (referee is not None and not referee.progress.over)
        if isinstance(self._mode, Enrol | Piles | Naming | Replacing):
            awaited.add(PAD)  # a tap that is missed here would put the next tag on the wrong card
        if not playing or self._mat.used is None:
            return Attention(playing, self._table.unsettled() | awaited)
        urgent = self._table.unsettled() | awaited | self._mat.touched
        return Attention(playing, urgent, self._kit.layout.wired - self._mat.used)

    def handle(self, event: Input, now_ms: int) -> Effects | None:
        """None if nothing came of it, as with nearly every poll."""
        was = self._table.surface
        moves = self._table.take(event, now_ms) if isinstance(event, Polled) else []
        if self._mode is None:
            return self._wake(now_ms)
        restless = isinstance(event, Polled) and self._is_restless(event, self._mode, now_ms)
        if isinstance(event, Polled) and self._table.surface is was and not restless:
            return None
        effects = Effects()
        self._route(event, Sensed(was, moves, restless), now_ms, effects)
        self._show_news(effects)
        return effects

    def tell_of_opening(self, effects: Effects) -> None:
        """Say that the game's record has been opened from outside. The journal has that already."""
        assert self.referee
        self.referee.position.take(Opened())
        self._news = OPENED
        self._show_news(effects)

    @property
    def _is_screen_hidden(self) -> bool:
        """Whether the players would miss what the game's screen says now."""
        return self.screen().private

    def _show_news(self, effects: Effects) -> None:
        if self.referee is None:
            self._news = None
        elif self._news and not (self._is_screen_hidden or self.referee.console.notice):
            self.referee.console.show(self._news)
            effects.sounds.append(Sound.ASK)
            self._news = None

    def _route(self, event: Input, sensed: Sensed, now_ms: int, effects: Effects) -> None:
        assert self._mode
        match event:
            case Polled():
                self._mode.sense(self._surface, sensed.moves, now_ms, effects)
                self._report(self._mode, self._minded(sensed.was.faults), now_ms, effects)
                if sensed.restless:
                    self._mode.console.say(CHANGEABLE, now_ms, effects)
            case Tick():
                self._mode.tick(now_ms, effects)
            case Bell() if self.referee:
                self.referee.time_up(now_ms, effects)
            case PageRequest() if self.referee:
                self.referee.phone(event, now_ms, effects)
            case PageRequest():
                if go := self._owner.hear(event, self._mode, effects):
                    self._mode = self._enter(go, now_ms, effects)
            case Pressed(button) if isinstance(self._mode, Play) and self._lacks_reader(self._mode):
                if button is Button.BACK:
                    self._mode.open_menu(effects)
            case Pressed(button):
                if go := self._mode.press(button, now_ms, effects):
                    self._mode = self._enter(go, now_ms, effects)

    def screen(self) -> Screen:
        if self._mode is None:
            return WAKING
        if isinstance(self._mode, Play) and self._lacks_reader(self._mode):
            prompt = trouble_prompt([PAD], self._table.surface.faults, self._wiring, self._mat)
            return Screen(prompt, Keys(back=message("key.menu")))
        return self._mode.screen()

    @property
    def _surface(self) -> Surface:
        """The table as the modes are shown it."""
        return self._table.surface

    @property
    def _mat(self) -> Mat:
        return self._mode.mat if isinstance(self._mode, Play) else BARE_TRAY

    def _minded(self, faults: Mapping[Place, Fault | Unreadable]) -> list[Place]:
        return [place for place, trouble in faults.items() if self._mat.minds(place, trouble)]

    def _is_known(self, uid: Uid) -> bool:
        """One read is enough for such a tag, so a teacher's card that lies on the pad at the start is not a tap."""
        return self._boxes.tags.is_used(uid) or uid == self._saved.classroom.card.uid

    def _home_of(self, uid: Uid) -> Place | None:
        return self._mode.home_of(uid) if isinstance(self._mode, Play) else None

    def _is_restless(self, polled: Polled, mode: Mode, now_ms: int) -> bool:
        if polled.place == PAD and isinstance(polled.reading, Tag) and mode.takes_new_tags:
            return self._restless.notices(polled.reading.uid, now_ms)
        return False

    def _lacks_reader(self, play: Play) -> bool:
        """Whether the game waits, because its only reader is broken. The menu still works, and so does the ending."""
        blind = self._kit.layout.wired == {PAD} and PAD in self._table.surface.faults
        return blind and not (play.console.is_nested or play.referee.progress.over)

    def _report(self, mode: Mode, known: Collection[Place], now_ms: int, effects: Effects) -> None:
        faults = self._table.surface.faults
        minded = self._minded(faults)
        if new := [place for place in minded if place not in known]:
            mode.console.post(trouble_prompt(new, faults, self._wiring, self._mat), now_ms)
            effects.sounds.append(Sound.OOPS)
        elif len(minded) < len(known):
            mode.console.post(None, now_ms)

    def _wake(self, now_ms: int) -> Effects | None:
        if now_ms < self._awake_by_ms and not self._table.knows(self._kit.layout.wired):
            return None
        effects = Effects()
        self._mode = self._first_mode(now_ms, effects)
        self._report(self._mode, (), now_ms, effects)
        last = self._saved.journal.entries[-1:] if self._saved.journal else ()
        if self.referee and last == (Damaged(),):
            self._news = MOVES_LOST
        elif self.referee and last == (Opened(),):  # perhaps by an export, while the power was off
            self._news = OPENED
        elif self._saved.set_aside:
            self._mode.console.post(SET_ASIDE, now_ms)
        self._show_news(effects)
        return effects

    def _first_mode(self, now_ms: int, effects: Effects) -> Mode:
        journal = self._saved.journal
        if journal is None:
            return self._home()
        try:
            return self._play(self._box_of(journal), journal, now_ms, effects)
        except CompanionError:
            home = self._home()
            home.console.post(CANNOT_RESUME, now_ms)
            return home

    def _box_of(self, journal: Journal) -> Box:
        """The header has the pack, so a game goes on though its box was edited or its folder has gone."""
        if box := by_game(self._kit.boxes).get(journal.header.game):
            return Box(box.games, journal.header.pack, box.words, journal.header.box)
        raise CompanionError(f"The stored game, {journal.header.game}, is not installed. Start a new game.")

    def _enter(self, go: Go, now_ms: int, effects: Effects) -> Mode:
        match go:
            case GoHome(box_id):
                return self._home(box_id)
            case GoKiosk():
                return self._home()
            case GoCard(pin_typed=False) if self._pin().hashed:
                return TypePin(self._pin, self._keep_pin, message("kiosk.pin.for-card"), GoCard(pin_typed=True), now_ms)
            case GoCard():
                return LearnCard(self._boxes.tags, self._keep_card)
            case GoAdd():
                return AddBox(self._boxes)
            case GoLink():
                self._owner.shut_out()
                return ShowLink(self._kit.owner_network)
            case GoEnrol(box):
                return Enrol(self._boxes, box)
            case GoPiles(box):
                return Piles(self._boxes, box)
            case GoName(box):
                return Naming(self._boxes, box)
            case GoReplace(box):
                return Replacing(self._boxes, box)
            case GoSetUp(box):
                return NewGame(box)
            case GoPlay(box, setup):
                self._owner.shut_out()
                box = self._boxes[box.id].for_game(box.game)  # it may have been named since it was chosen
                header = Header(box.game.info.id, setup, self._kit.new_seed(), box.pack, self._kit.layout, box.id)
                effects.writes.append(header)
                return self._play(box, Journal(header), now_ms, effects)

    def _home(self, box_id: str | None = None) -> Mode:
        return Home(self._boxes, box_id, has_page=self._kit.owner_network is not None)

    def _play(self, box: Box, journal: Journal, now_ms: int, effects: Effects) -> Play:
        play = Play(box, self._boxes, journal, self._kit, self._surface, now_ms)
        play.referee.begin(effects)
        return play

    def _keep_card(self, card: TeacherCard, effects: Effects) -> None:
        effects.writes.append(card)

    def _pin(self) -> Pin:
        return self._saved.classroom.pin

    def _keep_pin(self, pin: Pin, effects: Effects) -> None:
        """Store the count of wrong guesses."""
        self._saved = replace(self._saved, classroom=replace(self._saved.classroom, pin=pin))
        effects.writes.append(pin)
