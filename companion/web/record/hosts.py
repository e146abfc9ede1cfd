"""The names that the page answers to."""

import socket
from collections.abc import Container
from ipaddress import ip_address


class OwnNames(Container[object]):
    """A phone may know this machine by any of its addresses, or by its name.

    Another site can point a name of its own at this machine, but cannot give itself a bare address.
    """

    def __init__(self, address: str) -> None:
        name = socket.gethostname().lower()
        self._names = {"localhost", address.lower(), name, f"{name.partition('.')[0]}.local"}

    def __contains__(self, name: object) -> bool:
        try:
            ip_address(str(name))
        except ValueError:
            return name in self._names
        return True
