"""What can happen at a table. A move is a tuple that reads like a script's line: `("tap", "male-1")`."""

import re

from companion.contract.inputs import Unreadable
from companion.contract.names import PAD, Button
from companion.sim.readers import Dead
from companion.sim.virtual_table import TEACHER

PRESS_MS, TAP_MS, SETTLE_MS, NOTICED_MS = 50, 200, 800, 2300
WAITS_S = (4, 30, 150, 400)  # past a notice, a bulletin and the teacher's menu, a kiosk's nudge, and its reset
STACK = ("stranger-98", "stranger-99")  # two cards at once make a reader unreadable
PIN = "480913"
KILL_PAD, KILL_ALL = ("kill", PAD), ("kill", "all")


def make(table, move):
    match move:
        case "press", button:
            table.press(Button(button))
            table.wait(PRESS_MS)
        case "pick", choice:
            _pick(table, choice)
        case ("type-pin",):
            for choice in ("type-pin", *(f"digit:{digit}" for digit in PIN), "enter"):
                _pick(table, choice)
        case "tap", card:
            home = table.lying.get(card)
            table.put(card, PAD)
            table.wait(TAP_MS)
            table.put(card, home) if home not in (None, PAD) else table.lift(card)
            table.wait(SETTLE_MS)
        case "put", card, place:
            table.put(card, place)
            table.wait(SETTLE_MS)
        case "wait", seconds:
            table.wait(seconds * 1000)
        case ("time-up",):
            table.time_up()
        case ("power-cut",):
            table.power_off()
            table.power_on()
            while not table.station.is_awake:
                table.wait(TAP_MS)
        case _:
            _trouble(table, move)
            table.wait(NOTICED_MS)


def _trouble(table, move):
    match move:
        case "kill", *places:
            for place in sorted(table.config.layout.wired) if places == ["all"] else places:
                table.set_fault(place, Dead())
        case ("stack",):
            for card in STACK:
                table.put(card, PAD)
        case ("mend",):
            for place in table.snapshot.faults:
                table.set_fault(place, None)
            _clear_pad(table)
        case ("teacher",):  # a kiosk takes an unreadable pad for one with cards on it, which she can clear
            if table.readings.get(PAD) == Unreadable():
                table.set_fault(PAD, None)
            _clear_pad(table)
            table.wait(NOTICED_MS)
            make(table, ("tap", TEACHER))
        case _:
            raise ValueError(move)


def _clear_pad(table):
    for card in [card for card, place in table.lying.items() if place == PAD]:
        table.lift(card)


def _pick(table, choice):
    """Press an arrow, the shorter way round, until the choice is picked. Then press `ok`."""
    screen = table.snapshot.panel
    options, picked = screen.keys.options, screen.keys.picked
    ahead = options.index(choice) - (options.index(picked) if picked and not screen.question else 0)
    arrow = Button.NEXT if 2 * (ahead % len(options)) < len(options) else Button.PREV
    for _ in range(len(options) + 1):
        if table.snapshot.panel.keys.picked != choice:
            table.press(arrow)
    make(table, ("press", "ok"))


def stem(choice):
    """Return what a choice has in common with the others of its list, such as `roll` for `roll-4`."""
    return re.sub(r"^(tick|animal|kind|name|male|female|lot|pile|minutes|group|avatar)[-:].*|[-:]\d+$", r"\1", choice)


def possible(table, cards, chance):
    """Return the moves to try from a state: every kind of choice and fault, and a sample of cards and places."""
    options = table.snapshot.panel.keys.options
    by_stem = {stem(choice): choice for choice in chance.sample(options, len(options))}
    picks = list(by_stem.values())
    moves = [("pick", choice) for choice in picks]
    moves += [("press", button) for button in ("back", "ok", "next")]
    moves += [("tap", card) for card in (*chance.sample(cards, 2), f"stranger-{chance.randrange(90)}")]
    moves += [("wait", seconds) for seconds in (WAITS_S if table.config.kiosk else WAITS_S[:2])]
    moves += [("teacher",)] * table.config.kiosk + [("time-up",), ("power-cut",)]
    if tray := sorted(table.config.layout.wired - {PAD}):
        card = chance.choice(sorted(table.lying) or cards)
        moves += [("put", card, "park"), ("put", card, chance.choice(tray))]
        moves += [KILL_ALL, ("kill", *chance.sample(tray, chance.choice((1, 3, 12))))]
    return moves + [KILL_PAD, ("stack",)] + [("mend",)] * bool(table.snapshot.faults)
