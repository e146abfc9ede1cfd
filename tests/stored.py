"""Games played into a store that outlasts them, for the tests of what reads it."""

import json
import random
import re
import sqlite3
from contextlib import closing, contextmanager, suppress
from http.client import HTTPConnection

from companion.catalog import shipped_boxes
from companion.config.builds import load_layout
from companion.contract.errors import CompanionError
from companion.contract.inputs import PageRequest
from companion.contract.journal import Acted
from companion.contract.names import PAD, Button
from companion.contract.phones import digest
from companion.games.endangered.gestures.meanings import beyond_doubt, meanings
from companion.games.endangered.mat import DISCARD_SLOTS, SEAT_SLOTS
from companion.games.endangered.rules.cards import Holder
from companion.modes.mode import DeviceConfig
from companion.sim.hands import TableHands
from companion.sim.scripts.lines import lines_of
from companion.sim.scripts.runner import Script
from companion.sim.slot_readers import SlotReaders
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.store import codec
from companion.store.archive import Archive
from companion.store.database import open_store
from companion.web.server import serving_pages
from companion.web.source import Source


def stored_rulings(path):
    """Every game's, straight from the file."""
    with closing(sqlite3.connect(path)) as database:
        bodies = [body for (body,) in database.execute("SELECT body FROM entries ORDER BY id")]
    return re.findall(r'{"rule":"(\w+)","seat"', "".join(bodies))


def store_as_by_other_rules(path, old, new):
    """Store the game that is being played again, with this text changed, as the only game."""
    with open_store(path) as store:
        saved = store.load()
        texts = [(codec.kind_of(entry), codec.encode(entry).replace(old, new)) for entry in saved.journal.entries]
        store.erase(everything=False)
        store.commit([saved.journal.header, *(codec.decode_entry(*text) for text in texts)])


class Sitting:
    """Takes a table script a few lines at a time."""

    def __init__(self, path):
        self.path, self.script = path, Script("test.table", shipped_boxes(), None, path, SlotReaders)

    def do(self, text):
        return self.read(text.replace(";", "\n"))

    def read(self, text):
        for line in lines_of(text):
            self.script.do(line)
        return self.script.record

    @property
    def table(self):
        return self.script._recorder.table

    @property
    def rulings(self):
        entries = Archive(self.path).journal(1).entries
        return [ruling.rule for entry in entries if isinstance(entry, Acted) for ruling in entry.rulings]


@contextmanager
def sitting(path, text):
    made = Sitting(path)
    try:
        made.do(text)
        yield made
    finally:
        made.script.close()


def source_of(game):
    return Source(shipped_boxes(), game.table.config.layout, Archive(game.path), game.table.snapshot)


@contextmanager
def visiting(game):
    source = source_of(game)
    with serving_pages(source, "127.0.0.1", 0) as url:

        def ask(path, method="GET", **headers):
            source.snapshot = game.table.snapshot
            with closing(HTTPConnection(url.split("/")[2], timeout=20)) as connection:
                connection.request(method, path, headers=headers)
                reply = connection.getresponse()
                return reply.status, reply.read().decode(), reply.getheader("ETag")

        ask.json = lambda path: json.loads(ask(path)[1])
        yield ask


def muddle(game, seed, steps):
    """Plays on at random: moves, undos, corrections, peeks and power cuts, with fixes mostly made."""
    chance, record = random.Random(seed), game.script.record
    for _ in range(steps):
        for text in [*_mending(game, record, chance), _whim(record["state"], chance)]:
            with suppress(CompanionError):  # it is not on offer just now
                game.do(text)
        record = game.do("wait 0.1")


def _mending(game, record, chance):
    referee = game.table.station._device.referee
    for fix in referee.fixes() if chance.random() < 0.9 else ():
        yield f"put {fix.card} {chance.choice(fix.targets or ['park'])}"


def _whim(state, chance):
    seat, number = state["turn"] or 1, chance.randint(1, 12)
    caged = [female for cage in state["cages"] for female in cage]
    sought = state["pawns"][seat - 1] or number  # the males are dealt in order
    female = chance.choice([sought, sought, number, *caged[:2]])
    moves = {
        "roll": [
            f"choose roll-{number % 6 + 1}",
            "choose roll",
            f"tap male-{number}",
            f"put pawn-{seat} track-{number}",
        ],
        "try": [*[f"tap female-{female}"] * 6, "choose unseen-miss", f"tap male-{number}"],
        "release": [f"tap female-{chance.choice(state['cages'][seat - 1] or [1])}"],
        "over": ["choose undo"],
    }[state["step"]]
    slips = [
        *["choose undo", "choose undo; choose undo", "choose yes", "choose no"] * 2,
        f"choose put-right; tap female-{female}; choose {chance.choice(['yellow', 'cage-1', 'cage-2'])}; choose cancel",
        f"lift female-{number}",
        f"put female-{number} cage-{seat}-{number % 3 + 1}",
        "power off; power on",
        "choose stop",
    ]
    return chance.choice(slips if chance.random() < 0.25 else moves)


class Wifi:
    """Gives links that lead nowhere, and keeps their tokens."""

    def __init__(self):
        self.tokens = []

    def address(self):
        return "HTTP://127.0.0.1/S/"

    def new_token(self):
        self.tokens.append(f"TOKEN{len(self.tokens):011}")
        return self.tokens[-1]


class Rabble:
    """Plays Endangered at random, set-up included. `mess` is the share of steps that are slips."""

    EXTRAS = ("tent-9", "tent-10", "wild-equipment-11", "laws-9")
    SLIPS = (*["undo", "stray", "stray", "no-tap", "again"] * 2, "recount", "claim", "pawn", "take-back", "off", "back")

    def __init__(self, path, build, setup, seed, mess=0.2):
        self.path, self.wifi, self._chance, self._mess = path, Wifi(), random.Random(seed), mess
        boxes = [box for box in shipped_boxes() if box.kind.id == "endangered"]
        config = DeviceConfig(boxes, load_layout(build), lambda: seed, self.wifi)
        stick_tags(path, config.boxes, self.EXTRAS)
        self.table = VirtualTable(config, path, lambda snapshot: None)
        self.hands, self._last, self._showing = TableHands(self.table), "tent-1", []
        self.hands.switch_on()
        self.hands.new_game("endangered", setup)

    def close(self):
        self.table.power_off()

    @property
    def state(self):
        return self.table.station._device.referee.position.state

    def play(self, steps):
        """A win in the first half is taken back, so that no game is short."""
        for step in range(steps):
            if self.state.task.step == "over":
                if step > steps / 2:
                    break
                self.hands.choose("undo")
            self.agree()
            with suppress(CompanionError):  # it is not on offer just now
                if self._chance.random() < self._mess and not self.table.snapshot.view.busy:
                    self._slip(self._chance.choice(self.SLIPS))
                else:
                    self._step(self.table.snapshot.view, self.hands.offered())
        return self

    def agree(self):
        """Every phone that is being asked says yes."""
        for token in self.wifi.tokens:
            if (page := self.table.snapshot.private.pages.get(digest(token))) and page.request:
                self.table.send_request(PageRequest(token, f"key-{token}", answer=(page.request.id, True)))

    def _slip(self, slip):
        if slip in ("stray", "again"):
            card = self._last if slip == "again" else self._chance.choice(self._deck(self.table.snapshot.view.deck))
            self._touch(card, self._chance.choice([PAD, SEAT_SLOTS[self.state.task.seat], *DISCARD_SLOTS.values()]))
        elif slip == "off":
            self.table.power_off()
            self.hands.switch_on()
        elif slip == "back":
            self.table.press(Button.BACK)
        else:
            self.hands.choose(slip)

    def _step(self, view, offered):
        chance, doing = self._chance, view.busy and view.busy.doing
        if self.table.snapshot.panel.question:
            self.hands.choose(chance.choice(["yes", "yes", "no"]))
        elif "replace" in offered or "stop" in offered or (doing and chance.random() < self._mess / 10):
            self.table.press(Button.BACK)
        elif doing == "counting":
            self._count(view.busy)
        elif doing == "linking":
            self._scan(view.busy.seat)
        elif doing == "ticking":
            self.hands.choose("done" if "done" in offered else self.table.snapshot.panel.keys.picked)
        elif "paper" in offered:
            self.hands.choose(("paper", "phone", "screen")[view.actor % 3])
        elif doing or not self._move(view):
            self.hands.choose(chance.choice([choice for choice in offered if choice != "no-tap"] or ["no-tap"]))

    def _move(self, view):
        """Whether a card was moved, or a claim begun."""
        state, chance = self.state, self._chance
        if view.step in ("turn", "roll") and state.player(view.actor).stage != "outer" and chance.random() < 0.3:
            self.hands.choose("claim")
            return True
        if chance.random() < {"turn": 0.85, "rummage": 0.5 * (not view.count), "trade": 0.3}.get(view.step, 0.1):
            return False
        deck = self._deck(view.deck)
        for card in chance.sample(deck, len(deck)):
            for meaning in beyond_doubt(state, meanings(state, card, PAD)):
                if view.step != "rummage" or not view.count or (meaning.question == "from-hand") == (view.count > 0):
                    self._touch(card, meaning.slot if chance.random() < 0.8 else PAD)
                    return True
        return False

    def _count(self, busy):
        """Often it is a hand that will do, wherever its cards were thought to be."""
        if not busy.counted:
            held = [card for card in self.state.cards[Holder(busy.deck, busy.seat)] if card]
            good = [f"{kind}-{busy.seat}" for kind in self.state.ticked(busy.seat, busy.deck)[1:]]
            first = [*good, f"{busy.deck.wild}-{busy.seat}"] if self._chance.random() < self._luck(busy) else held
            self._showing = list(dict.fromkeys([*first, *self._chance.sample(self._deck(busy.deck), 6)]))
        self._touch(self._showing[busy.counted], SEAT_SLOTS[busy.seat])
        self.table.press(Button.NEXT)  # or a card that is counted twice running would be one tap

    def _luck(self, busy):
        return 0.7 if busy.deck == "equipment" else 0.1

    def _scan(self, seat):
        state, token = self.state, self.wifi.tokens[-1]
        allowed = [state.pack.allowed(state.player(seat).animal, deck) for deck in DISCARD_SLOTS]
        self.table.send_request(PageRequest(token, f"key-{token}"))
        ticks = tuple(kind for kinds in allowed for kind in self._chance.sample(kinds, 6))
        self.table.send_request(PageRequest(token, f"key-{token}", ticks))

    def _deck(self, deck):
        pack = self.state.pack
        cards = [*(card for kind in pack.kinds.values() for card in kind.cards), *self.EXTRAS]
        return [card for card in cards if pack.kind(card).deck == deck]

    def _touch(self, card, place):
        self._last = card
        self.table.put(card, place if self.hands.senses(place) else PAD)
        self.table.wait(400)
        self.table.lift(card)
        self.table.wait(600)
