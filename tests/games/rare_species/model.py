"""Random proper games, worked out from the rule table alone: a pawn is walked a space at a time, and cards are
kept by place. It imports nothing from the product."""

import json
import random

TWELVE = list(range(1, 13))


class ModelGame:
    def __init__(self, players, seed, house=(), recall=0.6, slips=0):
        self.slips = slips  # how often the table corrects a pawn before a roll or a try
        self.random, self.players, self.house, self.recall = random.Random(seed), players, house, recall
        self.males, self.females = self.random.sample(TWELVE, 12), self.random.sample(TWELVE, 12)
        self.places = {species: f"yellow-{n}" for n, species in enumerate(self.females, 1)}
        self.behind = [12, 6] if players == 2 else [12, 3, 6, 9][:players]
        if "one-corner" in house:
            self.behind = [12] * players
        self.pawns, self.pairs = [None] * players, [[] for _ in range(players)]
        self.seat, self.step = 0, "roll"

    def moves(self):
        """Each move as (kind, what it is made with, the rulings that are due, the pieces to put away)."""
        while self.step != "over":
            if self.slips and self.random.random() < self.slips:
                yield self.move_a_pawn()
            yield self.roll()
            if self.slips and self.random.random() < self.slips:
                yield self.move_a_pawn()
            yield self.try_one()
            if self.step == "release":
                yield self.release()

    def script(self, pause=False, turns=None, r5=True):
        lines = ["game rare-species", f"players {self.players}", *(f"house {rule}" for rule in self.house)]
        lines += ["males " + " ".join(map(str, self.males)), "females " + " ".join(map(str, self.females)), "start"]
        for kind, value, rulings, puts in self.moves():
            if kind == "pawn":
                lines += ["choose pawn", f"choose seat-{value[0]}", f"choose to-{value[1] or 'corner'}"]
            else:
                lines += [f"roll {value}" if kind == "roll" else f"tap female-{value}"]
            lines += [f"expect rulings {json.dumps(rulings)}"] * (r5 or "R5" not in rulings)
            lines += [f"expect state {json.dumps(self.truth())}"]
            lines += [*(f"put {card} {place}" for card, place in puts), *["wait 6"] * pause, "expect fixes []"]
            turns = turns and turns - (kind == "try")
            if turns == 0:
                break
        return "\n".join(lines)

    def truth(self):
        most = max(map(len, self.pairs))
        over = self.step == "over"
        return {
            "turn": None if over else self.seat + 1,
            "step": self.step,
            "winners": [seat + 1 for seat, pairs in enumerate(self.pairs) if over and len(pairs) == most],
            "pawns": list(self.pawns),
            "cages": [self.caged(seat) for seat in range(self.players)],
            "pairs": [sorted(pairs) for pairs in self.pairs],
            "away": [],
        }

    def caged(self, seat):
        return sorted(species for species, place in self.places.items() if place.startswith(f"cage-{seat + 1}"))

    def live(self, space):
        return self.males[space - 1] in self.places

    def held(self, space):
        return any(pawn == space for seat, pawn in enumerate(self.pawns) if seat != self.seat)

    def roll(self):
        number = left = self.random.randint(1, 6)
        space, rulings = self.pawns[self.seat] or self.behind[self.seat], ["R4"]
        while left:
            space = space % 12 + 1
            left -= self.live(space) and not ("skip-occupied" in self.house and self.held(space))
        while self.held(space) or not self.live(space):
            space, rulings = space % 12 + 1, ["R4", "R5"]
        self.pawns[self.seat], self.step = space, "try"
        return "roll", number, rulings, []

    def move_a_pawn(self):
        seat = self.random.randrange(self.players)
        free = [space for space in TWELVE if space == self.pawns[seat] or space not in self.pawns]
        trying = self.step == "try" and seat == self.seat
        space = self.pawns[seat] = self.random.choice(list(filter(self.live, free)) if trying else [None, *free])
        place = f"track-{space}" if space else f"corner-{self.behind[seat] % 12 // 3 + 1}"
        rulings = self.skip_the_blocked() if self.step == "roll" else []
        return "pawn", (seat + 1, space), rulings, [(f"pawn-{seat + 1}", place)]

    def try_one(self):
        own, sought = self.caged(self.seat), self.males[self.pawns[self.seat] - 1]
        allowed = own if len(own) == 3 else sorted(self.places)
        her = sought if sought in allowed and self.random.random() < self.recall else self.random.choice(allowed)
        kind = "own" if her in own else "middle" if self.places[her].startswith("yellow") else "rival"
        rule = {"middle": ("R9", "R8"), "own": ("R11", "R10"), "rival": ("R13", "R12")}[kind][her == sought]
        if rule == "R10" or (rule == "R12" and "steal-pairs-at-once" in self.house):
            del self.places[her]
            self.pairs[self.seat].append(her)
            return "try", her, self.end_turn(rule), [(f"female-{her}", "park"), (f"male-{her}", "park")]
        if her == sought:
            self.places[her] = self.free(f"cage-{self.seat + 1}", 3)
        puts = [(f"female-{her}", self.places[her])]
        if rule == "R13" and own:
            self.step = "release"
            return "try", her, [rule], puts
        return "try", her, self.end_turn(rule), puts

    def release(self):
        her = self.random.choice(self.caged(self.seat))
        self.places[her] = self.free("yellow", 12)
        return "release", her, self.end_turn("R14"), [(f"female-{her}", self.places[her])]

    def free(self, zone, size):
        return self.random.choice([p for n in range(1, size + 1) if (p := f"{zone}-{n}") not in self.places.values()])

    def end_turn(self, rule):
        if not self.places:
            self.step = "over"
            return [rule, "R17"]
        self.seat, self.step = (self.seat + 1) % self.players, "roll"
        return [rule, *self.skip_the_blocked()]

    def skip_the_blocked(self):
        rulings = []
        while all(self.held(space) for space in TWELVE if self.live(space)):
            rulings.append("R6")
            self.seat = (self.seat + 1) % self.players
        return rulings
