"""What is stored. The names and fields here are the store's format."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from companion.contract.classroom import Classroom, ClassWrite
from companion.contract.events import Ruling, Unanswered
from companion.contract.game import Setup
from companion.contract.layout import Layout
from companion.contract.names import Card, Place, Seat, Sound, Uid
from companion.contract.pack import Pack
from companion.contract.phones import Access, AllowedBy


@dataclass(frozen=True)
class Header:
    """How a game began: all that is needed to replay its entries."""

    game: str
    setup: Setup
    seed: int
    pack: Pack
    layout: Layout
    box: str = ""  # whose tags are played with. Left empty, as in format 1, it becomes the game's id

    def __post_init__(self) -> None:
        object.__setattr__(self, "box", self.box or self.game)


@dataclass(frozen=True)
class Evidence:
    """What was sensed: `arrived`, `left`, `chose`, `answered`, `phoned` and so on, with its card, place or id."""

    kind: str
    details: tuple[str, ...] = ()


@dataclass(frozen=True)
class Acted:
    """An action was accepted, with these rulings."""

    action: str
    fields: Mapping[str, Any]
    rulings: tuple[Ruling, ...]
    evidence: Evidence


@dataclass(frozen=True)
class Fouled:
    rule: str
    card: Card
    evidence: Evidence


@dataclass(frozen=True)
class Homed:
    """A card has made its home, the place to which it is asked back while it stays in its zone."""

    card: Card
    place: Place | None  # None: it will make a new home


@dataclass(frozen=True)
class Threw:
    numbers: tuple[int, ...]


@dataclass(frozen=True)
class Closed:
    """The players left the game, so a restart does not bring it back."""


@dataclass(frozen=True)
class Undone:
    """The latest action that still stood was taken back."""


@dataclass(frozen=True)
class Vouched:
    """The players said that a card is here, though the reader does not see it. The place is unsensed until `Heard`."""

    place: Place


@dataclass(frozen=True)
class Heard:
    """A reader that the players overruled has read a card again."""

    place: Place


@dataclass(frozen=True)
class Replaced:
    """The card was given a spare tag."""

    card: Card


@dataclass(frozen=True)
class Opened:
    """The table agreed to open the record before the end."""


@dataclass(frozen=True)
class Damaged:
    """The entries that once came next were lost to damage."""


@dataclass(frozen=True)
class Asking:
    """The questions that are open from here on, so that pulling the plug answers none."""

    questions: tuple[Unanswered, ...]


@dataclass(frozen=True)
class Paired:
    """A phone took a seat's link. Both secrets are digests."""

    seat: Seat
    link: str
    key: str


@dataclass(frozen=True)
class Unpaired:
    seat: Seat


@dataclass(frozen=True)
class Accessed:
    """Someone at the buttons got at a seat's secrets, or with no seat at everyone's. No undo takes it back."""

    seat: Seat | None
    access: Access
    allowed_by: AllowedBy


Phoning = Paired | Unpaired | Accessed  # a phone took or lost a page, or had a say in an access
Entry = (
    Asking | Acted | Fouled | Homed | Threw | Closed | Undone | Vouched | Heard | Replaced | Opened | Damaged | Phoning
)


@dataclass(frozen=True)
class Standing:
    """How far a game has got. It is stored after each move, so that games can be listed without replaying them."""

    turns: int | None  # None if the rules do not give the game's stored rulings
    over: bool = False


@dataclass(frozen=True)
class Journal:
    header: Header
    entries: tuple[Entry, ...] = ()


@dataclass(frozen=True)
class Tagged:
    """A write that sets a card's tag. One that is on another card must first be forgotten there."""

    box: str  # its id
    card: Card
    uid: Uid | None  # None: forget its tag


@dataclass(frozen=True)
class Shelved:
    """A write that adds a copy or an own box, or replaces the one with this id and keeps its tags."""

    id: str
    game: str
    label: str
    pack: Pack
    own: bool = False


@dataclass(frozen=True)
class Unshelved:
    """A write that forgets a box and all its tags. Games that were played with it are kept."""

    id: str


# A header begins a game, and entries go to the latest.
Write = Header | Entry | Standing | Tagged | Shelved | Unshelved | ClassWrite


@dataclass(frozen=True)
class Saved:
    """What a device needs from its store when it starts."""

    tags: tuple[Tagged, ...]
    journal: Journal | None  # the game to resume
    set_aside: bool = False  # a damaged store has just been put out of the way
    boxes: tuple[Shelved, ...] = ()  # in the order they were added
    classroom: Classroom = field(default_factory=Classroom)


@dataclass
class Effects:
    """What one input led to. The writes are committed together, before anything is shown or sounded."""

    writes: list[Write] = field(default_factory=list)
    sounds: list[Sound] = field(default_factory=list)
