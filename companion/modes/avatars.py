"""Lets each seat pick an avatar, under which its result is counted in the standings."""

from collections.abc import Sequence

from companion.contract.avatars import AVATARS, avatar_name
from companion.contract.journal import Avatars, Effects
from companion.contract.names import Seat, Sound
from companion.contract.prompt import Art, Choice, Icon, Prompt, Via, message
from companion.engine.referee.console import Offer
from companion.modes.mode import CHOOSE, Overlay

PICK_AVATARS = Choice(
    "avatars", CHOOSE, shows=Prompt(message("avatars.title"), (Art(AVATARS["fox"]), message("avatars.text")))
)
SKIP = Choice("skip", message("key.skip"), Via.BACK)
WHO = message("avatars.who")


class AvatarPicker(Overlay):
    """Asks these seats in turn. A seat's own avatar, or else the one suggested for it, is picked at first."""

    def __init__(self, seats: Sequence[Seat], avatars: Sequence[str], suggested: Sequence[str]) -> None:
        super().__init__()
        self._waiting, self._suggested = list(seats), dict(enumerate(suggested, 1))
        self._avatars = dict(enumerate(avatars, 1))

    def offer(self) -> Offer:
        seat = self._waiting[0]
        taken = {avatar for other, avatar in self._avatars.items() if other not in self._waiting}
        free = [avatar for avatar in AVATARS if avatar not in taken]
        usual = self._avatars.get(seat) or self._suggested.get(seat)

        def choice(avatar: str) -> Choice:
            shows = Prompt(WHO, (Art(AVATARS[avatar]), avatar_name(avatar)), seat)
            return Choice(f"avatar:{avatar}", message("avatars.me"), shows=shows, default=avatar == usual)

        shows = Prompt(WHO, (Icon.ARROW, message("avatars.none")), seat)
        nobody = Choice("avatar:none", message("key.next"), shows=shows, default=usual not in free)
        return Offer(shows, [nobody, *map(choice, free), SKIP])

    def chose(self, choice: str, effects: Effects) -> None:
        effects.sounds.append(Sound.TICK)
        if choice == SKIP.id:
            self.done = True
            return
        avatar, seat = choice.removeprefix("avatar:"), self._waiting.pop(0)
        self._avatars = {other: "" if its == avatar else its for other, its in self._avatars.items()}
        self._avatars[seat] = avatar if avatar in AVATARS else ""
        effects.writes.append(Avatars(tuple(self._avatars.get(each, "") for each in range(1, max(self._avatars) + 1))))
        self.done = not self._waiting
