"""Players who sit out, come back, leave and join (T3 to T6)."""

from companion.contract.names import Seat
from companion.games.rare_species.soak.meddling import follow_fixes
from companion.games.rare_species.soak.model import CAGES, YELLOWS, Model
from companion.games.rare_species.soak.table import PLAINLY_MS, SoakTable

LAST_ONE_LEAVES = 0.1  # of the times that they could, which stops the game


def change_seats(table: SoakTable) -> None:
    """Make one change between moves, and move that seat's pawn and cards as it asks."""
    model = table.model
    choice, seat = table.chance.choice(_changes(model, table.happens(LAST_ONE_LEAVES)))
    table.room.wait(PLAINLY_MS)  # so that the last move's cards have settled
    table.begin_move()
    free = model.free(YELLOWS)
    rulings = model.change_seats(choice, seat, table.chance.sample(free, len(free)))
    for line in (choice, f"seat-{seat}")[: 1 if choice == "join" else 2]:
        table.do(f"choose {line}")
    table.secrets.close()
    table.last_ruled = None
    table.expect(rulings)
    if model.step != "over":
        for card in [card for card, home in model.homes.items() if table.lying.get(card) != home]:
            table.put_home(card, PLAINLY_MS)
        follow_fixes(table)


def _changes(model: Model, may_all_leave: bool) -> list[tuple[str, Seat]]:
    """Return the changes that the rules allow. Coming back is likelier, so that most games have several players."""
    out = sorted(model.sitting_out)
    changes = [("sit-in", seat) for seat in out] * 4 + [("drop-out", seat) for seat in out]
    changes += [("join", len(model.seats) + 1)] * 2 * (len(model.seats) < len(CAGES))
    if len(model.playing) > 1:
        return changes + [(choice, seat) for seat in model.playing for choice in ("sit-out", "sit-out", "drop-out")]
    return changes + [("drop-out", model.turn)] * (not out and (may_all_leave or not changes))
