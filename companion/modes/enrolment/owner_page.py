"""The owner's page, from the device's side: its one-time link, what it is shown, and what it may do.

The link lives only in memory. It ends with a restart, with a newer link, when a game begins, and when a kiosk's
menus lock.
"""

from dataclasses import replace

from companion.contract.inputs import PageRequest
from companion.contract.journal import Effects
from companion.contract.names import Sound
from companion.contract.own_box import NO_NAME, NameSuggestion
from companion.contract.owner import STOP, BoxSummary, Choose, CloseReason, EnrolmentStep, Name, OwnerPage
from companion.contract.phones import Network, digest
from companion.contract.prompt import Art, Choice, Icon, Prompt, Qr, Screen, message
from companion.engine.box import Box
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, name_of
from companion.modes.enrolment.actions import BoxAction, actions_for, run_action
from companion.modes.enrolment.base import EnrolmentMode
from companion.modes.enrolment.enrol import PLAY
from companion.modes.mode import BACK, PARCEL, Go, GoHome, MenuMode, Mode

NO_PAGE = Prompt(message("link.none"), (Icon.WARNING, message("link.none-text")))


class ShowLink(MenuMode):
    """Shows a one-time link, as a QR code or an address. The link can be taken only while it shows."""

    def __init__(self, network: Network | None) -> None:
        super().__init__()
        self._address = network.address() if network else None
        self.token = network.new_token() if network and self._address else None

    def offer(self) -> Offer:
        if self._address is None or self.token is None:
            return Offer(NO_PAGE, [BACK])
        host, _, path = self._address.partition("//")[2].partition("/")
        half, title = len(self.token) // 2, message("link.type")
        typed = message("link.typed", host=host, first=f"/{path}{self.token[:half]}", rest=self.token[half:])
        code = Prompt(title, (Qr(self._address + self.token), message("link.scan")))
        done = message("key.done")
        ways = [Choice("code", done, shows=code, default=True), Choice("address", done, shows=Prompt(title, (typed,)))]
        return Offer(code, [*ways, BACK])

    def screen(self) -> Screen:
        """Keep the link private, since the record's page mirrors the OLED to the whole network."""
        return replace(super().screen(), private=self.token is not None)

    def chose(self, choice: str, effects: Effects) -> Go:
        return GoHome()


class OwnerLink:
    """The connection to the one browser that has taken the owner's link."""

    def __init__(self, boxes: Boxes) -> None:
        self._boxes = boxes
        self._taken: OwnerPage | None = None  # the page that is open in a browser
        self._closed: OwnerPage | None = None  # the last one, with the reason for closing it

    @property
    def is_open(self) -> bool:
        return self._taken is not None

    @property
    def requests_answered(self) -> int:
        return self._taken.heard if self._taken else 0

    def close(self, why: CloseReason | None = None) -> None:
        """Close the link. The page is told why, when it next looks."""
        if self._taken:
            self._closed = OwnerPage(self._taken.link, closed=why) if why else None
        self._taken = None

    def page(self, mode: Mode | None) -> OwnerPage | None:
        """Return what the owner's page is shown now."""
        if isinstance(mode, ShowLink) and mode.token:
            return OwnerPage(digest(mode.token))
        if self._taken is None:
            return self._closed
        return replace(
            self._taken,
            boxes=tuple(map(self._summary, self._boxes.all())),
            makeable=tuple((BoxAction.OWN.on(box), box.kind.name) for box in self._boxes.makeable()),
            step=_step(mode) if isinstance(mode, EnrolmentMode) else None,
        )

    def handle(self, request: PageRequest, mode: Mode, effects: Effects) -> Go | None:
        """Let a browser take the link that is showing, or carry out a command from the one that has."""
        link, key = digest(request.token), digest(request.key)
        if isinstance(mode, ShowLink) and mode.token and digest(mode.token) == link:
            self._taken = OwnerPage(link, key, heard=1)
            effects.sounds.append(Sound.MATCH)
            return GoHome()
        if self._taken is None or (self._taken.link, self._taken.key) != (link, key):
            return None
        go, granted = None, True
        match request.command:
            case Name() as name:
                granted = self._name(name, effects)
            case Choose(choice) if isinstance(mode, EnrolmentMode):
                if granted := choice in (STOP, *(offered.id for offered in _step(mode).choices)):
                    mode.console.reset()
                    go = mode.chose(choice, effects)
            case Choose(choice):
                actions = (action.on(box) for box in self._boxes.all() for action in actions_for(self._boxes, box))
                if granted := choice in actions:
                    go = run_action(self._boxes, choice, effects)
        self._taken = replace(self._taken, heard=self._taken.heard + 1, granted=granted)
        return go

    def _name(self, name: Name, effects: Effects) -> bool:
        """Name an added box, or one of its kinds of card. Return whether that was allowed."""
        box = next((box for box in self._boxes.all() if box.id == name.box and self._boxes.is_added(box)), None)
        if box is None:
            return False
        if name.kind is None:
            self._boxes.put(replace(box, label=name.name), effects)
            return True
        kind = next((kind for kind in self._boxes.card_kinds(box) if kind.id == name.kind and not kind.special), None)
        suggestions = self._boxes.suggestions(box, kind.deck) if kind else ()
        if kind is None or name.picture not in ("", *(each.picture for each in suggestions)):
            return False
        # A fact is true only of the animal that it came with.
        note = next((each.note for each in suggestions if each.name.casefold() == name.name.casefold()), "")
        given = NameSuggestion(name.name, name.picture, note) if name.name else NO_NAME
        self._boxes.name_card_kind(box, kind.id, given, effects)
        return True

    def _summary(self, box: Box) -> BoxSummary:
        boxes = self._boxes
        kinds = tuple(kind for kind in boxes.card_kinds(box) if not kind.special)
        pictures = (part for face in boxes.faces(box) for part in face.pictures if isinstance(part, Art))
        return BoxSummary(
            box.id,
            box.kind.id,
            name_of(box),
            box.label if boxes.is_added(box) else None,
            next(pictures, PARCEL).code,
            boxes.tag_count(box),
            tuple(action.on(box) for action in actions_for(boxes, box)),
            kinds,
            tuple(
                (deck, tuple(name for name in boxes.suggestions(box, deck) if not name.special))
                for deck in dict.fromkeys(kind.deck for kind in kinds)
            ),
        )


def _step(mode: EnrolmentMode) -> EnrolmentStep:
    """Return the current step for the page. It starts no game, which is for whoever is at the table."""
    offer = mode.offer()
    choices = tuple(choice for choice in offer.choices if choice.id not in (PLAY.id, STOP))
    return EnrolmentStep(mode.box.id, offer.prompt, choices, mode.console.notice)
