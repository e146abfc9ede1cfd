"""Where the owner's link leads. Unlike a seat's, it is of use even when only this machine can reach the server."""

import logging
from ipaddress import ip_address

from companion.web.seat import tokens
from companion.web.seat.network import EVERY_ADDRESS, Lan
from companion.web.server import LOOPBACK

log = logging.getLogger(__name__)

PATH = "/box/"
LENGTH = 16  # 82 bits, and short enough to copy from the OLED


class OwnerNetwork:
    def __init__(self, lan: Lan) -> None:
        self._lan = lan

    def address(self) -> str | None:
        if reachable := self._lan.address():
            return reachable.removesuffix(tokens.PATH) + PATH
        if (listening := self._lan.listening) is None:
            return None
        host, port = listening
        host = {EVERY_ADDRESS: LOOPBACK, "::": "::1"}.get(host, host)
        return f"http://[{host}]:{port}{PATH}" if ":" in host else f"http://{host}:{port}{PATH}"

    def new_token(self) -> str:
        """A link that only this machine can open is printed too, since no phone could scan it to any purpose."""
        token, listening = tokens.new_token()[:LENGTH], self._lan.listening
        if listening and ip_address(listening[0]).is_loopback and not self._lan.hotspot:
            log.info("The owner's page opens once, on this machine, at %s%s", self.address(), token)
        return token
