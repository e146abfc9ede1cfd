"""The errands that get at one seat's list or page. Each asks that seat's phone first, and is reported."""

from dataclasses import replace

from companion.contract.events import Act, AskOwner, Forget, Link, Report, Unlink
from companion.contract.game import Scene
from companion.contract.names import Seat, Sound
from companion.contract.phones import Access
from companion.games.endangered import notices, reading
from companion.games.endangered.memory import Activity, Doing, Errand, GestureState, Reaction
from companion.games.endangered.rules import actions
from companion.games.endangered.rules.claims import correctable
from companion.games.endangered.rules.state import SET_UP, ChecklistMedium, State, Step

ACCESSES: dict[str, Access] = {
    Errand.CHECKLIST: Access.LIST,
    Errand.CORRECT: Access.CORRECTION,
    Errand.PHONE: Access.LINK,
    Errand.UNLINK: Access.UNLINK,
    Errand.TAKE_BACK: Access.RESTART,
    ChecklistMedium.SCREEN: Access.UNLINK,
    ChecklistMedium.PAPER: Access.UNLINK,
}
SHOWN = {Errand.CHECKLIST: Doing.READING, Errand.CORRECT: Doing.CORRECTING, Errand.PHONE: Doing.LINKING}


def ask(state: State, recent: GestureState, scene: Scene, errand: Errand, seat: Seat) -> Reaction:
    """Begin one of these errands, or say why it cannot be done."""
    match errand:
        case Errand.CHECKLIST | Errand.CORRECT if not state.player(seat).checklist:
            return recent, [notices.notice("on-paper", seat=seat)]
        case Errand.CORRECT if not correctable(state, seat):
            return recent, [notices.notice("list-stands", seat=seat)]
        case Errand.UNLINK if seat not in scene.linked:
            return recent, [notices.notice("no-page", seat=seat)]
        case Errand.TAKE_BACK if state.task.step not in SET_UP:  # the last phone was sealed meanwhile
            return recent, [notices.notice("too-late", seat=seat)]
    return recent, [AskOwner(seat, ACCESSES[errand], errand.value)]


def choose_keeping(state: State, recent: GestureState, scene: Scene, keeping: ChecklistMedium) -> Reaction:
    """A seat whose list is awaited from a phone changes its mind only with that phone's word."""
    seat = state.task.seat
    if seat in scene.linked:
        return recent, [AskOwner(seat, ACCESSES[keeping], keeping.value)]
    return _keep(recent, scene, seat, keeping)


def allowed(state: State, recent: GestureState, scene: Scene, seat: Seat, choice: str) -> Reaction:
    report, setting_up = Report(seat, ACCESSES[choice]), state.task.step in SET_UP
    if choice == Errand.TAKE_BACK:
        if not setting_up:
            return recent, [notices.notice("too-late", seat=seat)]
        return recent, [report, Unlink(seat), Act(actions.StartOver(seat))]
    if choice == Errand.UNLINK:
        return recent, [report, Unlink(seat)]
    if (state.task.step, state.task.seat) in ((Step.CHECKLIST, seat), (Step.PHONES, seat)):
        recent, intents = _keep(recent, scene, seat, ChecklistMedium(choice))
        return recent, [report, *intents]
    if setting_up or choice not in SHOWN:  # the phone sealed its list meanwhile
        return recent, [notices.notice("sealed-already", seat=seat)]
    recent, wakes = reading.begin(recent, scene, Activity(Doing.HUSHING, seat, Errand(choice)))
    return recent, [*wakes, Sound.ASK]


def show(recent: GestureState, scene: Scene, activity: Activity) -> Reaction:
    """Turn to the private screen, now that the others have looked away."""
    seat, errand = activity.seat, activity.errand
    if activity.doing is Doing.COVERED and activity.ticks:  # anyone may be at the buttons by now
        return recent, [AskOwner(seat, Access.LIST, Doing.COVERED.value)]
    if errand is None or errand not in SHOWN:
        return reading.begin(recent, scene, replace(activity, doing=Doing.TICKING))
    recent, wakes = reading.begin(recent, scene, replace(activity, doing=SHOWN[errand]))
    return recent, [Report(seat, ACCESSES[errand]), *[Link(seat)] * (errand is Errand.PHONE), *wakes]


def uncover(recent: GestureState, scene: Scene) -> Reaction:
    """Go back to ticks that were covered."""
    if not (activity := recent.activity) or activity.doing is not Doing.COVERED:
        return recent, []
    recent, wakes = reading.begin(recent, scene, replace(activity, doing=Doing.TICKING))
    return recent, [Report(activity.seat, Access.LIST), *wakes]


def pick(recent: GestureState, activity: Activity, kind: str) -> Reaction:
    """Take the wrong tick, and then the right one. With both, the correction is put to the table."""
    picked = replace(activity, ticks=(*activity.ticks, kind))
    if activity.ticks:
        return recent.doing(replace(picked, doing=Doing.AGREEING, closes_ms=None)), [Forget()]
    return recent.doing(picked), []


def _keep(recent: GestureState, scene: Scene, seat: Seat, keeping: ChecklistMedium) -> Reaction:
    """Only a phone that is chosen may keep a seat's page, in case a neighbour had taken it."""
    if keeping is ChecklistMedium.PAPER:
        return recent, [Unlink(seat), Act(actions.Keep(seat, keeping.value))]
    on_phone = keeping is ChecklistMedium.PHONE
    recent, wakes = reading.begin(recent, scene, Activity(Doing.LINKING if on_phone else Doing.TICKING, seat))
    return recent, [Link(seat) if on_phone else Unlink(seat), *wakes]
