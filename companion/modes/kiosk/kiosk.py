"""The device as a kiosk. It keeps the teacher's card from the modes, and moves on by itself when nobody else does."""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.classroom import Ending, Paused, Pin, TeacherCard, Unchecked
from companion.contract.events import Arrived, Move, Surface
from companion.contract.inputs import Attention, Fault, Input, PageRequest, Polled, Pressed
from companion.contract.journal import Closed, Effects, Journal, Saved
from companion.contract.language import Language
from companion.contract.names import PAD, Button, Sound
from companion.contract.owner import CloseReason
from companion.contract.prompt import Art, Icon, Keys, Prompt, Screen, message
from companion.contract.teacher import Reader
from companion.contract.wiring import Wiring
from companion.engine.box import Box
from companion.engine.referee.latest import Latest
from companion.modes.boxes import Boxes
from companion.modes.device import Device, Sensed
from companion.modes.enrolment.learning import Learning
from companion.modes.enrolment.owner_page import ShowLink
from companion.modes.kiosk import idle
from companion.modes.kiosk import teacher_menu as desk
from companion.modes.kiosk.approval import Approval
from companion.modes.kiosk.backstage import AdminMenu
from companion.modes.kiosk.classroom import ClassroomState
from companion.modes.kiosk.counting import Counting, to_count
from companion.modes.kiosk.health import readers
from companion.modes.kiosk.session import GameSession
from companion.modes.kiosk.teacher_menu import TeacherMenu
from companion.modes.kiosk.welcome import Welcome
from companion.modes.mode import DeviceConfig, Go, GoCard, GoKiosk, GoPlay, Mode
from companion.modes.play import Play
from companion.modes.teacher_card import LearnCard
from companion.modes.type_pin import TypePin

PAUSED = Screen(Prompt(message("kiosk.paused"), (Art("270B"), message("kiosk.paused-text"))), Keys())
PAUSED_WITHOUT_CARD = Screen(
    Prompt(message("kiosk.paused"), (Art("270B"), message("kiosk.paused-no-card"))),
    Keys(ok=message("kiosk.desk.go-on"), ok_is_next=False),
)
PAUSED_FOR_PIN = Screen(
    Prompt(message("kiosk.paused"), (Art("270B"), message("kiosk.paused-pin"))),
    Keys(ok=message("kiosk.desk.title"), ok_is_next=False),
)
PIN_NEEDED = Prompt(message("kiosk.pin.needed"), (Icon.WARNING, message("kiosk.pin.needed-text")))
COVER = Screen(
    Prompt(message("private.title"), (Art("1F648"), message("private.text"))),
    Keys(ok=message("key.next")),
    private=True,
)


class Kiosk(Device):
    def __init__(
        self,
        kit: DeviceConfig,
        wiring: Wiring,
        saved: Saved,
        now_ms: int,
        languages: Sequence[Language],
        approval: Approval,
    ) -> None:
        super().__init__(kit, wiring, saved, now_ms)
        self.register = ClassroomState(saved.classroom, self._boxes, kit.language, languages)
        self.sitting: GameSession | None = None
        self.desk: TeacherMenu | None = None
        self._keypad: TypePin | None = None  # over a paused game, while the teacher's card cannot be read
        self._approval = approval
        self._backstage = False  # the teacher has the ordinary menus
        self._covered = False  # a pause or a nudge has hidden a private screen, and anyone may be looking by now
        self._quiet = idle.Quiet(now_ms)
        self._readers: Latest[tuple[Reader, ...]] = Latest()

    @property
    def is_paused(self) -> bool:
        return self.sitting is not None and self.register.now.paused.on

    @property
    def is_counting(self) -> bool:
        return isinstance(self._mode, Counting)

    @property
    def is_welcoming(self) -> bool:
        return isinstance(self._mode, Welcome) and self.register.box() is not None

    @property
    def is_dark(self) -> bool:
        return self._quiet.so_far_ms >= idle.DARK_MS and (self.sitting is None or self.is_paused)

    @property
    def boxes(self) -> Boxes:
        return self._boxes

    def readers(self) -> tuple[Reader, ...]:
        faults = self._table.surface.faults
        return self._readers.of(lambda: readers(self._kit.layout, self._wiring, faults), faults)

    def attention(self) -> Attention:
        """Between games too, a child's tap is brief."""
        attention = super().attention()
        return attention if attention.playing or self.is_dark else replace(attention, urgent=attention.urgent | {PAD})

    def screen(self) -> Screen:
        if self._approval.is_asking:
            return self._approval.screen()
        if self.desk:
            return self.desk.screen()
        if self._keypad:
            return self._keypad.screen()
        if self.is_paused and self._can_read_card:
            return replace(PAUSED, note=self._news.title) if self._news else PAUSED
        if self.is_paused:
            return PAUSED_FOR_PIN if self.register.now.pin.hashed else PAUSED_WITHOUT_CARD
        if self._is_nudging:
            return idle.NUDGE
        return COVER if self._covered else super().screen()

    def deadline_ms(self) -> int | None:
        if self._mode is None:
            return super().deadline_ms()
        spans_ms = [idle.DARK_MS, idle.NIGHT_MS, self._lock_ms, *self._patience_ms]
        deadlines_ms = [
            self._quiet.next_of(*spans_ms),
            self.desk.console.deadline_ms if self.desk else None,
            *(self._keypad.deadlines_ms() if self._keypad else ()),
            None if self.is_paused else super().deadline_ms(),
            self.sitting.deadline_ms() if self.sitting else None,
        ]
        return min((at_ms for at_ms in deadlines_ms if at_ms is not None), default=None)

    def handle(self, event: Input, now_ms: int) -> Effects | None:
        effects = super().handle(event, now_ms)
        if effects:
            self.settle(now_ms, effects)
        return effects

    def stir(self, now_ms: int) -> None:
        self._quiet.advance(now_ms)
        self._quiet.end()

    def settle(self, now_ms: int, effects: Effects) -> None:
        """After anything has happened."""
        self.register.read_clock(self._kit.today(), now_ms, effects)
        if self._approval.take_tap():
            self._card_tapped(now_ms, effects)
        if self.sitting:
            self.sitting.play.referee.children_may_stop = not self._can_read_card
            self.sitting.play.referee.has_teacher = self._can_read_card or bool(self.register.now.pin.hashed)
            self.sitting.follow(now_ms, effects)
            if self.sitting.play.referee.finished:
                self._clear_table(self.sitting, effects)
        if isinstance(self._mode, Counting) and self._mode.is_done:
            said = self._mode.finish(effects)
            self._mode = self._home()
            self._mode.console.post(said, now_ms)
        is_hidden = self._covered or self.is_paused or self._is_nudging or self._approval.is_asking
        self._covered = is_hidden and super().screen().private
        self._show_news(effects)

    def pause(self, effects: Effects) -> None:
        if self.sitting and not self.sitting.play.referee.progress.over:
            self.register.keep(effects, paused=Paused(True))

    def resume(self, now_ms: int, effects: Effects) -> None:
        was_paused, self.desk, self._keypad = self.is_paused, None, None
        self.register.keep(effects, paused=Paused(False))
        if self.sitting and was_paused:
            self.sitting.play.catch_up(self._surface, now_ms, effects)

    def end_game(self, now_ms: int, effects: Effects) -> None:
        assert self.sitting
        self.resume(now_ms, effects)
        referee = self.sitting.play.referee
        self.sitting.play.overrule(desk.STOP.id, now_ms, effects)
        if not (referee.progress.over or referee.finished):  # a game need not have a way of its own to stop
            self.sitting.follow(now_ms, effects)
            self.sitting.cut_short(Ending.TEACHER, effects)
            self._close(self.sitting, effects)

    @property
    def _surface(self) -> Surface:
        surface, card = self._table.surface, self.register.card
        if card not in surface.resting and card not in surface.glimpsed:
            return surface
        resting, glimpsed = (
            {uid: at for uid, at in seen.items() if uid != card} for seen in (surface.resting, surface.glimpsed)
        )
        return replace(surface, resting=resting, glimpsed=glimpsed)

    @property
    def _is_screen_hidden(self) -> bool:
        return self.is_paused or super()._is_screen_hidden

    @property
    def _can_read_card(self) -> bool:
        """Whether the teacher's card would work. If not, what it guards would have no way out, so buttons do it.

        A pad that is merely unreadable does not count: any child can do that with two cards.
        """
        return self.register.card is not None and self._table.surface.faults.get(PAD) != Fault()

    @property
    def _patience_ms(self) -> tuple[int, int]:
        """Until a nudge, and until a reset."""
        times = idle.UNWATCHED_PATIENCE if self.sitting and not self.sitting.play.follows_turns else 1
        return idle.NUDGE_MS * times, idle.RESET_MS * times

    @property
    def _is_nudging(self) -> bool:
        playing = self.sitting is not None and not (self.is_paused or self.sitting.play.referee.progress.over)
        return playing and self._quiet.so_far_ms >= self._patience_ms[0]

    @property
    def _lock_ms(self) -> int:
        if self.desk:
            return idle.LONG_TASK_MS if self.desk.is_being_copied else idle.TEACHER_MENU_MS
        if isinstance(self._mode, LearnCard) and self.register.now.pin.hashed:
            return idle.ADMIN_MENU_MS
        busy = self._keypad or isinstance(self._mode, Learning | LearnCard | TypePin | ShowLink) or self._owner.is_there
        return idle.LONG_TASK_MS if busy else idle.ADMIN_MENU_MS

    def _route(self, event: Input, sensed: Sensed, now_ms: int, effects: Effects) -> None:
        owner_heard = self._owner.heard
        was_nudging, unseen = self._is_nudging, self._is_nudging or self.is_dark
        self._quiet.advance(now_ms)
        if isinstance(event, Pressed) or (sensed.moves and not self.desk):  # children's cards hold no menu open
            self._quiet.end()
        match event:
            case Pressed(button) if self._approval.is_asking:
                self._approval.press(button, now_ms, effects)
            case Pressed() if unseen:  # it only says that someone is there
                effects.sounds.append(Sound.TICK)
            case Pressed(button) if self.desk:
                self.desk.press(button, now_ms, effects)
                self._obey(self.desk.order, now_ms, effects)
            case Pressed(button) if self._keypad:
                self._type(self._keypad, button, now_ms, effects)
            case Pressed(Button.OK) if self.is_paused and not self._can_read_card:
                if self.register.now.pin.hashed:
                    why = message("kiosk.pin.for-menu")
                    self._keypad = TypePin(self._pin, self._keep_pin, why, GoKiosk(), now_ms)
                else:
                    self.resume(now_ms, effects)
            case Pressed(button) if self._covered and not self.is_paused:
                self._covered = button is not Button.OK
            case Polled():
                self._sense(event, sensed, now_ms, effects)
            case PageRequest(
                answer=(_, False)
            ):  # even in a pause, or the teacher would allow what its owner has refused
                super()._route(event, sensed, now_ms, effects)
            case _ if not self.is_paused:
                super()._route(event, sensed, now_ms, effects)
        if isinstance(event, PageRequest) and (effects.writes or self._owner.heard != owner_heard):
            self._quiet.end()  # any pupil's phone can knock, but only a seat's or the owner's is heard
        self._time_out(now_ms, effects)  # after any input, since one that comes at a deadline takes its tick's place
        if self._is_nudging and not was_nudging:
            effects.sounds.append(Sound.ASK)

    def _type(self, keypad: TypePin, button: Button, now_ms: int, effects: Effects) -> None:
        if go := keypad.press(button, now_ms, effects):
            self._keypad = None
            if isinstance(go, GoKiosk):
                self._open_desk(effects, by_card=False)

    def _sense(self, polled: Polled, sensed: Sensed, now_ms: int, effects: Effects) -> None:
        is_learning = isinstance(self._mode, LearnCard) and not self._mode.is_learnt
        card = None if is_learning else self.register.card
        moves = [move for move in sensed.moves if move.card != card]
        self._note_found(moves, effects)
        if not self.is_paused:
            super()._route(polled, replace(sensed, moves=moves), now_ms, effects)
        if any(isinstance(move, Arrived) and (move.card, move.place) == (card, PAD) for move in sensed.moves):
            if not self._approval.card_arrived(now_ms):
                self._card_tapped(now_ms, effects)
        elif card is None or self._table.surface.resting.get(card) != PAD or PAD in self._table.surface.faults:
            self._approval.card_left()

    def _note_found(self, moves: Sequence[Move], effects: Effects) -> None:
        """Not during a game, where the note's going would tell what a face-down card is."""
        for move in moves if self.register.now.lost.cards and self.sitting is None else ():
            if holder := self._boxes.holder(move.card):
                self.register.found(*holder, effects)

    def _card_tapped(self, now_ms: int, effects: Effects) -> None:
        effects.sounds.append(Sound.MATCH)
        self._quiet.end()
        self._keypad = None
        if self.desk:
            self.resume(now_ms, effects)
        elif isinstance(self._mode, LearnCard):  # its last screen says that a tap opens the menu
            self._mode = self._enter(GoKiosk(), now_ms, effects)
            self._open_desk(effects)
        elif self._backstage:
            self._mode = self._enter(GoKiosk(), now_ms, effects)
        else:
            self._open_desk(effects)

    def _open_desk(self, effects: Effects, by_card: bool = True) -> None:
        play = self.sitting.play if self.sitting else None
        self.desk = TeacherMenu(self._kit, self._boxes, self.register, play, self.is_counting, by_card)
        if self.is_paused:  # she has come to play on, and her ✓ must not allow what a pupil asked before the pause
            self.desk.console.pick(desk.GO_ON.id)
        self.pause(effects)

    def _obey(self, order: str | None, now_ms: int, effects: Effects) -> None:
        match order:
            case None:
                pass
            case desk.LOCK.id:
                self.desk = None
            case desk.BOXES.id | desk.SKIP.id:
                self.desk, self._backstage = None, order == desk.BOXES.id
                if order == desk.SKIP.id:
                    self.register.keep(effects, unchecked=Unchecked())
                self._mode = self._home()
            case desk.STOP.id:
                self.end_game(now_ms, effects)
            case desk.LAST_ROUND.id if self.sitting:
                self.resume(now_ms, effects)
                self.sitting.call_last_round(now_ms, effects)
            case _:
                self.resume(now_ms, effects)
                if self.sitting and order != desk.GO_ON.id:
                    self.sitting.play.overrule(order, now_ms, effects)

    def _time_out(self, now_ms: int, effects: Effects) -> None:
        quiet_ms = self._quiet.so_far_ms
        if self.desk:
            self.desk.tick(now_ms, effects)
            self.desk = self.desk if quiet_ms < self._lock_ms else None
        elif self._keypad:
            self._keypad.tick(now_ms, effects)
            self._keypad = self._keypad if quiet_ms < self._lock_ms else None
        elif (self._backstage or isinstance(self._mode, LearnCard | TypePin)) and quiet_ms >= self._lock_ms:
            self._owner.shut_out(CloseReason.IDLE)
            self._mode = self._enter(GoKiosk(), now_ms, effects)
        if self.sitting and not self.is_paused and quiet_ms >= self._patience_ms[1]:
            self._put_aside(self.sitting, quiet_ms, now_ms, effects)
        elif self.is_dark and isinstance(self._mode, Welcome):
            self._mode = self._home()
        if quiet_ms >= idle.NIGHT_MS and self.register.has_results_today:
            self.register.begin_day(effects)

    def _put_aside(self, sitting: GameSession, quiet_ms: int, now_ms: int, effects: Effects) -> None:
        """End a game that its players have left. One whose only reader is dead is paused instead."""
        sitting.follow(now_ms, effects)
        sitting.put_clock_back(quiet_ms)
        progress, is_pad_dead = sitting.play.referee.progress, self._table.surface.faults.get(PAD) == Fault()
        if progress.begun and not progress.over and is_pad_dead and self._kit.layout.wired == {PAD}:
            self.pause(effects)
        else:
            sitting.cut_short(Ending.ABANDONED, effects)
            self._close(sitting, effects)
        self._quiet.end()  # so that whoever comes by sees what became of it

    def _close(self, sitting: GameSession, effects: Effects) -> None:
        effects.writes.append(Closed())
        self._clear_table(sitting, effects)

    def _clear_table(self, sitting: GameSession, effects: Effects) -> None:
        self.sitting = self.desk = self._keypad = None
        self.register.keep(effects, paused=Paused(False))
        if sitting.result:
            self.register.keep(effects, unchecked=to_count(sitting.play, self._boxes))
        self._mode = self._home()

    def _first_mode(self, now_ms: int, effects: Effects) -> Mode:
        mode = super()._first_mode(now_ms, effects)
        if self.sitting is None:
            self.register.keep(effects, paused=Paused(False))
        elif self.is_paused:  # the pause has hidden what the referee said on waking
            self.sitting.play.referee.announce_again()
        self.register.keep(effects, card=TeacherCard(self.register.card))  # a tag that pupils have had is forgotten
        needs_card = self.register.card is None and self._saved.journal is None
        return self._enter(GoCard(), now_ms, effects) if needs_card else mode

    def _enter(self, go: Go, now_ms: int, effects: Effects) -> Mode:
        if isinstance(go, GoCard) and self.register.needs_pin_set:
            home = self._home()
            home.console.post(PIN_NEEDED, now_ms)
            return home
        if isinstance(go, GoKiosk | GoPlay):
            self._backstage = False
            self._owner.shut_out(CloseReason.GAME if isinstance(go, GoPlay) else CloseReason.LOCKED)
        if isinstance(go, GoPlay):
            go = replace(go, setup=replace(go.setup, teach=True))
        return super()._enter(go, now_ms, effects)

    def _home(self, box_id: str | None = None) -> Mode:
        if self._backstage:
            return AdminMenu(self._boxes, box_id, has_page=self._kit.owner_network is not None)
        for box in self.register.playable():
            if box.id == self.register.now.unchecked.box:
                return Counting(box, self._boxes, self.register, self._surface, self._kit.layout.wired != {PAD})
        return Welcome(self._boxes, self.register)

    def _play(self, box: Box, journal: Journal, now_ms: int, effects: Effects) -> Play:
        play, stored = super()._play(box, journal, now_ms, effects), self._saved.classroom
        result = stored.latest if journal is self._saved.journal and stored.resumes else None
        self.sitting = GameSession(play, self.register, result)
        return play

    def _keep_card(self, card: TeacherCard, effects: Effects) -> None:
        self.register.keep(effects, card=card)

    def _pin(self) -> Pin:
        return self.register.now.pin

    def _keep_pin(self, pin: Pin, effects: Effects) -> None:
        self.register.keep(Effects(), pin=pin)
        effects.writes.append(pin)  # even if it is unchanged
