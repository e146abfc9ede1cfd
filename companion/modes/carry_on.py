"""The list of games that have been put away, from which one is carried on (T1, T2)."""

from dataclasses import replace
from functools import reduce

from companion.contract.avatars import AVATARS, avatar_name
from companion.contract.journal import Effects
from companion.contract.prompt import Choice, Message, Prompt, Screen, as_typed, message, seat_name
from companion.contract.stored_games import StoredGames, Summary
from companion.engine.box import by_game
from companion.engine.referee.console import Offer
from companion.modes.boxes import Boxes
from companion.modes.mode import BACK, CHOOSE, PARCEL, Go, GoCarryOn, MenuMode

CARRY_ON_ID = "carry-on"
MOST_NAMED = 4  # players. More do not fit
TITLE = Prompt(message("carry-on.title"))


def carry_on_items(games: StoredGames) -> list[Choice]:
    """Return the choice that opens the list, if any game has been put away."""
    count = len(games.unfinished())
    shows = replace(TITLE, body=(PARCEL, message("carry-on.text", count=count)))
    return [Choice(CARRY_ON_ID, CHOOSE, shows=shows)] * bool(count)


class CarryOnList(MenuMode):
    """Offers each game that is put away, the latest first. Only the one that is picked is read from the store."""

    def __init__(self, games: StoredGames, boxes: Boxes, back: Go) -> None:
        super().__init__()
        self._games, self._back = games, back
        self._names = {game: box.game.info.name for game, box in by_game(boxes.all()).items()}
        numbers, current, label = games.unfinished(), games.current(), message("carry-on.key")
        usual = current.number if current and current.number in numbers else numbers[0]
        self._offer = Offer(TITLE, [*(Choice(f"game-{each}", label, default=each == usual) for each in numbers), BACK])

    def offer(self) -> Offer:
        return self._offer

    def screen(self) -> Screen:
        screen = super().screen()
        if screen.prompt is not TITLE or screen.keys.picked is None:
            return screen
        return replace(screen, prompt=self._described(self._games.summary(_number(screen.keys.picked))))

    def chose(self, choice: str, effects: Effects) -> Go:
        return self._back if choice == BACK.id else GoCarryOn(_number(choice))

    def _described(self, game: Summary) -> Prompt:
        """Return the screen that tells a game from the others: its players, their points, and when it was played."""
        since = self._games.latest() - game.number
        when = (
            as_typed(game.date) if game.date else message("carry-on.since" if since else "carry-on.last", count=since)
        )
        name = self._names.get(game.game or "") or as_typed(game.game or "")
        text = message("carry-on.about", players=_players(game), when=when)
        return Prompt(message("carry-on.game", number=game.number, game=name), (text,))


def _number(choice: str) -> int:
    return int(choice.removeprefix("game-"))


def _players(game: Summary) -> Message:
    """Return each player's avatar or colour, with their points where those are no secret."""
    points = game.result.points if game.result else (None,) * (game.players or 1)
    avatars = dict(enumerate(game.avatars, 1))

    def player(seat: int, count: int | None) -> Message:
        name = avatar_name(avatars[seat]) if avatars.get(seat) in AVATARS else seat_name(seat)
        return name if count is None else message("carry-on.score", name=name, points=count)

    named = [player(*each) for each in enumerate(points, 1)]
    if len(named) > MOST_NAMED:
        named[MOST_NAMED - 1 :] = [message("carry-on.more", count=len(named) - MOST_NAMED + 1)]
    return reduce(lambda first, then: message("carry-on.and", first=first, then=then), named)
