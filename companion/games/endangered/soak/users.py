"""Using the companion: buttons, taps, dice, and reading the screen."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

from companion.contract.events import Ruling
from companion.contract.game import Chance
from companion.contract.names import PAD, Card, Seat
from companion.contract.prompt import Message
from companion.contract.soak import Room, Seating
from companion.games.endangered.soak.model import DECKS, Model, Player
from companion.games.endangered.soak.screens import Seats, Secrecy, messages_on
from companion.games.endangered.soak.table import FACES

RULES = frozenset(f"E{number}" for number in range(1, 24)) | {f"T{number}" for number in range(3, 7)}
PRESS_MS = 300
TAP_MS = 1200  # half on the pad, and half for the reader to let the card go
WALK_MS = 700  # until a lifted pawn is missed
NOTICE_MS, LONG_NOTICE_MS = 3100, 8100  # then the screen is itself again
ON_THE_PAD = 0.15  # of the taps at a tray
BELL_A_STEP = 0.3
ABOUT_A_MOVE = ("endangered.news.", "endangered.switch.", "endangered.enter.")  # how those messages' ids begin


class Users:
    """The players' hands and eyes at the companion."""

    def __init__(
        self, room: Room, seating: Seating, chance: Chance, model: Model, secrecy: Secrecy, tally: Counter[str]
    ) -> None:
        self.room, self.seating, self.chance, self.model = room, seating, chance, model
        self.secrecy, self.tally = secrecy, tally
        self.clumsiness = 0.0  # their chance of going wrong, at each point where they can
        self.misses = 0.0  # the share of their taps that no reader sees
        self.blurred = False  # a card has moved unseen, so the referee cannot be held to every card
        self.bell_turn: int | None = None  # E23: time runs out in this turn, or soon after
        self.has_tray = len(seating.wired) > 1
        self.last_tap: tuple[Card, str] | None = None  # if no button has come since
        self.seats = Seats()  # whom the screens are to name

    def happens(self, share: float) -> bool:
        return share > 0 and self.chance.random() < share

    def goes_wrong(self, weight: float = 1) -> bool:
        return self.happens(self.clumsiness * weight)

    @property
    def offered(self) -> Sequence[str]:
        return self.room.screen.keys.options

    @property
    def question(self) -> str | None:
        return self.room.screen.question

    def addressed(self) -> Seat | None:
        self.let_a_notice_pass()
        return self.room.screen.prompt.seat

    def has_a_notice(self) -> bool:
        return self.room.screen.prompt.title.id.startswith(("endangered.notice.", "button.", "accessed.", "seats."))

    def let_a_notice_pass(self) -> None:
        if self.has_a_notice():
            self.room.wait(LONG_NOTICE_MS if self.room.screen.prompt.title.id.startswith("seats.") else NOTICE_MS)

    def messages(self) -> Iterator[Message]:
        return messages_on(self.room.screen)

    def expect_seats(self, seats: Seats) -> None:
        was = self.seats
        self.seats = replace(seats, last_caller=seats.caller or was.last_caller, reader=seats.reader or was.reader)
        self.room.compare_screens(self.seats)

    def step_up(self, seat: Seat) -> None:
        """Expect the screens to name this seat, whose hand or list is about to be checked."""
        self.let_a_notice_pass()
        self.expect_seats(replace(self.seats, caller=seat))

    def number(self, name: str) -> int | None:
        """Return a number from the screen's words about the last move, if they have one of this name."""
        told = (each for each in self.messages() if each.id.startswith(ABOUT_A_MOVE))
        values = (dict(message.values).get(name) for message in told)
        return next((value for value in values if isinstance(value, int) and value), None)

    def press(self, line: str, pace_ms: int = PRESS_MS) -> None:
        """Do a script line that uses the buttons."""
        self.last_tap, self.secrecy.talk_of_wilds = None, True
        self.room.do(line, pace_ms)

    def choose(self, *choices: str) -> None:
        for choice in choices:
            self.press(f"choose {choice}")

    def menu(self) -> Sequence[str]:
        self.press("press back")
        options = self.offered
        self.press("press back")
        return options

    def where_to_tap(self, slot: str) -> str:
        return slot if self.has_tray and not self.happens(ON_THE_PAD) else PAD

    def tap(self, card: Card, where: str) -> None:
        """Tap a card, with a press first if it would be the same card twice running, and so one tap."""
        if self.last_tap == (card, where):
            self.press("press next")
        self.tap_as_it_comes(card, where)

    def tap_as_it_comes(self, card: Card, where: str) -> None:
        self.last_tap = card, where
        self.tally["taps"] += 1
        self.room.do(f"tap {card}" if where == PAD else f"touch {card} {where}", TAP_MS)

    def is_missed(self, card: Card) -> bool:
        if missed := self.happens(self.misses):
            self.tally["taps_missed"] += 1
            self.room.do(f"lift {card}", TAP_MS)  # all that a reader makes of it
        return missed

    def walk(self) -> None:
        """Move the pawns for as long as a fix asks for it."""
        for _ in range(4):
            if not self.room.fixes:
                return
            self.room.do("walk", WALK_MS)
        self.room.dispute(f"Every pawn is on its square, and the fixes are {list(self.room.fixes)}.")

    def hears_the_bell(self) -> bool:
        if self.bell_turn is None or self.model.turns < self.bell_turn or not self.happens(BELL_A_STEP):
            return False
        self.bell_turn = None
        self.room.do("time-up", PRESS_MS)
        return True

    def cut_the_power(self) -> None:
        self.tally["power_cuts"] += 1
        question = self.question
        self.press("power off")
        self.press("power on")
        if self.question != question:
            self.room.dispute(f"The question was {question} before a power cut, and is {self.question} after it.")

    def change_seats(self, choice: str, seat: Seat | None) -> None:
        self.tally[choice.replace("-", "_")] += 1
        self.expect_seats(Seats())  # the model follows a moment later
        self.choose(choice, *[f"seat-{seat}"] * (choice != "join"))
        self.let_a_notice_pass()

    def set_up(self, player: Player) -> list[Ruling]:
        """Choose a newcomer's animal and list, and return the rulings."""
        self.expect_seats(Seats(player.seat))
        self.choose(f"animal-{player.animal}", "paper" if player.on_paper else "screen")
        for deck in () if player.on_paper else DECKS:
            self.choose(*(f"tick-{kind}" for kind in player.wants[deck]), "done")
        return [Ruling("E2", player.seat)] * (not player.on_paper)

    def undo(self) -> None:
        self.tally["undos"] += 1
        self.secrecy.foresee(self.model.box.at_stake)
        self.choose("undo")

    def undo_the_turn(self) -> None:
        """Undo as far as the companion allows, which must be to the start of the last turn."""
        while "undo" in self.menu():
            self.undo()


class Dice:
    """Real dice, which are entered, or the companion's, which are read from the screen."""

    def __init__(self, users: Users) -> None:
        self._users = users
        self._first: int | None = None  # the companion's first roll of this turn
        self._owed: dict[int, int] = {}  # by the number of dice: one that was taken back, and must come again

    def throw(self, dice: int) -> int:
        users = self._users
        users.secrecy.foresee(users.model.box.at_stake)
        if users.seating.real_dice:
            total = sum(users.chance.choice(FACES) for _ in range(dice))
            users.press(f"roll {total}", WALK_MS)
            return total
        users.press("roll", WALK_MS)
        total = self._read(dice)
        if (owed := self._owed.pop(dice, total)) != total:
            users.room.dispute(f"A roll of {owed} was taken back, and came again as {total}.")
        self._first = self._first or total
        return total

    def throw_in_vain(self, dice: int) -> None:
        """Make a roll that is about to be taken back."""
        self._owed[dice] = self.throw(dice)

    def forget(self) -> None:
        self._first = None

    def take_back_the_turn(self) -> None:
        if self._first:
            self._owed = {2: self._first}

    def _read(self, dice: int) -> int:
        """Read the roll from the screen. Some screens have room only for where the pawn goes."""
        users, mover = self._users, self._users.model.mover
        users.walk()
        if rolled := users.number("rolled"):
            return rolled
        if dice == 1 and users.addressed() != mover.seat:
            return 2  # or any even number: they were not sent back
        square = users.number("square") or users.number("here")
        if square is None:
            users.room.dispute("The screen shows neither what was rolled nor where the pawn goes.")
        return (square - mover.square) % len(users.model.box.tracks[mover.deck])
