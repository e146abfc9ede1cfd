"""Reads and writes the wiring that `companion calibrate` learnt, which is a small file beside the store."""

import os
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

from companion.contract.errors import CompanionError
from companion.contract.layout import Layout
from companion.contract.names import PAD, Place
from companion.contract.wiring import UNKNOWN, Socket, Wiring
from companion.disk import sync, write_whole
from companion.packs.typed_toml import Assignment, Mistakes, assignments, nearest, number_in, shown
from nfchub.protocol import PORTS, is_name

FORMAT = 1
_HEAD = f"""\
# Which hub and port each reader is wired to, as `companion calibrate` learnt it.
# `companion calibrate --reset` goes back to the default wiring.
format = {FORMAT}

[places]
"""
_START_AGAIN = "Correct the file, or remove it with `companion calibrate --reset` and calibrate again."


def wiring_file(store: Path) -> Path:
    return store.parent / "wiring.toml"


def calibrated(layout: Layout, default: Wiring, store: Path) -> Wiring:
    """Return the default wiring, changed by what was learnt for this store."""
    return rewired(default, read_sockets(wiring_file(store), layout))


def rewired(default: Wiring, learnt: Mapping[Place, Socket]) -> Wiring:
    """Return the default wiring with the learnt sockets in it.

    Places that were never learnt keep their default ports, unless any of those went to another reader. Then the default
    plan cannot have been followed, and a guess would put cards where they are not.
    """
    gained = {place: socket for place, socket in default.sockets.items() if place not in learnt}
    if not set(gained.values()).isdisjoint(learnt.values()):
        gained = dict.fromkeys(gained, UNKNOWN)
    return replace(default, sockets={place: gained.get(place) or learnt[place] for place in default.sockets})


def read_sockets(file: Path, layout: Layout) -> dict[Place, Socket]:
    """Return the sockets in a wiring file, or none if there is no file."""
    if not os.path.lexists(file):
        return {}
    if not file.is_file():
        raise CompanionError(f"{file}: it is not an ordinary file. Move it away.")
    mistakes, sockets = Mistakes(file), dict[Place, Socket]()
    found = list(assignments(mistakes))
    formats = [number_in(one.value) for one in found if (one.section, one.key) == ("", "format")]
    if formats and (formats[0] or 0) > FORMAT:
        raise CompanionError(
            f"{file}: it is from a newer companion. Upgrade this one, or remove it with `companion calibrate --reset`."
        )
    if formats != [FORMAT]:
        mistakes.add(0, f"it lacks the line `format = {FORMAT}`.")
    for one in found:
        if (one.section, one.key) != ("", "format") and (why := _add_socket(one, layout, sockets)):
            mistakes.add(one.line, why)
    try:
        mistakes.raise_any()
    except CompanionError as error:
        raise CompanionError(f"{error}\n{_START_AGAIN}") from None
    return sockets


def write_sockets(file: Path, sockets: Mapping[Place, Socket], layout: Layout) -> None:
    """Write the wiring file. A power cut leaves the old one or the new."""
    lines = [f"{place} = {_as_toml(sockets[place])}\n" for place in layout.spots if place in sockets]
    try:
        file.parent.mkdir(parents=True, exist_ok=True)
        write_whole(file, (_HEAD + "".join(lines)).encode("ascii"), mode=0o644)  # the daemon may run as another user
        sync(file.parent)
    except OSError as error:
        raise _cannot_change(file, error) from error


def forget_sockets(file: Path) -> bool:
    """Delete the wiring file, and return whether there was one."""
    try:
        file.unlink()
        sync(file.parent)
    except FileNotFoundError:
        return False
    except OSError as error:
        raise _cannot_change(file, error) from error
    return True


def _add_socket(found: Assignment, layout: Layout, sockets: dict[Place, Socket]) -> str | None:
    """Add one line's socket to `sockets`, or return what is wrong with it."""
    place, socket = found.key.replace("_", "-"), _socket(found.value)
    if found.section != "places":
        return f"{shown(found.key)} is not under [places]."
    if place == PAD or place not in layout.spots:
        return f"no hub has a place called {shown(place)}. {nearest(place, sorted(layout.spots.keys() - {PAD}))}"
    if socket is None:
        return f'{place} needs a value such as {_as_toml(Socket("1", 5))}, with a port from 1 to {PORTS}, or "unknown".'
    if socket != UNKNOWN and (sharing := [other for other in sockets if sockets[other] == socket]):
        return f"{place} and {sharing[0]} are both on {socket}."
    sockets[place] = socket
    return None


def _socket(value: object) -> Socket | None:
    match value:
        case {"hub": str() | int() as hub, "port": port, **rest} if not rest and not isinstance(hub, bool):
            number = number_in(port) or 0
            return Socket(str(hub), int(number)) if is_name(str(hub)) and number in range(1, PORTS + 1) else None
        case str() if value.strip().lower() == "unknown":
            return UNKNOWN
    return None


def _as_toml(socket: Socket) -> str:
    return '"unknown"' if socket == UNKNOWN else f'{{ hub = "{socket.hub}", port = {socket.port} }}'


def _cannot_change(file: Path, error: OSError) -> CompanionError:
    return CompanionError(f"Cannot change {file}: {error.strerror}. Check the disk's room, and who may write there.")
