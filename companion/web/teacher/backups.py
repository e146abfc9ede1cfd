"""Backups out and in. One comes in a part at a time, so that no request is larger or slower than any other may be."""

import asyncio
import logging
import shutil
from collections.abc import Iterator
from contextlib import closing
from typing import BinaryIO

from starlette.requests import Request
from starlette.responses import JSONResponse, Response, StreamingResponse

from companion.contract.inputs import Tick
from companion.contract.teacher import Erase, Restore
from companion.modes.mode import Kit
from companion.station import Snapshot, Station, painter_for
from companion.store import backup
from companion.store.database import Store
from companion.web.guard import read_body, read_object
from companion.web.teacher.desk import Desk, RefusedError

log = logging.getLogger(__name__)

PART_BYTES = 96 * 1024  # with its headers, under what a connection may send unanswered
MEGABYTE = 1_000_000
ROOM = 4  # times its size: as it came, as it is checked, in the store's log, and in the store


class Backups:
    def __init__(self, desk: Desk) -> None:
        self._desk, self._store = desk, desk.source.archive.path
        self._upload = backup.upload_path(self._store)
        self._turn = asyncio.Lock()  # there is one file of each kind

    async def backup(self, request: Request) -> Response:
        async with self._turn:
            file, size = await asyncio.to_thread(backup.open_backup, self._store)
        name = f"companion-backup-day-{self._desk.view.day.number}.db"
        headers = {"Content-Disposition": f'attachment; filename="{name}"', "Content-Length": str(size)}
        return StreamingResponse(_parts(file), headers=headers, media_type="application/octet-stream")

    async def upload(self, request: Request) -> Response:
        at, size = (_number(request.query_params.get(name, "")) for name in ("at", "size"))
        if size > backup.MOST_BYTES:
            raise RefusedError(413, "backup-large", megabytes=backup.MOST_BYTES // MEGABYTE)
        part = await read_body(request, PART_BYTES)
        async with self._turn:
            await asyncio.to_thread(self._append, part, at, size)
        return JSONResponse({})

    async def restore(self, request: Request) -> Response:
        size = (await read_object(request)).get("size")
        async with self._turn:
            try:
                if not self._upload.exists() or self._upload.stat().st_size != size:
                    raise RefusedError(409, "backup-cut")
                await asyncio.to_thread(self._check)
                await self._desk.ask(Restore(str(self._upload)))
            finally:
                backup.remove_copies(self._store)
        return JSONResponse({})

    async def erase(self, everything: bool) -> None:
        async with self._turn:
            backup.remove_copies(self._store)
            await self._desk.ask(Erase(everything))

    def _append(self, part: bytes, at: int, size: int) -> None:
        if at == 0:
            backup.remove_copies(self._store)
            if fault := backup.fault_in(part):
                raise RefusedError(400, f"backup-{fault}")
            if shutil.disk_usage(self._store.parent).free < ROOM * size:
                raise RefusedError(507, "unsaved")
        with self._upload.open("ab") as file:
            if file.tell() != at or at + len(part) > size:
                raise RefusedError(409, "backup-cut")
            file.write(part)

    def _check(self) -> None:
        """A spare station wakes on a copy. A backup that would crash the real one would do so at every start."""
        source = self._desk.source
        kit, shown = Kit(source.boxes, source.layout, lambda: 0, kiosk=True), list[Snapshot]()
        try:
            with closing(Store(backup.read_backup(self._upload).database, self._upload)) as store:
                station = Station(kit, store, shown.append, 0)
                station.handle(Tick(), station.next_deadline_ms() or 0)
            painter_for(kit).paint(shown[-1].panel)
        except Exception as error:  # whatever the file provokes
            log.warning("A backup was refused, and nothing was changed: %.200a", error)
            raise RefusedError(400, "backup-damaged") from error


def _number(text: str) -> int:
    if not (text.isascii() and text.isdecimal() and len(text) < 16):
        raise RefusedError(400, "malformed")
    return int(text)


def _parts(file: BinaryIO) -> Iterator[bytes]:
    with file:
        yield from iter(lambda: file.read(PART_BYTES), b"")
