"""A club's evening: games that share one box, and players who carry one on by doing just what the OLED says."""

from collections import defaultdict
from dataclasses import dataclass, field
from random import Random

from companion.contract.names import PAD
from companion.contract.prompt import Map
from companion.sim.scripts.lines import duration_ms, lines_of
from companion.sim.scripts.opening import Opening
from companion.sim.scripts.runner import play
from companion.sim.scripts.steps import StepRunner
from companion.sim.soak.game import play_table


@dataclass
class LedBack:
    """Where the OLED sent each card, and what that took."""

    places: dict = field(default_factory=dict)  # by card
    piles: dict = field(default_factory=lambda: defaultdict(list))  # by the screen's last words, and its seat
    pages: list = field(default_factory=list)  # that followed
    touches: int = 0


def cards_of(box):
    return [face.card for face in box.kind.faces(box.pack) if face.needs == PAD]


def title(rig):
    return rig.table.snapshot.panel.prompt.title.id


def pack_up(rig):
    for card in list(rig.table.lying):
        rig.table.lift(card)
    rig.table.wait(1000)


def lead_back(rig, cards, led=None):
    """Tap these cards in turn, for as long as any is wanted, and put each where the screen says."""
    led = led or LedBack()
    for card in cards:
        if rig.table.snapshot.panel.note is None:  # which counts those to go
            break
        rig.tap(card)
        led.touches += 1
        prompt = rig.table.snapshot.panel.prompt
        if marked := [place for part in prompt.body if isinstance(part, Map) for place in part.marked]:
            led.places[card] = next(place for place in marked if place not in rig.table.lying.values())
            rig.put(card, led.places[card])
        else:
            led.piles[prompt.title.id.rpartition(".")[2], prompt.seat].append(card)
            led.piles[prompt.body[-1].id.rpartition(".")[2], None].append(card)
    return led


def finish_sorting(rig, led):
    """Press ✓ until the game's own screen is back."""
    while (picked := rig.table.snapshot.panel.keys.picked or "") == "sorted" or picked.startswith("page-"):
        led.pages += [rig.text] * (picked != "sorted")
        rig.press("ok")
        led.touches += 1
    return led


def carry_on(rig, number, box, chance):
    """Carry a game on from a shuffled box."""
    rig.hands.choose("carry-on")
    rig.hands.choose(f"game-{number}")
    cards = cards_of(box)
    return finish_sorting(rig, lead_back(rig, chance.sample(cards, len(cards))))


class ClubGame:
    """A whole game by a soak's players, with seats coming and going, to be played again a sitting at a time."""

    def __init__(self, box, build, seed):
        info, self.box = box.game.info, box
        table = [f"game {info.id}", f"build {build}", f"players {info.players[0]}"]
        table += [f"way {way.id}" for way in box.game.ways(box.pack)[:1]]
        outcome, script = play_table(box, table, True, Random(seed), (seed, 0), come_and_go=True)
        assert outcome.failure is None, outcome.failure.complaint
        self.unbroken = [step.record for step in play("unbroken.table", script.text(""), [box])]
        self.lines = list(lines_of(script.text("")))
        self.opening, self.rulings, self.number = Opening(box), [], None
        while self.lines[0].verb in self.opening.verbs:
            self.opening.take(self.lines.pop(0))
        self._pace_ms, self._steps = 1000, None

    def play(self, rig, count):
        """Play this many lines, and then on to the next moment at which nothing is in a hand or half chosen."""
        self._steps = self._steps or StepRunner(self.opening, rig.table)
        rig.seen.clear()
        has_ruled = False
        while self.lines and (count > 0 or not (has_ruled and _is_at_rest(rig))):
            line, count, seen = self.lines.pop(0), count - 1, len(rig.rulings)
            if line.verb == "pace":
                self._pace_ms = duration_ms(line.words[0])
            else:
                self._steps.act(line, self._pace_ms)
                has_ruled = len(rig.rulings) > seen or (has_ruled and line.verb == "put")
        assert not any(snapshot.fouls for snapshot in rig.seen)
        self.rulings += rig.rulings


def _is_at_rest(rig):
    snapshot, referee = rig.table.snapshot, rig.table.station.referee
    lying, zones = rig.table.lying, referee.position.zones.items()
    is_astray = any(lying.get(card) not in (zone.places or (None, "park")) for card, zone in zones if not zone.for_pawn)
    is_busy = snapshot.fixes or snapshot.screen.question or getattr(snapshot.view, "busy", None)
    return not (is_astray or is_busy or rig.table.station.is_in_a_menu or referee.progress.over)
