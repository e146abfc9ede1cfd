"""What a click does at a virtual table, so that a usual turn is three: the dice, the draw pile, and a card to throw.

A seat's cues come from the table's view and from what that seat can see. Other cards they only count.
"""

from collections.abc import Sequence

from companion.contract.names import Button, Seat
from companion.contract.prompt import seat_name, verbatim
from companion.engine.demo import DIE, Choose, Click, Situation, Tabletop
from companion.games.endangered import card_cues, places
from companion.games.endangered.cueing import NOWHERE, Mover, choose
from companion.games.endangered.mat import SEAT_SLOTS
from companion.games.endangered.memory import Doing
from companion.games.endangered.notices import word
from companion.games.endangered.pack import HAND, Contents, Deck
from companion.games.endangered.rules.state import Stage, Step, Way
from companion.games.endangered.sight import Sight, sight_of
from companion.games.endangered.view import Busy, View

TWO_DICE = tuple(f"roll-{first + second}" for first in range(1, 7) for second in range(1, 7))
# Cues move only the right cards, so a doubt about where one came from is always answered the same way.
ANSWERS = {"shuffled": "yes", "six": "yes", "from": "yes", "top": "yes", "dealt": "yes", "drew": "no"}


def cues(contents: Contents, view: View, top: Tabletop, asking: Situation) -> list[Click]:
    def mover(seat: Seat, deck: Deck | None = None) -> Mover:
        return Mover(view, top, asking.offered, sight_of(contents, view, top, seat, deck))

    if asking.question:
        return _answer(mover(view.busy.seat if view.busy else view.actor), asking.question)
    if "allow-anyway" in asking.offered:  # a seat's page has been asked, and has not answered
        return [mover(view.actor).button("anyway", word("cue.anyway"), choose("allow-anyway"))]
    if _is_in_menu(asking.offered):
        return []
    if view.step is Step.OVER:
        return [Click(DIE, None, word("cue.again"), starts_over=True, label=word("button.again"))]
    if view.way is not Way.FULL:
        return [Click(NOWHERE, None, word("cue.full-only"))]
    if view.step is Step.ANIMAL and any(top.piles.get(places.hand(seat, Deck.EQUIPMENT)) for seat in SEAT_SLOTS):
        return [Click(DIE, None, word("cue.gather"), deals=True, label=word("button.gather"))]
    if view.busy:
        return _busy(mover(view.busy.seat, view.busy.deck), view.busy)
    if view.step in (Step.TURN, Step.ROLL):
        claimants = [mover(seat, deck) for seat in range(1, len(view.seats) + 1) if (deck := _claimed(view, top, seat))]
        claims = [_claim(claimant) for claimant in claimants]
        if good := [claim for claim in claims if claim.lit]:  # the table waits, so that nobody has to be quick
            return good[:1]
        return [*_roll(mover(view.actor)), *card_cues.top_discard(contents, mover(view.actor)), *claims]
    if view.step is Step.JOIN:
        return card_cues.join(mover(card_cues.next_to_give(view, top) or view.actor))
    return _step(contents, mover(view.actor))


def _is_in_menu(offered: Sequence[str]) -> bool:
    """Somebody is at the buttons, and is left in peace."""
    return "stop" in offered or "page-1" in offered


def _answer(mover: Mover, question: str) -> list[Click]:
    if (answer := ANSWERS.get(question.partition("-")[0])) is None or "yes" not in mover.offered:
        return []
    hint = word("cue.shuffled" if question == "shuffled" else "cue.question")
    return [Click(f"key-{answer}", mover.seat, hint, (choose(answer),), label=word(f"button.{answer}"))]


def _step(contents: Contents, mover: Mover) -> list[Click]:
    view = mover.view
    match view.step:
        case Step.ANIMAL:
            return [mover.cue(animal, word("cue.animal"), choose(animal)) for animal in mover.offered]
        case Step.CHECKLIST | Step.PHONES:
            return _keeping(contents, mover)
        case Step.RISK:
            return _roll(mover)
        case Step.SWITCH:
            return [_switch(mover, other) for other in view.company[1:]]
        case Step.ENTER:
            ready = mover.sight.is_complete
            hint = word("cue.enter" if ready else "cue.stay-out")
            yes = mover.button("enter", hint, choose("yes"), lit=ready)
            return [yes, mover.button("not-yet", hint, choose("no"), lit=not ready)]
        case Step.TALLY:
            return [mover.button("ready", word("cue.count"), choose("count"))]
        case Step.OTHER:
            return [mover.button("done", verbatim(view.text), choose("done"))]
    return card_cues.step(mover)


def _keeping(contents: Contents, mover: Mover) -> list[Click]:
    on_page = mover.view.step is Step.PHONES
    hint = word("cue.on-page" if on_page else "cue.keeping")
    ticking = [choose("screen")]
    for deck in Deck:
        allowed = sight_of(contents, mover.view, mover.top, mover.seat, deck).allowed
        ticking += [Choose(tuple(f"tick-{kind}" for kind in allowed), HAND), choose("done")]
    others = [mover.button(way, hint, choose(way), lit=False) for way in ("screen", "phone") if way in mover.offered]
    waiting = [mover.cue(NOWHERE, hint, *ticking)] * on_page
    return [*waiting, mover.button("for-me", hint, *ticking, lit=not on_page), *others]


def _roll(mover: Mover) -> list[Click]:
    view = mover.view
    faces = ("roll",) if not view.real_dice else ("even", "odd") if view.step is Step.RISK else TWO_DICE
    hint = word("cue.roll-or-take" if view.step is Step.TURN and _top_helps(mover.sight) else "cue.roll")
    if view.lost and view.step is Step.RISK:
        hint = word("cue.risk", lost=verbatim(view.lost.name))
    return [mover.cue(DIE, hint, Choose(faces), label=word("button.roll"))]


def _top_helps(sight: Sight) -> bool:
    return any(map(sight.helps, sight.discards[-1:]))


def _switch(mover: Mover, other: Seat) -> Click:
    label = word("button.switch", name=seat_name(other), square=mover.view.seats[other - 1].square or 0)
    return mover.cue(SEAT_SLOTS[other], word("cue.switch"), choose(f"seat-{other}"), label=label)


def _claimed(view: View, top: Tabletop, seat: Seat) -> Deck | None:
    """The hand that this seat could make a claim about, between moves."""
    stage = view.seats[seat - 1].stage
    if stage is Stage.SENT_BACK:
        return Deck.EQUIPMENT
    return Deck.REMEDY if stage is not Stage.OUTER and top.piles.get(places.hand(seat, Deck.REMEDY)) else None


def _claim(mover: Mover) -> Click:
    name = "win" if mover.sight.deck is Deck.REMEDY else "go-back"
    deeds = Choose(("claim",), in_menu=True), choose(f"seat-{mover.seat}")
    hint, label = word(f"cue.{name}"), word(f"button.{name}")
    return mover.cue(f"claim-{mover.seat}", hint, *deeds, lit=mover.sight.is_complete, label=label)


def _busy(mover: Mover, busy: Busy) -> list[Click]:
    back = mover.button("back", word("cue.buttons"), Button.BACK, lit=False)
    match busy.doing:
        case Doing.COUNTING:
            # Each card goes to the end of the hand once it has been touched.
            touches = [mover.gain(mover.hand, card) for card in mover.sight.hand[: HAND - busy.counted]]
            return [mover.cue(SEAT_SLOTS[busy.seat], word("cue.count"), *touches, label=word("button.count")), back]
        case Doing.TAKING:
            return [mover.button("yes", word("cue.question"), choose("take"))]
        case Doing.CORRECTING | Doing.AGREEING:
            return [back]
        case Doing.HUSHING | Doing.COVERED:
            return [mover.button("ready", word("cue.hush"), choose("ready")), back]
        case Doing.TICKING:
            return [*_ticks(mover), back]
        case Doing.LINKING:
            return [mover.cue(NOWHERE, word("cue.link"), Button.BACK), back]
        case Doing.READING:
            return [mover.button("done", word("cue.read"), Button.BACK)]
    return []


def _ticks(mover: Mover) -> list[Click]:
    sight, full = mover.sight, "done" in mover.offered
    hint = word("cue.ticked") if full else word(f"cue.tick-{sight.deck}", count=HAND - len(sight.ticked))
    ticks = [
        mover.cue(f"tick-{kind}", hint, choose(f"tick-{kind}"), lit=not full and kind not in sight.ticked)
        for kind in sight.allowed
    ]
    return [*[mover.button("done", hint, choose("done"))] * full, *ticks]
