"""Whether a phone could reach the server, and at what address. It only asks the kernel, and sends nothing."""

import socket
import struct
from array import array
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from fcntl import ioctl
from ipaddress import IPv4Address

from companion.web.seat.tokens import PATH, new_token

EVERY_ADDRESS = "0.0.0.0"
# From netdevice(7).
SIOCGIFCONF, SIOCGIFFLAGS = 0x8912, 0x8913
IFF_UP, IFF_LOOPBACK, IFF_POINTOPOINT, IFF_RUNNING = 0x1, 0x8, 0x10, 0x40
IFREQ_BYTES = struct.calcsize("16sLLHBBB0L")
MOST_INTERFACES = 64


@dataclass(frozen=True)
class Interface:
    name: str
    address: IPv4Address
    flags: int = IFF_UP | IFF_RUNNING

    @property
    def is_reachable(self) -> bool:
        """A link-local address is what a machine gives itself when it has found no network."""
        connected = self.flags & (IFF_UP | IFF_RUNNING | IFF_LOOPBACK) == IFF_UP | IFF_RUNNING
        return connected and not (self.address.is_loopback or self.address.is_link_local)

    @property
    def rank(self) -> tuple[bool, bool]:
        """Phones are on Wi-Fi, or else behind the cable. A container's bridge is a last resort."""
        return not self.name.startswith(("wl", "ap", "uap")), not self.name.startswith("e")


def interfaces() -> list[Interface]:
    """Empty on a system that is not Linux."""
    listing = array("B", bytes(IFREQ_BYTES * MOST_INTERFACES))
    try:
        with socket.socket(type=socket.SOCK_DGRAM) as kernel:
            size, _ = struct.unpack("iP", ioctl(kernel, SIOCGIFCONF, struct.pack("iP", *listing.buffer_info()[::-1])))
            entries = [bytes(listing[at : at + IFREQ_BYTES]) for at in range(0, size, IFREQ_BYTES)]
            return [_interface(entry, ioctl(kernel, SIOCGIFFLAGS, entry)) for entry in entries]
    except OSError:
        return []


def _interface(entry: bytes, flagged: bytes) -> Interface:
    name = entry[:16].partition(b"\0")[0].decode(errors="replace")
    return Interface(name, IPv4Address(entry[20:24]), *struct.unpack_from("H", flagged, 16))


class Lan:
    """The real `Network`. Links are IPv4 only: an IPv6 one makes too fine a code for the OLED."""

    def __init__(self, look: Callable[[], Iterable[Interface]] = interfaces, hotspot: str | None = None) -> None:
        self.hotspot = hotspot  # the address of the installer's hotspot, which is served whatever else is
        self.listening: tuple[str, int] | None = None  # set by the server, for as long as it serves
        self._look = look

    def address(self) -> str | None:
        if (listening := self.listening) is None:
            return None
        bound, port = listening
        served = [
            face
            for face in self._look()
            # A tunnel leads away from the table, so it is used only if it was asked for.
            if str(face.address) in (bound, self.hotspot)
            or (bound == EVERY_ADDRESS and not face.flags & IFF_POINTOPOINT)
        ]
        best = min((face for face in served if face.is_reachable), key=lambda face: face.rank, default=None)
        return f"http://{best.address}:{port}{PATH}" if best else None

    def new_token(self) -> str:
        return new_token()
