"""A lesson's screens, choices and gestures: the first turns, the last round, the count and the facts.

Each function takes what the ordinary game would do, and changes only what the lesson has to.
"""

from collections.abc import Sequence
from dataclasses import replace

from companion.contract.events import Act, Chose, Event, Intent, Resumed, Ruled, Ruling, WakeAt
from companion.contract.game import Scene
from companion.contract.names import Sound
from companion.contract.prompt import Art, Choice, Die, Icon, Pawns, Prompt, Scores, message, verbatim
from companion.games.endangered import choices as usual_choices
from companion.games.endangered import counting, gestures, prompts
from companion.games.endangered.lesson_view import TOLD_MS, saved_by_winners
from companion.games.endangered.memory import GestureState, Reaction
from companion.games.endangered.notices import word
from companion.games.endangered.rules.actions import Done, EndRound
from companion.games.endangered.rules.state import State, Step, Way
from companion.games.endangered.view import View

MOST_SCORES = 4  # more do not fit side by side
COUNT = Choice("count", word("key.ready"), default=True)
NOT_DRAWN = Choice(
    "not-drawn", word("key.none"), shows=Prompt(word("tally.none"), (Icon.CARD, word("tally.none-text")))
)
ROUND_DONE = Choice(
    "round-done", message("key.done"), confirm=Prompt(word("last.ask"), (word("last.ask-text"),)), default=True
)


def read(state: State, recent: GestureState, scene: Scene, event: Event) -> Reaction:
    match event:
        case Chose(ROUND_DONE.id):
            return recent, [Act(EndRound())]
        case Chose(COUNT.id):
            return counting.begin_claim(state, recent, state.task.seat)
        case Chose(NOT_DRAWN.id):
            return recent, [Act(Done())]
        case Ruled(_, (Ruling("E23"), *_)) if state.task.step is Step.TALLY:  # it sounds the same whatever it came to
            return recent, [Sound.TICK]
    recent, intents = gestures.read(state, recent, scene, event)
    if not (isinstance(event, Ruled | Resumed) and state.winners):
        return recent, intents
    if state.leaders and isinstance(event, Ruled):
        intents = _applause(state)
    wakes = [WakeAt(scene.now_ms + TOLD_MS * (told + 1)) for told in range(len(saved_by_winners(state)) + 1)]
    return replace(recent, won_at_ms=scene.now_ms), [*intents, *wakes]


def _applause(state: State) -> list[Intent]:
    """The table checks a list that was on paper or was corrected. Of several, the first stands for all."""
    reminders = [each for seat in state.leaders for each in gestures.show_list(state, seat, Sound.WIN)]
    return reminders[:1] or [Sound.WIN]


def prompt(view: View) -> Prompt:
    lesson = view.lesson
    if view.busy:
        return prompts.prompt(view)
    if saved := lesson.saved:
        return Prompt(word("saved"), (Art(saved.picture), verbatim(saved.fact)), saved.seat, bright=True)
    if lesson.leaders:
        return _result(view)
    if lesson.tallying and view.news:  # of the last move, which is told like any other
        return Prompt(word("tally.title"), (Icon.HOP, prompts.told(view, view.news)), view.actor)
    if lesson.tallying:
        return Prompt(word("tally.title"), (prompts.LIST, word(f"tally.{lesson.tallying}")), view.actor)
    usual = prompts.prompt(view)
    if lesson.last_round and view.step is Step.PLAY:
        return replace(usual, title=word("last.round"), body=usual.body if view.news else (word("last.how"),))
    if lesson.last_round and view.step is Step.TURN:
        return replace(usual, title=word("last.turn"))
    return _taught(view, usual) if lesson.first_turn else usual


def choices(view: View) -> Sequence[Choice]:
    if view.lesson.tallying and not view.busy:
        return [COUNT, *[NOT_DRAWN] * view.lesson.may_lack_hand]
    ending = view.lesson.last_round and view.step is Step.PLAY and not view.busy
    return [*[ROUND_DONE] * ending, *usual_choices.choices(view)]


def _result(view: View) -> Prompt:
    leaders, points = view.lesson.leaders, view.lesson.points
    few = len(points) <= MOST_SCORES
    if len(leaders) > 1:
        return Prompt(word("tally.tie", count=max(points)), (Scores(points) if few else Pawns(leaders),), bright=True)
    body = (Scores(points),) if few else (prompts.TROPHY, word("tally.most", count=max(points)))
    return Prompt(word("over.wins"), body, leaders[0], bright=True)


def _taught(view: View, usual: Prompt) -> Prompt:
    """The usual turn is taught. Any other square explains itself, and news of the last move is never covered."""
    match view.step:
        case Step.PLAY if not view.news:
            return replace(usual, body=(word("teach.claims"),))
        case Step.TURN if not (view.news or view.skipped):
            dice = "free" if view.way is Way.FREE else "real" if view.real_dice else "companion"
            return replace(usual, body=(Die(None), word(f"teach.{dice}")))
        case Step.DRAW if view.rule == "E7":
            how = word("teach.draw")
            told = word("then", first=prompts.told(view, view.news, own=True), then=how) if view.news else how
            return replace(usual, body=(told,))
        case Step.DISCARD if view.rule == "E7":
            return replace(usual, body=(word("teach.discard-new" if view.may_throw_back else "teach.discard"),))
    return usual
