"""One virtual table that people play at: clicks become hand movements, and simulated people take their turns."""

from collections import deque
from collections.abc import Callable, Mapping, Sequence
from datetime import date
from pathlib import Path
from random import Random
from typing import Any

from companion.config.builds import load_layout
from companion.contract.game import Setup
from companion.contract.journal import Closed, PutAway, PutAwayBy
from companion.contract.names import PAD, Button, Card, Place, Seat, Sound
from companion.contract.phones import Network
from companion.contract.prompt import Message, Screen, message
from companion.engine.demo import DIE, HAND, Click
from companion.engine.script import SETTLE_MS
from companion.modes.mode import DeviceConfig
from companion.sim.demo import saved
from companion.sim.demo.hands import PlayersHands
from companion.sim.demo.scenarios import DemoScenario
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot
from companion.store.database import open_store

FIRST_BUILD = "tray"
THINKING_MS = (1500, 2300)  # a simulated person's pause before each move, in which a child can see the last one
BRISK_MS = (700, 1000)
READING_MS = 150  # a hand is not so quick that the readers miss what it did


def today() -> str:
    return date.today().isoformat()


def saved_file(folder: Path, scenario: DemoScenario) -> Path:
    return folder / f"{scenario.id}.json"


class Session:
    """One scenario's table, with its store, its pieces and its simulated seats."""

    first_build = FIRST_BUILD

    def __init__(self, scenario: DemoScenario, folder: Path, chance: Random, network: Network | None = None) -> None:
        self.scenario = scenario
        self.sounds: deque[tuple[int, Sound]] = deque(maxlen=4)  # with the time of each
        self.pawns: dict[Card, Place] = {}
        self._chance, self._network = chance, network
        self._alone_with = scenario.box.game(scenario.box.pack, Setup(scenario.players)).gestures().alone_with
        self.store_path, self._file = folder / f"{scenario.id}.db", saved_file(folder, scenario)
        self._saved = saved.load(self._file)
        self._move_at_ms: int | None = None
        self._set_up(self._saved or saved.SavedTable(self.first_build, list(scenario.human_seats)))
        if not (scenario.staged or scenario.kiosk) and (self._saved is None or not self._saved.lying):
            self.new_game(scenario.players)

    @property
    def snapshot(self) -> Snapshot:
        assert self.table.snapshot
        return self.table.snapshot

    @property
    def view(self) -> Any:
        return self.snapshot.view

    @property
    def seats(self) -> range:
        referee = self.table.station and self.table.station.referee
        return referee.progress.seats if referee else range(0)

    @property
    def _is_sorting(self) -> bool:
        referee = self.table.station and self.table.station.referee
        return bool(referee and referee.position.sorting)

    @property
    def screen(self) -> Screen:
        """The OLED as the visitor may see it, which is without a simulated seat's secrets."""
        theirs = self.view and self.is_simulated(self._alone_with(self.view))
        return self.snapshot.screen if theirs else self.snapshot.panel

    def clicks(self) -> Sequence[Click]:
        """Return what a click at each site would do now."""
        if self.view is None:
            return ()
        if self._is_sorting:
            return [Click(PAD, None, message("hint.sort"), deals=True)]
        clicks = self.board.clicks(self.view, self.hands.top(), self.hands.situation())
        is_in_a_menu = self.table.station and self.table.station.is_in_a_menu  # which a simulated move would close
        return [click for click in clicks if not (is_in_a_menu and self.is_simulated(click.seat))]

    def shortcuts(self) -> Mapping[str, Callable[[], None]]:
        """Return what the visitor can do now with things that are not on the table, by name."""
        return {}

    def run_shortcut(self, name: object) -> None:
        if shortcut := self.shortcuts().get(str(name)):
            shortcut()

    def advice(self) -> Message | None:
        """Return a hint in place of the usual one, if any."""
        return None

    def is_simulated(self, seat: Seat | None) -> bool:
        return seat is not None and seat not in self.human_seats

    def click(self, site: Place) -> None:
        """Do what a click at a site means now. Failing that, put down what is in the hand, or pick up a piece."""
        if self.pick(site) or site == DIE or not self.board.loose:
            return  # a die may be rolled at any time, and then means nothing
        if site == HAND:
            self.hands.turn_over(HAND)
        elif self.hands.top().piles.get(HAND):
            self.hands.carry(HAND, site)
        else:
            self.hands.carry(site, HAND)

    def pick(self, site: object) -> bool:
        """Follow the click at a site, and return whether there was one. A simulated seat's needs loose pieces."""
        allowed = (click for click in self.clicks() if self.board.loose or not self.is_simulated(click.seat))
        if click := next((click for click in allowed if click.site == site), None):
            self._follow(click)
        return click is not None

    def new_game(self, players: int) -> None:
        self._begin(Setup(players, real_dice=False))
        self._deal()

    def set_stage(self) -> None:
        """Start a new game on a bare, sound tray, for a dispute to be acted out on."""
        self.close()
        self._set_up(saved.SavedTable(FIRST_BUILD, list(self.scenario.human_seats)))
        self._begin(Setup(self.scenario.players))
        self.pawns = {}

    def switch_build(self, build: str) -> None:
        """Go on with the game on another build, as if the cards were moved to another table."""
        state = self._to_save()
        state.build = load_layout(build).build
        self.close()
        self._set_up(state)

    def advance(self, duration_ms: int) -> None:
        """Let time pass, let the hands and the simulated seats act, and save the table if it has changed."""
        self.table.wait(duration_ms)
        self._tidy()
        self._robot.watch(self.hands.top())
        self._let_robot_move()
        state = self._to_save()
        if state != self._saved or list(state.lying) != list(self._saved.lying):  # a shuffle moves nothing
            saved.save(self._file, state)
            self._saved = state

    def close(self) -> None:
        self.table.power_off()

    def _begin(self, setup: Setup) -> None:
        """Begin a game. One that is under way is put away, unless it was staged."""
        result = self.table.station.result() if self.table.station and self.table.station.has_begun else None
        is_kept = result and not (result.over or self.scenario.staged)
        self.table.power_off()
        with open_store(self.store_path) as store:
            if store.load().journal:
                store.commit([PutAway(today(), PutAwayBy.TABLE) if is_kept else Closed()])
        self.hands.clear_away()
        self.hands.switch_on()
        self._start_game(setup)

    def _start_game(self, setup: Setup) -> None:
        self.hands.new_game(self.scenario.box.game.info.id, setup)

    def _set_up(self, state: saved.SavedTable) -> None:
        box, is_kiosk, layout = self.scenario.box, self.scenario.kiosk, load_layout(state.build)
        self.human_seats = set(state.people)
        self.board = box.game.demo_board(box.pack, layout)
        stick_tags(self.store_path, [box], teacher=is_kiosk)
        config = DeviceConfig(
            [box], layout, lambda: self._chance.getrandbits(63), self._network, kiosk=is_kiosk, today=today
        )
        self.table = VirtualTable(config, self.store_path, self._hear)
        self.hands = PlayersHands(self.table, self.board, self._chance)
        self.hands.notes = {int(seat): note for seat, note in state.notes.items()}
        for card, place in state.lying.items():
            self.table.put(card, place)
        self.hands.face_up, self.hands.came_from = set(state.face_up), dict(state.came_from)
        self.hands.switch_on()
        self._robot, self._move_at_ms = self.board.robot(self._chance), None
        self.sounds.clear()

    def _to_save(self) -> saved.SavedTable:
        hands, table = self.hands, self.table
        build, humans = table.config.layout.build, sorted(self.human_seats)
        pieces = dict(table.lying), sorted(hands.face_up), dict(hands.came_from)
        notes = {str(seat): list(note) for seat, note in hands.notes.items()}
        return saved.SavedTable(build, humans, *pieces, notes=notes)

    def _hear(self, snapshot: Snapshot) -> None:
        self.sounds.extend((self.table.now_ms, sound) for sound in snapshot.sounds[-1:])

    def _deal(self) -> None:
        self.hands.clear_away()
        self.pawns = {}
        self._walk_pawns()
        if self._is_sorting:
            self._sort()
        else:
            self.board.lay_out(self.hands, self._chance, self.view)
        self.hands.moved_from.clear()
        self._robot = self.board.robot(self._chance)
        self.sounds.clear()

    def _sort(self) -> None:
        """Put every card of a game that is carried on where it belongs, and tell the referee if it cannot see that."""
        self.hands.notes = self.board.lay_out_again(self.hands, self._chance, self.view, self.hands.situation())
        self.table.wait(SETTLE_MS)
        if self._is_sorting or self.snapshot.panel.keys.picked == "page-1":  # the pawns are in place too
            self.hands.press(Button.BACK)

    def _follow(self, click: Click) -> None:
        if click.starts_over:
            self.new_game(len(self.seats))
        if click.deals:
            self._deal()
        self.hands.do(click.steps)
        self.table.wait(READING_MS)
        self._tidy()

    def _tidy(self) -> None:
        self._walk_pawns()
        if self.view and not (self.snapshot.screen.question or self._is_sorting):
            self.hands.do(self.board.tidy(self.view, self.hands.top(), self.hands.situation()))

    def _walk_pawns(self) -> None:
        """Move each pawn whose place has changed. One that the visitor has moved stays where they put it."""
        if self.view is None:
            return
        due = dict(self.board.pawns(self.view))
        for pawn in self.pawns.keys() - due.keys():
            self.table.lift(pawn)
        for pawn, place in due.items():
            if self.pawns.get(pawn) != place != self.table.lying.get(pawn):
                self.hands.put(pawn, place)
        self.pawns = due

    def _let_robot_move(self) -> None:
        theirs = [click for click in self.clicks() if click.lit and self.is_simulated(click.seat)]
        if not theirs:
            self._move_at_ms = None
        elif self._move_at_ms is None:
            self._move_at_ms = self.table.now_ms + self._chance.randint(*BRISK_MS if theirs[0].brisk else THINKING_MS)
        elif self.table.now_ms >= self._move_at_ms:
            self._move_at_ms = None
            self._follow(self._robot.pick(theirs, self.view, self.hands.top()))
