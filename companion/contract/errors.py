"""Errors that a person can act on."""


class CompanionError(Exception):
    """Shown as it stands, with no traceback: one line that gives the thing, the cause and the remedy."""
