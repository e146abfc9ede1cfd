"""The hubs' wiring, from the layout file."""

from collections.abc import Mapping, Sequence
from math import hypot

from companion.config.builds import layout_file
from companion.contract.errors import CompanionError
from companion.contract.layout import Layout
from companion.contract.names import PAD, Place
from companion.contract.wiring import HubName, Socket, Wiring
from nfchub.protocol import PORTS


def load_wiring(layout: Layout) -> Wiring:
    plan = layout_file()
    return wire(layout, plan["hubs"], plan["neighbour_mm"])


def wire(layout: Layout, hubs: Mapping[HubName, Sequence[Place]], neighbour_mm: float) -> Wiring:
    sockets = {place: _socket(place, hubs) for place in sorted(layout.wired - {PAD})}
    neighbours = {
        place: frozenset(other for other in sockets if other != place and _gap_mm(layout, place, other) <= neighbour_mm)
        for place in (PAD, *sockets)
    }
    # The pad takes no turns with the rest: a verdict would have to wait for them.
    if too_near := neighbours.pop(PAD):
        raise CompanionError(f"layout.toml: the pad is within {neighbour_mm} mm of {min(too_near)}. Move it away.")
    return Wiring(sockets, neighbours, frozenset(place for place in sockets if layout.spots[place].slot))


def _socket(place: Place, hubs: Mapping[HubName, Sequence[Place]]) -> Socket:
    found = [Socket(hub, port) for hub in hubs for port, wired in enumerate(hubs[hub], 1) if wired == place]
    if len(found) != 1 or found[0].port > PORTS:
        raise CompanionError(f"layout.toml: {place} needs exactly one port. List it once, among a hub's first {PORTS}.")
    return found[0]


def _gap_mm(layout: Layout, place: Place, other: Place) -> float:
    one, two = layout.spots[place], layout.spots[other]
    return hypot(one.x_mm - two.x_mm, one.y_mm - two.y_mm)
