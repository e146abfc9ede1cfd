"""The ways in which a game of a soak can fail."""

from enum import StrEnum


class Kind(StrEnum):
    """Each value is the key that counts it in the report."""

    WRONG_RULING = "wrong_rulings"
    FALSE_FOUL = "false_fouls"
    LEAK = "leaks"
    NEEDLESS_QUESTION = "questions_in_proper_play"
    STUCK = "stuck"


class GameFailedError(Exception):
    """Ends a game at its first failure, since the two accounts have nothing in common after that."""

    def __init__(self, kind: Kind, complaint: str) -> None:
        super().__init__(complaint)
        self.kind = kind
