"""The links that the OLED shows: the address at which a browser can reach the server, and the secret that ends each.

It only asks the kernel, and sends nothing.
"""

import logging
import re
import secrets
import socket
import struct
from array import array
from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from fcntl import ioctl
from ipaddress import IPv4Address, ip_address
from pathlib import Path
from string import ascii_uppercase, digits

from companion.contract.teacher import Hotspot

log = logging.getLogger(__name__)

LOOPBACK, EVERY_ADDRESS = "127.0.0.1", "0.0.0.0"
SEAT_PATH, OWNER_PATH, TEACHER_PATH, PANEL_PATH = "/seat/", "/box/", "/teacher/", "/panel/"
PORTAL_VARIABLE = "COMPANION_PORTAL_PORT"
TOKEN_LENGTH = 26  # 134 bits, and the longest link is 60 characters, of the 77 that fit a QR code of two-pixel modules
OWNER_TOKEN_LENGTH = 16  # 82 bits, and short enough to copy from the OLED
CODE_LETTERS = "ACDEFHJKLMNPRTUVWXY3479"  # of the teacher's code. None looks like another on the OLED
CODE_LENGTH = 12  # 54 bits, for the moments that it is shown, so guesses at it need no slowing
# From netdevice(7).
SIOCGIFCONF, SIOCGIFFLAGS = 0x8912, 0x8913
IFF_UP, IFF_LOOPBACK, IFF_POINTOPOINT, IFF_RUNNING = 0x1, 0x8, 0x10, 0x40
IFREQ_BYTES = struct.calcsize("16sLLHBBB0L")
MOST_INTERFACES = 64


def new_token(length: int = TOKEN_LENGTH, letters: str = ascii_uppercase + digits) -> str:
    """Return an unguessable string, for a link, a browser's key or a session."""
    return "".join(secrets.choice(letters) for _ in range(length))


def is_token(text: str) -> bool:
    """Return whether text has the form of the default `new_token`."""
    return re.fullmatch(f"[A-Z0-9]{{{TOKEN_LENGTH}}}", text) is not None


def url_of(host: str, port: int, path: str) -> str:
    return f"http://[{host}]:{port}{path}" if ":" in host else f"http://{host}:{port}{path}"


@dataclass(frozen=True)
class Interface:
    """One of this machine's IPv4 network interfaces."""

    name: str
    address: IPv4Address
    flags: int = IFF_UP | IFF_RUNNING

    @property
    def is_reachable(self) -> bool:
        """Whether a phone could reach it. A machine gives itself a link-local address when it has found no network."""
        connected = self.flags & (IFF_UP | IFF_RUNNING | IFF_LOOPBACK) == IFF_UP | IFF_RUNNING
        return connected and not (self.address.is_loopback or self.address.is_link_local)

    @property
    def rank(self) -> tuple[bool, bool]:
        """A sort key that puts Wi-Fi first, then the cable, then the rest, such as a container's bridge."""
        return not self.name.startswith(("wl", "ap", "uap")), not self.name.startswith("e")


def interfaces() -> list[Interface]:
    """Return this machine's interfaces, or none on a system that is not Linux."""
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
    """The `Network` for seats' links. They are IPv4 only, since an IPv6 one makes too fine a code for the OLED."""

    def __init__(
        self, look: Callable[[], Iterable[Interface]] = interfaces, hotspot: str | None = None, portal_port: int = 0
    ) -> None:
        self.portal_port = portal_port if hotspot else 0  # of the hotspot's captive portal, if it has one
        self.hotspot = hotspot  # the address of the installer's hotspot, which is served whatever else is
        self.listening: tuple[str, int] | None = None  # set by the server, for as long as it serves
        self._look = look

    def address(self, path: str = SEAT_PATH) -> str | None:
        """Return the URL of a path for a phone, or None while no phone could reach the server."""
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
        return url_of(str(best.address), port, path) if best else None

    def any_address(self, path: str) -> str | None:
        """Return the URL of a path for a phone, or else for this machine's own browser."""
        if (listening := self.listening) is None:
            return None
        host, port = listening
        return self.address(path) or url_of({EVERY_ADDRESS: LOOPBACK, "::": "::1"}.get(host, host), port, path)

    def new_token(self) -> str:
        return new_token()


@dataclass
class OwnerNetwork:
    """The `Network` for the owner's link."""

    lan: Lan

    def address(self) -> str | None:
        return self.lan.any_address(OWNER_PATH)

    def new_token(self) -> str:
        """Return a token. If only this machine can open its link, log the link too, since no phone could use it."""
        token, listening = new_token(OWNER_TOKEN_LENGTH), self.lan.listening
        if listening and ip_address(listening[0]).is_loopback and not self.lan.hotspot:
            log.info("The owner's page opens once, on this machine, at %s%s", self.address(), token)
        return token


@dataclass
class TeacherNetwork:
    """The `Network` for the link that the teacher's card shows."""

    lan: Lan

    def address(self) -> str | None:
        return self.lan.any_address(TEACHER_PATH)

    def new_token(self) -> str:
        return new_token(CODE_LENGTH, CODE_LETTERS)


def installed_hotspot(environ: Mapping[str, str]) -> Hotspot | None:
    """Return the name and password of the installer's hotspot, if there is one."""
    values = _hotspot_profile(environ)
    return Hotspot(values["ssid"], values["psk"]) if {"ssid", "psk"} <= values.keys() else None


def hotspot_address(environ: Mapping[str, str]) -> str | None:
    """Return this machine's address on the installer's hotspot, if there is one."""
    with suppress(KeyError, ValueError):
        return str(IPv4Address(_hotspot_profile(environ)["address1"].partition("/")[0]))
    return None


def _hotspot_profile(environ: Mapping[str, str]) -> dict[str, str]:
    """Read NetworkManager's own file, which systemd hands over, so that the OLED never shows a stale password."""
    if folder := environ.get("CREDENTIALS_DIRECTORY"):
        with suppress(OSError):
            lines = Path(folder, "hotspot").read_text("utf-8", errors="replace").splitlines()
            return {key.strip(): value.strip() for key, _, value in (line.partition("=") for line in lines)}
    return {}
