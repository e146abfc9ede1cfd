"""Names the readers and hubs that are out of order. It accuses nobody."""

from collections.abc import Collection, Mapping

from companion.contract.inputs import Fault, Unreadable
from companion.contract.mat import Mat
from companion.contract.names import PAD, Place
from companion.contract.prompt import Icon, Keys, Map, Prompt, Screen, message
from companion.contract.wiring import UNKNOWN, Wiring

CANNOT_RESUME = Prompt(message("resume.title"), (Icon.WARNING, message("resume.text")))
SET_ASIDE = Prompt(message("damaged.title"), (Icon.WARNING, message("damaged.text")))
MOVES_LOST = Prompt(message("damaged.moves"), (Icon.WARNING, message("damaged.moves-text")))
UNSAVED = Screen(
    Prompt(message("unsaved.title"), (Icon.WARNING, message("unsaved.text"))), Keys(ok=message("key.retry"))
)


def trouble_prompt(
    new: Collection[Place], faults: Mapping[Place, Fault | Unreadable], wiring: Wiring, mat: Mat
) -> Prompt:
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
