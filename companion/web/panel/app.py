"""The routes of the panel's page. Only the paired browser sees the screen or presses a button."""

import asyncio
from collections.abc import Sequence
from dataclasses import astuple
from functools import cache

from starlette.requests import Request
from starlette.responses import JSONResponse, RedirectResponse, Response
from starlette.routing import BaseRoute, Route

from companion.contract.names import Button
from companion.contract.prompt import message
from companion.contract.teacher import Job
from companion.contract.tunes import TUNES
from companion.packs.languages import languages
from companion.screens.speech import spoken
from companion.screens.words import Words
from companion.web.assets import static_files
from companion.web.guard import read_object
from companion.web.network import CODE_LETTERS, PANEL_PATH, new_token
from companion.web.pages import Handler, Json, RefusalError, html_page, private
from companion.web.panel.page_json import screen_json
from companion.web.panel.proofs import Proofs
from companion.web.panel.state import Panel
from companion.web.settings.app import SettingsHandlers, ask_machine
from companion.web.source import Machine
from companion.web.teacher.backups import Backups
from companion.web.teacher.client import TeacherClient
from companion.web.teacher.login import TAB_HEADER, Login, new_pin

COOKIE, COOKIE_LIFE_S = "panel", 400 * 24 * 3600
HOLD_S, LOOK_EVERY_S = 1.5, 0.01  # a request for the state waits this long for a change


def paired(panel: Panel) -> Response:
    """Pair the browser that gets this response."""
    key, response = new_token(), JSONResponse({})
    panel.pair(key)
    response.set_cookie(COOKIE, key, COOKIE_LIFE_S, path=PANEL_PATH, httponly=True, samesite="strict")
    return response


@cache  # so that a restart for new settings does not change what the owner is writing down
def _new_hotspot() -> dict[str, str]:
    letters = CODE_LETTERS.lower().replace("l", "")
    return {"name": f"Companion-{new_token(4, letters)}", "password": new_token(12, letters)}


class PanelRoutes:
    """Serves the panel's page and, outside a kiosk, the settings page behind it."""

    def __init__(self, station: TeacherClient, login: Login, panel: Panel, machine: Machine) -> None:
        self._station, self._login, self._panel, self._machine = station, login, panel, machine
        self._proofs = Proofs(panel)
        self._settings = SettingsHandlers(station, machine, self._proofs)
        self._backups = Backups(station, self._proofs)
        self._hotspot, self._was_reached = _new_hotspot(), False

    def routes(self) -> list[BaseRoute]:
        """Return the page's routes. It also needs `asset_routes`."""
        proofs, settings, backups = self._proofs, self._settings, self._backups
        jobs = (*settings.changes(), backups.backup, backups.upload, backups.preview, backups.restore, backups.discard)
        return [
            Route(PANEL_PATH, self._private(self.front)),
            Route(f"{PANEL_PATH}settings", self._private(self.settings)),
            *(self._route(handler, "GET", anyone=True) for handler in (self.state, proofs.waiting)),
            *(self._route(handler, "POST", anyone=True) for handler in (self.pair, self.reader, proofs.cancel)),
            *(self._route(handler, "POST") for handler in (self.press, self.begin, self.lock, self.pin)),
            *(self._route(handler, "GET", owners=True) for handler in settings.looks()),
            *(self._route(handler, "POST", owners=True) for handler in jobs),
            static_files("/panel-page", "companion.web.panel"),
        ]

    async def front(self, request: Request) -> Response:
        if not self._was_reached:  # which tells root that a network that has just been joined will do
            self._was_reached = True
            await asyncio.to_thread(self._machine.ask, {"job": "status"}, None)
        return html_page("panel", "panel-page", self._words(request))

    async def settings(self, request: Request) -> Response:
        if self._is_kiosk:
            return RedirectResponse("/teacher/settings")
        return html_page("settings", "settings-page", self._station.words)

    async def state(self, request: Request) -> Response:
        """Return the readers' status and, to the paired browser, the screen as soon as it differs from `after`."""
        panel = self._panel
        if self._is_paired(request):
            panel.note_seen()
            for _ in range(round(HOLD_S / LOOK_EVERY_S)):
                if str(panel.version) != request.query_params.get("after"):
                    break
                await asyncio.sleep(LOOK_EVERY_S)
        state = self._anyones(self._words(request))
        return JSONResponse(state | self._own() if self._is_paired(request) else state)

    async def pair(self, request: Request) -> Response:
        """Pair this browser, once it has the taps. A kiosk wants its PIN first."""
        sent = await read_object(request)
        if self._panel.is_watched:
            raise RefusalError(409, "panel-page.in-use")
        if self._needs_pin:
            await self._login.check(request, sent.get("pin"))
        await self._proofs.require(request)
        return paired(self._panel)

    async def reader(self, request: Request) -> Response:
        """Take an unknown device for the reader. With none that works, nobody can give taps, so none are asked for."""
        sent = await read_object(request)
        if sent.get("port") not in [port for port, _ in self._unknown()]:
            raise RefusalError(403, "panel-page.not-now")
        if self._needs_pin:
            await self._login.check(request, sent.get("pin"))
        await ask_machine(self._machine, "settings", changes={"reader_port": sent["port"]})
        return JSONResponse({})

    async def press(self, request: Request) -> Response:
        if (button := (await read_object(request)).get("button")) not in tuple(Button):
            raise RefusalError(400, "panel-page.not-now")
        self._panel.pressed(Button(button), on_the_page=True)
        return JSONResponse({})

    async def begin(self, request: Request) -> Response:
        """Save a new box's language, and whether it is for a classroom."""
        sent = await read_object(request)
        if not self._is_new:
            raise RefusalError(409, "panel-page.not-now")
        await ask_machine(self._machine, "settings", changes={key: sent.get(key) for key in ("language", "kiosk")})
        self._panel.finish_set_up()
        return JSONResponse({})

    async def lock(self, request: Request) -> Response:
        """Close an open hotspot with the password that has been shown. In a kiosk that is at once, before any PIN."""
        if (await read_object(request)).get("password") != self._hotspot["password"]:
            raise RefusalError(409, "panel-page.not-now")
        await ask_machine(self._machine, "hotspot", None, now=self._is_kiosk, **self._hotspot)
        self._panel.is_hotspot_locked = True
        return JSONResponse({})

    async def pin(self, request: Request) -> Response:
        """Give a kiosk its first PIN, without which a pupil could pair on the teacher's own taps."""
        new = new_pin((await read_object(request)).get("new"))
        if not self._is_kiosk or not self._station.view.has_card or self._needs_pin:
            raise RefusalError(409, "panel-page.not-now")
        await self._proofs.require(request, Job.PIN)
        await self._login.set_pin(request, new)  # its session is not for the table's screen
        return JSONResponse({})

    def _unknown(self) -> Sequence[tuple[str, str]]:
        """Return the devices that may be picked as the reader. On a new box, a wrong pick can be put right."""
        status = self._machine.pad_status()
        return status.unknown if self._is_new or not status.working else ()

    @property
    def _is_kiosk(self) -> bool:
        return bool(self._machine.values()["kiosk"])

    @property
    def _is_new(self) -> bool:
        return self._machine.has_no_cards and not self._panel.is_set_up

    @property
    def _needs_pin(self) -> bool:
        return self._is_kiosk and bool(self._station.view.pin.hashed)

    def _is_paired(self, request: Request) -> bool:
        return self._panel.knows(request.cookies.get(COOKIE, ""))

    def _words(self, request: Request) -> Words:
        """Return the words in the language that a new owner has picked, or else in the table's."""
        picked, words = request.query_params.get("language"), self._station.words
        return words.in_language(picked) if picked and picked in languages() else words

    def _anyones(self, words: Words) -> Json:
        status, names = self._machine.pad_status(), message("panel-page.language-name")
        return {
            "language": words.language,
            "languages": {code: words.in_language(code).say(names) for code in languages()},
            "new": self._is_new,
            "kiosk": self._is_kiosk,
            "pin": self._needs_pin,
            "card": self._is_kiosk and self._station.view.has_card,
            "watched": self._panel.is_watched,
            "readers": status.working,
            "troubles": [words.say(each) for each in status.troubles],
            "advice": [words.say(each) for each in status.advice],
            "unknown": self._unknown(),
        }

    def _own(self) -> Json:
        panel, words, version = self._panel, self._station.words, self._panel.version
        if (snapshot := panel.snapshot) is None:
            raise RefusalError(503, "web.lost")
        return {
            "version": version,
            "screen": screen_json(panel.screen(snapshot), self._station.source.layout, words),
            "sounds": [panel.sound] if panel.sound and self._machine.values()["sound"] else [],
            "tunes": {sound: [astuple(note) for note in notes] for sound, notes in TUNES.items()},
            "spoken": spoken(snapshot.screen, words),
            "speech": bool(self._machine.values()["speech"] if snapshot.speech is None else snapshot.speech),
            "timed": snapshot.timed,
            "hotspot": self._hotspot if panel.is_network_open and not panel.is_hotspot_locked else None,
        }

    def _route(self, handler: Handler, method: str, anyone: bool = False, owners: bool = False) -> Route:
        """Return the route that serves a handler under its own name. In a kiosk the `owners` ones are the teacher's."""

        async def respond(request: Request) -> Response:
            if TAB_HEADER not in request.headers or not (anyone or self._is_paired(request)):
                raise RefusalError(403, "panel-page.not-paired")
            if owners and self._is_kiosk:
                raise RefusalError(403, "panel-page.teachers")
            if owners:
                self._panel.note_seen()
            return await handler(request)

        return Route(f"{PANEL_PATH}do/{handler.__name__}", self._private(respond), methods=[method])

    def _private(self, handler: Handler) -> Handler:
        async def respond(request: Request) -> Response:
            return await private(handler, lambda: self._words(request))(request)

        return respond
