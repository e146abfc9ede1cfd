"""Errors that a person can act on."""


class CompanionError(Exception):
    """An error that is shown with no traceback, as one line that gives the thing, the cause and the remedy."""


def shortened(text: str, most: int = 60) -> str:
    """Cut a user's text to a length that a message can quote."""
    return text if len(text) <= most else f"{text[:most]}…"
