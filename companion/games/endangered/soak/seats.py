"""Players who sit out, come back, leave and join (T3 to T6), written from the rules page."""

from companion.contract.events import Ruling
from companion.contract.names import Seat
from companion.games.endangered.soak.model import DECKS, SIX, Model
from companion.games.endangered.soak.table import Table

RULES = {"sit-out": "T3", "sit-in": "T4", "drop-out": "T5", "join": "T6"}
FEWEST, MOST = 2, 8
TOO_FEW = 0.15  # of the times that one of the last two would leave, which stops the game
ON_PAPER = 0.5


def change_seats(table: Table) -> None:
    """Make one change before a turn's first move. It leaves the dice with a seat that is away."""
    model, observer = table.model, table.observer
    if not (changes := _changes(model, table.happens(TOO_FEW))):
        return
    choice, seat = table.chance.choice(changes)
    observer.due("draw" if not model.mover.hand else "turn" if model.may_take else "roll", model.turn)
    if not observer.seats_changed(choice, Ruling(RULES[choice], seat)):
        return
    model.newsmaker, model.skipped = None, ()
    if choice == "join":
        player = model.seat_newcomer(table.chance)
        player.on_paper = DECKS if table.happens(ON_PAPER) else ()
        observer.joined(player)
        table.draw(player, SIX, "", "deal")
        return
    player = model.players[seat - 1]
    player.away = {"sit-out": "sitting-out", "sit-in": "", "drop-out": "gone"}[choice]
    for deck in DECKS if choice == "drop-out" else ():
        pile = model.piles[deck] + player.cards[deck]
        model.piles[deck], player.cards[deck] = table.chance.sample(pile, len(pile)), []
    if len(model.in_the_game) < FEWEST:
        model.stopped = True
        observer.ruled(None, "E22")


def _changes(model: Model, may_stop: bool) -> list[tuple[str, Seat]]:
    """Return the changes that the rules allow. Coming back is likelier, so that most games have several players."""
    playing = [player.seat for player in model.playing]
    out = [player.seat for player in model.in_the_game if player.away]
    leavers = out + playing * (len(playing) > 1)
    changes = [("sit-in", seat) for seat in out] * 4 + [("sit-out", seat) for seat in playing] * (len(playing) > 1)
    changes += [("drop-out", seat) for seat in leavers] * (may_stop or len(model.in_the_game) > FEWEST)
    return changes + [("join", len(model.players) + 1)] * 2 * (len(model.players) < MOST)
