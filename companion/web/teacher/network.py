"""Where the link on the teacher's card leads, and the hotspot that reaches it."""

import secrets
from collections.abc import Mapping
from contextlib import suppress
from ipaddress import IPv4Address
from pathlib import Path

from companion.contract.teacher import Hotspot
from companion.web.owner import network as owner
from companion.web.seat.network import Lan

PATH = "/teacher/"
CODE_LETTERS = "ACDEFHJKLMNPRTUVWXY3479"  # none looks like another on the OLED
CODE_LENGTH = 12  # 54 bits, for the moments that it is shown, so guesses at it need no slowing


class TeacherNetwork:
    def __init__(self, lan: Lan) -> None:
        self._owner = owner.OwnerNetwork(lan)

    def address(self) -> str | None:
        address = self._owner.address()
        return address and address.removesuffix(owner.PATH) + PATH

    def new_token(self) -> str:
        return "".join(secrets.choice(CODE_LETTERS) for _ in range(CODE_LENGTH))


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
