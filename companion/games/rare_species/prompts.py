"""The screens and choices of a game, made from the view alone."""

from collections.abc import Sequence
from functools import cache

from companion.contract.game import Ending
from companion.contract.names import Place, Seat
from companion.contract.prompt import (
    Art,
    Choice,
    Die,
    Icon,
    Map,
    Message,
    Part,
    Pawns,
    Prompt,
    Scores,
    Via,
    message,
    seat_name,
    verbatim,
)
from companion.games.rare_species import facts
from companion.games.rare_species.board import GREENS, MIDDLE, cages
from companion.games.rare_species.dealing import Lack
from companion.games.rare_species.gestures import ENTERED
from companion.games.rare_species.notices import word
from companion.games.rare_species.own import Unnamed
from companion.games.rare_species.pack import Animal
from companion.games.rare_species.righting import pawn_choice
from companion.games.rare_species.rules import CAGES, SHORT_GAME, Space, Step
from companion.games.rare_species.teaching import Tip
from companion.games.rare_species.view import Errand, Righting, Shown, View

TROPHY = Art("1F3C6")
PUT_RIGHT = Choice(
    "put-right", message("key.choose"), shows=Prompt(word("right.title"), (Icon.CAGE, word("right.text")))
)
MOVE_A_PAWN = Choice("pawn", message("key.choose"), shows=Prompt(word("pawn.title"), (Icon.HOP, word("pawn.text"))))
CANCEL = Choice("cancel", message("key.back"), Via.BACK)
ERRAND_ICONS = {Errand.BACK: Icon.CARD, Errand.CAGE: Icon.CAGE, Errand.PARK: Icon.PARK, Errand.FREE: Icon.CARD}


def prompt(view: View) -> Prompt:
    if view.pawn_move:
        return Prompt(word("pawn.title"), (Icon.HOP, word("pawn.text")), firm=True)
    if view.righting:
        return Prompt(word("right.which"), (Icon.TAP, word("right.which-text")), firm=True)
    if view.spill and view.spill.places:
        return Prompt(word("spill.here"), (Icon.CARD, Icon.ARROW, Map(view.spill.places)), firm=True)
    if view.spill and view.spill.unplaced > 1 and not (view.moving and view.rolled):
        return Prompt(word("spill.title"), (Icon.TAP, word("spill.text")), firm=True)
    if view.verdict and view.verdict.errand is Errand.FREE:
        return _errand(view.verdict)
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
            return facts.showcase(view.fact) if view.fact else _result(view)


def choices(view: View) -> Sequence[Choice]:
    if view.step is Step.DEAL:
        return _dealing_choices(view)
    if view.step is Step.OVER:
        return [Choice("go-on", message("key.next")) if view.verdict else Choice("leave", message("key.new-game"))]
    if view.righting:
        return _righting_choices(view)
    if view.pawn_move:
        return [*(_spaces(view, view.pawn_move.seat) if view.pawn_move.seat else _seats(view)), CANCEL]
    return _turn_choices(view)


def menu(view: View) -> list[Choice]:
    if view.step in (Step.DEAL, Step.OVER):
        return []
    score = Choice("score", word("key.play"), shows=Prompt(word("score"), (_scores(view),), view.turn))
    return [score, _pawns(view), PUT_RIGHT, MOVE_A_PAWN]


def _pawns(view: View) -> Choice:
    """A pawn is marked on the square of the male beside it."""
    places = tuple((n, GREENS[seat.pawn - 1] if seat.pawn else seat.corner) for n, seat in enumerate(view.seats, 1))
    return Choice("pawns", word("key.play"), shows=Prompt(word("pawns"), (Map(seats=places), word("pawns-text"))))


def _righting_choices(view: View) -> list[Choice]:
    if view.righting is Righting.WHICH:
        return [CANCEL]
    where, take = word("right.where"), message("key.choose")
    middle = Choice(MIDDLE.name, take, shows=Prompt(where, (Icon.CARD, word("right.middle"))), default=True)
    caged = [
        Choice(cages(seat).name, take, shows=Prompt(where, (Icon.CAGE, word("right.cage", name=seat_name(seat)))))
        for seat in range(1, len(view.seats) + 1)
    ]
    return [middle, *caged, CANCEL]


def _seats(view: View) -> list[Choice]:
    def choice(seat: Seat) -> Choice:
        shows = Prompt(word("pawn.whose"), (Pawns((seat,)), seat_name(seat)))
        return Choice(f"seat-{seat}", message("key.next"), shows=shows, default=seat == view.turn)

    return [choice(seat) for seat in range(1, len(view.seats) + 1)]


def _spaces(view: View, seat: Seat) -> list[Choice]:
    """A boxed board has no numbers, so a space is shown on the map, and named by its male if he is there."""
    owned = view.seats[seat - 1]

    def choice(space: Space | None, place: Place, text: Message) -> Choice:
        shows = Prompt(word("pawn.where"), (Map(seats=((seat, place),)), text), seat)
        return Choice(pawn_choice(space), message("key.choose"), shows=shows, default=space == owned.pawn)

    def beside(male: Animal | None) -> Message:
        named = male and not isinstance(male, Unnamed) and male.name
        return word("pawn.beside", name=verbatim(named)) if named else word("pawn.here")

    spaces = [choice(space, GREENS[space - 1], beside(male)) for space, male in enumerate(view.males, 1)]
    return [choice(None, owned.corner, word("pawn.corner")), *spaces]


def _dealing(view: View) -> Prompt:
    corners = tuple((seat, place.corner) for seat, place in enumerate(view.seats, 1))
    short = view.size == SHORT_GAME
    if view.need is None:
        if short and view.males:  # on the pad, nothing has yet said which females
            return Prompt(word("deal.mates"), (Map(MIDDLE.places[: view.size], seats=corners), word("deal.mates-text")))
        shared = len(corners) > len({corner for _, corner in corners})
        return Prompt(
            word("deal.one-corner" if shared else "deal.ready"), (Map(seats=corners), word("deal.ready-text"))
        )
    board = Map(view.need.places, seats=corners[:1])
    if view.need.lack is Lack.NEXT_MALE:
        last = view.males[-1] if view.males else None
        after = (
            word("deal.after", name=verbatim(last.name))
            if last
            else word("deal.first-of-six" if short else "deal.first")
        )
        after = word("deal.after-last") if isinstance(last, Unnamed) else after
        return Prompt(word("deal.next-male", number=len(view.males) + 1, total=view.size), (board, after))
    if short and view.need.lack in (Lack.MALES, Lack.FEMALES):
        return Prompt(word(f"deal.six-{view.need.lack}"), (board, word(f"deal.{view.need.lack}-text")))
    return Prompt(word(f"deal.{view.need.lack}"), (board, word(f"deal.{view.need.lack}-text")))


def _dealing_choices(view: View) -> list[Choice]:
    begin = [] if view.need else [Choice("begin", message("key.start"))]
    take_back = [Choice("take-back", message("key.back"), Via.BACK)] if view.males else []
    return [*begin, *take_back]


def _roll(view: View) -> Prompt:
    solo = len(view.seats) == 1
    title = word("last-turn") if view.last_round else word("turn", number=view.turns + 1) if solo else word("roll")
    if view.tip in (Tip.MISSED, Tip.CAGED):  # for the seat that has just played
        picture = Icon.CAGE if view.tip is Tip.CAGED else Icon.CARD
        return Prompt(word(f"teach.{view.tip}"), (picture, word(f"teach.{view.tip}-text")), view.turns, hands_on=True)
    if view.fact and not view.skipped:
        return Prompt(title, facts.showcase(view.fact).body, view.turn)
    if view.tip is Tip.ROLL:
        return Prompt(title, (Die(None), word("teach.roll-real" if view.real_die else "teach.roll")), view.turn)
    if view.skipped:
        text = word("skipped", name=seat_name(view.skipped[0])) if len(view.skipped) == 1 else word("all-skipped")
        return Prompt(title, (Die(None), text), view.turn)
    how = word("roll-real" if view.real_die else "roll-companion")
    return Prompt(title, (Pawns((view.turn,)), Die(None), how), view.turn)


def _try(view: View) -> Prompt:
    assert view.sought
    him: tuple[Part, ...] = (Art(view.sought.picture), verbatim(view.sought.name))
    if isinstance(view.sought, Unnamed) and view.mover.pawn:
        him = (Map((GREENS[view.mover.pawn - 1],)),)
    if view.tip is Tip.HOP and view.rolled and not view.moving:
        return Prompt(word("move", number=view.rolled), (him[0], word("teach.hop")), view.turn)
    if view.tip is Tip.TRY and not view.moving:
        return Prompt(word("teach.try"), (him[0], word("teach.try-text")), view.turn)
    if view.moving and view.rolled:
        return Prompt(word("move", number=view.rolled), (Die(view.rolled), Icon.HOP, *him), view.turn, firm=True)
    return Prompt(word("try-own" if view.mover.caged == CAGES else "try"), (*him, Icon.TAP), view.turn)


def _verdict(shown: Shown) -> Prompt:
    matched = shown.errand is not Errand.BACK
    title = "pair" if shown.errand is Errand.PARK else "stolen" if shown.rule == "R12" else "match"
    animal = None if isinstance(shown.animal, Unnamed) else shown.animal
    who: tuple[Part, ...] = (Art(animal.picture), verbatim(animal.name)) if animal else (Icon.CARD,)
    mark = Icon.TICK if matched else Icon.CROSS
    return Prompt(word(f"verdict.{title if matched else 'miss'}"), (mark, *who), shown.seat, matched, firm=True)


def _errand(shown: Shown) -> Prompt:
    what = Art(shown.animal.picture) if shown.animal else Icon.CAGE
    where = Map(shown.places) if shown.places else ERRAND_ICONS[shown.errand]
    return Prompt(word(f"errand.{shown.errand}"), (what, Icon.ARROW, where), shown.seat, firm=True)


def _result(view: View) -> Prompt:
    pairs = [len(seat.pairs) for seat in view.seats]
    if len(pairs) == 1 and view.ending is Ending.PLAYED_OUT:
        return Prompt(word("solo.done"), (TROPHY, word("solo.done-text", turns=view.turns)), bright=True)
    if len(pairs) == 1:
        return Prompt(word("solo.ended"), (Icon.PARK, word("solo.ended-text", pairs=pairs[0], turns=view.turns)))
    if len(view.winners) < pairs.count(max(pairs)):
        if len(view.winners) > 1:  # the scores would not show who
            return Prompt(word("tie"), (Pawns(view.winners), word("by-cages")), bright=True)
        return Prompt(word("wins"), (_scores(view), word("by-cages")), view.winners[0], bright=True)
    if len(view.winners) > 1:
        return Prompt(word("tie"), (TROPHY, _scores(view)), bright=True)
    return Prompt(word("wins"), (TROPHY, _scores(view)), view.winners[0], bright=True)


def _scores(view: View) -> Scores:
    return Scores(tuple(len(seat.pairs) for seat in view.seats))


def _turn_choices(view: View) -> Sequence[Choice]:
    if view.step is Step.ROLL:  # in a spill, `ok` may be meant only for the message, so the companion's die waits
        return _rolls(view.turn, view.real_die) if view.real_die or not view.spill else []
    if view.step is Step.RELEASE or view.spill:
        return []
    return [_unseen_miss(view.turn)]


@cache
def _unseen_miss(seat: Seat) -> Choice:
    ask = Prompt(word("ask.miss", name=seat_name(seat)), (word("ask.miss-text"),))
    return Choice("unseen-miss", word("key.missed"), confirm=ask)


@cache
def _rolls(seat: Seat, real_die: bool) -> Sequence[Choice]:
    if not real_die:
        return [Choice("roll", word("key.roll"))]
    return [
        Choice(choice, word("key.move"), shows=Prompt(word("rolled", number=number), (Die(number),), seat))
        for choice, number in ENTERED.items()
    ]
