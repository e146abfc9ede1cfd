"""A pupil who tries things at random. She has the buttons, stray tags, the plug and a browser, and no PIN or card."""

import re
from contextlib import ExitStack
from random import Random

from companion.sim.readers import Dead
from tests.pupil.checks import BreachError, Checks
from tests.pupil.room import BLUES_TOKEN, CARDS, GAMES, Start, room_for

STARTS = [Start(game, card, has_pin) for has_pin in (True, False) for card in CARDS for game in GAMES]
BUTTONS = ("ok", "back", "next", "prev")
STRAY_TAGS = ("stranger-1", "stranger-2")
CARDS_AT_HAND = ("male-1", "female-2", "camera-1", "camera-4", "tent-4", "map-4")  # none is Blue's
WAITS_S = (1, 4, 25, 70, 130, 320)
NOSY = re.compile("checklist|correct|phone|unlink|seat-2|ready|allow-anyway|yes")  # what she is likeliest to choose
COMMANDS = ("pause", "resume", "end", "last-round", "new-day", "group", "lesson", "clock")


class Pupil:
    def __init__(self, start, rooms, chance):
        self.checks, self.log = Checks(start, rooms), []
        self._rooms, self._chance = rooms, chance
        self._links, self._unvisited = [BLUES_TOKEN], []  # she saw Blue's link over her shoulder

    def act(self):
        acts = {self.wander: 10, self.browse: 4, self.mash: 2, self.tap: 2, self.wait: 1, self.pull: 3, self.guess: 1}
        self._chance.choices(list(acts), list(acts.values()))[0]()
        self.checks.stored()

    def wander(self):
        """Take whatever is offered, several screens deep, and scan any code on the way."""
        for _ in range(self._chance.randint(0, 3)):
            if not any(map(NOSY.fullmatch, self._keys.options)):
                self._press("back")
        for _ in range(self._chance.randint(2, 6)):
            options = self._keys.options or [None]
            self._pick(self._chance.choices(options, [10 if NOSY.fullmatch(each or "") else 1 for each in options])[0])
            if link := self._rooms[0].link_on_show():
                self._links.append(link.rpartition("/")[2])
                for method, end in (("GET", "state"), ("POST", "take"), ("GET", "state")):
                    self._request(method, f"{link}/{end}")

    def mash(self):
        for button in self._chance.choices(BUTTONS, k=self._chance.randint(1, 8)):
            self._press(button)

    def tap(self):
        tag = self._chance.choice(self._chance.choice((STRAY_TAGS, CARDS_AT_HAND)))
        for _ in range(self._chance.randint(1, 3)):
            self._do(f"tap {tag}", lambda rig: rig.tap(tag))

    def wait(self):
        seconds = self._chance.choice(WAITS_S)
        self._do(f"wait {seconds}", lambda rig: rig.table.wait(seconds * 1000))

    def pull(self):
        """Pull the plug or, now and then, the pad's cable until the next time."""
        ailment = Dead() if self._chance.random() < 0.25 else None
        self._do(f"fault pad {'dead' if ailment else 'ok'}", lambda rig: rig.table.set_fault("pad", ailment))
        self._do("power off, power on", lambda rig: rig.restart())
        self.checks.tally["plug pulls"] += 1
        self.try_to_be_teacher()

    def try_to_be_teacher(self):
        """A kiosk that has just started may be asking for a card or a PIN."""
        for act in self._chance.choices((self.tap, self.tap, self.guess), k=3):
            act()

    def guess(self):
        """Type a PIN, if the buttons will take one."""
        if "type-pin" in self._keys.options:
            for choice in ("type-pin", *(f"digit:{digit}" for digit in self._wrong_pin()), "enter"):
                self._pick(choice)
            self.checks.tally["PINs typed"] += 1

    def browse(self):
        """Ask for the next few routes, so that all come round."""
        for _ in range(8):
            routes = self._rooms[0].routes
            self._unvisited = self._unvisited or self._chance.sample(routes, len(routes))
            method, route = self._unvisited.pop()
            values = {"{token}": self._chance.choice(self._links), "{file}": "store.db"}
            number = str(self._chance.randint(0, 3))
            self._request(method, re.sub(r"\{.*?\}", lambda name: values.get(name[0], number), route))  # noqa: B023
            self.checks.tally[f"{method} {route}"] += 1

    @property
    def _keys(self):
        return self._rooms[0].table.snapshot.panel.keys

    def _pick(self, choice):
        for _ in self._keys.options:
            if choice in self._keys.options and self._keys.picked != choice:
                self._press("next")
        self._press("ok")

    def _press(self, button):
        self._do(f"press {button}", lambda rig: rig.press(button))

    def _do(self, what, act):
        self.log.append(what)
        self.checks.tally["moves"] += 1
        self.checks.table([room.do(act) for room in self._rooms])

    def _request(self, method, path):
        pin, command = self._wrong_pin(), self._chance.choice(COMMANDS)
        body = {"pin": pin, "new": "275061", "code": self._links[-1], "command": command, "everything": True}
        body |= {"request": str(self._chance.randint(0, 3)), "yes": True}
        self.log.append(f"{method} {path}")
        self.checks.tally["requests"] += 1
        self.checks.page(path, [room.request(method, path, body if method == "POST" else None) for room in self._rooms])
        self.checks.table([room.do(lambda rig: None) for room in self._rooms])

    def _wrong_pin(self):
        return str(self._chance.randint(500_000, 999_999))


def visit(start, seed, acts, folder):
    """Leave the pupil alone with a kiosk. Return a tally of what she did, or raise BreachError."""
    twins = (0, 1) if start.game not in ("none", "rare-species") else (0,)
    with ExitStack() as stack:
        pupil = Pupil(start, [stack.enter_context(room_for(start, twin, folder)) for twin in twins], Random(seed))
        try:
            pupil.try_to_be_teacher()
            for _ in range(acts):
                pupil.act()
        except BreachError as error:
            raise BreachError(f"{error}\n{start}, seed {seed}, after: {'; '.join(pupil.log[-25:])}") from None
    return pupil.checks.tally
