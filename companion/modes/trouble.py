"""What is shown when a reader, a hub, the disk or the store has failed. It accuses nobody."""

from collections.abc import Collection, Mapping

from companion.contract.inputs import Fault, Unreadable
from companion.contract.layout import Layout
from companion.contract.mat import Mat
from companion.contract.names import PAD, Place
from companion.contract.prompt import Icon, Keys, Map, Prompt, Screen, message
from companion.contract.teacher import Health, Reader
from companion.contract.wiring import UNKNOWN, Wiring

CANNOT_RESUME = Prompt(message("resume.title"), (Icon.WARNING, message("resume.text")))
CANNOT_CARRY_ON = Prompt(message("resume.title"), (Icon.WARNING, message("resume.kept")))
BOX_GONE = Prompt(message("resume.box-gone"), (Icon.WARNING, message("resume.box-gone-text")))
SET_ASIDE = Prompt(message("damaged.title"), (Icon.WARNING, message("damaged.text")))
MOVES_LOST = Prompt(message("damaged.moves"), (Icon.WARNING, message("damaged.moves-text")))
# It stands in for a ruling that could not be saved.
UNSAVED = Screen(
    Prompt(message("unsaved.title"), (Icon.WARNING, message("unsaved.text"))), Keys(ok=message("key.retry"))
)


def trouble_prompt(
    new: Collection[Place], faults: Mapping[Place, Fault | Unreadable], wiring: Wiring, mat: Mat
) -> Prompt:
    """Return the screen for the first of the newly failed readers, or for its hub if all of that hub's have failed."""
    place = min(new)
    picture = Icon.PAD if place == PAD else Map((place,))
    if isinstance(faults[place], Unreadable):
        return Prompt(message("reader.stack", place=mat.name(place)), (picture, message("reader.stack-text")))
    if place == PAD:
        return Prompt(message("reader.dead", place=mat.name(place)), (picture, message("reader.pad-text")))
    socket = wiring.sockets[place]
    if socket == UNKNOWN:
        return Prompt(message("reader.dead", place=mat.name(place)), (picture, message("reader.unknown-text")))
    on_hub = wiring.places_on(socket.hub)
    if all(faults.get(other) == Fault() for other in on_hub):
        return Prompt(message("reader.hub", hub=socket.hub), (Map(tuple(on_hub)), message("reader.hub-text")))
    wires = message("reader.dead-text", hub=socket.hub, port=socket.port)
    return Prompt(message("reader.dead", place=mat.name(place)), (picture, wires))


def reader_health(layout: Layout, wiring: Wiring, faults: Mapping[Place, Fault | Unreadable]) -> tuple[Reader, ...]:
    """Return every reader, as the teacher's page lists it."""

    def reader(place: Place) -> Reader:
        trouble, socket = faults.get(place), wiring.sockets.get(place)
        health = Health.WELL if trouble is None else Health.DEAD if isinstance(trouble, Fault) else Health.UNREADABLE
        return Reader(place, health, socket.hub, socket.port) if socket else Reader(place, health)

    return tuple(reader(place) for place in layout.spots if place in layout.wired)
