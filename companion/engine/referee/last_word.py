"""What the table can overrule: a reader that has lost its card, a dead tag, and the record's secrecy."""

from collections.abc import Sequence

from companion.contract.events import Surface
from companion.contract.game import Fix
from companion.contract.journal import Entry, Heard, Vouched
from companion.contract.prompt import Choice, Icon, Map, Prompt, message
from companion.engine.game import GameInfo
from companion.engine.referee.position import Position

DO_IT = message("key.choose")
REPLACE = Choice("replace-card", DO_IT, shows=Prompt(message("spare.title"), (Icon.CARD, message("spare.text"))))
OPENED = Prompt(message("record.opened"), (Icon.WARNING, message("record.opened-text")))
OPEN_RECORD = Choice(
    "open-record",
    DO_IT,
    shows=Prompt(message("record.title"), (Icon.WARNING, message("record.text"))),
    confirm=Prompt(message("record.ask"), (Icon.WARNING,)),
)
IT_IS_THERE = "it-is-there"
STOP_ID = "stop"


def stop_choice(info: GameInfo, begun: bool) -> Choice:
    """Return the menu's item that stops a game or, during its set-up, leaves it."""
    name, text = ("stop", info.stop_text) if begun else ("leave", message("play.leave-text"))
    shows, ask = Prompt(message(f"play.{name}"), (Icon.CROSS, text)), message(f"play.{name}-ask")
    return Choice(STOP_ID, DO_IT, shows=shows, confirm=Prompt(ask, (Icon.WARNING,)))


def missing(fixes: Sequence[Fix]) -> list[Fix]:
    """The cards that no reader sees, though one should. Pawns come last."""
    return sorted((fix for fix in fixes if fix.source is None), key=lambda fix: fix.zone.for_pawn)


def vouch_choices(fixes: Sequence[Fix]) -> list[Choice]:
    """One for each missing card. The first is the usual one, and has the plain id."""
    return [
        Choice(
            f"{IT_IS_THERE}-{number}" if number > 1 else IT_IS_THERE,
            DO_IT,
            shows=Prompt(message("there.title"), (Map(fix.targets), message("there.text"))),
        )
        for number, fix in enumerate(missing(fixes), 1)
    ]


def vouch(position: Position, fixes: Sequence[Fix], choice: str) -> list[Entry]:
    ids = [offered.id for offered in vouch_choices(fixes)]
    return [position.take(Vouched(place)) for place in missing(fixes)[ids.index(choice)].targets]


def hear_again(position: Position, surface: Surface) -> list[Entry]:
    return [position.take(Heard(place)) for place in sorted(position.vouched.intersection(surface.resting.values()))]
