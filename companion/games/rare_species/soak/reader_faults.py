"""What goes wrong with the readers during a game."""

from companion.contract.names import PAD, Place
from companion.games.rare_species.soak.table import PLAINLY_MS, REPORTED_MS, SoakTable

CLEARED_MS = 10_000  # a reader that has recovered is no longer reported after this
FAILS = 0.03  # before a move
FLICKERS = 0.05
FLICKERS_APART_MS = 2000  # or two would add up to a lift
LASTS_MOVES = (1, 2, 4, 7)
FOR_GOOD_S = 3600


class ReaderFaults:
    """Gives one reader at a time a fault, checks that it is reported, and clears it a few moves later."""

    def __init__(self, table: SoakTable) -> None:
        self._table = table
        self._wired = sorted(table.seating.wired)
        self._faulty: Place | None = None
        self._broken = False  # in a way that has to be reported
        self._moves_left = 0
        self._flickered_ms = 0

    def before_a_move(self) -> None:
        table = self._table
        if self._faulty:
            self._moves_left -= 1
            if not self._moves_left:
                self._clear(self._faulty)
        elif table.room.now_ms >= self._flickered_ms + FLICKERS_APART_MS:
            self._begin_a_fault()
        # A reader that was vouched for is believed again only when it reads a card.
        table.blind = {place for place in table.blind if place == self._faulty or not table.cards_at(place)}

    def await_report(self) -> None:
        if self._broken and not self._reported_becomes(True, REPORTED_MS):
            self._table.room.dispute(f"The broken reader {self._faulty} is not reported.")

    def _begin_a_fault(self) -> None:
        table = self._table
        if table.happens(FAILS):
            self._moves_left = table.chance.choice(LASTS_MOVES)
            table.chance.choice((self._break, self._break, self._add_a_ghost, self._silence))()
        elif table.happens(FLICKERS):
            self._flicker()

    def _flicker(self) -> None:
        table = self._table
        place = self._busy_place()
        kind = table.chance.choice(("dropout 0.1", "dropout 0.3", "dropout 0.5", "deaf", "corrupt"))
        # While the pad is out, a tap is simply not made.
        table.do(f"fault {place} {kind}", 500 if place == PAD else 0)
        self._flickered_ms = table.room.now_ms

    def _break(self) -> None:
        table = self._table
        place = PAD if not table.blind and table.happens(0.15) else self._busy_place()
        if place == PAD and table.blind:
            return
        self._faulty, self._broken = place, True
        table.do(f"fault {place} {table.chance.choice(('dead', 'unreadable'))}", 0)
        table.blind.add(place)
        if not table.has_tray:
            self._clear(place)  # there is no playing on without it

    def _add_a_ghost(self) -> None:
        table = self._table
        cards = [card for card, place in table.lying.items() if table.senses(place)]
        place = table.chance.choice(self._wired) if table.happens(0.7) else PAD
        if cards and table.lying[card := table.chance.choice(cards)] != place and table.senses(place):
            self._faulty, table.ghosts = place, {place: card}
            # The very first read of a card on the pad is just what a show gives, so there a ghost needs a moment.
            table.do(f"fault {place} ghost {card}", table.chance.choice((200 if place == PAD else 0, PLAINLY_MS)))

    def _silence(self) -> None:
        """Make a reader lose its card for good, and have the table say that the card is there."""
        table = self._table
        places = [place for card, place in table.lying.items() if card.startswith("female") and table.senses(place)]
        if not places:
            return
        table.room.wait(PLAINLY_MS)
        self._faulty = table.chance.choice(places)
        table.do(f"fault {self._faulty} dropout {FOR_GOOD_S}", PLAINLY_MS)
        table.possible_fouls.append("R16")  # it cannot be told from a lift
        table.do("choose it-is-there")
        table.blind.add(self._faulty)
        if table.room.fixes:
            table.room.dispute(f"The table said that the card is on {self._faulty}, and a fix is still open.")

    def _clear(self, place: Place) -> None:
        table = self._table
        self.await_report()
        table.do(f"fault {place} clear", PLAINLY_MS)
        if self._broken:
            if not self._reported_becomes(False, CLEARED_MS):
                table.room.dispute(f"The reader {place} has recovered, and is still reported.")
            table.blind.discard(place)
        self._faulty, self._broken, table.ghosts = None, False, {}
        table.expect()

    def _reported_becomes(self, reported: bool, patience_ms: int) -> bool:
        room = self._table.room
        end_ms = room.now_ms + patience_ms
        while (self._faulty in room.faults) != reported and room.now_ms < end_ms:
            room.wait(PLAINLY_MS)
        return (self._faulty in room.faults) == reported

    def _busy_place(self) -> Place:
        """Pick a sound reader, mostly one with a piece on it, since an empty reader's trouble seldom matters."""
        table = self._table
        busy = [place for place in table.lying.values() if table.senses(place)]
        sound = [place for place in self._wired if table.senses(place)]
        return table.chance.choice(busy if busy and table.happens(0.7) else sound)
