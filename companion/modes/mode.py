"""What the modes have in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass

from companion.contract.events import Arrived, Chose, Move, Say, Surface
from companion.contract.game import Face, Setup
from companion.contract.journal import Effects, Tagged
from companion.contract.language import ENGLISH, Language
from companion.contract.layout import Layout
from companion.contract.names import PAD, Button, Card, Uid, pile_of
from companion.contract.phones import Network
from companion.contract.prompt import Icon, Prompt, Screen, message
from companion.contract.teacher import Hotspot
from companion.contract.wiring import Wiring
from companion.engine.box import Box
from companion.engine.referee.console import Console, Offer

STRANGER = Say(Prompt(message("stranger.title"), (Icon.WARNING, message("stranger.text"))))
CHANGEABLE = Say(Prompt(message("enrol.changeable"), (Icon.WARNING, message("enrol.changeable-text"))))


@dataclass(frozen=True)
class DeviceConfig:
    """What a device is fitted with."""

    boxes: Sequence[Box]
    layout: Layout
    new_seed: Callable[[], int]
    network: Network | None = None  # for seats' pages
    owner_network: Network | None = None  # for the owner's, which this machine's own browser can open too
    wiring: Wiring | None = None  # None is the layout file's own
    language: Language = ENGLISH
    kiosk: bool = False
    teacher_network: Network | None = None  # for the link that sets the PIN. Its tokens may have to be typed
    hotspot: Hotspot | None = None
    today: Callable[[], str] = str  # YYYY-MM-DDThh:mm, or empty while the clock cannot be trusted


class Tags:
    """Which tag is on which card of which box."""

    def __init__(self, saved: Iterable[Tagged], layout: Layout) -> None:
        self._layout = layout
        self._games: dict[str, dict[Uid, Card]] = {}
        for tagged in saved:
            self._take(tagged)

    def cards(self, box: Box) -> Mapping[Uid, Card]:
        return self._games.get(box.id, {})

    def card(self, box: Box, uid: Uid) -> Card | None:
        return self.cards(box).get(uid)

    def is_used(self, uid: Uid) -> bool:
        return any(uid in cards for cards in self._games.values())

    def faces(self, box: Box) -> list[Face]:
        """The cards that need tags in this build."""
        return [face for face in box.kind.faces(box.pack) if face.needs in self._layout.wired]

    def copies(self, box: Box, pile: str) -> int:
        """How many of a pile have tags. They are numbered from 1 with no gaps, and may be more than the pack's."""
        return sum(pile_of(card) == pile for card in self.cards(box).values())

    def box_ids(self) -> list[str]:
        return [box_id for box_id, cards in self._games.items() if cards]

    def set(self, box: Box, card: Card, uid: Uid | None, effects: Effects) -> None:
        self._write(Tagged(box.id, card, uid), effects)

    def clear(self, box: Box, effects: Effects) -> None:
        for card in list(self.cards(box).values()):
            self.set(box, card, None, effects)

    def free(self, uid: Uid, in_a_pile: bool, effects: Effects) -> None:
        """Take a tag off its card. The last of a pile fills the gap."""
        box_id, cards = next((box_id, cards) for box_id, cards in self._games.items() if uid in cards)
        card = cards[uid]
        alike = [other for other in cards if pile_of(cards[other]) == pile_of(card)] if in_a_pile else [uid]
        last = max(alike, key=lambda other: (len(cards[other]), cards[other]))
        self._write(Tagged(box_id, cards[last], None), effects)
        if last != uid:
            self._write(Tagged(box_id, card, last), effects)

    def _write(self, tagged: Tagged, effects: Effects) -> None:
        self._take(tagged)
        effects.writes.append(tagged)

    def _take(self, tagged: Tagged) -> None:
        others = {uid: card for uid, card in self._games.get(tagged.box, {}).items() if card != tagged.card}
        self._games[tagged.box] = {**others, tagged.uid: tagged.card} if tagged.uid else others


@dataclass(frozen=True)
class GoHome:
    box_id: str | None = None  # to be picked there


@dataclass(frozen=True)
class GoAdd:
    pass


@dataclass(frozen=True)
class GoLink:
    pass


@dataclass(frozen=True)
class GoCard:
    """To learn the teacher's card. If there is a PIN, it is asked for first."""

    pin_typed: bool = False


@dataclass(frozen=True)
class GoKiosk:
    """From the ordinary menus, back to the children's screen."""


@dataclass(frozen=True)
class GoPiles:
    box: Box


@dataclass(frozen=True)
class GoName:
    box: Box


@dataclass(frozen=True)
class GoReplace:
    box: Box


@dataclass(frozen=True)
class GoEnrol:
    box: Box


@dataclass(frozen=True)
class GoSetUp:
    box: Box


@dataclass(frozen=True)
class GoPlay:
    box: Box
    setup: Setup


Go = GoHome | GoAdd | GoLink | GoCard | GoKiosk | GoEnrol | GoPiles | GoName | GoReplace | GoSetUp | GoPlay


class Mode(ABC):
    console: Console

    @abstractmethod
    def sense(self, surface: Surface, moves: Sequence[Move], now_ms: int, effects: Effects) -> None:
        """The table has changed. Tags are named by UID."""

    @abstractmethod
    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None: ...

    @abstractmethod
    def screen(self) -> Screen: ...

    @property
    def takes_new_tags(self) -> bool:
        """Whether a tag that will not do is worth a word. In the middle of a turn it is not."""
        return True

    def tick(self, now_ms: int, effects: Effects) -> None:
        self.console.tick(now_ms)

    def deadlines_ms(self) -> list[int | None]:
        return [self.console.deadline_ms]


class MenuMode(Mode):
    """A mode that needs only choices and taps."""

    def __init__(self) -> None:
        self.console = Console()

    @abstractmethod
    def offer(self) -> Offer: ...

    @abstractmethod
    def chose(self, choice: str, effects: Effects) -> Go | None: ...

    def tapped(self, uid: Uid, effects: Effects) -> Say | None:
        return Say(Prompt(message("tap.not-now"), (Icon.WARNING, message("tap.use-buttons"))))

    def sense(self, surface: Surface, moves: Sequence[Move], now_ms: int, effects: Effects) -> None:
        for move in moves:
            if isinstance(move, Arrived) and move.place == PAD:
                self.console.dismiss()
                if say := self.tapped(move.card, effects):
                    self.console.say(say, now_ms, effects)

    def press(self, button: Button, now_ms: int, effects: Effects) -> Go | None:
        event = self.console.press(button, self.offer(), now_ms, effects)
        return self.chose(event.choice, effects) if isinstance(event, Chose) else None

    def screen(self) -> Screen:
        return self.console.screen(self.offer())
