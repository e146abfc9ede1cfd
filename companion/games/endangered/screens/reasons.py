"""Each ruling in a child's words, and whose rule it is. No reason names a card, or says what is missing."""

from companion.contract.events import Refusal, Ruling
from companion.contract.game import Reason, Source
from companion.engine.game import AnyGame
from companion.engine.turns import Stop
from companion.games.endangered.rules import actions
from companion.games.endangered.rules.state import PASS_ENTER, State, Step
from companion.games.endangered.words import word


def explain(game: AnyGame, before: State, action: actions.Action, ruling: Ruling) -> Reason:
    rule = ruling.rule
    if name := _ours(game, before, action, rule):
        return Reason(word(f"why.{name}"), Source.OURS)
    if rule == "E18" and PASS_ENTER in before.house:
        return Reason(word(f"why.{PASS_ENTER}"), Source.HOUSE)
    return Reason(word(f"why.{rule}"), Source.GAME)


def explain_foul(rule: str) -> Reason:
    """Return the reason for a rule, as ours. This game calls no fouls: a card out of place is a question."""
    return Reason(word(f"why.{rule}"), Source.OURS)


def _ours(game: AnyGame, before: State, action: actions.Action, rule: str) -> str | None:
    """Return the name of the reason, if it is ours and not the rule sheet's."""
    match action, rule:
        case Stop(), _:
            return "stopped"
        case _, "E23":
            return "E23"
        case actions.Recount(), _:
            return "recount"
        case actions.PutPawn(), _:
            return "pawn"
        case actions.Correct(), _:
            return "corrected"
        case actions.Copy(), _:
            return "paper"
        case actions.Claim(), "E22":
            outcome = game.play(before, action)
            return None if not isinstance(outcome, Refusal) and outcome[0].task.step is Step.OVER else "refused"
        case actions.Draw() | actions.Discard() | actions.ThrowBack(), _:
            return None
        case _, "E7":
            return "square"
    return None
