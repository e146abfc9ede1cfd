"""Which hub each reader is wired to, and which readers disturb each other."""

from collections.abc import Mapping
from dataclasses import dataclass

from companion.contract.names import Place

HubName = str


@dataclass(frozen=True)
class Socket:
    hub: HubName
    port: int  # from 1


@dataclass(frozen=True)
class Wiring:
    sockets: Mapping[Place, Socket]  # every reader of the build but the pad, which is on the Pi
    neighbours: Mapping[Place, frozenset[Place]]

    @property
    def hubs(self) -> list[HubName]:
        return sorted({socket.hub for socket in self.sockets.values()})

    def places_on(self, hub: HubName) -> list[Place]:
        return [place for place, socket in self.sockets.items() if socket.hub == hub]
