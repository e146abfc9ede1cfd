"""The handlers of the settings page. The panel's page serves them to the owner, and a kiosk's page to the teacher."""

import asyncio
import shutil
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from companion.contract.prompt import message
from companion.contract.teacher import Job
from companion.packs.languages import languages
from companion.store.backup import kept_copies
from companion.store.side_files import beside
from companion.web.guard import read_body, read_object
from companion.web.network import new_token
from companion.web.pages import Handler, Json, RefusalError
from companion.web.source import Machine
from companion.web.teacher.backups import MEGABYTE, PART_BYTES, Approver, whole_number
from companion.web.teacher.client import TeacherClient

CHOSEN_HERE = ("language", "kiosk", "speech", "sound", "volume", "reader_port")
MOST_PACKAGE_BYTES = 200 * MEGABYTE
PACKAGE_START = b"!<arch>\ndebian-binary"
ROOM = 12  # times its size: two copies of it, and two of what it unpacks to


def refusal(why: str) -> RefusalError:
    return RefusalError(409, f"settings-page.refused.{why}")


async def ask_machine(machine: Machine, job: str, file: Path | None = None, **values: Any) -> Json:
    """Have a job done, and return its answer or raise its refusal."""
    answer = await asyncio.to_thread(machine.ask, {"job": job, **values}, file)
    if "refused" in answer:
        raise refusal(answer["refused"])
    return answer


class SettingsHandlers:
    """Each change waits for the approver, who must be at the table."""

    def __init__(self, station: TeacherClient, machine: Machine, approver: Approver) -> None:
        self._station, self._machine, self._approver = station, machine, approver
        self._package, self._upload_id = beside(station.source.archive.path, "-package"), ""
        self._approved = beside(self._package, "-approved")
        for file in (self._package, self._approved):  # a power cut may have left one
            file.unlink(missing_ok=True)
        self._lock = asyncio.Lock()  # one doctor at a time

    def looks(self) -> Sequence[Handler]:
        return self.overview, self.findings

    def changes(self) -> Sequence[Handler]:
        return self.save, self.wifi, self.package, self.upgrade

    async def overview(self, request: Request) -> Response:
        machine, words = self._machine, self._station.words
        status, names = machine.pad_status(), message("panel-page.language-name")
        return JSONResponse(
            {
                "values": {key: machine.values()[key] for key in CHOSEN_HERE},
                "language": words.language,
                "fixed": list(machine.fixed),
                "languages": {code: words.in_language(code).say(names) for code in languages()},
                "readers": status.working,
                "notes": [words.say(each) for each in (*status.troubles, *status.advice)],
                "unknown": status.unknown,
                "system": await asyncio.to_thread(machine.ask, {"job": "status"}, None),
                "address": machine.home_address,
                "kept": [file.name for file in kept_copies(self._station.source.archive.path)][-1:],
            }
        )

    async def findings(self, request: Request) -> Response:
        async with self._lock:
            return JSONResponse(await asyncio.to_thread(self._machine.findings))

    async def save(self, request: Request) -> Response:
        changes, ports = await read_object(request), [port for port, _ in self._machine.pad_status().unknown]
        if changes.keys() - CHOSEN_HERE or changes.get("reader_port", "") not in ("", *ports):
            raise refusal("malformed")
        await self._approver.require(request, Job.SETTINGS)
        await ask_machine(self._machine, "settings", changes=changes)
        return JSONResponse({})

    async def wifi(self, request: Request) -> Response:
        """Join a network or, with no name, go back to the hotspot."""
        sent = await read_object(request)
        await self._approver.require(request, Job.WIFI)
        job = "wifi" if sent.get("name") else "leave-wifi"
        await ask_machine(self._machine, job, name=sent.get("name"), password=sent.get("password"))
        return JSONResponse({})

    async def package(self, request: Request) -> Response:
        """Take one part of a package. The first is answered with an id, which the others and the upgrade must give."""
        at, size = (whole_number(request.query_params.get(name, "")) for name in ("at", "size"))
        part = await read_body(request, PART_BYTES)
        if at == 0:
            if size > MOST_PACKAGE_BYTES or not part.startswith(PACKAGE_START):
                raise refusal("not-ours")
            if shutil.disk_usage(self._package.parent).free < ROOM * size:
                raise refusal("unsaved")
            self._package.write_bytes(b"")
            self._upload_id = new_token()
        else:
            self._require_own(request.query_params.get("upload"))
        with self._package.open("ab") as file:
            if file.tell() != at or at + len(part) > min(size, MOST_PACKAGE_BYTES):
                raise refusal("cut-short")
            await asyncio.to_thread(file.write, part)
        return JSONResponse({"upload": self._upload_id})

    async def upgrade(self, request: Request) -> Response:
        self._require_own((await read_object(request)).get("upload"))
        if self._approved.exists():
            raise refusal("busy")
        # It is moved out of the way, so that what is approved is what is installed.
        self._upload_id, file = "", self._package.rename(self._approved)
        try:
            await self._approver.require(request, Job.UPGRADE)
            await ask_machine(self._machine, "upgrade", file)
        finally:
            file.unlink(missing_ok=True)
        return JSONResponse({})

    def _require_own(self, upload_id: object) -> None:
        if not self._upload_id or upload_id != self._upload_id:
            raise refusal("cut-short")
