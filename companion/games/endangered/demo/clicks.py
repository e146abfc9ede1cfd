"""What a click does at a virtual table: answering a question, setting up, using a private screen, or moving."""

from companion.contract.names import Button, Place
from companion.engine.demo import DIE, Choose, Click, Situation, Tabletop
from companion.games.endangered import mat
from companion.games.endangered.demo.move_clicks import Mover, choose, clicks_for_moves
from companion.games.endangered.demo.robot import own_view
from companion.games.endangered.gestures.state import Doing
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.pack import HAND, Contents, Deck
from companion.games.endangered.rules.state import Step, Way
from companion.games.endangered.view import Busy, View
from companion.games.endangered.words import word

NOWHERE: Place = "nowhere"  # the site of a click that only gives a hint, and a way on for a robot
# Clicks move only the right cards, so a doubt about where one came from is always answered the same way.
ANSWERS = {"shuffled": "yes", "six": "yes", "from": "yes", "top": "yes", "dealt": "yes", "drew": "no"}


def all_clicks(contents: Contents, view: View, top: Tabletop, now: Situation) -> list[Click]:
    """Return what a click at each site would do."""
    mover = Mover(contents, view, top, now.offered, own_view(contents, view, top, view.actor))
    if now.question:
        return _answer(mover.at(view.busy.seat) if view.busy else mover, now.question)
    if "allow-anyway" in now.offered:  # a seat's page has been asked, and has not answered
        return [mover.button("anyway", word("hint.anyway"), choose("allow-anyway"))]
    if "stop" in now.offered or "page-1" in now.offered:  # somebody is in the menu, and is left in peace
        return []
    if view.step is Step.OVER:
        return [Click(DIE, None, word("hint.again"), starts_over=True, label=word("button.again"))]
    if view.way is not Way.FULL:
        return [Click(NOWHERE, None, word("hint.full-only"))]
    if (
        view.step is Step.ANIMAL
        and not view.begun
        and any(mover.count(mat.hand(seat, Deck.EQUIPMENT)) for seat in SEAT_SLOTS)
    ):
        return [Click(DIE, None, word("hint.gather"), deals=True, label=word("button.gather"))]
    if view.busy:
        return _busy(mover.at(view.busy.seat, view.busy.deck), view.busy)
    match view.step:
        case Step.ANIMAL:
            return [mover.click(animal, word("hint.animal"), choose(animal)) for animal in now.offered]
        case Step.CHECKLIST | Step.PHONES:
            return _keeping(mover)
        case Step.DEAL:
            return [_deal(mover)]
    return clicks_for_moves(mover, now.moves)


def _answer(mover: Mover, question: str) -> list[Click]:
    if (answer := ANSWERS.get(question.partition("-")[0])) is None or "yes" not in mover.offered:
        return []
    hint = word("hint.shuffled" if question == "shuffled" else "hint.question")
    return [Click(f"key-{answer}", mover.seat, hint, (choose(answer),), label=word(f"button.{answer}"))]


def _keeping(mover: Mover) -> list[Click]:
    """Return the clicks that choose where a checklist is kept. One of them ticks it at random."""
    on_page = mover.view.step is Step.PHONES
    hint = word("hint.on-page" if on_page else "hint.keeping")
    ticking = [choose("screen")]
    for deck in Deck:
        allowed = mover.at(mover.seat, deck).own.allowed
        ticking += [Choose(tuple(f"tick-{kind}" for kind in allowed), HAND), choose("done")]
    others = [mover.button(way, hint, choose(way), lit=False) for way in ("screen", "phone") if way in mover.offered]
    waiting = [mover.click(NOWHERE, hint, *ticking)] * on_page
    return [*waiting, mover.button("for-me", hint, *ticking, lit=not on_page), *others]


def _deal(mover: Mover) -> Click:
    view, pile = mover.view, mat.draw_pile(Deck.EQUIPMENT)
    later = [seat for seat in range(view.actor + 1, len(view.seats) + 1) for _ in range(HAND)]
    dealing = [mover.gain(pile, seat=seat) for seat in [view.actor] * view.count + later]
    return mover.click(pile, word("hint.deal"), *dealing, label=word("button.deal"))


def _busy(mover: Mover, busy: Busy) -> list[Click]:
    back = mover.button("back", word("hint.buttons"), Button.BACK, lit=False)
    match busy.doing:
        case Doing.COUNTING:
            # Each card goes to the end of the hand once it has been touched.
            touches = [mover.gain(mover.hand, card) for card in mover.own.hand[: HAND - busy.counted]]
            return [mover.click(SEAT_SLOTS[busy.seat], word("hint.count"), *touches, label=word("button.count")), back]
        case Doing.TAKING:
            return [mover.button("yes", word("hint.question"), choose("take"))]
        case Doing.CORRECTING | Doing.AGREEING:
            return [back]
        case Doing.HUSHING | Doing.COVERED:
            return [mover.button("ready", word("hint.hush"), choose("ready")), back]
        case Doing.TICKING:
            return [*_ticks(mover), back]
        case Doing.LINKING:
            return [mover.click(NOWHERE, word("hint.link"), Button.BACK), back]
        case Doing.READING:
            return [mover.button("done", word("hint.read"), Button.BACK)]
    return []


def _ticks(mover: Mover) -> list[Click]:
    own, full = mover.own, "done" in mover.offered
    hint = word("hint.ticked") if full else word(f"hint.tick-{own.deck}", count=HAND - len(own.ticked))
    ticks = [
        mover.click(f"tick-{kind}", hint, choose(f"tick-{kind}"), lit=not full and kind not in own.ticked)
        for kind in own.allowed
    ]
    return [*[mover.button("done", hint, choose("done"))] * full, *ticks]
