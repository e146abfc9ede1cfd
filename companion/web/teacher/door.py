"""Who gets in: whoever has the PIN, or the code that the teacher's card shows."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from hmac import compare_digest
from math import ceil

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from companion.contract import pin_hash
from companion.contract.phones import digest
from companion.contract.teacher import SetPin
from companion.web.guard import read_object
from companion.web.teacher import pins
from companion.web.teacher.desk import Desk, RefusedError
from companion.web.teacher.guesses import Guesser, Guesses
from companion.web.teacher.network import PATH
from companion.web.teacher.sessions import LONGEST_S, Sessions, is_badge, new_badge
from companion.web.teacher.visits import address_of

OUR_SCRIPT = "x-teacher"  # a header that no form can send, nor another site's script. Its value names the tab
SESSION, BADGE = "teacher", "badge"
LOCKED = "teacher-locked"  # a cookie that the page sets at "Lock", so that it works with no network
BADGE_LIFE_S = 365 * 24 * 3600
MOST_WAITING = 2  # strangers' guesses, which is all that the teacher's can be kept waiting behind


def new_pin(typed: object) -> str:
    """Return a PIN that will do, or refuse it."""
    if not isinstance(typed, str) or not pins.will_do(typed.strip()):
        raise RefusedError(400, "weak-pin", shortest=pin_hash.SHORTEST, longest=pin_hash.LONGEST)
    return typed.strip()


class Door:
    def __init__(self, desk: Desk) -> None:
        def now_s() -> float:
            return desk.source.now_ms() / 1000

        self._desk, self._sessions, self._guesses = desk, Sessions(now_s), Guesses(now_s)
        self._hasher = ThreadPoolExecutor(1, "pin")  # one at a time, which bounds the memory
        self._waiting = 0
        self._setting = asyncio.Lock()  # so that a code sets only one PIN

    def admit(self, request: Request, is_use: bool = False) -> None:
        key, pin = request.cookies.get(SESSION, ""), self._desk.view.pin.hashed
        if LOCKED in request.cookies:
            self._sessions.end(key)
        if not self._sessions.admits(key, pin, is_use):
            raise RefusedError(401, "locked" if pin else "no-pin")

    async def check(self, request: Request, typed: object) -> str:
        """Gives the hash that it matched."""
        if not (pin := self._desk.view.pin.hashed):
            raise RefusedError(403, "no-pin")
        if not isinstance(typed, str):
            raise RefusedError(400, "malformed")
        badge, address = request.cookies.get(BADGE, ""), address_of(request)
        who = Guesser(badge, is_known=True) if is_badge(badge, pin) else Guesser(address)
        crowded = not who.is_known and self._waiting >= MOST_WAITING
        if wait_s := max(ceil(self._guesses.wait_s(who)), 2 * crowded):
            raise RefusedError(429, "wait", seconds=wait_s)
        self._guesses.count(who)
        self._waiting += 1
        try:
            is_right = await asyncio.wrap_future(self._hasher.submit(pin_hash.matches, typed.strip(), pin))
        finally:
            self._waiting -= 1
        if not is_right:
            raise RefusedError(403, "wrong-pin")
        self._guesses.forgive(who)
        return pin

    async def unlock(self, request: Request) -> Response:
        return self._let_in(request, await self.check(request, (await read_object(request)).get("pin")))

    async def lock(self, request: Request) -> Response:
        self._sessions.end(request.cookies.get(SESSION, ""))
        response = JSONResponse({})
        response.delete_cookie(SESSION, PATH, httponly=True, samesite="strict")
        response.delete_cookie(LOCKED)
        return response

    async def card(self, request: Request) -> Response:
        """Never slowed down, whatever anyone has guessed."""
        sent = await read_object(request)
        typed = "".join(str(sent.get("code")).upper().replace("-", "").split())
        async with self._setting:
            code = self._desk.view.code
            if code is None or not compare_digest(code, digest(typed)):
                raise RefusedError(403, "wrong-code")
            return await self.set_pin(request, new_pin(sent.get("new")))

    async def set_pin(self, request: Request, new: str) -> Response:
        pin = await asyncio.wrap_future(self._hasher.submit(pins.hashed, new))
        await self._desk.ask(SetPin(pin))
        return self._let_in(request, pin)

    def _let_in(self, request: Request, pin: str) -> Response:
        response = JSONResponse({})
        if LOCKED in request.cookies:
            self._sessions.end(request.cookies.get(SESSION, ""))
            response.delete_cookie(LOCKED)
        response.set_cookie(SESSION, self._sessions.begin(pin), LONGEST_S, path=PATH, httponly=True, samesite="strict")
        response.set_cookie(BADGE, new_badge(pin), BADGE_LIFE_S, path=PATH, httponly=True, samesite="strict")
        return response
