"""The offer to take a move back. `Position` does the taking back, and fixes then lead the cards."""

from companion.contract.prompt import Choice, Icon, Message, Prompt, Screen, message
from companion.engine.game import AnyGame
from companion.engine.referee.console import Console
from companion.engine.referee.position import Position

UNDO = Choice(
    "undo",
    message("key.choose"),
    shows=Prompt(message("undo.title"), (Icon.UNDO, message("undo.text"))),
    confirm=Prompt(message("undo.ask"), (Icon.UNDO,)),
)
NOTE = message("undo.note")


def undo_choices(position: Position) -> list[Choice]:
    return [UNDO] if position.can_undo else []


def note(game: AnyGame, position: Position, console: Console, screen: Screen) -> Message | None:
    """Return the reminder that a move was taken back, if it is to be shown.

    It takes room from the buttons' labels, so it gives way to the menu and to questions. It lasts to the end of the
    turn only where an undo can go back over many turns; in other games it goes with the notice.
    """
    lasts = game.info.undoable_turns is None or (console.notice is not None and position.went_back)
    return NOTE if position.just_undone and lasts and not (console.is_nested or screen.question) else None
