"""The screen that stands in for a ruling which could not be saved."""

from companion.contract.prompt import Icon, Keys, Prompt, Screen, message

UNSAVED = Screen(
    Prompt(message("unsaved.title"), (Icon.WARNING, message("unsaved.text"))), Keys(ok=message("key.retry"))
)
