"""The table's last word on where a female is: tap her, and say where she belongs."""

from dataclasses import replace

from companion.contract.events import Act, Forget
from companion.games.rare_species.board import FEMALES, MIDDLE, SEATS, cages
from companion.games.rare_species.memory import Memory, Reaction
from companion.games.rare_species.rules import PutRight

OWNERS = {MIDDLE.name: None} | {cages(seat).name: seat for seat in SEATS}


def chose(memory: Memory, choice: str) -> Reaction:
    if choice == "put-right":
        excused = memory.excused.union(memory.lifted_ms)
        return replace(Memory(), righting=True, excused=excused, fouled=memory.fouled), [Forget()]
    if choice in OWNERS and memory.pointed_out:
        return memory, [Act(PutRight(FEMALES[memory.pointed_out], OWNERS[choice]))]
    if choice == "cancel":
        return replace(memory, righting=False, pointed_out=None), []
    return memory, []
