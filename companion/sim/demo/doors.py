"""The front page's doors. Each leads to a table of its own."""

from collections.abc import Iterable
from dataclasses import dataclass

from companion.contract.names import Seat
from companion.contract.prompt import Message, message
from companion.engine.box import Box, by_game


@dataclass(frozen=True)
class Door:
    id: str
    box: Box
    title: Message
    text: Message
    players: int
    people: tuple[Seat, ...]  # the seats that real people have at first
    staged: bool = False  # it leads the visitor through the game's dispute
    kiosk: bool = False


def doors_for(boxes: Iterable[Box]) -> dict[str, Door]:
    doors = []
    for box in by_game(boxes).values():
        game, name, players = box.game.info.id, box.game.info.name, box.game.info.players
        doors += [
            Door(game, box, message("door.play", name=name), message(f"{game}.blurb"), players[0], (1,)),
            Door(
                f"watch-{game}",
                box,
                message("door.watch", name=name),
                message("door.watch-text", name=name),
                players[:2][-1],
                (),
            ),
        ]
        title, text = message("door.dispute"), message("door.dispute-text", name=name)
        if box.game.info.dispute:
            everyone = tuple(range(1, players[0] + 1))
            doors.append(Door(f"dispute-{game}", box, title, text, players[0], everyone, staged=True))
    title, text = message("door.kiosk"), message("door.kiosk-text")
    doors += [Door("kiosk", first.box, title, text, first.players, (1,), kiosk=True) for first in doors[:1]]
    return {door.id: door for door in doors}
