"""What goes wrong with the readers while the people play. One reader ails at a time."""

from companion.contract.names import PAD, Place
from companion.games.rare_species.soak.party import PLAINLY_MS, REPORTED_MS, Party

CLEARED_MS = 10_000  # a reader that has recovered is no longer reported after this
FALLS_ILL = 0.03  # before a move
FLICKERS = 0.05
FLICKERS_APART_MS = 2000  # or two would add up to a lift
LASTS_MOVES = (1, 2, 4, 7)
FOR_GOOD_S = 3600


class Ailments:
    def __init__(self, party: Party) -> None:
        self._party = party
        self._wired = sorted(party.seating.wired)
        self._ailing: Place | None = None
        self._broken = False  # in a way that has to be reported
        self._moves_left = 0
        self._flickered_ms = 0

    def before_a_move(self) -> None:
        party = self._party
        if self._ailing:
            self._moves_left -= 1
            if not self._moves_left:
                self._cure(self._ailing)
        elif party.room.now_ms >= self._flickered_ms + FLICKERS_APART_MS:
            self._fall_ill()
        # A reader that was vouched for is believed again only when it reads a card.
        party.blind = {place for place in party.blind if place == self._ailing or not party.cards_at(place)}

    def await_report(self) -> None:
        if self._broken and not self._reported_becomes(True, REPORTED_MS):
            self._party.room.dispute(f"The broken reader {self._ailing} is not reported.")

    def _fall_ill(self) -> None:
        party = self._party
        if party.happens(FALLS_ILL):
            self._moves_left = party.chance.choice(LASTS_MOVES)
            party.chance.choice((self._break, self._break, self._haunt, self._silence))()
        elif party.happens(FLICKERS):
            self._flicker()

    def _flicker(self) -> None:
        party = self._party
        place = self._busy_place()
        kind = party.chance.choice(("dropout 0.1", "dropout 0.3", "dropout 0.5", "deaf", "corrupt"))
        # While the pad is out, a tap is simply not made.
        party.do(f"fault {place} {kind}", 500 if place == PAD else 0)
        self._flickered_ms = party.room.now_ms

    def _break(self) -> None:
        party = self._party
        place = PAD if not party.blind and party.happens(0.15) else self._busy_place()
        if place == PAD and party.blind:
            return
        self._ailing, self._broken = place, True
        party.do(f"fault {place} {party.chance.choice(('dead', 'unreadable'))}", 0)
        party.blind.add(place)
        if not party.has_tray:
            self._cure(place)  # there is no playing on without it

    def _haunt(self) -> None:
        party = self._party
        cards = [card for card, place in party.lying.items() if party.senses(place)]
        place = party.chance.choice(self._wired) if party.happens(0.7) else PAD
        if cards and party.lying[card := party.chance.choice(cards)] != place and party.senses(place):
            self._ailing, party.ghosts = place, {place: card}
            # The very first read of a card on the pad is just what a show gives, so there a ghost needs a moment.
            party.do(f"fault {place} ghost {card}", party.chance.choice((200 if place == PAD else 0, PLAINLY_MS)))

    def _silence(self) -> None:
        party = self._party
        places = [place for card, place in party.lying.items() if card.startswith("female") and party.senses(place)]
        if not places:
            return
        party.room.wait(PLAINLY_MS)
        self._ailing = party.chance.choice(places)
        party.do(f"fault {self._ailing} dropout {FOR_GOOD_S}", PLAINLY_MS)
        party.possible_fouls.append("R16")  # it cannot be told from a lift
        party.do("choose it-is-there")
        party.blind.add(self._ailing)
        if party.room.fixes:
            party.room.dispute(f"The table said that the card is on {self._ailing}, and a fix is still open.")

    def _cure(self, place: Place) -> None:
        party = self._party
        self.await_report()
        party.do(f"fault {place} clear", PLAINLY_MS)
        if self._broken:
            if not self._reported_becomes(False, CLEARED_MS):
                party.room.dispute(f"The reader {place} has recovered, and is still reported.")
            party.blind.discard(place)
        self._ailing, self._broken, party.ghosts = None, False, {}
        party.expect()

    def _reported_becomes(self, reported: bool, patience_ms: int) -> bool:
        room = self._party.room
        end_ms = room.now_ms + patience_ms
        while (self._ailing in room.faults) != reported and room.now_ms < end_ms:
            room.wait(PLAINLY_MS)
        return (self._ailing in room.faults) == reported

    def _busy_place(self) -> Place:
        """Mostly one that has a piece on it, since an empty reader's trouble seldom matters."""
        party = self._party
        busy = [place for place in party.lying.values() if party.senses(place)]
        sound = [place for place in self._wired if party.senses(place)]
        return party.chance.choice(busy if busy and party.happens(0.7) else sound)
