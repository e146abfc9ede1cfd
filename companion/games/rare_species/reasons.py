"""Each ruling in a child's words, and whose rule it is."""

from companion.contract.events import Ruling
from companion.contract.game import Reason, Source
from companion.contract.prompt import seat_name
from companion.engine.turns import Stop
from companion.games.rare_species.notices import word
from companion.games.rare_species.rules import SKIP_OCCUPIED, STEAL_PAIRS_AT_ONCE, Action, State

OURS = ("R5", "R6", "R18")  # the game says that pawns do not share, but not what happens instead; and it has no clock
CHANGED_BY = {"R4": SKIP_OCCUPIED, "R12": STEAL_PAIRS_AT_ONCE}


def explain(before: State, action: Action, ruling: Ruling) -> Reason:
    rule = ruling.rule
    if isinstance(action, Stop):
        return Reason(word("why.stopped"), Source.OURS)
    if rule == "R17" and len(before.players) == 1:
        return Reason(word("why.solo"), Source.OURS)
    if (house := CHANGED_BY.get(rule)) in before.house:
        return Reason(word(f"why.{house}"), Source.HOUSE)
    name = seat_name(ruling.seat or before.turn)
    return Reason(word(f"why.{rule}", name=name), Source.OURS if rule in OURS else Source.GAME)
