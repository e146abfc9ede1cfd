"""Between games: start one, look at a card, or learn the cards afresh."""

from companion.contract.events import Say
from companion.contract.game import Box
from companion.contract.journal import Effects
from companion.contract.names import Sound, Uid
from companion.contract.prompt import Choice, Icon, Prompt, message
from companion.modes.mode import STRANGER, Go, GoEnrol, GoSetUp, Kit, MenuMode, Tags
from companion.referee.console import Offer


class Home(MenuMode):
    def __init__(self, kit: Kit, tags: Tags) -> None:
        super().__init__()
        self._boxes = {box.title.id: box for box in kit.boxes}
        self._tags = tags

    def offer(self) -> Offer:
        boxes = list(self._boxes.values())
        return Offer(_cover(boxes[0]), [_play(box) for box in boxes], menu=lambda: [_relearn(box) for box in boxes])

    def chose(self, choice: str, effects: Effects) -> Go:
        verb, _, game = choice.partition(":")
        box = self._boxes[game]
        if verb == "relearn":
            for face in box.title.faces(box.pack):
                self._tags.set(box, face.card, None, effects)
        return GoEnrol(box) if self._tags.untagged(box) else GoSetUp(box)

    def tapped(self, uid: Uid, effects: Effects) -> Say:
        for box in self._boxes.values():
            for face in box.title.faces(box.pack):
                if face.card == self._tags.card(box, uid):
                    return Say(Prompt(face.name, (*face.pictures[:1], face.note)), Sound.TICK)
        return STRANGER


def _cover(box: Box) -> Prompt:
    covers = dict.fromkeys(picture for face in box.title.faces(box.pack) for picture in face.pictures[:1])
    return Prompt(box.title.name, tuple(covers)[:3])


def _play(box: Box) -> Choice:
    return Choice(f"play:{box.title.id}", message("key.new-game"), shows=_cover(box), default=True)


def _relearn(box: Box) -> Choice:
    return Choice(
        f"relearn:{box.title.id}",
        message("key.choose"),
        shows=Prompt(message("home.relearn"), (Icon.TAP, box.title.name)),
        confirm=Prompt(message("home.forget"), (Icon.WARNING,)),
    )
