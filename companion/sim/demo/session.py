"""One virtual table that people play at: clicks become hand movements, and simulated people take their turns."""

from collections import deque
from collections.abc import Sequence
from pathlib import Path
from random import Random
from typing import Any

from companion.contract.game import Setup
from companion.contract.journal import Closed
from companion.contract.names import Card, Place, Seat, Sound
from companion.contract.props import HAND, Cue
from companion.modes.mode import Kit
from companion.packs.loading import load_layout
from companion.sim.demo import saved
from companion.sim.demo.doors import Door
from companion.sim.demo.pieces import PieceHands
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import Snapshot
from companion.store.database import open_store

FIRST_BUILD = "tray"
THINKING_MS = (1500, 2300)  # a simulated person's pause before each move, in which a child can see the last one
READING_MS = 150  # a hand is not so quick that the readers miss what it did


class Session:
    def __init__(self, door: Door, folder: Path, chance: Random) -> None:
        self.door = door
        self.sounds: deque[tuple[int, Sound]] = deque(maxlen=4)  # with the time of each
        self.pawns: dict[Card, Place] = {}
        self._chance = chance
        self.store_path, self._file = folder / f"{door.id}.db", folder / f"{door.id}.json"
        self._saved = saved.load(self._file)
        self._move_at_ms: int | None = None
        self._set_up(self._saved or saved.Furniture(FIRST_BUILD, list(door.people)))
        if not door.staged and (self._saved is None or not self._saved.lying):
            self.new_game(door.players)

    @property
    def snapshot(self) -> Snapshot:
        assert self.table.snapshot
        return self.table.snapshot

    @property
    def view(self) -> Any:
        return self.snapshot.view

    def cues(self) -> Sequence[Cue]:
        if self.view is None or self.snapshot.screen.question:
            return ()
        return self.props.cues(self.view, self.hands.top(), self.hands.offered(), self.snapshot.fixes)

    def is_simulated(self, seat: Seat | None) -> bool:
        return seat is not None and seat not in self.people

    def click(self, site: Place) -> None:
        """A cue if there is one. Otherwise what is in the hand is put down, or what lies there is picked up."""
        if cue := next((cue for cue in self.cues() if cue.site == site), None):
            self._follow(cue)
        elif site == HAND:
            self.hands.turn_over(HAND)
        elif self.hands.top().piles.get(HAND):
            self.hands.carry(HAND, site)
        else:
            self.hands.carry(site, HAND)

    def new_game(self, players: int) -> None:
        self._begin(Setup(players, real_dice=False))
        self._deal()

    def set_stage(self) -> None:
        """A new game on a bare, sound tray, for a story to be acted out on."""
        self.close()
        self._set_up(saved.Furniture(FIRST_BUILD, list(self.door.people)))
        self._begin(Setup(self.door.players))
        self.pawns = {}

    def switch_build(self, build: str) -> None:
        """The game goes on, as it would if the cards were moved to another table."""
        furniture = self._furniture()
        furniture.build = load_layout(build).build
        self.close()
        self._set_up(furniture)

    def advance(self, duration_ms: int) -> None:
        self.table.wait(duration_ms)
        self._walk_pawns()
        self._company.watch(self.hands.top())
        self._let_company_move()
        if (furniture := self._furniture()) != self._saved:
            saved.save(self._file, furniture)
            self._saved = furniture

    def close(self) -> None:
        self.table.power_off()

    def _begin(self, setup: Setup) -> None:
        self.table.power_off()
        with open_store(self.store_path) as store:
            if store.load().journal:
                store.commit([Closed()])
        self.hands.clear_away()
        self.hands.switch_on()
        self.hands.new_game(self.door.box.title.id, setup)

    def _set_up(self, furniture: saved.Furniture) -> None:
        box, layout = self.door.box, load_layout(furniture.build)
        self.people = set(furniture.people)
        self.props = box.title.props(box.pack, layout)
        stick_tags(self.store_path, [box])
        self.table = VirtualTable(Kit([box], layout, lambda: self._chance.getrandbits(63)), self.store_path, self._hear)
        self.hands = PieceHands(self.table, self.props)
        for card, place in furniture.lying.items():
            self.table.put(card, place)
        self.hands.face_up, self.hands.came_from = set(furniture.face_up), dict(furniture.came_from)
        self.hands.switch_on()
        self._company, self._move_at_ms = self.props.people(self._chance), None
        self.sounds.clear()

    def _furniture(self) -> saved.Furniture:
        hands, table = self.hands, self.table
        build, people = table.kit.layout.build, sorted(self.people)
        return saved.Furniture(build, people, dict(table.lying), sorted(hands.face_up), dict(hands.came_from))

    def _hear(self, snapshot: Snapshot) -> None:
        self.sounds.extend((self.table.now_ms, sound) for sound in snapshot.sounds[-1:])

    def _deal(self) -> None:
        self.hands.clear_away()
        self.pawns = {}
        self._walk_pawns()
        self.props.lay_out(self.hands, self._chance)
        self.hands.moved_from.clear()
        self._company = self.props.people(self._chance)
        self.sounds.clear()

    def _follow(self, cue: Cue) -> None:
        if cue.starts_over:
            self.new_game(len(self.pawns))
        if cue.deals:
            self._deal()
        for carry in cue.carries:
            self.hands.carry(carry.source, carry.target)
        if cue.one_of:
            self.hands.choose(self._chance.choice(cue.one_of))
        self.table.wait(READING_MS)

    def _walk_pawns(self) -> None:
        """A pawn walks by itself after a roll. If a hand moves it, it stays moved."""
        if self.view is None:
            return
        due = dict(self.props.pawns(self.view))
        for pawn in self.pawns.keys() - due.keys():
            self.table.lift(pawn)
        for pawn, place in due.items():
            if self.pawns.get(pawn) != place != self.table.lying.get(pawn):
                self.hands.put(pawn, place)
        self.pawns = due

    def _let_company_move(self) -> None:
        theirs = [cue for cue in self.cues() if cue.lit and self.is_simulated(cue.seat)]
        if not theirs:
            self._move_at_ms = None
        elif self._move_at_ms is None:
            self._move_at_ms = self.table.now_ms + self._chance.randint(*THINKING_MS)
        elif self.table.now_ms >= self._move_at_ms:
            self._move_at_ms = None
            self._follow(self._company.pick(theirs, self.view, self.hands.top()))
