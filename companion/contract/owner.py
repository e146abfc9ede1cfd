"""The owner's page: what it shows, and what it may ask for."""

from dataclasses import dataclass
from enum import StrEnum

from companion.contract.own_box import CardKind, NameSuggestion
from companion.contract.prompt import Choice, Message, Prompt

STOP = "pause"  # the choice that leaves any step, and keeps what was learned


@dataclass(frozen=True)
class Choose:
    """Take a choice: one of a box's actions, or of the current step's."""

    choice: str


@dataclass(frozen=True)
class Name:
    """Name a box, or one of its kinds of card."""

    box: str
    kind: str | None  # None: the box itself
    name: str
    picture: str = ""


OwnerCommand = Choose | Name


@dataclass(frozen=True)
class TagCount:
    """How many of a box's cards have tags."""

    done: int
    total: int | None  # None while the box is of unknown size


@dataclass(frozen=True)
class BoxSummary:
    """A box, as the page lists it."""

    id: str
    game: str
    name: Message
    label: str | None  # None: it cannot be renamed
    picture: str
    tag_count: TagCount
    actions: tuple[str, ...]  # the choices that concern it
    card_kinds: tuple[CardKind, ...] = ()  # those that can be named
    suggestions: tuple[tuple[str, tuple[NameSuggestion, ...]], ...] = ()  # by deck


@dataclass(frozen=True)
class EnrolmentStep:
    """What the OLED is asking for."""

    box: str
    prompt: Prompt
    choices: tuple[Choice, ...]
    notice: Prompt | None


class CloseReason(StrEnum):
    """Why a kiosk closed the link."""

    IDLE = "idle"  # its menus locked by themselves
    LOCKED = "locked"  # the teacher went back to the kiosk
    GAME = "game"


@dataclass(frozen=True, repr=False)
class OwnerPage:
    """All that the owner's page is shown."""

    link: str  # the digest of its token
    key: str | None = None  # the digest of the key of the browser that took it. Until one has, the rest is empty
    heard: int = 0  # how many requests have been answered
    granted: bool = True  # the latest of them
    boxes: tuple[BoxSummary, ...] = ()
    makeable: tuple[tuple[str, Message], ...] = ()  # for each game that can have an own box: the choice, and its name
    step: EnrolmentStep | None = None
    closed: CloseReason | None = None  # if so, only `link` is filled in
