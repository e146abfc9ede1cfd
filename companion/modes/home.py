"""Between games: start one, look at a card, or see to the boxes."""

from companion.contract.events import Say
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid
from companion.contract.prompt import Art, Choice, Icon, Part, Prompt, Via, message
from companion.engine.box import Box, each_game
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes, full_name_of, name_of
from companion.modes.enrolment.actions import BoxAction, actions_for, run_action
from companion.modes.mode import Go, GoAdd, GoCard, GoHome, GoLink, GoSetUp, MenuMode
from companion.modes.teacher_card import MENU_ITEM

DO_IT = message("key.choose")
PARCEL, PHONE = Art("1F4E6"), Art("1F4F1")
ADD = Choice("add-box", DO_IT, shows=Prompt(message("home.add"), (PARCEL, message("home.add-text"))))
PAGE = Choice("page", DO_IT, shows=Prompt(message("home.page"), (PHONE, message("home.page-text"))))
UNLEARNED = Say(Prompt(message("stranger.title"), (Icon.WARNING, message("home.stranger"))))
IN_THE_MENU = {
    BoxAction.REPLACE: Icon.CARD,
    BoxAction.NAME: Icon.CARD,
    BoxAction.PILES: Icon.TAP,
    BoxAction.REMOVE: Icon.CROSS,
}
GUARDS = {BoxAction.RELEARN: message("home.forget"), BoxAction.REMOVE: message("home.remove-ask")}


class Home(MenuMode):
    def __init__(self, boxes: Boxes, box_id: str | None = None, has_page: bool = False) -> None:
        super().__init__()
        self._boxes, self._box_id, self._has_page = boxes, box_id, has_page

    def offer(self) -> Offer:
        boxes, usual = self._boxes.all(), self._usual()
        further = [box for box in self._boxes.playable() if box.game is not self._boxes[box.id].game]
        choices, again = [], any(box.play_id == self._box_id for box in further)
        for box in boxes:
            choices.append(self._play(box, default=box is usual and not again))
            if self._may_be_another(box):
                choices.append(_own(box))
        choices += [self._play(box, default=box.play_id == self._box_id) for box in further]
        return Offer(Prompt(usual.kind.name), choices, menu=self._menu)

    def chose(self, choice: str, effects: Effects) -> Go:
        verb, _, box_id = choice.partition(":")
        if choice in (ADD.id, PAGE.id):
            return GoAdd() if choice == ADD.id else GoLink()
        if choice == MENU_ITEM.id:
            return GoCard()
        if verb != "play":
            return run_action(self._boxes, choice, effects)
        box = next(box for box in each_game(self._boxes.all()) if box.play_id == box_id)
        if box.game is self._boxes[box.id].game and BoxAction.LEARN in actions_for(self._boxes, box):
            return run_action(self._boxes, BoxAction.LEARN.on(box), effects)
        return GoSetUp(box)

    def tapped(self, uid: Uid, effects: Effects) -> Say:
        """A card picks its box."""
        holder = self._boxes.holder(uid)
        face = holder and self._boxes.face(*holder)
        if holder is None or face is None:
            return UNLEARNED
        self._box_id = holder[0].play_id
        self.console.reset()
        return Say(Prompt(face.name, (*face.pictures[:1], face.note)), Sound.TICK)

    def _usual(self) -> Box:
        boxes, cards = self._boxes.all(), self._boxes.tags.cards
        return max(boxes, key=lambda box: (box.play_id == self._box_id, self._boxes.is_playable(box), bool(cards(box))))

    def _may_be_another(self, box: Box) -> bool:
        """Until a game has been given any cards, the first screen itself offers an own box."""
        others = [other for other in self._boxes.all() if other.kind.id == box.kind.id]
        begun = any(other.own or self._boxes.tags.cards(other) for other in others)
        return not begun and BoxAction.OWN in actions_for(self._boxes, box)

    def _play(self, box: Box, default: bool) -> Choice:
        pictures = tuple(dict.fromkeys(picture for face in self._boxes.faces(box) for picture in face.pictures[:1]))
        alone = sum(other.kind.id == box.kind.id for other in self._boxes.all()) == 1
        done, key = self._boxes.tag_count(box).done, "key.new-game"
        body: tuple[Part, ...]
        if self._may_be_another(box):
            key, body = "key.learn", (*pictures[:1], message("home.first"))
        elif not self._boxes.is_playable(box):
            key, body = "key.learn", (*pictures[:1], message("home.unfinished", box=name_of(box), count=done))
        else:
            body = pictures[:3] if alone else (*pictures[:1], name_of(box))
        return Choice(f"play:{box.play_id}", message(key), shows=Prompt(box.game.info.name, body), default=default)

    def _menu(self) -> list[Choice]:
        """The box that is picked comes first, and learning again what was never learned last."""
        usual = self._usual()
        boxes = sorted(self._boxes.all(), key=lambda box: box is not usual)
        possible = {box.id: actions_for(self._boxes, box) for box in boxes}
        known = [box for box in boxes if self._boxes.tags.cards(box)]

        def items(errand: BoxAction, icon: Icon, of: list[Box]) -> list[Choice]:
            return [_item(errand, icon, box) for box in of if errand in possible[box.id]]

        return [
            *items(BoxAction.RELEARN, Icon.TAP, known),
            ADD,
            *[PAGE] * self._has_page,
            *(item for errand, icon in IN_THE_MENU.items() for item in items(errand, icon, boxes)),
            MENU_ITEM,
            *items(BoxAction.RELEARN, Icon.TAP, [box for box in boxes if not self._boxes.tags.cards(box)]),
        ]


class AddBox(MenuMode):
    def __init__(self, boxes: Boxes) -> None:
        super().__init__()
        self._boxes = boxes

    def offer(self) -> Offer:
        copyable = [box for box in self._boxes.all() if BoxAction.COPY in actions_for(self._boxes, box)]
        choices = [*map(_own, self._boxes.makeable()), *(_item(BoxAction.COPY, Icon.CARD, box) for box in copyable)]
        back = Choice("back", message("key.back"), Via.BACK)
        return Offer(Prompt(message("home.add"), (PARCEL, message("home.add-how"))), [*choices, back])

    def chose(self, choice: str, effects: Effects) -> Go:
        return GoHome() if choice == "back" else run_action(self._boxes, choice, effects)


def _own(box: Box) -> Choice:
    shows = Prompt(message("box.own"), (PARCEL, message("home.own-text", game=box.kind.name)))
    return Choice(BoxAction.OWN.on(box), message("key.learn"), shows=shows)


def _item(errand: BoxAction, icon: Icon, box: Box) -> Choice:
    guard = Prompt(GUARDS[errand], (name_of(box),)) if errand in GUARDS else None
    shows = Prompt(message(f"home.{errand}"), (icon, full_name_of(box)))
    return Choice(errand.on(box), DO_IT, shows=shows, confirm=guard)
