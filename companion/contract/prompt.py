"""What to show, as message ids and pictures. The words and pixels are chosen in `screens`."""

from __future__ import annotations

from dataclasses import dataclass
from enum import Enum, StrEnum, auto
from functools import lru_cache

from companion.contract.names import Place, Seat

VERBATIM = "verbatim"


@dataclass(frozen=True)
class Message:
    """A text's id, with the values of its placeholders. It becomes words only when it is shown."""

    id: str
    values: tuple[tuple[str, int | str | Message], ...] = ()


@lru_cache(maxsize=1024)  # the same few are asked for at every change of the table
def message(message_id: str, /, **values: int | str | Message) -> Message:
    return Message(message_id, tuple(values.items()))


def verbatim(text: str) -> Message:
    """Return a pack's text as a message. It is shown as it stands, unless it is ours and has a translation."""
    return message(VERBATIM, text=text)


def as_typed(text: str) -> Message:
    """Return a message for a label that someone typed, which is the same in every language."""
    return message("as-typed", text=text)


def seat_name(seat: Seat) -> Message:
    return message(f"seat.{seat}")


@dataclass(frozen=True)
class Art:
    """An OpenMoji picture, by its code point in hexadecimal."""

    code: str


class Icon(StrEnum):
    ARROW = auto()
    CAGE = auto()
    CARD = auto()
    CROSS = auto()
    FEMALE = auto()
    HOP = auto()
    MALE = auto()
    PAD = auto()
    PARK = auto()
    TAP = auto()
    TICK = auto()
    UNDO = auto()
    WARNING = auto()


@dataclass(frozen=True)
class Die:
    number: int | None  # None: not yet rolled


@dataclass(frozen=True)
class Pawns:
    seats: tuple[Seat, ...]


@dataclass(frozen=True)
class Map:
    """The table from above, with places marked: a boxed board has no numbers to go by."""

    marked: tuple[Place, ...] = ()
    source: Place | None = None
    seats: tuple[tuple[Seat, Place], ...] = ()


@dataclass(frozen=True)
class Scores:
    points: tuple[int, ...]  # in seat order


@dataclass(frozen=True)
class YesNo:
    picked: bool | None


@dataclass(frozen=True)
class Qr:
    """A QR code. It takes half of the screen, with the title beside it."""

    url: str


Part = Message | Art | Icon | Die | Pawns | Map | Scores | YesNo | Qr


@dataclass(frozen=True)
class Prompt:
    """One instruction, over a row of pictures that says the same, with at most one message among them."""

    title: Message
    body: tuple[Part, ...] = ()
    seat: Seat | None = None  # whom it addresses
    bright: bool = False  # dark on light, for good news
    firm: bool = False  # an open fix waits until this has been shown
    lull: bool = False  # no move is under way. A fix that has its own words waits for this
    hands_on: bool = False  # it is about cards or pawns, so `ok` is no answer to it


class Via(Enum):
    """How the buttons reach a choice."""

    OK = auto()
    BACK = auto()


@dataclass(frozen=True)
class Choice:
    """Something that the buttons can pick and take."""

    id: str
    label: Message  # beside the button that takes it
    via: Via = Via.OK
    shows: Prompt | None = None  # the screen while it is picked
    confirm: Prompt | None = None  # a yes-or-no question that guards it
    pages: tuple[Prompt, ...] = ()  # taking it only opens these, to be read
    submenu: tuple[Choice, ...] = ()  # taking it offers these. The one that is taken is reported as `THIS:THAT`
    default: bool = False  # picked at first; with no default among several, `ok` alone takes none


@dataclass(frozen=True)
class Keys:
    """What each button does now; None where it does nothing."""

    pick: Message | None = None  # `prev` and `next`
    ok: Message | None = None
    back: Message | None = None
    options: tuple[str, ...] = ()  # the ids that `prev` and `next` go through
    picked: str | None = None  # the id that `ok` takes
    ok_is_next: bool = True  # if not, `ok` is only a way out or a way to skip ahead, and speech leaves it out


@dataclass(frozen=True)
class Screen:
    """Everything that is on the OLED."""

    prompt: Prompt
    keys: Keys
    question: str | None = None  # the id of the yes-or-no question that is open
    note: Message | None = None  # a standing reminder, beside the keys
    private: bool = False  # for the OLED alone: never sounded, mirrored or logged
