"""What a game offers the referee."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, Protocol, TypeVar

from companion.contract.events import Event, Intent, Refusal, Ruling
from companion.contract.inputs import Fault, Unreadable
from companion.contract.layout import Layout
from companion.contract.mat import Mat
from companion.contract.names import PAD, Card, Place, Seat
from companion.contract.own import Maker
from companion.contract.pack import Pack
from companion.contract.pack_form import PackForm
from companion.contract.paper import Printable
from companion.contract.phones import Sheet
from companion.contract.prompt import Choice, Icon, Message, Part, Prompt
from companion.contract.props import Chance, Props
from companion.contract.record import Beat, Chronicle, Transcriber
from companion.contract.script import ScriptWords
from companion.contract.soak import People, Seating


@dataclass(frozen=True)
class Setup:
    players: int
    house: tuple[str, ...] = ()
    real_dice: bool = True
    way: str = ""  # empty: the first that the game offers, if it offers any
    teach: bool = False  # each seat's first turn explains the game. It changes screens, and never a ruling


@dataclass(frozen=True)
class Lesson:
    """How a game is best played in a lesson, by children who are asked only how many they are."""

    setup: Setup  # with the usual number of players
    players: range  # the numbers that suit


@dataclass(frozen=True)
class Zone:
    """Where the rules say that a card is. A zone with no places, such as a hand, is anywhere off the readers."""

    name: str
    places: tuple[Place, ...] = ()
    icon: Icon = Icon.CARD
    for_pawn: bool = False  # a pawn's fix holds nothing up
    prompt: Prompt | None = None  # asks for its fixes, in place of the referee's own words


@dataclass(frozen=True)
class Fix:
    card: Card  # never shown
    source: Place | None  # None: in a hand
    zone: Zone
    home: Place | None  # None: any of the targets will do
    targets: tuple[Place, ...]

    def __str__(self) -> str:
        return f"{self.source or 'hand'} -> {self.home or self.zone.name}"


@dataclass(frozen=True)
class Scene:
    """The table as the referee knows it now, secrets included."""

    now_ms: int
    wired: frozenset[Place]
    sensed: frozenset[Place]  # the wired places whose readers can be believed
    faults: Mapping[Place, Fault | Unreadable]
    lying: Mapping[Card, Place]
    homes: Mapping[Card, Place]
    fixes: tuple[Fix, ...]
    shaken: bool = False  # the table may just have been knocked
    presses: int = 0  # of any button, since the referee started
    online: bool = False  # a phone could reach a seat's page
    link: str | None = None  # the one on offer, which is its seat's secret
    linked: frozenset[Seat] = frozenset()  # whose pages a phone has taken
    looks: tuple[Seat, ...] = ()  # whose list the OLED has shown, once for each time

    def is_home(self, card: Card) -> bool:
        return card in self.homes and self.lying.get(card) == self.homes[card]


@dataclass(frozen=True)
class Progress:
    begun: bool  # set-up is done
    turns: int  # that have ended
    over: bool
    last_round: bool = False  # time is up: see `LastRound`


class Ending(StrEnum):
    PLAYED_OUT = "played-out"
    TIME_UP = "time-up"
    STOPPED = "stopped"


@dataclass(frozen=True)
class Result:
    """How a game came out or, until it is over, how it stands. It holds no secret."""

    winners: tuple[Seat, ...]  # several share a win; none until the end, or if nobody won
    points: tuple[int | None, ...]  # in seat order; None where they are secret, or were never counted
    turns: int
    ending: Ending | None  # None: it is not over
    tie_break: tuple[int, ...] = ()  # each seat's count of whatever broke a tie for most points, if anything did


class Source(StrEnum):
    """Whose rule it is."""

    GAME = "game"
    OURS = "ours"
    HOUSE = "house"


@dataclass(frozen=True)
class Reason:
    """A rule in a child's words. It names no secret."""

    text: Message
    source: Source


State = TypeVar("State")
Action = TypeVar("Action", contravariant=True)
Memory = TypeVar("Memory")
View = TypeVar("View")


class Game(Protocol[State, Action, Memory, View]):
    """One game, with its pack and set-up. Every method is pure, and every value immutable.

    State is what the rules know, and is rebuilt by replaying actions. Memory is what hands have lately done, and is
    not stored. A view holds only what may be shown, and every output is made from one.
    """

    @property
    def actions(self) -> Sequence[type]:
        """Frozen dataclasses of numbers, strings and tuples. Their names and fields are stored in the journal."""

    @property
    def undoable_turns(self) -> int | None:
        """How many of the latest turns can be taken back, or None for all."""

    def start(self) -> State: ...

    def apply(self, state: State, action: Action) -> tuple[State, Sequence[Ruling]] | Refusal: ...

    def progress(self, state: State) -> Progress: ...

    def result(self, state: State) -> Result: ...

    def amends(self, state: State, action: Action) -> bool:
        """Whether the action only corrects the one before, so that one undo takes back both."""

    def explain(self, before: State, action: Action, ruling: Ruling) -> Reason: ...

    def zones(self, state: State) -> Mapping[Card, Zone]:
        """Where each card belongs. One that is left out may lie anywhere."""

    def recall(self, state: State, scene: Scene) -> Memory:
        """The memory to begin with, in a new game or after a restart or an undo."""

    def read(self, state: State, memory: Memory, scene: Scene, event: Event) -> tuple[Memory, Sequence[Intent]]: ...

    def in_play(self, state: State, memory: Memory) -> frozenset[Card]:
        """The cards that are away from home as part of a move. They are not asked back."""

    def view(self, state: State, memory: Memory, scene: Scene, seat: Seat | None) -> View:
        """What one seat may see or, for None, the whole table: a dataclass of plain data."""

    def alone_with(self, view: View) -> Seat | None:
        """The seat that has the screen to itself, if one has. It is then made from that seat's view, and is private."""

    def sheet(self, view: View) -> Sheet | None:
        """A seat's own page, from that seat's view."""

    def prompt(self, view: View) -> Prompt: ...

    def choices(self, view: View) -> Sequence[Choice]: ...

    def menu(self, view: View) -> Sequence[Choice]:
        """The menu opens on the first of these. The referee's own items follow it, and then the rest."""

    def truth(self, state: State) -> Mapping[str, object]:
        """The state as JSON, secrets included, for table scripts alone."""


AnyGame = Game[Any, Any, Any, Any]


@dataclass(frozen=True)
class Face:
    """How a card is described when it is no secret."""

    card: Card
    name: Message
    pictures: tuple[Part, ...]
    note: Message
    needs: Place = PAD  # it has a tag only in builds with a reader here
    pile: str | None = None  # for one of several like cards, which are named PILE-1, PILE-2 and so on


@dataclass(frozen=True)
class HouseRule:
    id: str
    name: Message
    effect: Message
    resizes: bool = False  # it changes which cards are played with


@dataclass(frozen=True)
class Way:
    """One way to play, where a game lets players choose how much the companion does."""

    id: str
    name: Message
    effect: Message
    dice: bool = True  # if not, the dice are always real and nobody is asked


class Title(Protocol):
    """A game as it stands on the shelf, before anyone sits down."""

    @property
    def id(self) -> str: ...

    @property
    def name(self) -> Message: ...

    @property
    def players(self) -> Sequence[int]:
        """The numbers that can play, the usual one first."""

    @property
    def house_rules(self) -> Sequence[HouseRule]: ...

    @property
    def mat(self) -> Mat: ...

    @property
    def maker(self) -> Maker | None:
        """None if an owner cannot describe a box of this game on the device."""

    @property
    def pack_form(self) -> PackForm: ...

    def ways(self, pack: Pack) -> Sequence[Way]:
        """The usual one first; none if there is only one."""

    def lesson(self, pack: Pack) -> Lesson: ...

    def showcase(self, pack: Pack, card: Card) -> Prompt | None:
        """For a card that is tapped outside any game: an animal's name over its picture and a fact. None for a pawn."""

    def faces(self, pack: Pack) -> Sequence[Face]:
        """Every card that needs a tag, in the order of enrolment."""

    def open(self, pack: Pack, setup: Setup) -> AnyGame: ...

    def script_words(self) -> ScriptWords: ...

    def props(self, pack: Pack, layout: Layout) -> Props: ...

    def sheets(self, pack: Pack, layout: Layout) -> Sequence[Printable]:
        """Everything that is needed to play without a box."""

    def people(self, pack: Pack, seating: Seating, chance: Chance) -> People:
        """Those who play one game of a soak."""

    def chronicle(self, pack: Pack, layout: Layout) -> Chronicle: ...

    def transcriber(self, setup: Setup, layout: Layout) -> Transcriber: ...

    def explain_foul(self, rule: str) -> Reason: ...

    @property
    def dispute(self) -> Sequence[Beat]:
        """For the demo: the fewest players, on a tray, with real dice. The first beat deals."""


@dataclass(frozen=True)
class Box:
    """One set of real cards. Tags belong to a box, so a game may have several: see `contract.shelf`."""

    title: Title
    pack: Pack
    words: Mapping[str, str]  # by message id
    id: str = ""  # left empty, it becomes the game's id, which is the shipped box's
    label: str = ""  # what its owner calls it, if anything
    own: bool = False  # its pack is made on the device, and may be too unfinished for `title.faces` or `title.open`

    def __post_init__(self) -> None:
        object.__setattr__(self, "id", self.id or self.title.id)
