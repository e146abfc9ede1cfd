"""Two games that differ only in hidden hands and checklists give the same shared outputs at the same times."""

import logging
from dataclasses import replace
from functools import cache
from random import Random
from types import SimpleNamespace

import pytest

from companion.config.builds import load_layout
from companion.contract.events import Arrived, WakeAt
from companion.contract.names import Sound
from companion.games.endangered.gestures.reader import EndangeredGestures
from companion.games.endangered.pack import Deck, read_pack
from companion.games.endangered.rules.claims import lacking
from companion.modes.mode import DeviceConfig
from companion.sim.scripts.lines import lines_of
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.steps import StepRunner
from companion.sim.virtual_table import VirtualTable, stick_tags
from companion.station import LOOK_AWAY, Snapshot, painter_for
from companion.store.database import memory_store
from tests.games.endangered.boxes import box_with, squares

SQUARES = "draw 1; draw 2; discards; trade; take; pass; join; switch; lose-wild; nothing"
TRACKS = {"outer": f"start; miss; enter 1; {SQUARES}", "inner": f"miss; miss; lose tent; {SQUARES}"}
BOX = box_with(squares=squares(**TRACKS))
KINDS = read_pack(BOX.pack).kinds
WAYS = [("full", "tray+track"), ("free", "pad"), ("claims", "tray")]
TOKEN = "SESAME"
NETWORK = SimpleNamespace(address=lambda: "HTTP://TABLE.TEST/", new_token=lambda: TOKEN)

# Seat 1's secrets: a checklist for the tiger, and the kinds in a hand of each deck.
ONE = "camera tent torch map boots radio", "habitat hunting traps reserves rangers laws"
OTHER = "tent torch map boots radio notebook", "hunting traps reserves rangers laws breeding"
WHOLE = ONE, ONE
FAR_OFF = OTHER, ("boat boat rope rope vet-kit camera", "climate climate pollution teaching teaching habitat")
WHOLE_WITH_WILDS = OTHER, ("wild tent wild wild boots radio", "wild wild wild wild wild wild")
ONE_SHORT = ONE, ("camera tent torch map boots boat", "habitat hunting traps reserves rangers climate")
SHORT_WITH_WILDS = OTHER, ("wild tent wild map boots boots", "wild wild wild wild climate climate")


def with_remedies(secrets, others):
    """Whole equipment lets a twin in. The remedies are then the others'."""
    return tuple((own[0], other[1]) for own, other in zip(secrets, others, strict=True))


def cards_for(secrets, seed):
    """What scripts call `a0` to `a5` and `r0` to `r5`: seat 1's hands. `e0`… and `m0`… are the rest, shuffled."""
    cards = {}
    for deck, kinds, own, rest in zip(Deck, secrets[1], "ar", "em", strict=True):
        piles = {kind.id: kind.cards for kind in KINDS.values() if kind.deck is deck}
        hand = [piles[kind.replace("wild", deck.wild)].pop() for kind in kinds.split()]
        others = [card for pile in piles.values() for card in pile]
        Random(seed).shuffle(others)
        cards |= {f"{name}{n}": card for name, pile in ((own, hand), (rest, others)) for n, card in enumerate(pile)}
    return cards


def touch(name, slot="seat-1", count=6):
    return "".join(f"touch {{{name}{n}}} {slot};" for n in range(count))


def set_up(way, checklist):
    ticks = "".join(f"choose tick-{half.replace(' ', ';choose tick-')};choose done;" for half in checklist)
    return (
        f"power on;choose play:endangered;choose players:2;choose way:{way};"
        + "choose dice:real;" * (way == "full")
        + f"choose start;choose animal-tiger;choose screen;{ticks}choose animal-panda;choose paper;"
        + (touch("a") + touch("e", "seat-2") + "walk;") * (way != "claims")
    )


def land(way, seat, square, track="outer"):
    if way == "free":
        return "choose square-" + square.replace("draw ", "draw-").replace(" tent", ";choose kind-tent") + ";"
    number = TRACKS[track].replace("enter 1", "enter").split("; ").index(square) + 1
    return f"choose pawn;choose seat-{seat};choose to-{number - 2};roll 2;"


WHY = "choose why;press next;press ok;"
MENUS = (
    f"press back;{'press next;' * 9}press back;"
    "choose checklist;choose seat-1;choose ready;press next;press next;press back;power off;power on;"
)
CLAIM = "choose claim;choose seat-1;"


def to_enter(way):
    return CLAIM if way == "claims" else land(way, 1, "enter") + "choose yes;"


def outer_track(way):
    """Seat 1 keeps its hand through every square, and all but claims."""
    script = MENUS + to_enter(way) + touch("a", count=5) + "press back;"
    if way == "claims":
        return script + "touch {a0} seat-1;choose lose;choose seat-1;wait 4"
    return script + (
        f"choose no;{land(way, 2, 'nothing')}"
        f"{land(way, 1, 'draw 2')}touch {{m0}} seat-1;touch {{e0}} seat-1;choose no;touch {{e6}} seat-1;"
        f"touch {{e7}} seat-1;choose thrown;{WHY}choose undo;choose thrown;"
        f"{land(way, 2, 'take')}touch {{a0}} seat-2;choose thrown;touch {{e8}} seat-1;"
        f"touch {{a0}} seat-1;touch {{e8}} equipment-discards;{MENUS}"
        f"{land(way, 2, 'pass')}touch {{a1}} seat-2;touch {{e1}} seat-1;"
        f"{land(way, 1, 'join')}touch {{a1}} seat-1;touch {{e1}} seat-2;"
        f"{land(way, 2, 'switch')}choose seat-1;{'choose square-join;' * (way == 'free')}"
        f"touch {{e1}} seat-2;touch {{a2}} seat-1;"
        f"{land(way, 1, 'trade')}touch {{a3}} equipment-discards;touch {{e9}} seat-1;{land(way, 2, 'nothing')}"
        f"{land(way, 1, 'discards')}touch {{a3}} seat-1;touch {{e9}} equipment-discards;choose done;"
        f"choose recount;choose seat-1;{touch('a')}{CLAIM}choose stop;wait 4"
    )


def false_claim(way):
    return to_enter(way) + touch("a") + WHY + "wait 4"


def go_in(way):
    script = to_enter(way) + touch("a") + WHY
    return script if way == "claims" else script + land(way, 2, "nothing") + touch("r")


def inner_track(way):
    """Both lists have the tent, and both hands a real one. Whether the card drawn for it mends the six is secret."""
    risk = "choose lose;choose seat-1;choose kind-tent;" if way == "claims" else land(way, 1, "lose tent", "inner")
    script = go_in(way) + MENUS + CLAIM + touch("r", count=5) + f"press back;{risk}roll 2;{WHY}"
    if way == "claims":
        return script + f"{risk}roll 1;{MENUS}"
    mend = "touch {a1} equipment-discards;touch {drawn} seat-1;walk;"
    return script + f"{land(way, 2, 'nothing')}{risk}roll 1;{mend}{MENUS}"


def false_win(way):
    return go_in(way) + CLAIM + touch("r") + WHY + "wait 4"


def lose_a_wild(way):
    if way == "claims":
        return f"choose wild;choose seat-1;{touch('a')}{WHY}"
    return land(way, 1, "lose-wild") + "touch {a0} equipment-discards;touch {e6} seat-1;" + WHY


TWINS = {
    outer_track: [FAR_OFF, WHOLE, WHOLE_WITH_WILDS],
    false_claim: [FAR_OFF, ONE_SHORT, SHORT_WITH_WILDS],
    inner_track: [WHOLE, with_remedies(WHOLE_WITH_WILDS, FAR_OFF), WHOLE_WITH_WILDS],
    false_win: [with_remedies(WHOLE, ONE_SHORT), with_remedies(WHOLE_WITH_WILDS, SHORT_WITH_WILDS)],
    lose_a_wild: [WHOLE_WITH_WILDS, SHORT_WITH_WILDS],
}


class Outputs(logging.Handler):
    """Everything that leaves the device for all to see or hear, each with its time."""

    def __init__(self, build):
        super().__init__()
        self.all, self.private = [], []
        self._config = DeviceConfig([BOX], load_layout(build), lambda: 0, NETWORK)
        painter = painter_for(self._config)
        self._pixels = cache(lambda screen: painter.paint(screen).digest)

    def emit(self, record):
        self.all.append((self.table.now_ms, record.levelname, record.getMessage()))

    def play(self, text):
        with memory_store() as store:
            stick_tags(store, [BOX])
            self.table = VirtualTable(self._config, store, self._publish)
            stage = StepRunner(Opening(BOX), self.table)
            for line in lines_of(text.replace(";", "\n")):
                stage.act(line, 1000)

    def _publish(self, snapshot):
        if snapshot.private.screen:
            self.private.append(snapshot)
            if self.all[-1][1] == snapshot:  # ticking takes more presses for some lists, and none of them shows
                return
        self.all.append((self.table.now_ms, snapshot, snapshot.public(), self._pixels(snapshot.screen)))


@pytest.fixture
def outputs_of(caplog):
    caplog.set_level(logging.DEBUG, "companion")

    def outputs_of(steps, way, build, secrets, seed):
        outputs, log, cards = Outputs(build), logging.getLogger("companion"), cards_for(secrets, seed)
        unused = [card for name, card in cards.items() if name[0] == "e" and int(name[1:]) > 9]
        drawn = next(card for card in unused if card.startswith("tent" if seed % 2 else "boat"))
        log.addHandler(outputs)
        try:
            outputs.play((set_up(way, secrets[0]) + steps(way)).format(**cards, drawn=drawn))
        finally:
            log.removeHandler(outputs)
        return outputs

    return outputs_of


def rulings(outputs):
    return {rule for _, seen, *_ in outputs.all if isinstance(seen, Snapshot) for rule in seen.rulings}


REACHED = {
    outer_track: {"E4", "E7", "E10", "E11", "E12", "E13", "E14", "E15"},
    false_claim: {"E22"},
    inner_track: {"E18", "E19", "E20"},
    false_win: {"E18", "E22"},
    lose_a_wild: {"E16"},
}
CLAIMED = {"E16", "E18", "E20", "E22"}


@pytest.mark.slow
@pytest.mark.parametrize(("way", "build"), WAYS)
@pytest.mark.parametrize("steps", TWINS, ids=lambda steps: steps.__name__)
def test_twins_look_and_sound_the_same(outputs_of, steps, way, build):
    first, *others = (outputs_of(steps, way, build, secrets, seed) for seed, secrets in enumerate(TWINS[steps]))
    for other in others:
        assert other.all == first.all
    assert rulings(first) >= (REACHED[steps] & CLAIMED if way == "claims" else REACHED[steps])


def by_sound(recent, intents, scene):
    return recent, [*intents, Sound.TICK]


def by_delay(recent, intents, scene):
    return recent, [*intents, WakeAt(scene.now_ms + 77)]


def by_log(recent, intents, scene):
    logging.getLogger("companion.games").debug("warm")
    return recent, intents


def by_screen(recent, intents, scene):
    return recent.doing(recent.activity and replace(recent.activity, deck=Deck.REMEDY)), intents


@pytest.mark.parametrize("give_away", [by_sound, by_delay, by_log, by_screen])
def test_the_twins_differ_if_a_wanted_card_gives_itself_away(outputs_of, monkeypatch, give_away):
    read = EndangeredGestures.read

    def telling(state, recent, scene, event):
        wanted = state.player(1).checklist
        is_warm = isinstance(event, Arrived) and lacking(wanted, [event.card]) != list(wanted)
        return give_away(*read(state, recent, scene, event), scene) if is_warm else read(state, recent, scene, event)

    monkeypatch.setattr(EndangeredGestures, "read", staticmethod(telling))
    one, other = (outputs_of(lambda way: CLAIM + "touch {a0} seat-1", "claims", "pad", s, 0) for s in (WHOLE, FAR_OFF))
    assert one.all != other.all


def in_private(way):
    """Each private screen, with something done there that would be sounded in public."""
    mischief = "press next;tap stranger-1;tap {e9};fault cage-1-1 dead;wait 3;fault cage-1-1 clear;"
    return (
        f"choose checklist;choose seat-1;choose ready;{mischief}press back;"
        f"choose phone;choose seat-1;choose ready;{mischief}press back;"
        f"choose replace-card;choose ready;{mischief}choose tent;press back;"
        f"choose claim;choose seat-2;choose ready;choose tick-tent;{mischief}press back"
    )


def test_a_private_screen_is_in_no_shared_output_and_makes_no_sound(outputs_of):
    outputs = outputs_of(in_private, "claims", "tray", WHOLE, 0)
    assert {(seen.screen, seen.sounds) for seen in outputs.private} == {(LOOK_AWAY, ())}
    for name in ("Camera", "Tent", "Rangers", TOKEN):
        assert any(name in repr(seen.panel) for seen in outputs.private)
    shared = repr(outputs.all)
    assert [kind for kind in KINDS.values() if f"'{kind.id}" in shared or f"'{kind.name}'" in shared] == []
    assert TOKEN not in shared
