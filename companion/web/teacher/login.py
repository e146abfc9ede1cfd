"""Logs in whoever has the PIN, or the code that the teacher's card shows."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from hmac import compare_digest
from math import ceil

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from companion.contract import pin_hash
from companion.contract.phones import digest
from companion.contract.teacher import SetPin
from companion.web.guard import read_object
from companion.web.network import TEACHER_PATH
from companion.web.pages import PRIVATE
from companion.web.teacher import pins
from companion.web.teacher.client import TeacherClient, refusal
from companion.web.teacher.sessions import LONGEST_S, Guesser, Guesses, Sessions, is_badge, new_badge
from companion.web.teacher.visits import address_of

RECORD_PATH = f"{TEACHER_PATH}record"
TAB_HEADER = "x-teacher"  # a header that no form can send, nor another site's script. Its value names the tab
SESSION, BADGE = "teacher", "badge"
LOCKED = "teacher-locked"  # a cookie that the page sets at "Lock", so that it works with no network
BADGE_LIFE_S = 365 * 24 * 3600
MOST_WAITING = 2  # strangers' guesses, which is all that the teacher's can be kept waiting behind


def new_pin(typed: object) -> str:
    """Return a typed PIN that is strong enough, or refuse it."""
    if not isinstance(typed, str) or not pins.will_do(typed.strip()):
        raise refusal(400, "weak-pin", shortest=pin_hash.SHORTEST, longest=pin_hash.LONGEST)
    return typed.strip()


class Login:
    """Checks PINs and sessions, and handles logging in and out."""

    def __init__(self, station: TeacherClient) -> None:
        def now_s() -> float:
            return station.source.now_ms() / 1000

        self._station, self._sessions, self._guesses = station, Sessions(now_s), Guesses(now_s)
        self._hasher = ThreadPoolExecutor(1, "pin")  # one at a time, which bounds the memory
        self._waiting = 0
        self._setting = asyncio.Lock()  # so that a code sets only one PIN

    def admit(self, request: Request, is_use: bool = False) -> None:
        """Refuse a request that has no session. One that `is_use` keeps its session from going idle."""
        key, pin = request.cookies.get(SESSION, ""), self._station.view.pin.hashed
        if LOCKED in request.cookies:
            self._sessions.end(key)
        if self._sessions.admits(key, pin, is_use):
            return
        if "text/html" in request.headers.get("accept", ""):  # a link was followed, so lead to the page that asks
            then = "#record" if request.url.path == f"{RECORD_PATH}/" else ""
            raise HTTPException(303, headers={"Location": TEACHER_PATH + then, **PRIVATE})
        raise refusal(401, "locked" if pin else "no-pin")

    async def check(self, request: Request, typed: object) -> str:
        """Return the PIN's hash if what was typed matches it. Refuse a wrong guess, or one that comes too soon."""
        if not (pin := self._station.view.pin.hashed):
            raise refusal(403, "no-pin")
        if not isinstance(typed, str):
            raise refusal(400, "malformed")
        badge, address = request.cookies.get(BADGE, ""), address_of(request)
        who = Guesser(badge, is_known=True) if is_badge(badge, pin) else Guesser(address)
        crowded = not who.is_known and self._waiting >= MOST_WAITING
        if wait_s := max(ceil(self._guesses.wait_s(who)), 2 * crowded):
            raise refusal(429, "wait", seconds=wait_s)
        self._guesses.count(who)
        self._waiting += 1
        try:
            is_right = await asyncio.wrap_future(self._hasher.submit(pin_hash.matches, typed.strip(), pin))
        finally:
            self._waiting -= 1
        if not is_right:
            raise refusal(403, "wrong-pin")
        self._guesses.forgive(who)
        return pin

    async def unlock(self, request: Request) -> Response:
        return self._let_in(request, await self.check(request, (await read_object(request)).get("pin")))

    async def lock(self, request: Request) -> Response:
        self._sessions.end(request.cookies.get(SESSION, ""))
        response = JSONResponse({})
        response.delete_cookie(SESSION, TEACHER_PATH, httponly=True, samesite="strict")
        response.delete_cookie(LOCKED)
        return response

    async def card(self, request: Request) -> Response:
        """Set a new PIN with the code that the card shows. This is never slowed down, whatever anyone has guessed."""
        sent = await read_object(request)
        typed = "".join(str(sent.get("code")).upper().replace("-", "").split())
        async with self._setting:
            code = self._station.view.code
            if code is None or not compare_digest(code, digest(typed)):
                raise refusal(403, "wrong-code")
            return await self.set_pin(request, new_pin(sent.get("new")))

    async def set_pin(self, request: Request, new: str) -> Response:
        """Store a new PIN, which ends every session, and begin one for this browser."""
        pin = await asyncio.wrap_future(self._hasher.submit(pins.hashed, new))
        await self._station.run(SetPin(pin))
        return self._let_in(request, pin)

    def _let_in(self, request: Request, pin: str) -> Response:
        response = JSONResponse({})
        if LOCKED in request.cookies:
            self._sessions.end(request.cookies.get(SESSION, ""))
            response.delete_cookie(LOCKED)
        response.set_cookie(
            SESSION, self._sessions.begin(pin), LONGEST_S, path=TEACHER_PATH, httponly=True, samesite="strict"
        )
        response.set_cookie(BADGE, new_badge(pin), BADGE_LIFE_S, path=TEACHER_PATH, httponly=True, samesite="strict")
        return response
