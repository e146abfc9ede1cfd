"""The screens and choices of a game, made from the view alone."""

from companion.contract.prompt import (
    Art,
    Choice,
    Die,
    Icon,
    Map,
    Part,
    Pawns,
    Prompt,
    Scores,
    Via,
    message,
    seat_name,
    verbatim,
)
from companion.games.rare_species.board import GREENS
from companion.games.rare_species.dealing import Lack
from companion.games.rare_species.gestures import ENTERED
from companion.games.rare_species.notices import word
from companion.games.rare_species.rules import CAGES, Step
from companion.games.rare_species.view import Errand, Shown, View

TROPHY = Art("1F3C6")
ERRAND_ICONS = {Errand.BACK: Icon.CARD, Errand.CAGE: Icon.CAGE, Errand.PARK: Icon.PARK, Errand.FREE: Icon.CARD}


def prompt(view: View) -> Prompt:
    if view.verdict:
        return _verdict(view.verdict) if view.verdict.fresh else _errand(view.verdict)
    match view.step:
        case Step.DEAL:
            return _dealing(view)
        case Step.ROLL:
            return _roll(view)
        case Step.TRY:
            return _try(view)
        case Step.RELEASE:
            return Prompt(word("release"), (Icon.CAGE, word("release-text"), Icon.PAD), view.turn)
        case Step.OVER:
            return _winners(view)


def choices(view: View) -> list[Choice]:
    if view.step is Step.DEAL:
        return _dealing_choices(view)
    if view.step is Step.OVER:
        return [Choice("go-on", message("key.next")) if view.verdict else Choice("leave", message("key.new-game"))]
    score = Choice("score", word("key.play"), Via.MENU, Prompt(word("score"), (_scores(view),)), default=True)
    return [*_turn_choices(view), score, _stop("stop")]


def _dealing(view: View) -> Prompt:
    corners = tuple((seat, place.corner) for seat, place in enumerate(view.seats, 1))
    if view.need is None:
        return Prompt(word("deal.ready"), (Map(seats=corners), word("deal.ready-text")))
    board = Map(view.need.places, seats=corners[:1])
    if view.need.lack is Lack.NEXT_MALE:
        last = view.males[-1] if view.males else None
        after = word("deal.after", name=verbatim(last.name)) if last else word("deal.first")
        return Prompt(word("deal.next-male", number=len(view.males) + 1, total=len(GREENS)), (board, after))
    return Prompt(word(f"deal.{view.need.lack}"), (board, word(f"deal.{view.need.lack}-text")))


def _dealing_choices(view: View) -> list[Choice]:
    begin = [] if view.need else [Choice("begin", message("key.start"))]
    take_back = [Choice("take-back", message("key.back"), Via.BACK)] if view.males else []
    return [*begin, *take_back, _stop("cancel")]


def _roll(view: View) -> Prompt:
    if view.skipped:
        text = word("skipped", name=seat_name(view.skipped[0])) if len(view.skipped) == 1 else word("all-skipped")
        return Prompt(word("roll"), (Die(None), text), view.turn)
    how = word("roll-real" if view.real_die else "roll-companion")
    return Prompt(word("roll"), (Pawns((view.turn,)), Die(None), how), view.turn)


def _try(view: View) -> Prompt:
    assert view.sought
    art, name = Art(view.sought.picture), verbatim(view.sought.name)
    if view.moving and view.rolled:
        return Prompt(word("move", number=view.rolled), (Die(view.rolled), Icon.HOP, art, name), view.turn, firm=True)
    return Prompt(word("try-own" if view.mover.caged == CAGES else "try"), (art, name, Icon.TAP), view.turn)


def _verdict(shown: Shown) -> Prompt:
    matched = shown.errand is not Errand.BACK
    title = "pair" if shown.errand is Errand.PARK else "stolen" if shown.rule == "R12" else "match"
    who: tuple[Part, ...] = (Art(shown.animal.picture), verbatim(shown.animal.name)) if shown.animal else (Icon.CARD,)
    mark = Icon.TICK if matched else Icon.CROSS
    return Prompt(word(f"verdict.{title if matched else 'miss'}"), (mark, *who), shown.seat, matched, firm=True)


def _errand(shown: Shown) -> Prompt:
    what = Art(shown.animal.picture) if shown.animal else Icon.CAGE
    where = Map(shown.places) if shown.places else ERRAND_ICONS[shown.errand]
    return Prompt(word(f"errand.{shown.errand}"), (what, Icon.ARROW, where), shown.seat, firm=True)


def _winners(view: View) -> Prompt:
    if len(view.winners) > 1:
        return Prompt(word("tie"), (TROPHY, _scores(view)), bright=True)
    return Prompt(word("wins"), (TROPHY, _scores(view)), view.winners[0], bright=True)


def _scores(view: View) -> Scores:
    return Scores(tuple(len(seat.pairs) for seat in view.seats))


def _turn_choices(view: View) -> list[Choice]:
    if view.step is Step.TRY:
        ask = Prompt(word("ask.miss", name=seat_name(view.turn)), (word("ask.miss-text"),))
        return [Choice("unseen-miss", word("key.missed"), confirm=ask)]
    if view.step is Step.RELEASE:
        return []
    if not view.real_die:
        return [Choice("roll", word("key.roll"))]
    return [
        Choice(choice, word("key.move"), shows=Prompt(word("rolled", number=number), (Die(number),), view.turn))
        for choice, number in ENTERED.items()
    ]


def _stop(name: str) -> Choice:
    shows = Prompt(word(f"menu.{name}"), (Icon.CROSS, word(f"menu.{name}-text")))
    return Choice("stop", message("key.choose"), Via.MENU, shows, Prompt(word(f"ask.{name}"), (Icon.WARNING,)))
