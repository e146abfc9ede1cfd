"""The errands that get at one seat's list or page. Each asks that seat's phone first, and is reported."""

from dataclasses import replace

from companion.contract.events import Act, AskOwner, Forget, Link, Report, Unlink
from companion.contract.game import Scene
from companion.contract.names import Seat, Sound
from companion.contract.phones import Access
from companion.games.endangered import notices, reading
from companion.games.endangered.memory import Activity, Doing, Errand, Memory, Reaction
from companion.games.endangered.rules import actions
from companion.games.endangered.rules.claims import correctable
from companion.games.endangered.rules.state import SET_UP, Keeping, State, Step

ACCESSES: dict[str, Access] = {
    Errand.CHECKLIST: Access.LIST,
    Errand.CORRECT: Access.CORRECTION,
    Errand.PHONE: Access.LINK,
    Errand.UNLINK: Access.UNLINK,
    Errand.TAKE_BACK: Access.RESTART,
    Keeping.SCREEN: Access.UNLINK,
    Keeping.PAPER: Access.UNLINK,
}
SHOWN = {Errand.CHECKLIST: Doing.READING, Errand.CORRECT: Doing.CORRECTING, Errand.PHONE: Doing.LINKING}


def ask(state: State, memory: Memory, scene: Scene, errand: Errand, seat: Seat) -> Reaction:
    """Begin one of these errands, or say why it cannot be done."""
    match errand:
        case Errand.CHECKLIST | Errand.CORRECT if not state.player(seat).checklist:
            return memory, [notices.notice("on-paper", seat=seat)]
        case Errand.CORRECT if not correctable(state, seat):
            return memory, [notices.notice("list-stands", seat=seat)]
        case Errand.UNLINK if seat not in scene.linked:
            return memory, [notices.notice("no-page", seat=seat)]
        case Errand.TAKE_BACK if state.task.step not in SET_UP:  # the last phone was sealed meanwhile
            return memory, [notices.notice("too-late", seat=seat)]
    return memory, [AskOwner(seat, ACCESSES[errand], errand.value)]


def choose_keeping(state: State, memory: Memory, scene: Scene, keeping: Keeping) -> Reaction:
    """A seat whose list is awaited from a phone changes its mind only with that phone's word."""
    seat = state.task.seat
    if seat in scene.linked:
        return memory, [AskOwner(seat, ACCESSES[keeping], keeping.value)]
    return _keep(memory, scene, seat, keeping)


def allowed(state: State, memory: Memory, scene: Scene, seat: Seat, choice: str) -> Reaction:
    report, setting_up = Report(seat, ACCESSES[choice]), state.task.step in SET_UP
    if choice == Errand.TAKE_BACK:
        if not setting_up:
            return memory, [notices.notice("too-late", seat=seat)]
        return memory, [report, Unlink(seat), Act(actions.StartOver(seat))]
    if choice == Errand.UNLINK:
        return memory, [report, Unlink(seat)]
    if (state.task.step, state.task.seat) in ((Step.CHECKLIST, seat), (Step.PHONES, seat)):
        memory, intents = _keep(memory, scene, seat, Keeping(choice))
        return memory, [report, *intents]
    if setting_up or choice not in SHOWN:  # the phone sealed its list meanwhile
        return memory, [notices.notice("sealed-already", seat=seat)]
    memory, wakes = reading.begin(memory, scene, Activity(Doing.HUSHING, seat, Errand(choice)))
    return memory, [*wakes, Sound.ASK]


def show(memory: Memory, scene: Scene, activity: Activity) -> Reaction:
    """Turn to the private screen, now that the others have looked away."""
    seat, errand = activity.seat, activity.errand
    if activity.doing is Doing.COVERED and activity.ticks:  # anyone may be at the buttons by now
        return memory, [AskOwner(seat, Access.LIST, Doing.COVERED.value)]
    if errand is None or errand not in SHOWN:
        return reading.begin(memory, scene, replace(activity, doing=Doing.TICKING))
    memory, wakes = reading.begin(memory, scene, replace(activity, doing=SHOWN[errand]))
    return memory, [Report(seat, ACCESSES[errand]), *[Link(seat)] * (errand is Errand.PHONE), *wakes]


def uncover(memory: Memory, scene: Scene) -> Reaction:
    """Go back to ticks that were covered."""
    if not (activity := memory.activity) or activity.doing is not Doing.COVERED:
        return memory, []
    memory, wakes = reading.begin(memory, scene, replace(activity, doing=Doing.TICKING))
    return memory, [Report(activity.seat, Access.LIST), *wakes]


def pick(memory: Memory, activity: Activity, kind: str) -> Reaction:
    """Take the wrong tick, and then the right one. With both, the correction is put to the table."""
    picked = replace(activity, ticks=(*activity.ticks, kind))
    if activity.ticks:
        return memory.doing(replace(picked, doing=Doing.AGREEING, closes_ms=None)), [Forget()]
    return memory.doing(picked), []


def _keep(memory: Memory, scene: Scene, seat: Seat, keeping: Keeping) -> Reaction:
    """Only a phone that is chosen may keep a seat's page, in case a neighbour had taken it."""
    if keeping is Keeping.PAPER:
        return memory, [Unlink(seat), Act(actions.Keep(seat, keeping.value))]
    on_phone = keeping is Keeping.PHONE
    memory, wakes = reading.begin(memory, scene, Activity(Doing.LINKING if on_phone else Doing.TICKING, seat))
    return memory, [Link(seat) if on_phone else Unlink(seat), *wakes]
