"""Whatever is pressed, tapped and touched, the referee holds together and the game can go on."""

import json
import re
from random import Random

import pytest

from companion.games.endangered.mat import PAWN_READERS, PAWNS
from companion.games.endangered.pack import read_pack
from companion.games.endangered.rules.state import Step
from companion.games.endangered.scripts.lines import SLOTS, touch
from companion.sim.virtual_table import stick_tags
from companion.store.database import memory_store
from tests.games.endangered.boxes import box_with, rows, squares
from tests.harness import Rig

pytestmark = pytest.mark.slow

# Mostly WILDs, on short tracks, so that blundering gets as far as the inner track and a win.
CARDS = "\n".join(
    [
        "id,deck,name,copies,picture",
        *(f"{kind},equipment,Thing,1,26FA" for kind in ("boat", "boots", "map", "rope", "tent", "torch", "radio")),
        *(f"{kind},remedy,Thing,1,2696" for kind in ("climate", "habitat", "hunting", "laws", "rangers", "traps")),
        "wild-equipment,equipment,WILD,24,2B50",
        "wild-remedy,remedy,WILD,24,2B50",
    ]
)
BOTH = "discards; join; pass; switch; take; trade; lose-wild; draw 1; draw 2; miss; again; move -2; other Sing"
SQUARES = squares("start; enter 1; enter 5; enter 9; enter 2; enter 3; " + BOTH, "lose tent; " * 6 + BOTH)
BOX = box_with(cards=rows("cards", CARDS), squares=SQUARES, pamphlets=None)
DECKS = {card: kind.deck for kind in read_pack(BOX.pack).kinds.values() for card in kind.cards}
A_CARD = re.compile("|".join(DECKS))
BETWEEN_MOVES = ("turn", "roll", "play", "over")
WAYS_ON = ("no", "paper", "thrown", "done", "even", "roll", "square-nothing", "no-tap")
RUNS = [
    ("pad", "full", {}),
    ("pad", "free", {"house": ("pass-enter",)}),
    ("pad", "claims", {"real_dice": False}),
    ("tray", "free", {}),
    ("tray+track", "full", {"house": ("pass-enter",), "real_dice": False}),
]


class Monkey:
    def __init__(self, rig, seed, way, setup):
        self.rig, self.hands, self.random = rig, rig.hands, Random(seed)
        self.way, self.setup, self.steps = way, setup, set()

    @property
    def truth(self):
        return self.rig.table.station.truth()

    @property
    def busy(self):
        return self.rig.table.snapshot.view.busy

    def play(self, acts):
        deeds = {self.touch: 40, self.choose: 30, self.count: 8, self.press: 12, self.menu: 4, self.go_on: 4}
        deeds |= {self.move_a_pawn: 1, self.cut_the_power: 1}
        for _ in range(acts):
            if self.truth is None:
                self.begin()
            self.random.choices(list(deeds), list(deeds.values()))[0]()
            assert self.rig.text, "the screen is blank"
            if self.truth:
                self.check()

    def begin(self):
        self.rig.new_game(self.random.choice([2, 3]), way=self.way, **self.setup)
        while self.truth["step"] == "checklist":
            keeping = self.random.choice(["screen", "screen", "paper"])
            self.hands.choose(keeping)
            self.rig.press(*["ok"] * 14 * (keeping == "screen"))

    def touch(self):
        truth = self.truth
        seat = self.busy.seat if self.busy else truth["actor"]
        deck = "remedy" if truth["stages"][seat - 1] == "inner" else "equipment"
        piles = [*truth["hands"], *truth["aside"], truth["discards"][deck], [*DECKS, "stranger-1", PAWNS[1]]]
        piles += [truth["hands"][seat - 1], truth["unplaced"][deck]] * 4
        slots = [*SLOTS.values(), *["pad", SLOTS[f"seat-{seat}"], SLOTS[f"{deck}-discards"]] * 6]
        card = self.random.choice(self.random.choice([pile for pile in piles if any(pile)]))
        self.lay(card or self.random.choice(list(DECKS)), self.random.choice(slots))

    def lay(self, card, slot):
        touch(self.hands, card, slot)
        self.hands.wait(600)

    def count(self):
        """Six cards in a row would hardly come by chance."""
        if "yes" in self.hands.offered():
            self.hands.choose("yes")
        if self.truth and self.busy and self.busy.doing == "counting":
            truth = self.truth
            cards = [*filter(None, truth["hands"][self.busy.seat - 1]), *truth["unplaced"][self.busy.deck][::-1]]
            if self.random.random() < 0.3:
                cards[0] = self.random.choice([card for card in DECKS if DECKS[card] == self.busy.deck])
            for card in cards[:6]:
                self.lay(card, "pad")

    def choose(self):
        if offered := [choice for choice in self.hands.offered() if choice != "stop"]:
            self.hands.choose(self.random.choice(offered))

    def press(self):
        self.rig.press(self.random.choice(["prev", "next", "ok", "back"]))

    def menu(self):
        self.rig.press("back")
        self.choose()

    def move_a_pawn(self):
        self.rig.put(PAWNS[self.random.choice([1, 2])], self.random.choice(sorted(PAWN_READERS)))

    def cut_the_power(self):
        before = self.truth
        self.rig.restart()
        assert self.truth == before

    def go_on(self):
        """From any screen, the buttons alone finish the move."""
        for _ in range(4):
            if self.rig.table.snapshot.panel.keys.back.id != "key.menu" and self.truth["step"] != "over":
                self.rig.press("back")
        for _ in range(60):
            if self.truth["step"] in (*BETWEEN_MOVES, "tally"):  # which takes cards
                return
            offered = self.hands.offered()
            self.hands.choose(next((choice for choice in WAYS_ON if choice in offered), offered[0]))
        pytest.fail(f"no way on from {self.rig.text}")

    def check(self):
        truth, snapshot = self.truth, self.rig.table.snapshot
        self.steps.add(truth["step"])
        held = [*truth["hands"], *truth["aside"], *truth["discards"].values(), *truth["unplaced"].values()]
        assert sorted(card for cards in held for card in cards if card) == sorted(DECKS)
        assert all(len({DECKS[card] for card in cards if card}) <= 1 for cards in held)
        if truth["step"] in ("turn", "roll"):
            sizes = {seat: len(hand) for seat, hand in enumerate(truth["hands"], 1)}
            gone, may_owe = snapshot.gone, [seat for seat in sizes if truth["stages"][seat - 1] == "inner"]
            assert all(
                size == (0 if seat in gone else 6) or (seat in may_owe and not size) for seat, size in sizes.items()
            )
            assert {len(cards) for cards in truth["aside"]} <= {0, 6}
        assert not A_CARD.search(json.dumps(snapshot.public()))
        assert snapshot.panel.keys.back, "`back` leads nowhere"


def steps_reached(build, way, setup, seed, acts):
    with memory_store() as store:
        stick_tags(store, [BOX])
        rig = Rig(store, build, [BOX], seed)
        rig.hands.switch_on()
        monkey = Monkey(rig, seed, way, setup)
        monkey.play(acts)
        return monkey.steps


def test_random_hands_never_crash_it_trap_it_or_put_a_card_in_two_places():
    reached = set().union(*(steps_reached(*run, seed, 700) for seed, run in enumerate(RUNS)))
    assert set(Step) - reached <= {Step.ANIMAL, Step.CHECKLIST, Step.PHONES, Step.TALLY}
